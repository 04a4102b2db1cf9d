#include "passes/instrument/asyncify/asyncify.h"

#include "ir/edit.h"
#include "ir/tidy.h"
#include "ir/variables.h"
#include "passes/registry.h"

// The runtime's own functions, and those that call them, are there to change the state.
static bool needs_asserts(const Asyncify *asyncify, const Module *module, FunctionId id) {
    return asyncify->asserts && id < asyncify->runtime.first_export &&
           module->functions.items[id].zone < REALM_UNWINDER;
}

static Preparation prepare(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    if (module_uses(module, FEATURE_STACK_SWITCHING)) {
        fail(arena->failure,
             "Asyncify cannot unwind through stack switching, which this module uses");
    }
    asyncify_complete_realms(run, module);
    Asyncify *const asyncify = ARENA_ARRAY(arena, Asyncify, 1);
    asyncify->runtime = runtime_add(run->options, module);
    asyncify->reach = reach_analyze(run, module, false);
    asyncify->asserts = asyncify_flag(run->options, "asserts");

    uint8_t *const needs = ARENA_ARRAY(arena, uint8_t, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const bool changes =
            reach_instruments(&asyncify->reach, id) || needs_asserts(asyncify, module, id);
        needs[id] = changes ? NEED_RUN : NEED_NOTHING;
    }
    return (Preparation){.state = asyncify, .needs = needs};
}

// Traps if a call changes the state and nothing deals with that. Without `is_strict`, only the
// calls that are known to be able to are checked: those in handlers.
static void add_checks(const Asyncify *asyncify, Graph *graph, bool is_strict, ValueId expected) {
    const Runtime *const runtime = &asyncify->runtime;
    const Instruction check = {.opcode = OP_CALL, .index = runtime_checker(runtime)};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId block = graph->order.items[position];
        const ValueVector nodes = take_nodes(graph, block);
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            const Node *const next =
                i + 1 < nodes.count ? graph_node(graph, nodes.items[i + 1]) : node;
            const bool is_tested = next->opcode == OP_GLOBAL_GET && next->index == runtime->state;
            const bool is_helper = node->opcode == OP_CALL && node->index >= runtime->first_helper;
            relist_node(graph, block, nodes.items[i]);
            if (node_is_returning_call(node) && !is_tested && !is_helper &&
                (is_strict ||
                 reach_call_kind(&asyncify->reach, graph, node) != CALL_NEVER_SUSPENDS)) {
                graph_append(graph, block, check, TYPE_NONE, &expected, 1);
            }
        }
    }
}

static bool asyncify_function(const PassRun *run, Graph *graph) {
    const Asyncify *const asyncify = run->preparation;
    const bool is_strict = needs_asserts(asyncify, graph->module, graph->function);
    if (!reach_instruments(&asyncify->reach, graph->function)) {
        const Instruction read = {.opcode = OP_GLOBAL_GET, .index = asyncify->runtime.state};
        const ValueId state = graph_add_node(graph, ENTRY_BLOCK, read, TYPE_I32, NULL, 0);
        graph_prepend(graph, state);
        add_checks(asyncify, graph, is_strict, state);
        return true;
    }
    asyncify_instrument(asyncify, graph);
    if (is_strict || graph->scopes.count > 1 || graph->module->uses_exnref) {
        add_checks(asyncify, graph, is_strict, graph_number(graph, TYPE_I32, 0));
    }
    graph_tidy(graph);
    clean_up_control_flow(run, graph);
    return true;
}

static void finish(const PassRun *run, Module *module) {
    const Asyncify *const asyncify = run->preparation;
    runtime_define_helpers(&asyncify->runtime, module);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].zone = REALM_ANY;
    }
}

const Pass asyncify_pass = {
    .name = "asyncify",
    .summary = "Let the host pause and resume the module, by unwinding and rewinding its stack",
    .prepare = prepare,
    .run_function = asyncify_function,
    .finish = finish,
    .keeps_locals = true,
    .is_required = true,
    .changes_behaviour = true,
};
