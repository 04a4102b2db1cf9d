// Removes unused types, and splits recursion groups: `(rec $a $b)` becomes `$a $b` unless they form
// a cycle. No definition changes.
#include "passes/registry.h"
#include "types/regroup.h"

static void regroup(const PassRun *run, Module *module, Grouping grouping) {
    Arena *const arena = &run->worker->temporary;
    const PublicTypes public_types = public_types_find(module, run->options->closed_world, arena);
    types_regroup(module, &public_types, grouping, arena);
}

static void remove_unused_types(const PassRun *run, Module *module) {
    regroup(run, module, GROUPS_KEPT);
}

static void minimize_rec_groups(const PassRun *run, Module *module) {
    regroup(run, module, GROUPS_SMALLEST);
}

const Pass remove_unused_types_pass = {
    .name = "remove-unused-types",
    .summary = "Remove unused types, even from private recursion groups",
    .run_module = remove_unused_types,
};

const Pass minimize_rec_groups_pass = {
    .name = "minimize-rec-groups",
    .summary = "Split private recursion groups as far as they can be",
    .run_module = minimize_rec_groups,
};
