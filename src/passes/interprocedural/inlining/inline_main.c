// Inlines `__original_main` into `main`. Clang gives a `main` without parameters that name, and
// calls it from a new one; this puts the code back where its readers expect it.
#include "code/entities.h"
#include "passes/interprocedural/inlining/callee.h"
#include "passes/registry.h"

static FunctionId find_body(const Module *module, const char *name) {
    const FunctionId id = find_named(module, SPACE_FUNCTION, bytes_of(name));
    return id != NO_INDEX && function_has_body(&module->functions.items[id]) ? id : NO_INDEX;
}

static Preparation prepare(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    const uint32_t count = module->functions.count;
    uint8_t *const needs = arena_allocate_filled(arena, count, 1, NEED_NOTHING);
    const FunctionId caller = find_body(module, "main");
    const FunctionId callee = find_body(module, "__original_main");
    if (caller == NO_INDEX || callee == NO_INDEX ||
        !callee_may_be_inlined(&module->functions.items[callee])) {
        return (Preparation){.needs = needs};
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    const Code **const inlinees = ARENA_ZEROS(arena, const Code *, count);
    inlinees[callee] = ARENA_COPY(arena, Code, &module->functions.items[callee].body, 1);
    needs[caller] = NEED_RUN;
    return (Preparation){
        .needs = needs,
        .inlining = {inlinees, .size_limit = (size_t)run->options->inlining.combined_size}};
}

const Pass inline_main_pass = {
    .name = "inline-main",
    .summary = "Inline __original_main into main",
    .prepare = prepare,
    .takes_any_graph = true,
    .run_function = pass_change_nothing,
};
