// Removes the imported functions, so that a module runs without its host.
//
//     (call $import X)  =>  X drop (i32.const 0)
#include "analysis/census.h"
#include "code/constants.h"
#include "code/visitor.h"
#include "passes/registry.h"

static bool calls_directly(Opcode opcode) {
    return opcode == OP_CALL || opcode == OP_RETURN_CALL;
}

static void remove_call(Site *site) {
    const FunctionId callee = site->instruction.index;
    if (!site->module->functions.items[callee].entity.imported) {
        return;
    }
    const DefinedType *const type = module_function_type(site->module, callee);
    CodeWriter *const writer = site_instead(site);
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        EMIT(writer, OP(DROP));
    }
    for (uint32_t i = 0; i < type->results.count; i++) {
        if (!type_is_defaultable(type->results.items[i])) {
            EMIT(writer, OP(UNREACHABLE));
            return;
        }
        EMIT(writer, default_instruction(type->results.items[i]));
    }
    EMIT(writer, site->instruction.opcode == OP_RETURN_CALL ? OP(RETURN) : OP(NOP));
}

static void remove_imports(const PassRun *run, Module *module) {
    sites_visit_bodies(module, (SiteWalk){calls_directly, remove_call, .keeps_labels = true,
                                          .uses = USES_DIRECT_CALL});
    if (module->start != NO_INDEX && module->functions.items[module->start].entity.imported) {
        module->start = NO_INDEX;
    }
    const BitSet used = census_functions_in_use(module, &run->worker->temporary);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Entity *const entity = &module->functions.items[id].entity;
        entity->removed |= entity->imported && !bit_set_has(used, id);
    }
}

const Pass remove_imports_pass = {
    .name = "remove-imports",
    .summary = "Replace each call of an import by zeros, and remove the imported functions",
    .run_module = remove_imports,
    .changes_behaviour = true,
};
