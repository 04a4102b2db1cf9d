// Marks functions, by name, that later passes must not inline.
#include "passes/registry.h"
#include "support/name_list.h"
#include "support/pattern.h"
#include "wasm/names.h"

static void forbid(const PassRun *run, Module *module, bool whole, bool part) {
    if (run->argument == NULL) {
        fail(&run->worker->failure, "a pass that forbids inlining needs a pattern of names");
    }
    Arena *const arena = &run->worker->temporary;
    const Names names = module_entity_names(module, SPACE_FUNCTION, arena);
    PatternSet *const patterns =
        pattern_set_make(arena, name_list_read_lines(arena, run->argument, names));
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        if (pattern_set_match(patterns, function->entity.name)) {
            function->never_inline |= whole;
            function->never_split |= part;
        }
    }
}

static void forbid_all(const PassRun *run, Module *module) {
    forbid(run, module, true, true);
}

static void forbid_whole(const PassRun *run, Module *module) {
    forbid(run, module, true, false);
}

static void forbid_part(const PassRun *run, Module *module) {
    forbid(run, module, false, true);
}

const Pass no_inline_pass = {
    .name = "no-inline",
    .summary =
        "Never inline the functions whose names match the argument, in which * is a wildcard",
    .run_module = forbid_all,
    .takes_argument = true,
    .takes_list = true,
};

const Pass no_full_inline_pass = {
    .name = "no-full-inline",
    .summary = "Never inline the matching functions whole",
    .run_module = forbid_whole,
    .takes_argument = true,
    .takes_list = true,
};

const Pass no_partial_inline_pass = {
    .name = "no-partial-inline",
    .summary = "Never inline the first tests of the matching functions",
    .run_module = forbid_part,
    .takes_argument = true,
    .takes_list = true,
};
