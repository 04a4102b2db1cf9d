#include "eval/known_imports.h"

#include "eval/instance.h"
#include "eval/memory.h"

static bool takes_integers(const DefinedType *signature) {
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const ValueType type = signature->parameters.items[i];
        if (type != TYPE_I32 && type != TYPE_I64) {
            return false;
        }
    }
    return true;
}

static bool gives_status(const DefinedType *signature) {
    return signature->results.count == 1 && signature->results.items[0] == TYPE_I32;
}

bool import_registers_destructor(const FunctionInstance *function) {
    const Bytes name = function->import->name;
    const DefinedType *const signature = function->signature;
    return (bytes_is(name, "atexit") || bytes_is(name, "__cxa_atexit")) &&
           takes_integers(signature) && (signature->results.count == 0 || gives_status(signature));
}

static bool lists_match(const Store *store, const Instance *instance, TypeList below,
                        TypeList above) {
    bool matches = below.count == above.count;
    for (uint32_t i = 0; matches && i < below.count; i++) {
        matches = store_value_is_subtype(store, type_in_store(instance->types, below.items[i]),
                                         type_in_store(instance->types, above.items[i]));
    }
    return matches;
}

// Calls its last argument with the others. Validation does not check that their types agree.
static HostReply call_without_effects(void *state, const FunctionInstance *self, Value *values) {
    (void)state;
    Store *const store = self->instance->store;
    const TypeList given = {self->signature->parameters.items,
                            self->signature->parameters.count - 1};
    const Handle handle = values[given.count].low;
    store_trap_if(store, handle == 0, "null function reference");
    FunctionInstance *const callee =
        handle_kind(handle) == HANDLE_FUNCTION ? store_function(store, handle) : NULL;
    if (callee == NULL || callee->instance != self->instance ||
        !lists_match(store, self->instance, given, callee->signature->parameters) ||
        !lists_match(store, self->instance, callee->signature->results, self->signature->results)) {
        store_stop(store, OUTCOME_UNKNOWN, "call.without.effects on a function of another type");
    }
    return (HostReply){.tail_call = callee};
}

static HostReply give_no_strings(void *state, const FunctionInstance *self, Value *values) {
    (void)state;
    (void)self;
    values[0].low = 0;
    return (HostReply){0};
}

// Writes a count and a size, both zero, to the memory that WASI uses.
static HostReply give_no_sizes(void *state, const FunctionInstance *self, Value *values) {
    const Instance *const instance = self->instance;
    store_charge_steps(instance->store, instance->module->exports.count);
    const Export *const export = module_find_export(instance->module, bytes_of("memory"));
    const MemoryId id = export != NULL && export->space == SPACE_MEMORY ? export->id : 0;
    if (id >= instance->module->memories.count || instance->memories[id]->is_unknown ||
        instance->module->memories.items[id].entity.removed) {
        store_stop(instance->store, OUTCOME_UNKNOWN, "WASI has no known memory to write to");
    }
    const uint32_t size = self->signature->parameters.items[0] == TYPE_I64 ? 8 : 4;
    memory_store_slowly(instance->store, instance->memories[id], values[0].low, size, 0);
    memory_store_slowly(instance->store, instance->memories[id], values[1].low, size, 0);
    return give_no_strings(state, self, values);
}

HostFunction *import_known_meaning(const FunctionInstance *function, bool ignores_input) {
    const Bytes module = function->import->module;
    const Bytes name = function->import->name;
    const TypeList parameters = function->signature->parameters;
    if (bytes_is(module, "binaryen-intrinsics") && bytes_is(name, "call.without.effects") &&
        parameters.count != 0 && type_is_reference(parameters.items[parameters.count - 1])) {
        return call_without_effects;
    }
    if (!ignores_input || !bytes_start_with(module, "wasi_") || parameters.count != 2 ||
        !takes_integers(function->signature) || !gives_status(function->signature)) {
        return NULL;
    }
    if (bytes_is(name, "args_sizes_get") || bytes_is(name, "environ_sizes_get")) {
        return give_no_sizes;
    }
    return bytes_is(name, "args_get") || bytes_is(name, "environ_get") ? give_no_strings : NULL;
}
