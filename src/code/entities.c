#include "code/entities.h"

#include "binary/decode.h"
#include "code/locals.h"
#include "support/bits.h"
#include "wasm/limits.h"

uint32_t find_imported(const Module *module, Space space, const char *from, const char *name) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == space && bytes_is(import->name, name) &&
            bytes_is(import->module, from) && !module_entity(module, space, import->id)->removed) {
            return import->id;
        }
    }
    return NO_INDEX;
}

uint32_t find_exported(const Module *module, Space space, const char *name) {
    const Export *const export = module_find_export(module, bytes_of(name));
    return export != NULL && export->space == space ? export->id : NO_INDEX;
}

uint32_t find_named(const Module *module, Space space, Bytes name) {
    const uint32_t count = module_entity_count(module, space);
    for (uint32_t id = 0; id < count; id++) {
        const Entity *const entity = module_entity(module, space, id);
        if (!entity->removed && entity->name.data != NULL && bytes_equal(entity->name, name)) {
            return id;
        }
    }
    return NO_INDEX;
}

static bool could_be_stack_pointer(const Module *module, GlobalId id) {
    if (id == NO_INDEX) {
        return false;
    }
    const Global *const global = &module->globals.items[id];
    return !global->entity.removed && global->is_mutable &&
           (global->type == TYPE_I32 || global->type == TYPE_I64);
}

// The global that an exported function reads, if it names nothing else, or NO_INDEX.
static GlobalId find_global_behind(const Module *module, const char *getter) {
    const FunctionId id = find_exported(module, SPACE_FUNCTION, getter);
    const Code *const body = id != NO_INDEX ? &module->functions.items[id].body : NULL;
    return body != NULL && body->reference_count == 1 && body->references[0].use == USE_GLOBAL_GET
               ? body->references[0].id
               : NO_INDEX;
}

GlobalId find_known_stack_pointer(const Module *module) {
    static const char name[] = "__stack_pointer";
    const GlobalId known[] = {find_imported(module, SPACE_GLOBAL, "env", name),
                              find_named(module, SPACE_GLOBAL, bytes_of(name)),
                              find_exported(module, SPACE_GLOBAL, name),
                              find_global_behind(module, "emscripten_stack_get_current")};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (could_be_stack_pointer(module, known[i])) {
            return known[i];
        }
    }
    return NO_INDEX;
}

GlobalId find_stack_pointer(const Module *module) {
    const GlobalId known = find_known_stack_pointer(module);
    if (known != NO_INDEX) {
        return known;
    }
    for (GlobalId id = 0; id < module->globals.count; id++) {
        if (could_be_stack_pointer(module, id) && !module->globals.items[id].entity.imported) {
            return id;
        }
    }
    return NO_INDEX;
}

bool function_fits(const Module *module, FunctionId function, TypeId type) {
    const DefinedType *const own = module_function_type(module, function);
    const DefinedType *const wanted = &module->types.items[type];
    return lists_are_subtypes(module, wanted->parameters, own->parameters) &&
           lists_are_subtypes(module, own->results, wanted->results);
}

Bytes prefixed_name(Module *module, const char *prefix, Bytes name) {
    if (name.data == NULL) {
        return name;
    }
    const Bytes start = bytes_of(prefix);
    uint8_t *const joined = arena_allocate(module->arena, start.size + name.size);
    memcpy(joined, start.data, start.size);
    memcpy(joined + start.size, name.data, name.size);
    return (Bytes){joined, start.size + name.size};
}

FunctionId import_function(Module *module, const char *from, const char *name, TypeId type) {
    FunctionId id = find_imported(module, SPACE_FUNCTION, from, name);
    if (id == NO_INDEX || !function_fits(module, id, type)) {
        id = reserve_functions(module, 1);
        define_import(module, id, bytes_of(from), bytes_of(name), type);
    }
    return id;
}

GlobalId import_global(Module *module, const char *from, const char *name, ValueType type,
                       bool is_mutable) {
    GlobalId id = find_imported(module, SPACE_GLOBAL, from, name);
    if (id == NO_INDEX || module->globals.items[id].type != type ||
        module->globals.items[id].is_mutable != is_mutable) {
        id = module->globals.count;
        VECTOR_PUSH(module->arena, module->globals,
                    (Global){.entity = {.name = bytes_of(name), .imported = true},
                             .type = type,
                             .is_mutable = is_mutable});
        VECTOR_PUSH(module->arena, module->imports,
                    (Import){bytes_of(from), bytes_of(name), SPACE_GLOBAL, id});
    }
    return id;
}

void drop_cancelled_imports(Module *module) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import import = module->imports.items[i];
        if (module_entity(module, import.space, import.id)->imported) {
            module->imports.items[kept++] = import;
        }
    }
    module->imports.count = kept;
}

void add_export(Module *module, const char *name, Space space, uint32_t id) {
    if (module_find_export(module, bytes_of(name)) != NULL) {
        fail(module->arena->failure, "cannot add the export %s: the module already has one", name);
    }
    VECTOR_PUSH(module->arena, module->exports, (Export){bytes_of(name), space, id});
}

static Arena *main_scratch(const Module *module) {
    return &context_main_worker(module->context)->scratch;
}

Code constant_expression(Module *module, Instruction instruction) {
    CodeWriter writer = code_writer_make(main_scratch(module));
    EMIT(&writer, instruction);
    return body_finish(module, &writer);
}

GlobalId add_global(Module *module, Bytes name, ValueType type, bool is_mutable,
                    Instruction initializer) {
    const Global global = {.entity.name = name,
                           .type = type,
                           .is_mutable = is_mutable,
                           .initializer = constant_expression(module, initializer)};
    VECTOR_PUSH(module->arena, module->globals, global);
    return module->globals.count - 1;
}

CodeWriter body_start(Module *module, TypeList locals) {
    CodeWriter body = code_writer_make(main_scratch(module));
    locals_write(&body, locals);
    return body;
}

Code body_finish(Module *module, CodeWriter *body) {
    EMIT(body, OP(END));
    return code_writer_finish(body, module->arena);
}

FunctionId add_function(Module *module, Bytes name, TypeId type, CodeWriter *body) {
    const FunctionId id = reserve_functions(module, 1);
    define_function(module, id, name, type, body);
    return id;
}

FunctionId reserve_functions(Module *module, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_PUSH(module->arena, module->functions, (Function){.entity.removed = true});
    }
    return module->functions.count - count;
}

void define_function(Module *module, FunctionId id, Bytes name, TypeId type, CodeWriter *body) {
    module->functions.items[id] =
        (Function){.entity.name = name, .type = type, .body = body_finish(module, body)};
    module_invalidate_analyses(module);
}

void define_import(Module *module, FunctionId id, Bytes from, Bytes name, TypeId type) {
    module->functions.items[id] =
        (Function){.entity = {.name = name, .imported = true}, .type = type};
    VECTOR_PUSH(module->arena, module->imports, (Import){from, name, SPACE_FUNCTION, id});
}

void start_thunk(CodeWriter *writer, const Module *module, FunctionId thunk) {
    code_writer_mark(writer,
                     module->tracks_origins ? module->functions.items[thunk].origin : NO_ORIGIN);
    locals_write(writer, (TypeList){NULL, 0});
    for (uint32_t i = 0; i < module_function_type(module, thunk)->parameters.count; i++) {
        encode_indexed(writer, OP_LOCAL_GET, i);
    }
}

// A loop of tail calls through the thunk must not start to grow the stack.
void finish_thunk(CodeWriter *writer, const Module *module, FunctionId target) {
    const bool has_tail_calls = (module->used_features & FEATURE_TAIL_CALL) != 0;
    encode_indexed(writer, has_tail_calls ? OP_RETURN_CALL : OP_CALL, target);
    encode_instruction(writer, &(Instruction){.opcode = OP_END});
}

uint32_t room_for_functions(const Module *module) {
    const uint32_t taken = max_u32(module->functions.count, module->types.count);
    return ENGINE_MAX_ENTITIES - min_u32(taken, ENGINE_MAX_ENTITIES);
}

FunctionId add_derived_function(Module *module, FunctionId origin, const char *suffix, TypeId type,
                                Code body) {
    Buffer name = {.arena = module->arena};
    if (module->functions.items[origin].entity.name.data != NULL) {
        buffer_append(&name, module->functions.items[origin].entity.name);
        buffer_append(&name, bytes_of(suffix));
    }
    const Function model = module->functions.items[origin];
    VECTOR_PUSH(module->arena, module->functions,
                (Function){.entity.name = buffer_bytes(&name),
                           .type = type,
                           .body = body,
                           .cycle = model.cycle,
                           .recurs_tightly = model.recurs_tightly});
    return module->functions.count - 1;
}

void disable_features(Module *module, FeatureSet features) {
    module->used_features &= ~features;
    module->declared_features &= ~features;
    module->allowed_features &= ~features;
}

void module_sweep_exports(Module *module) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (module->exports.items[i].id != NO_INDEX) {
            module->exports.items[kept++] = module->exports.items[i];
        }
    }
    module->exports.count = kept;
    module_invalidate_analyses(module);
}
