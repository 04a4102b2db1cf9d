// Whole-module constant propagation, type refinement and devirtualization, from the possible
// contents of every location. See docs/reference/passes/interprocedural.md.
//
//     pet.vtable.speak(pet)  =>  meow(pet), if only cats ever get here
#include "code/cursor.h"
#include "code/entities.h"
#include "ir/tidy.h"
#include "passes/interprocedural/gufa/apply.h"
#include "passes/registry.h"

typedef struct Gufa {
    const PossibleContents *analysis;
    bool casts_all;
} Gufa;

static Preparation prepare_with(const PassRun *run, Module *module, bool casts_all) {
    const Assumptions assumptions = {run->options->closed_world, run->options->traps_never_happen};
    const Gufa gufa = {possible_contents_analyze(module, assumptions), casts_all};
    uint8_t *const needs = ARENA_ARRAY(&run->worker->scratch, uint8_t, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const FunctionFacts *const facts = possible_contents_facts(gufa.analysis, id);
        needs[id] = facts_are_useful(facts, casts_all) ? NEED_RUN : NEED_NOTHING;
        if (!facts->is_reached && function_has_body(&module->functions.items[id]) &&
            pass_may_rewrite(run)) {
            module_replace_body(module, id, unreachable_body());
        }
    }
    return (Preparation){.state = ARENA_COPY(&run->worker->scratch, Gufa, &gufa, 1),
                         .needs = needs};
}

static Preparation prepare(const PassRun *run, Module *module) {
    return prepare_with(run, module, false);
}

static Preparation prepare_casts(const PassRun *run, Module *module) {
    return prepare_with(run, module, true);
}

static bool apply(const PassRun *run, Graph *graph) {
    const Gufa *const gufa = run->preparation;
    return apply_contents(run, gufa->analysis, graph, gufa->casts_all);
}

static bool apply_and_clean_up(const PassRun *run, Graph *graph) {
    if (!apply(run, graph)) {
        return false;
    }
    graph_tidy(graph);
    clean_up(run, graph);
    return true;
}

const Pass gufa_pass = {
    .name = "gufa",
    .summary = "Use what a whole-module flow analysis knows of every value, call and cast",
    .run_function = apply,
    .prepare = prepare,
    .spares_unchanged = true,
};

const Pass gufa_optimizing_pass = {
    .name = "gufa-optimizing",
    .summary = "Run gufa, and clean up the functions that it changed",
    .run_function = apply_and_clean_up,
    .prepare = prepare,
    .spares_unchanged = true,
    .analyzes_module = true,
};

const Pass gufa_cast_all_pass = {
    .name = "gufa-cast-all",
    .summary = "Run gufa, and add a cast wherever a narrower type is known",
    .run_function = apply,
    .prepare = prepare_casts,
};
