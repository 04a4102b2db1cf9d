// Removes exports by name. What they alone kept alive stays until a later pass removes it.
#include "passes/constructors/eval_ctors.h"
#include "passes/registry.h"
#include "support/pattern.h"

static bool any_matches(NameList patterns, Bytes name) {
    for (uint32_t i = 0; i < patterns.count; i++) {
        if (pattern_matches(patterns.items[i], name)) {
            return true;
        }
    }
    return false;
}

static void run(const PassRun *run, Module *module) {
    NameList patterns = {0};
    name_list_append(&run->worker->temporary, &patterns, run->argument);
    if (patterns.count == 0) {
        fail(&run->worker->failure, "remove-exports needs a list, as in --remove-exports=main,__*");
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (!any_matches(patterns, module->exports.items[i].name)) {
            module->exports.items[kept++] = module->exports.items[i];
        }
    }
    module->exports.count = kept;
}

const Pass remove_exports_pass = {
    .name = "remove-exports",
    .summary = "Remove the exports that the argument lists, in which * is a wildcard",
    .run_module = run,
    .changes_behaviour = true,
    .takes_argument = true,
    .takes_list = true,
};
