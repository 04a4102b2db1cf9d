// String lifting, the inverse of lowering: imports become the string instructions that they stand
// for, which the other passes understand.
//
//     (call $concat (global.get $hello) (local.get $x))
//       =>  (string.concat (string.const "hello") (local.get $x))
//
// Types stay as they are, since the instructions take any external reference and give a subtype.
#include "analysis/census.h"
#include "analysis/exposure.h"
#include "code/visitor.h"
#include "passes/legalize/strings/builtins.h"
#include "passes/registry.h"

typedef struct Lifting {
    const Builtin **builtins; // By FunctionId, or NULL.
    StringId *literals;       // By GlobalId, or NO_INDEX.
} Lifting;

// An import of another type than the builtin's would not link, and so stays an import.
static const Builtin *builtin_of(const Module *module, const Import *import) {
    if (import->space != SPACE_FUNCTION || !bytes_is(import->module, BUILTINS_MODULE)) {
        return NULL;
    }
    const DefinedType *const type = module_function_type(module, import->id);
    for (const Builtin *builtin = string_builtins; builtin != string_builtins + BUILTIN_COUNT;
         builtin++) {
        if (bytes_is(import->name, builtin->name)) {
            Signature signature;
            builtin_signature(module, builtin, &signature);
            const TypeList operands = {signature.tail, signature.tail_count};
            return lists_are_subtypes(module, type->parameters, operands) &&
                           lists_are_subtypes(module, signature.results, type->results)
                       ? builtin
                       : NULL;
        }
    }
    return NULL;
}

static bool is_literal(const Module *module, const Import *import, Bytes from) {
    if (import->space != SPACE_GLOBAL || !bytes_equal(import->module, from)) {
        return false;
    }
    const Global *const global = &module->globals.items[import->id];
    return !global->is_mutable &&
           type_as_non_null(global->type) == type_as_non_null(TYPE_EXTERNREF);
}

static bool may_name_import(Opcode opcode) {
    return opcode == OP_CALL || opcode == OP_RETURN_CALL || opcode == OP_GLOBAL_GET;
}

static void lift_instruction(Site *site) {
    const Lifting *const lifting = site->state;
    const Instruction *const use = &site->instruction;
    if (use->opcode == OP_GLOBAL_GET) {
        if (lifting->literals[use->index] != NO_INDEX) {
            EMIT(site_instead(site), OP_WITH(STRING_CONST, lifting->literals[use->index]));
        }
    } else if (lifting->builtins[use->index] != NULL) {
        EMIT(site_instead(site), PLAIN(lifting->builtins[use->index]->opcode),
             use->opcode == OP_RETURN_CALL ? OP(RETURN) : OP(NOP));
    }
}

// Returns whether there is anything to lift.
static bool find_imports(const PassRun *run, Module *module, const Lifting *lifting) {
    const Bytes from = string_constants_module(run->options);
    bool found = false;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (module_entity(module, import->space, import->id)->removed) {
            continue;
        }
        const Builtin *const builtin = builtin_of(module, import);
        if (builtin != NULL) {
            lifting->builtins[import->id] = builtin;
            found = true;
        } else if (is_literal(module, import, from)) {
            lifting->literals[import->id] = module->strings.count;
            VECTOR_PUSH(module->arena, module->strings, (StringLiteral){.text = import->name});
            found = true;
        }
    }
    return found;
}

// An import stays if it is exported, or is a function that something holds as a value.
static void remove_lifted_imports(Module *module, const Lifting *lifting, Arena *arena) {
    const BitSet used = census_functions_in_use(module, arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].entity.removed |=
            lifting->builtins[id] != NULL && !bit_set_has(used, id);
    }
    const BitSet exported = exported_entities(module, SPACE_GLOBAL, arena);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        module->globals.items[id].entity.removed |=
            lifting->literals[id] != NO_INDEX && !bit_set_has(exported, id);
    }
}

static void lift_strings(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    Lifting lifting = {ARENA_ZEROS(arena, const Builtin *, module->functions.count),
                       ARENA_ONES(arena, StringId, module->globals.count)};
    if (!find_imports(run, module, &lifting)) {
        return;
    }
    const FeatureSet features = features_with_implied(FEATURE_STRINGS | FEATURE_GC);
    module->used_features |= features;
    module->allowed_features |= features;
    const SiteWalk walk = {may_name_import, lift_instruction, &lifting, .keeps_labels = true};
    sites_visit_bodies(module, walk);
    sites_visit_expressions(module, walk);
    remove_lifted_imports(module, &lifting, arena);
}

const Pass string_lifting_pass = {
    .name = "string-lifting",
    .summary = "Turn wasm:js-string imports and imported constants into string instructions",
    .run_module = lift_strings,
    .changes_behaviour = true,
};
