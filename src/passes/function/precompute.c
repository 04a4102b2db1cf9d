// Replaces what can be computed now with its result.
//
// The rewriter alone carries constants through every merge but a loop's. For those, the propagating
// pass first assumes the best, that no edge is taken and no parameter varies, and gives up only
// what it must: conditional constant propagation (Wegman and Zadeck, 1991), in sweeps over the
// blocks.
#include "ir/flow.h"
#include "passes/function/rewrite/fold.h"
#include "passes/function/rewrite/rewriter.h"
#include "passes/registry.h"

// A change needs one more sweep for each back edge that it crosses. Past this, assume nothing.
enum { MOST_SWEEPS = 12, MOST_FOLDED_OPERANDS = 4 };

typedef struct Propagation {
    Graph *graph;
    // By value: NO_VALUE until something reaches it, then a constant, then the value itself.
    ValueId *states;
    bool *is_reached; // By block.
    bool is_settled;
} Propagation;

static ValueId state_of(const Propagation *propagation, ValueId value) {
    return node_is_constant(graph_node(propagation->graph, value)) ? value
                                                                   : propagation->states[value];
}

// Returns whether the state changed.
static bool meet(const Propagation *propagation, ValueId value, ValueId result) {
    ValueId *const state = &propagation->states[value];
    const ValueId old = *state;
    const bool is_constant =
        result != NO_VALUE && node_is_constant(graph_node(propagation->graph, result));
    *state = is_constant && (old == NO_VALUE || old == result) ? result : value;
    return *state != old;
}

static void evaluate(const Propagation *propagation, ValueId value) {
    Graph *const graph = propagation->graph;
    graph_reserve_nodes(graph, 2);
    const Node *const node = graph_node(graph, value);
    ValueId operands[MOST_FOLDED_OPERANDS];
    ValueId result = NO_VALUE;
    if (propagation->states[value] != value && node->operand_count <= COUNT_OF(operands)) {
        for (uint32_t i = 0; i < node->operand_count; i++) {
            operands[i] = state_of(propagation, node->operands[i]);
        }
        result = fold_node(graph, node, operands);
    }
    meet(propagation, value, result == NO_VALUE ? NO_VALUE : state_of(propagation, result));
}

static void take_edge(Propagation *propagation, const Edge *edge) {
    const ValueVector parameters = graph_block(propagation->graph, edge->to)->parameters;
    bool changed = false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        changed |=
            meet(propagation, parameters.items[i],
                 edge->arguments != NULL ? state_of(propagation, edge->arguments[i]) : NO_VALUE);
    }
    propagation->is_reached[edge->to] = true;
    if (changed && flow_is_back_edge(propagation->graph, edge)) {
        propagation->is_settled = false;
    }
}

static void sweep(Propagation *propagation) {
    const Graph *const graph = propagation->graph;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block(graph, graph->order.items[position]);
        if (!propagation->is_reached[graph->order.items[position]]) {
            continue;
        }
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            evaluate(propagation, block->nodes.items[i]);
        }
        const Node *const terminator = graph_node(graph, block->terminator);
        const uint32_t taken =
            terminator->operand_count == 0
                ? NO_INDEX
                : fold_branch(graph, terminator, state_of(propagation, terminator->operands[0]));
        for (uint32_t e = 0; e < block->edge_count; e++) {
            if (taken == NO_INDEX || taken == e) {
                take_edge(propagation, &block->edges[e]);
            }
        }
    }
}

static bool has_loop_entered_with_constant(const Graph *graph) {
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        for (uint32_t i = 0; flow_is_loop_header(graph, id) && i < block->parameters.count; i++) {
            if (node_is_constant(graph_node(graph, block->incoming[0]->arguments[i]))) {
                return true;
            }
        }
    }
    return false;
}

// Replaces the constant parameters of loop headers. The rewriter finds all that follows from them.
static bool propagate_through_loops(const PassRun *run, Graph *graph) {
    Propagation propagation = {
        .graph = graph,
        .states = ARENA_ONES(graph->temporary, ValueId, graph->nodes.count),
        .is_reached = ARENA_ZEROS(graph->temporary, bool, graph->blocks.count),
    };
    take_edge(&propagation, &(Edge){.from = ENTRY_BLOCK, .to = ENTRY_BLOCK});
    for (uint32_t i = 0; i < MOST_SWEEPS && !propagation.is_settled; i++) {
        propagation.is_settled = true;
        sweep(&propagation);
    }
    bool changed = false;
    for (uint32_t position = 0; propagation.is_settled && position < graph->order.count;
         position++) {
        const BlockId id = graph->order.items[position];
        const ValueVector parameters = graph_block(graph, id)->parameters;
        for (uint32_t i = 0; flow_is_loop_header(graph, id) && i < parameters.count; i++) {
            const ValueId state = propagation.states[parameters.items[i]];
            if (state != NO_VALUE && state != parameters.items[i] && pass_may_rewrite(run)) {
                graph_forward(graph, parameters.items[i], state);
                changed = true;
            }
        }
    }
    return changed;
}

static bool precompute(const PassRun *run, Graph *graph) {
    return rewrite_graph(run, graph, true);
}

static bool precompute_and_propagate(const PassRun *run, Graph *graph) {
    const bool changed =
        has_loop_entered_with_constant(graph) && propagate_through_loops(run, graph);
    return precompute(run, graph) || changed;
}

const Pass precompute_pass = {
    .name = "precompute",
    .summary = "Replace what can be computed now with its result",
    .run_function = precompute,
    .spares_unchanged = true,
};

const Pass precompute_propagate_pass = {
    .name = "precompute-propagate",
    .summary = "Precompute, carrying constants through loops too",
    .run_function = precompute_and_propagate,
    .spares_unchanged = true,
};
