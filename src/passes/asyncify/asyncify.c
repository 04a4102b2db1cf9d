#include "passes/asyncify/asyncify.h"

#include "ir/tidy.h"
#include "passes/frames/variables.h"
#include "passes/registry.h"

// The runtime's own functions, and those that call them, are there to change the state.
static bool needs_asserts(const Asyncify *asyncify, const Module *module, FunctionId id) {
    return asyncify->asserts && id < asyncify->runtime.first_export &&
           module->functions.items[id].realm < REALM_UNWINDER;
}

static Preparation prepare(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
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

static bool is_state_test(const Graph *graph, const Runtime *runtime, ValueVector nodes,
                          uint32_t index) {
    if (index == nodes.count) {
        return false;
    }
    const Node *const node = graph_node(graph, nodes.items[index]);
    return node->opcode == OP_GLOBAL_GET && node->index == runtime->state;
}

// After each call that is not followed by a test of the state, traps unless that is `expected`.
static void add_asserts(const Runtime *runtime, Graph *graph, ValueId expected) {
    const Instruction check = {.opcode = OP_CALL, .index = runtime_checker(runtime)};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId block = graph->order.items[position];
        const ValueVector nodes = take_nodes(graph, block);
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            const bool is_helper = node->opcode == OP_CALL && node->index >= runtime->first_helper;
            relist_node(graph, block, nodes.items[i]);
            if (node_is_call(node) && !is_helper && !is_state_test(graph, runtime, nodes, i + 1)) {
                graph_append(graph, block, check, TYPE_NONE, &expected, 1);
            }
        }
    }
}

static bool asyncify_function(const PassRun *run, Graph *graph) {
    const Asyncify *const asyncify = run->preparation;
    const bool is_instrumented = reach_instruments(&asyncify->reach, graph->function) &&
                                 asyncify_instrument(asyncify, graph);
    if (needs_asserts(asyncify, graph->module, graph->function)) {
        ValueId expected = graph_number(graph, TYPE_I32, 0);
        if (!is_instrumented) {
            const ValueVector nodes = take_nodes(graph, ENTRY_BLOCK);
            expected = read_state(graph, ENTRY_BLOCK, &asyncify->runtime);
            for (uint32_t i = 0; i < nodes.count; i++) {
                relist_node(graph, ENTRY_BLOCK, nodes.items[i]);
            }
        }
        add_asserts(&asyncify->runtime, graph, expected);
    }
    if (is_instrumented) {
        graph_tidy(graph);
        simplify_control_flow_pass.run_function(run, graph);
    }
    return is_instrumented || asyncify->asserts;
}

static void finish(const PassRun *run, Module *module) {
    const Asyncify *const asyncify = run->preparation;
    runtime_define_helpers(&asyncify->runtime, module);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].realm = REALM_ANY;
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
    .spares_unchanged = true,
    .changes_behaviour = true,
};
