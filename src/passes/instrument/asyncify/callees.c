// An indirect call can suspend if anything that it might reach can. Where possible contents know
// the one function that it does reach, the call becomes direct, and only that function counts.
#include "analysis/exposure.h"
#include "analysis/possible_contents.h"
#include "ir/edit.h"
#include "passes/instrument/asyncify/asyncify.h"

// Lists are written for calls that stay indirect, and a scheduler within the module runs calls
// twice, which the analysis does not foresee.
static bool has_plain_settings(const PassOptions *options, const Module *module) {
    bool is_plain = !asyncify_flag(options, "ignore-indirect") && !asyncify_has_only_list(options);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        is_plain &= module->functions.items[id].zone <= REALM_UNLISTED;
    }
    return is_plain;
}

// Nothing is known of a table that the host can write.
static bool may_know_callees(const Module *module, Arena *arena) {
    const BitSet shared = shared_entities(module, SPACE_TABLE, arena);
    bool may_know = (module->used_features & FEATURE_GC) != 0;
    for (TableId id = 0; id < module->tables.count; id++) {
        may_know |= !module->tables.items[id].entity.removed && !bit_set_has(shared, id);
    }
    return may_know;
}

static bool is_certain(CallFact fact) {
    return fact.target != NO_INDEX && !fact.may_miss;
}

static Preparation prepare(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    uint8_t *const needs = arena_allocate_filled(arena, module->functions.count, 1, NEED_NOTHING);
    if (!has_plain_settings(run->options, module) || !may_know_callees(module, arena)) {
        return (Preparation){.needs = needs};
    }
    const PossibleContents *const analysis = possible_contents_analyze(
        module, (Assumptions){run->options->closed_world, run->options->traps_never_happen});
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const FunctionFacts *const facts = possible_contents_facts(analysis, id);
        for (uint32_t i = 0; i < facts->calls.count; i++) {
            needs[id] = is_certain(facts->calls.items[i]) ? NEED_RUN : needs[id];
        }
    }
    return (Preparation){.state = (void *)analysis, .needs = needs};
}

static bool make_calls_direct(const PassRun *run, Graph *graph) {
    const FunctionFacts *const facts = possible_contents_facts(run->preparation, graph->function);
    for (uint32_t i = 0; i < facts->calls.count; i++) {
        const CallFact fact = facts->calls.items[i];
        if (is_certain(fact)) {
            call_make_direct(graph_node(graph, fact.call), fact.target);
        }
    }
    return true;
}

const Pass asyncify_callees_pass = {
    .name = "asyncify-callees",
    .prepare = prepare,
    .run_function = make_calls_direct,
};
