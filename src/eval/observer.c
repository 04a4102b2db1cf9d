#include "eval/observer.h"

#include <inttypes.h>

#include "eval/heap.h"
#include "eval/instance.h"
#include "eval/known_imports.h"
#include "eval/machine.h"
#include "eval/memory.h"
#include "eval/sample_values.h"
#include "support/sort.h"

enum {
    STEPS_PER_ACTION = 20000000,
    BRIEF_STEPS = 20000,
    BRIEF_BYTES = 1 << 20,
    STEPS_PER_FUNCTION = 10, // For allocating one.
    LEAST_ACTIONS = 4,       // That share a budget.
    STEPS_PER_VALUE = 200,   // For writing one into the trace.
    SOILED_BYTES = 4096,     // How much of an imported memory does not start as zeros.
};

static const StoreLimits LIMITS = {
    .call_depth = 5000, .bytes = 512 << 20, .memory_size = (uint64_t)1 << 32};

static void append_import(Buffer *text, const Import *import) {
    buffer_append_escaped(text, import->module);
    buffer_append_byte(text, '.');
    buffer_append_escaped(text, import->name);
}

static void trace_value(Observer *observer, ValueType type, Value value) {
    value_describe(observer->store, &observer->trace, type, value,
                   observer->options->ignores_nan_bits);
}

static void trace_values(Observer *observer, TypeList types, const Value *values) {
    buffer_append_byte(&observer->trace, '(');
    for (uint32_t i = 0; i < types.count; i++) {
        buffer_append(&observer->trace, bytes_of(i == 0 ? "" : ", "));
        trace_value(observer, types.items[i], values[i]);
    }
    buffer_append(&observer->trace, bytes_of(")\n"));
}

// Memories, tables and globals.

// Of all that the outside can tell of the elements without calling them.
static uint64_t table_digest(Store *store, const TableInstance *table) {
    store_charge_steps(store, table->elements.count);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < table->elements.count; i++) {
        const Handle handle = table->elements.items[i];
        const HandleKind kind = handle_kind(handle);
        digest = hash_mix(digest + 1, kind == HANDLE_I31 || kind == HANDLE_HOST ? handle : kind);
    }
    return digest;
}

// Writes the line for the watch as it is now, and takes it back if that is what it said last time.
static void look_at(Observer *observer, Watch *watch) {
    Buffer *const trace = &observer->trace;
    const size_t start = trace->size;
    const TableInstance *const table = watch->table;
    if (table != NULL && table->change_count < watch->fresh_until) {
        return;
    }
    store_charge_steps(observer->store, STEPS_PER_VALUE);
    uint64_t contents = watch->memory != NULL ? memory_digest(observer->store, watch->memory) : 0;
    if (table != NULL) {
        contents = table_digest(observer->store, table);
        watch->fresh_until = table->change_count + 1;
    }
    buffer_append(trace, watch->label);
    if (watch->memory != NULL) {
        buffer_printf(trace, " has %" PRIu64 " bytes with the hash %016" PRIx64,
                      watch->memory->size, contents);
    } else if (table != NULL) {
        buffer_printf(trace, " has %" PRIu32 " elements with the hash %016" PRIx64,
                      table->elements.count, contents);
    } else {
        buffer_append(trace, bytes_of(" is "));
        trace_value(observer, watch->global->type, watch->global->value);
    }
    buffer_append_byte(trace, '\n');
    const uint64_t digest = hash_bytes(0, (Bytes){trace->data + start, trace->size - start});
    if (digest == watch->digest) {
        trace->size = start;
    }
    watch->digest = digest;
}

static void look(void *state) {
    Observer *const observer = state;
    for (uint32_t i = 0; i < observer->watches.count; i++) {
        if (observer->has_exports || observer->watches.items[i].is_imported) {
            look_at(observer, &observer->watches.items[i]);
        }
    }
}

// One of `import` and `export` is NULL.
static Watch *add_watch(Observer *observer, Space space, uint32_t id, const Import *import,
                        const Export *export) {
    Buffer label = {.arena = observer->store->arena};
    buffer_printf(&label, "%s ", space_name(space));
    if (import != NULL) {
        append_import(&label, import);
    } else {
        buffer_append_escaped(&label, export->name);
    }
    const Watch watch = {.label = buffer_bytes(&label),
                         .is_imported = import != NULL,
                         .memory = space == SPACE_MEMORY ? observer->instance->memories[id] : NULL,
                         .table = space == SPACE_TABLE ? observer->instance->tables[id] : NULL,
                         .global = space == SPACE_GLOBAL ? observer->instance->globals[id] : NULL};
    VECTOR_PUSH(label.arena, observer->watches, watch);
    return &VECTOR_LAST(observer->watches);
}

// Into an order that does not depend on that of the imports and exports.
static void sort_watches(Observer *observer) {
    Arena *const arena = observer->store->arena;
    const uint32_t count = observer->watches.count;
    const Watch *const unsorted = ARENA_COPY(arena, Watch, observer->watches.items, count);
    SortKey *const keys = ARENA_ARRAY(arena, SortKey, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key((uint32_t)hash_bytes(0, unsorted[i].label), i);
    }
    sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++) {
        observer->watches.items[i] = unsorted[sort_key_id(keys[i])];
    }
}

// Stand-ins.

// Brief calls are many, and get mostly the tiny numbers that select among cases.
static Value next_value(Observer *observer, ValueType type) {
    Value value = value_sample(observer->store, type, ++observer->values_made);
    const uint64_t random = hash_mix(hash_mix(3, observer->values_made), 4);
    if (observer->options->is_brief && (type == TYPE_I32 || type == TYPE_I64) && random % 2 == 0) {
        value.low = (random >> 8) % 5 % 4;
    }
    return value;
}

static bool is_fuzz_import(const FunctionInstance *function, const char *name) {
    const DefinedType *const signature = function->signature;
    return bytes_is(function->import->module, "fuzz") && bytes_is(function->import->name, name) &&
           signature->parameters.count == 1 && signature->parameters.items[0] == TYPE_I32 &&
           signature->results.count == 0;
}

static HostReply call_back(const Observer *observer, uint64_t position) {
    if (observer->callable.count == 0) {
        return (HostReply){0};
    }
    FunctionInstance *const callee =
        observer->instance
            ->functions[observer->callable.items[position % observer->callable.count]];
    for (uint32_t i = 0; i < callee->signature->parameters.count; i++) {
        if (!type_is_defaultable(callee->signature->parameters.items[i])) {
            return (HostReply){0};
        }
    }
    return (HostReply){.tail_call = callee, .passes_zeros = true};
}

static HostReply stand_in(void *state, const FunctionInstance *self, Value *values) {
    Observer *const observer = state;
    const DefinedType *const signature = self->signature;
    // Evaluating constructors moves these calls past writes, and takes them to succeed.
    const bool is_registration = import_registers_destructor(self);
    if (!is_registration) {
        look(observer);
    }
    store_charge_steps(observer->store, (signature->parameters.count + 1ULL) * STEPS_PER_VALUE);
    buffer_append(&observer->trace, bytes_of("it calls "));
    append_import(&observer->trace, self->import);
    trace_values(observer, signature->parameters, values);
    if (is_fuzz_import(self, "call_export")) {
        return call_back(observer, values[0].low);
    }
    if (is_fuzz_import(self, "throw") && values[0].low != 0) {
        return (HostReply){.exception =
                               exception_create(observer->store, &observer->host_tag, values)};
    }
    for (uint32_t i = 0; i < signature->results.count; i++) {
        const ValueType type = signature->results.items[i];
        values[i] =
            is_registration ? value_sample(observer->store, type, 0) : next_value(observer, type);
    }
    return (HostReply){0};
}

static void supply_function(Observer *observer, FunctionInstance *function) {
    HostFunction *const known =
        import_known_meaning(function, observer->options->ignores_external_input);
    function->host = known != NULL ? known : stand_in;
    function->host_state = observer;
}

// Integers stay small, since they are often the offsets of segments.
static void supply_global(Observer *observer, GlobalInstance *global, uint64_t seed) {
    global->value = value_sample(observer->store, global->type, seed | 1);
    if (global->type == TYPE_I32 || global->type == TYPE_I64) {
        global->value.low %= 8;
    }
}

static void supply_import(Observer *observer, const Import *import) {
    Instance *const instance = observer->instance;
    const uint64_t seed = hash_bytes(hash_bytes(0, import->module), import->name);
    if (import->space == SPACE_FUNCTION) {
        supply_function(observer, instance->functions[import->id]);
    } else if (import->space == SPACE_TABLE) {
        TableInstance *const table = instance->tables[import->id];
        table->initial_element = value_sample(observer->store, table->element_type, 0).low;
    } else if (import->space == SPACE_GLOBAL) {
        supply_global(observer, instance->globals[import->id], seed);
    } else if (import->space == SPACE_MEMORY && !observer->options->zero_filled_memory) {
        MemoryInstance *const memory = instance->memories[import->id];
        memory_fill(observer->store, memory, 0, 1,
                    memory->size < SOILED_BYTES ? memory->size : SOILED_BYTES);
    }
    // An import that nothing changes leaves no line, so it may as well have been removed.
    if (import->space == SPACE_MEMORY ||
        (import->space == SPACE_GLOBAL && instance->globals[import->id]->is_mutable)) {
        look_at(observer, add_watch(observer, import->space, import->id, import, NULL));
        observer->trace.size = 0;
    }
}

static void connect(void *state) {
    Observer *const observer = state;
    const Module *const module = observer->instance->module;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        supply_import(observer, &module->imports.items[i]);
    }
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *const export = &module->exports.items[i];
        if (export->space != SPACE_FUNCTION && export->space != SPACE_TAG) {
            add_watch(observer, export->space, export->id, NULL, export);
        }
    }
    sort_watches(observer);
}

// Actions.

// Returns false if the outside has no name for the tag, and so cannot read the payload.
static bool trace_tag(Observer *observer, const TagInstance *tag) {
    const Module *const module = observer->instance->module;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == SPACE_TAG && observer->instance->tags[import->id] == tag) {
            append_import(&observer->trace, import);
            return true;
        }
    }
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *const export = &module->exports.items[i];
        if (export->space == SPACE_TAG && observer->instance->tags[export->id] == tag) {
            buffer_append_escaped(&observer->trace, export->name);
            return true;
        }
    }
    buffer_append(&observer->trace, bytes_of(tag == &observer->host_tag ? "the host's exception\n"
                                                                        : "its own exception\n"));
    return false;
}

static void trace_exception(Observer *observer) {
    const Object *const exception = store_object(observer->store, observer->store->exception);
    buffer_append(&observer->trace, bytes_of("it throws "));
    if (trace_tag(observer, exception->tag)) {
        Value *const payload = ARENA_ARRAY(observer->store->arena, Value, exception->length);
        for (uint32_t i = 0; i < exception->length; i++) {
            payload[i] = object_get(exception, i);
        }
        trace_values(observer, exception->tag->payload, payload);
    }
}

// One trap may turn into another, so the trace does not say which it was.
static Outcome trace_outcome(Observer *observer, Outcome outcome) {
    if (outcome == OUTCOME_TRAP) {
        buffer_append(&observer->trace, bytes_of("it traps\n"));
    } else if (outcome == OUTCOME_EXCEPTION) {
        trace_exception(observer);
    }
    return outcome;
}

static int64_t steps_per_call(const ComparisonOptions *options) {
    const int64_t most = options->is_brief ? BRIEF_STEPS : STEPS_PER_ACTION;
    const int64_t share = (int64_t)(options->step_budget / LEAST_ACTIONS);
    return share != 0 && share < most ? share : most;
}

Outcome observer_start(Observer *observer, Arena *arena, const Module *module,
                       const ComparisonOptions *options, IndexVector callable) {
    Store *const store = store_create(arena, LIMITS);
    store->limits.bytes = options->is_brief ? BRIEF_BYTES : LIMITS.bytes;
    *observer = (Observer){.options = options,
                           .store = store,
                           .instance = instance_allocate(store, module),
                           .callable = callable,
                           .steps_per_call = steps_per_call(options),
                           .trace.arena = arena};
    store->steps_left = INT64_MAX;
    Outcome outcome = store_guard(store, connect, observer);
    if (outcome == OUTCOME_OK) {
        outcome = instance_initialize(observer->instance);
    }
    observer->steps_taken = (uint64_t)(INT64_MAX - store->steps_left) +
                            (uint64_t)module->functions.count * STEPS_PER_FUNCTION;
    outcome = outcome == OUTCOME_OK && module->start != NO_INDEX
                  ? observer_call(observer, module->start, 0, SHOW_NOTHING)
                  : trace_outcome(observer, outcome);
    observer->has_exports = outcome == OUTCOME_OK;
    return outcome;
}

typedef struct Arguments {
    Observer *observer;
    TypeList types;
    uint32_t round;
    Value *values;
} Arguments;

static void make_arguments(void *state) {
    const Arguments *const arguments = state;
    Observer *const observer = arguments->observer;
    for (uint32_t i = 0; i < arguments->types.count; i++) {
        const ValueType type = arguments->types.items[i];
        arguments->values[i] = arguments->round == 0 ? value_sample(observer->store, type, 0)
                                                     : next_value(observer, type);
    }
}

Outcome observer_call(Observer *observer, FunctionId function, uint32_t round, Shown shown) {
    Store *const store = observer->store;
    FunctionInstance *const callee = observer->instance->functions[function];
    const TypeList parameters = callee->signature->parameters;
    Arguments arguments = {observer, parameters, round,
                           ARENA_ARRAY(store->arena, Value, parameters.count)};
    const int64_t steps = observer->steps_per_call;
    store->steps_left = steps;
    Outcome outcome = store_guard(store, make_arguments, &arguments);
    if (outcome != OUTCOME_OK) {
        return outcome;
    }
    if (shown == SHOW_ARGUMENTS_AND_RESULTS) {
        buffer_append(&observer->trace, bytes_of("given "));
        trace_values(observer, parameters, arguments.values);
    }
    outcome = machine_call(callee, arguments.values);
    observer->steps_taken += (uint64_t)(steps - store->steps_left);
    if (outcome == OUTCOME_OK && shown != SHOW_NOTHING) {
        buffer_append(&observer->trace, bytes_of("it returns "));
        trace_values(observer, callee->signature->results, machine_values(store));
    }
    return trace_outcome(observer, outcome);
}

Outcome observer_look(Observer *observer) {
    observer->store->steps_left = INT64_MAX;
    const Outcome outcome = store_guard(observer->store, look, observer);
    observer->steps_taken += (uint64_t)(INT64_MAX - observer->store->steps_left);
    return outcome;
}
