// Removes exports by name. What they alone kept alive stays until a later pass removes it.
#include "code/entities.h"
#include "passes/registry.h"
#include "support/name_list.h"
#include "support/pattern.h"
#include "wasm/names.h"

static void run(const PassRun *run, Module *module) {
    if (run->argument == NULL) {
        fail(&run->worker->failure, "remove-exports needs a list, as in --remove-exports=main,__*");
    }
    Arena *const arena = &run->worker->temporary;
    const Names names = module_export_names(module, arena);
    PatternSet *const patterns =
        pattern_set_make(arena, name_list_read(arena, "remove-exports", run->argument, names));
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (pattern_set_match(patterns, names.items[i])) {
            module->exports.items[i].id = NO_INDEX;
        }
    }
    module_sweep_exports(module);
    if (!run->options->quiet) {
        pattern_set_warn_of_unmatched(patterns, "remove-exports names no export", run->log);
    }
}

const Pass remove_exports_pass = {
    .name = "remove-exports",
    .summary = "Remove the exports that the argument lists, in which * is a wildcard",
    .run_module = run,
    .changes_behaviour = true,
    .takes_argument = true,
    .takes_list = true,
};
