// What Asyncify adds to a module besides instrumentation. `__asyncify_data` points to two
// addresses: the position in the saved stack, and its end.
#include "analysis/census.h"
#include "code/entities.h"
#include "passes/instrument/asyncify/asyncify.h"
#include "support/number.h"
#include "wasm/mentions.h"

enum { NORMAL, UNWINDING, REWINDING };
enum { HELPERS_PER_TYPE = 1 + MOST_PUSHED, CHECKER = TYPE_V128 * HELPERS_PER_TYPE };
enum { PAGE_SIZE_LOG2 = 16, MOST_PAGES = 65536, SLOT_ALIGNMENT_LOG2 = 2 };

static const char HOLDING_EXPORT[] = "asyncify memory";

static const struct {
    const char *name;
    Opcode load;
    Opcode store;
} SLOTS[] = {[TYPE_I32] = {"i32", OP_I32_LOAD, OP_I32_STORE},
             [TYPE_I64] = {"i64", OP_I64_LOAD, OP_I64_STORE},
             [TYPE_F32] = {"f32", OP_F32_LOAD, OP_F32_STORE},
             [TYPE_F64] = {"f64", OP_F64_LOAD, OP_F64_STORE},
             [TYPE_V128] = {"v128", OP_V128_LOAD, OP_V128_STORE}};

static const struct {
    const char *export;
    const char *import;
    uint32_t state;
} SETTERS[] = {{"asyncify_start_unwind", "start_unwind", UNWINDING},
               {"asyncify_stop_unwind", "stop_unwind", NORMAL},
               {"asyncify_start_rewind", "start_rewind", REWINDING},
               {"asyncify_stop_rewind", "stop_rewind", NORMAL}};

// The memory

// The one memory that is left, or NO_INDEX if there are several. If there is none, memory 0.
static MemoryId only_memory(const Module *module) {
    uint32_t count = 0;
    MemoryId last = 0;
    for (MemoryId id = 0; id < module->memories.count; id++) {
        if (!module->memories.items[id].entity.removed) {
            count++;
            last = id;
        }
    }
    return count <= 1 ? last : NO_INDEX;
}

void runtime_hold_memory(Module *module) {
    const MemoryId id = only_memory(module);
    if (id < module->memories.count) {
        module->memories.items[id].entity.removed = false;
        add_export(module, HOLDING_EXPORT, SPACE_MEMORY, id);
    }
}

// Only the passes of `-O` have run since, so it is still the last export.
static void release_memory(Module *module) {
    if (find_exported(module, SPACE_MEMORY, HOLDING_EXPORT) != NO_INDEX) {
        module->exports.count--;
    }
}

static MemoryId add_memory(Module *module, Bytes name, uint64_t pages) {
    const Memory memory = {.entity.name = name,
                           .limits = {pages, pages, true, TYPE_I32},
                           .page_size_log2 = PAGE_SIZE_LOG2};
    VECTOR_PUSH(module->arena, module->memories, memory);
    return module->memories.count - 1;
}

static MemoryId add_secondary_memory(const PassOptions *options, Module *module) {
    const char *const size = asyncify_argument(options, "secondary-memory-size", NULL);
    const uint64_t pages = size != NULL
                               ? number_parse(module->arena->failure,
                                              "asyncify-secondary-memory-size", size, 0, MOST_PAGES)
                               : 1;
    if (module->memories.count != 0) {
        module->used_features |= FEATURE_MULTIMEMORY;
    }
    return add_memory(module, bytes_of("asyncify_memory"), pages);
}

static MemoryId choose_memory(const PassOptions *options, Module *module) {
    if (asyncify_flag(options, "in-secondary-memory")) {
        return add_secondary_memory(options, module);
    }
    if (module->memories.count == 0) {
        return add_memory(module, (Bytes){0}, 1);
    }
    const char *const given = asyncify_argument(options, "memory", NULL);
    const char *const name = given != NULL ? given : "memory";
    const MemoryId id = find_exported(module, SPACE_MEMORY, name);
    if (id == NO_INDEX && only_memory(module) == NO_INDEX) {
        fail(module->arena->failure,
             "Asyncify needs one of the memories, and none is exported as %s; "
             "choose with --pass-arg=asyncify-memory@EXPORT",
             name);
    }
    return id != NO_INDEX ? id : only_memory(module);
}

static ValueType address_type(const Runtime *runtime, const Module *module) {
    return module->memories.items[runtime->memory].limits.address_type;
}

static Instruction access(const Runtime *runtime, Opcode opcode, uint64_t offset) {
    return (Instruction){.opcode = opcode,
                         .access = {(uint16_t)runtime->memory, SLOT_ALIGNMENT_LOG2, 0},
                         .offset = offset};
}

static uint32_t slot_size(ValueType type) {
    return instruction_table[SLOTS[type].load].extent;
}

// The interface

static GlobalId add_runtime_global(const PassOptions *options, Module *module, const char *name,
                                   ValueType type) {
    const bool is_imported = asyncify_argument(options, "import-globals", "relocatable") != NULL;
    const bool is_exported = asyncify_flag(options, "export-globals");
    const GlobalId id = is_imported
                            ? import_global(module, "env", name, type, true)
                            : add_global(module, bytes_of(name), type, true, INTEGER(type, 0));
    if (is_exported) {
        add_export(module, name, SPACE_GLOBAL, id);
    }
    if (is_imported || is_exported) {
        module->used_features |= FEATURE_MUTABLE_GLOBALS;
    }
    return id;
}

static void export_function(Module *module, const char *name, TypeId type, CodeWriter *body) {
    add_export(module, name, SPACE_FUNCTION, add_function(module, bytes_of(name), type, body));
}

static void add_exports(const Runtime *runtime, Module *module) {
    const ValueType address = address_type(runtime, module);
    const Instruction data = OP_WITH(GLOBAL_GET, runtime->data);
    for (size_t i = 0; i < COUNT_OF(SETTERS); i++) {
        const bool starts = SETTERS[i].state != NORMAL;
        CodeWriter body = body_start(module, NO_TYPES);
        EMIT(&body, INTEGER(TYPE_I32, SETTERS[i].state), OP_WITH(GLOBAL_SET, runtime->state));
        if (starts) {
            EMIT(&body, GET(0), OP_WITH(GLOBAL_SET, runtime->data));
        }
        EMIT(&body, data, access(runtime, SLOTS[address].load, 0), data,
             access(runtime, SLOTS[address].load, slot_size(address)), INTEGER_OP(address, GT_U),
             TRAP_IF);
        export_function(module, SETTERS[i].export,
                        module_intern_signature(module, (TypeList){&address, starts}, NO_TYPES),
                        &body);
    }
    CodeWriter body = body_start(module, NO_TYPES);
    EMIT(&body, OP_WITH(GLOBAL_GET, runtime->state));
    export_function(module, "asyncify_get_state",
                    module_intern_signature(module, NO_TYPES, TYPES(TYPE_I32)), &body);
}

static FunctionId resolve_import(const Runtime *runtime, const Module *module,
                                 const Import *import) {
    for (uint32_t i = 0; i < COUNT_OF(SETTERS); i++) {
        if (bytes_is(import->name, SETTERS[i].import) &&
            function_fits(module, runtime->first_export + i,
                          module->functions.items[import->id].type)) {
            return runtime->first_export + i;
        }
    }
    Buffer name = {.arena = module->arena};
    buffer_append_escaped(&name, import->name);
    buffer_append_byte(&name, '\0');
    fail(module->arena->failure, "Asyncify has no function of that name and type: asyncify.%s",
         (const char *)name.data);
}

static void resolve_imports(const Runtime *runtime, Module *module) {
    FunctionId *const map = ARENA_ARRAY(&context_main_worker(module->context)->temporary,
                                        FunctionId, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        map[id] = id;
    }
    bool has_any = false;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == SPACE_FUNCTION && bytes_is(import->module, "asyncify") &&
            !module->functions.items[import->id].entity.removed) {
            map[import->id] = resolve_import(runtime, module, import);
            module->functions.items[import->id].entity.removed = has_any = true;
        }
    }
    if (has_any) {
        module_redirect(module, SPACE_FUNCTION, map);
    }
}

// For each type of value there is a popper, and then the pushers of one value and more.
static TypeId helper_type(Module *module, uint32_t helper) {
    const ValueType type = helper == CHECKER ? TYPE_I32 : TYPE_I32 + helper / HELPERS_PER_TYPE;
    const uint32_t count = helper == CHECKER ? 1 : helper % HELPERS_PER_TYPE;
    ValueType types[MOST_PUSHED];
    for (uint32_t i = 0; i < MOST_PUSHED; i++) {
        types[i] = type;
    }
    return module_intern_signature(module, (TypeList){types, count}, (TypeList){types, count == 0});
}

Runtime runtime_add(const PassOptions *options, Module *module) {
    release_memory(module);
    Runtime runtime = {.memory = choose_memory(options, module),
                       .first_export = module->functions.count};
    runtime.state = add_runtime_global(options, module, "__asyncify_state", TYPE_I32);
    runtime.data =
        add_runtime_global(options, module, "__asyncify_data", address_type(&runtime, module));
    add_exports(&runtime, module);
    resolve_imports(&runtime, module);
    runtime.first_helper = reserve_functions(module, CHECKER + 1);
    runtime.first_type = module->types.count;
    for (uint32_t helper = 0; helper <= CHECKER; helper++) {
        module->functions.items[runtime.first_helper + helper].type = helper_type(module, helper);
    }
    runtime.end_type = module->types.count;
    return runtime;
}

// The helpers. Saving a local costs a function two bytes with them, and restoring it four.

FunctionId runtime_pusher(const Runtime *runtime, ValueType type, uint32_t count) {
    return runtime->first_helper + (type - TYPE_I32) * HELPERS_PER_TYPE + count;
}

FunctionId runtime_popper(const Runtime *runtime, ValueType type) {
    return runtime_pusher(runtime, type, 0);
}

FunctionId runtime_checker(const Runtime *runtime) {
    return runtime->first_helper + CHECKER;
}

static void define_mover(const Runtime *runtime, Module *module, uint32_t helper) {
    const ValueType type = TYPE_I32 + helper / HELPERS_PER_TYPE;
    const uint32_t count = helper % HELPERS_PER_TYPE;
    const ValueType address = address_type(runtime, module);
    const Instruction data = OP_WITH(GLOBAL_GET, runtime->data);
    const uint64_t size = slot_size(type);
    const Instruction store_position = access(runtime, SLOTS[address].store, 0);
    Buffer name = {.arena = module->arena};
    CodeWriter body = body_start(module, TYPES(address));
    EMIT(&body, data, data, access(runtime, SLOTS[address].load, 0));
    if (count == 0) {
        buffer_printf(&name, "__asyncify_pop_%s", SLOTS[type].name);
        EMIT(&body, INTEGER(address, size), INTEGER_OP(address, SUB), TEE(0), store_position,
             GET(0), access(runtime, SLOTS[type].load, 0));
    } else {
        buffer_printf(&name, "__asyncify_push_%s_%u", SLOTS[type].name, (unsigned)count);
        EMIT(&body, TEE(count), INTEGER(address, size * count), INTEGER_OP(address, ADD),
             store_position);
    }
    for (uint32_t i = 0; i < count; i++) {
        EMIT(&body, GET(count), GET(i), access(runtime, SLOTS[type].store, size * i));
    }
    define_function(module, runtime->first_helper + helper, buffer_bytes(&name),
                    helper_type(module, helper), &body);
}

void runtime_define_helpers(const Runtime *runtime, Module *module) {
    for (TypeId id = runtime->first_type; id < runtime->end_type; id++) {
        module->types.items[id].entity.removed = true;
    }
    const IndexVector used = census_used_functions(module, runtime->first_helper,
                                                   &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < used.count; i++) {
        const uint32_t number = used.items[i] - runtime->first_helper;
        if (number == CHECKER) {
            CodeWriter body = body_start(module, NO_TYPES);
            EMIT(&body, OP_WITH(GLOBAL_GET, runtime->state), GET(0), OP(I32_NE), TRAP_IF);
            define_function(module, used.items[i], bytes_of("__asyncify_check_state"),
                            helper_type(module, CHECKER), &body);
        } else {
            define_mover(runtime, module, number);
        }
        module->functions.items[used.items[i]].never_inline = true;
    }
}
