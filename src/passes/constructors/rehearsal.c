#include "passes/constructors/rehearsal.h"

#include "eval/instance.h"
#include "eval/known_imports.h"
#include "eval/machine.h"
#include "eval/memory.h"

// Engines differ on how deep a stack goes and how far a memory grows, so stay well within both.
static const StoreLimits LIMITS = {.call_depth = 10000, .bytes = 512 << 20, .memory_size = 1 << 30};

enum { MOST_DEFERRED_CALLS = 100000 };

// Never a checkpoint, since a body starts with its locals.
enum { NO_PAUSE = 0 };

static HostReply stop_at_import(void *state, const FunctionInstance *self, Value *values) {
    (void)state;
    (void)values;
    Store *const store = self->instance->store;
    Buffer reason = {.arena = store->arena};
    buffer_append(&reason, bytes_of("call import: "));
    buffer_append_escaped(&reason, self->import->module);
    buffer_append_byte(&reason, '.');
    buffer_append_escaped(&reason, self->import->name);
    buffer_append_byte(&reason, '\0');
    store_stop(store, OUTCOME_UNKNOWN, (const char *)reason.data);
}

static HostReply defer_call(void *state, const FunctionInstance *self, Value *values) {
    Rehearsal *const rehearsal = state;
    Store *const store = self->instance->store;
    const uint32_t count = self->signature->parameters.count;
    if (rehearsal->deferred.count == MOST_DEFERRED_CALLS) {
        store_stop(store, OUTCOME_UNKNOWN, "too many destructors");
    }
    store_charge_bytes(store, count * sizeof(Value));
    VECTOR_PUSH(store->arena, rehearsal->deferred,
                (DeferredCall){self, ARENA_COPY(store->arena, Value, values, count)});
    values[0].low = 0;
    return (HostReply){0};
}

static void supply_function(Rehearsal *rehearsal, FunctionInstance *function,
                            const PassOptions *options) {
    function->host = import_known_meaning(function, options->ignore_external_input);
    function->host_state = rehearsal;
    if (function->host == NULL) {
        function->host = import_registers_destructor(function) ? defer_call : stop_at_import;
    }
}

// Two imports may be one memory, and other threads may be using a shared one.
static bool has_private_zeros(const Module *module, MemoryId id, const PassOptions *options) {
    bool is_private = options->zero_filled_memory && !module->memories.items[id].is_shared;
    for (MemoryId other = 0; is_private && other < module->memories.count; other++) {
        const Entity entity = module->memories.items[other].entity;
        is_private = other == id || !entity.imported || entity.removed;
    }
    return is_private;
}

static void supply_import(Rehearsal *rehearsal, const Import *import, const PassOptions *options) {
    const Instance *const instance = rehearsal->instance;
    switch (import->space) {
    case SPACE_FUNCTION:
        supply_function(rehearsal, instance->functions[import->id], options);
        break;
    case SPACE_TABLE:
        instance->tables[import->id]->is_unknown = true;
        break;
    case SPACE_MEMORY:
        instance->memories[import->id]->size_is_unknown = true;
        instance->memories[import->id]->is_unknown =
            !has_private_zeros(instance->module, import->id, options);
        break;
    case SPACE_GLOBAL:
        instance->globals[import->id]->is_unknown = true;
        break;
    default:
        instance->tags[import->id]->is_unknown = true;
    }
}

static void forget_writes(const Instance *instance) {
    for (MemoryId id = 0; id < instance->module->memories.count; id++) {
        const MemoryInstance *const memory = instance->memories[id];
        for (uint32_t i = 0; i < memory->chunks.count; i++) {
            if (memory->chunks.items[i] != NULL) {
                memory->chunks.items[i]->has_changed = false;
            }
        }
    }
}

static const char *describe_stop(const Store *store) {
    Buffer text = {.arena = store->arena};
    buffer_printf(&text, "%s%s", store->outcome == OUTCOME_TRAP ? "trap: " : "", store->reason);
    return (const char *)text.data;
}

static Rehearsal *instantiate(Arena *arena, const Module *module, const PassOptions *options) {
    Rehearsal *const rehearsal = ARENA_ZEROS(arena, Rehearsal, 1);
    Store *const store = store_create(arena, LIMITS);
    store->is_ahead_of_time = true;
    store->steps_left = INT64_MAX;
    rehearsal->instance = instance_allocate(store, module);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        supply_import(rehearsal, &module->imports.items[i], options);
    }
    if (instance_initialize(rehearsal->instance) != OUTCOME_OK) {
        rehearsal->obstacle = describe_stop(store);
    }
    forget_writes(rehearsal->instance);
    store->steps_left = (int64_t)options->constructor_steps;
    return rehearsal;
}

static const char *obstacle_to_calling(const FunctionInstance *function,
                                       const PassOptions *options) {
    const TypeList parameters = function->signature->parameters;
    if (function->import != NULL) {
        return "it is an import";
    }
    if (parameters.count != 0 && !options->ignore_external_input) {
        return "it has parameters, and --ignore-external-input is not given";
    }
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (!type_is_defaultable(parameters.items[i])) {
            return "it has a parameter that cannot be null";
        }
    }
    return NULL;
}

// Runs the first function that has not finished.
static void run_next(Rehearsal *rehearsal, FunctionId id, uint32_t pause,
                     const PassOptions *options) {
    Store *const store = rehearsal->instance->store;
    FunctionInstance *const function = rehearsal->instance->functions[id];
    rehearsal->obstacle = obstacle_to_calling(function, options);
    if (rehearsal->obstacle != NULL) {
        return;
    }
    const DefinedType *const signature = function->signature;
    const Value *const zeros = ARENA_ZEROS(store->arena, Value, signature->parameters.count);
    if (machine_call_until(function, zeros, pause) == OUTCOME_OK) {
        rehearsal->results[rehearsal->finished++] =
            ARENA_COPY(store->arena, Value, machine_values(store), signature->results.count);
        return;
    }
    rehearsal->obstacle = describe_stop(store);
    rehearsal->checkpoint = store->checkpoint;
    rehearsal->locals = machine_values(store);
}

// Runs the first `count` functions, or as many as it can.
static Rehearsal *run_functions(Arena *arena, const Module *module, const FunctionId *functions,
                                uint32_t count, const PassOptions *options) {
    Rehearsal *const rehearsal = instantiate(arena, module, options);
    rehearsal->results = ARENA_ARRAY(arena, const Value *, count);
    while (rehearsal->obstacle == NULL && rehearsal->finished < count) {
        run_next(rehearsal, functions[rehearsal->finished], NO_PAUSE, options);
    }
    return rehearsal;
}

Rehearsal *rehearse(Arena *arena, const Module *module, IndexVector functions,
                    const PassOptions *options) {
    const ArenaMark mark = arena_mark(arena);
    Rehearsal *const first =
        run_functions(arena, module, functions.items, functions.count, options);
    const uint32_t finished = first->finished;
    const uint32_t checkpoint = first->checkpoint;
    if (first->obstacle == NULL || (finished == 0 && checkpoint == 0)) {
        return first;
    }
    const char *const obstacle =
        arena_copy(module->arena, first->obstacle, strlen(first->obstacle) + 1);
    arena_release(arena, mark);

    Rehearsal *const second = run_functions(arena, module, functions.items, finished, options);
    if (checkpoint != 0) {
        run_next(second, functions.items[finished], checkpoint, options);
    }
    second->obstacle = obstacle;
    return second;
}
