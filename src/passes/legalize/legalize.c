// i64 legalization, for JavaScript without BigInt: each i64 crosses the boundary as two i32, the
// low half first. The high half of a result goes through a pair of helpers.
//
//     export f(x: i64) -> i64  =>  export f(low: i32, high: i32) -> i32, and setTempRet0(high)
#include "code/entities.h"
#include "passes/registry.h"

#define PASS_NAME "legalize-js-interface"
#define ORIGINAL_PREFIX "orig$"

// One of the two, which is looked for when first needed.
typedef struct HighHalfHelper {
    const char *import_name;
    const char *export_name;
    TypeList parameters;
    TypeList results;
    FunctionId id;
} HighHalfHelper;

typedef struct Legalizer {
    Module *module;
    Arena *arena;
    bool uses_exported_helpers;
    HighHalfHelper setter;
    HighHalfHelper getter;
} Legalizer;

static FunctionId find_helper(Legalizer *legalizer, HighHalfHelper *helper) {
    if (helper->id != NO_INDEX) {
        return helper->id;
    }
    Module *const module = legalizer->module;
    const TypeId type = module_intern_signature(module, helper->parameters, helper->results);
    helper->id = legalizer->uses_exported_helpers
                     ? find_exported(module, SPACE_FUNCTION, helper->export_name)
                     : import_function(module, "env", helper->import_name, type);
    if (helper->id == NO_INDEX || !function_fits(module, helper->id, type)) {
        fail(module->arena->failure, PASS_NAME ": the module must export %s, for one i32",
             helper->export_name);
    }
    return helper->id;
}

static bool gives_i64(const DefinedType *signature) {
    return signature->results.count == 1 && signature->results.items[0] == TYPE_I64;
}

static bool needs_stub(const Module *module, Space space, uint32_t id) {
    if (space != SPACE_FUNCTION || module->functions.items[id].entity.removed) {
        return false;
    }
    const DefinedType *const signature = module_function_type(module, id);
    bool has_i64 = gives_i64(signature);
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        has_i64 |= signature->parameters.items[i] == TYPE_I64;
    }
    return has_i64;
}

static TypeId legal_type(const Legalizer *legalizer, const DefinedType *signature) {
    ValueType *const types =
        ARENA_ARRAY(legalizer->arena, ValueType, 2 * (size_t)signature->parameters.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const ValueType type = signature->parameters.items[i];
        types[count++] = type == TYPE_I64 ? TYPE_I32 : type;
        if (type == TYPE_I64) {
            types[count++] = TYPE_I32;
        }
    }
    return module_intern_signature(legalizer->module, (TypeList){types, count},
                                   gives_i64(signature) ? TYPES(TYPE_I32) : signature->results);
}

// The low half is on the stack, and `high` pushes the other.
static void join_halves(CodeWriter *body, Instruction high) {
    EMIT(body, OP(I64_EXTEND_I32_U), high, OP(I64_EXTEND_I32_U), INTEGER(TYPE_I64, 32), OP(I64_SHL),
         OP(I64_OR));
}

// The local's value is on the stack. Replaces it by its low and its high half.
static void split_halves(CodeWriter *body, uint32_t local) {
    EMIT(body, OP(I32_WRAP_I64), GET(local), INTEGER(TYPE_I64, 32), OP(I64_SHR_U),
         OP(I32_WRAP_I64));
}

static FunctionId add_export_stub(Legalizer *legalizer, FunctionId target) {
    Module *const module = legalizer->module;
    const DefinedType signature = *module_function_type(module, target);
    CodeWriter body = body_start(module, gives_i64(&signature) ? TYPES(TYPE_I64) : NO_TYPES);
    uint32_t next = 0;
    for (uint32_t i = 0; i < signature.parameters.count; i++) {
        encode_local_access(&body, OP_LOCAL_GET, next++);
        if (signature.parameters.items[i] == TYPE_I64) {
            join_halves(&body, GET(next++));
        }
    }
    EMIT(&body, CALL(target));
    if (gives_i64(&signature)) {
        EMIT(&body, TEE(next));
        split_halves(&body, next);
        encode_indexed(&body, OP_CALL, find_helper(legalizer, &legalizer->setter));
    }
    const Bytes name =
        prefixed_name(module, "legalstub$", module->functions.items[target].entity.name);
    return add_function(module, name, legal_type(legalizer, &signature), &body);
}

// The stub takes over the id, and so every use, of the import. Returns the import's new id.
static FunctionId add_import_stub(Legalizer *legalizer, FunctionId stub) {
    Module *const module = legalizer->module;
    const Function old = module->functions.items[stub];
    const DefinedType signature = module->types.items[old.type];
    const FunctionId import = reserve_functions(module, 1);
    module->functions.items[import] =
        (Function){.entity = {.name = prefixed_name(module, "legalimport$", old.entity.name),
                              .imported = true},
                   .type = legal_type(legalizer, &signature)};

    CodeWriter body = body_start(module, NO_TYPES);
    for (uint32_t i = 0; i < signature.parameters.count; i++) {
        EMIT(&body, GET(i));
        if (signature.parameters.items[i] == TYPE_I64) {
            split_halves(&body, i);
        }
    }
    EMIT(&body, CALL(import));
    if (gives_i64(&signature)) {
        join_halves(&body, CALL(find_helper(legalizer, &legalizer->getter)));
    }
    define_function(module, stub, prefixed_name(module, "legalfunc$", old.entity.name), old.type,
                    &body);
    return import;
}

static void legalize_exports(Legalizer *legalizer, bool keeps_originals) {
    Module *const module = legalizer->module;
    FunctionId *const stubs = ARENA_ONES(legalizer->arena, FunctionId, module->functions.count);
    for (uint32_t i = 0, count = module->exports.count; i < count; i++) {
        Export original = module->exports.items[i];
        if (keeps_originals && bytes_start_with(original.name, ORIGINAL_PREFIX)) {
            fail(module->arena->failure, PASS_NAME ": the module already exports originals");
        }
        if (!needs_stub(module, original.space, original.id)) {
            continue;
        }
        if (stubs[original.id] == NO_INDEX) {
            stubs[original.id] = add_export_stub(legalizer, original.id);
        }
        module->exports.items[i].id = stubs[original.id];
        // Only JavaScript calls these, so no other module needs their originals.
        if (keeps_originals && !bytes_start_with(original.name, "dynCall_")) {
            original.name = prefixed_name(module, ORIGINAL_PREFIX, original.name);
            VECTOR_PUSH(module->arena, module->exports, original);
        }
    }
}

// The linker exports the two only for this pass to find.
static void remove_helper_exports(const Legalizer *legalizer) {
    Module *const module = legalizer->module;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export export = module->exports.items[i];
        if (bytes_is(export.name, legalizer->setter.export_name) ||
            bytes_is(export.name, legalizer->getter.export_name)) {
            module->exports.items[i].id = NO_INDEX;
        }
    }
    module_sweep_exports(module);
}

static void run(const PassRun *run, Module *module) {
    Legalizer legalizer = {
        module, &run->worker->temporary,
        pass_shared_argument(run->options, PASS_NAME "-exported-helpers") != NULL,
        .setter = {"setTempRet0", "__set_temp_ret", TYPES(TYPE_I32), NO_TYPES, NO_INDEX},
        .getter = {"getTempRet0", "__get_temp_ret", NO_TYPES, TYPES(TYPE_I32), NO_INDEX}};
    legalize_exports(&legalizer,
                     pass_shared_argument(run->options, PASS_NAME "-export-originals") != NULL);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import import = module->imports.items[i];
        if (needs_stub(module, import.space, import.id)) {
            const FunctionId legal = add_import_stub(&legalizer, import.id);
            module->imports.items[i].id = legal;
        }
    }
    remove_helper_exports(&legalizer);
}

const Pass legalize_js_interface_pass = {
    .name = PASS_NAME,
    .summary = "Pass each i64 of an import or an export as two i32",
    .run_module = run,
    .changes_behaviour = true,
};
