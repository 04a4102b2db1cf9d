// Constant folding, and sparse conditional constant propagation (SCCP; Wegman and Zadeck, 1991).
//
//     x = 1; while (f()) { if (x != 1) x = 2; } return x;  =>  while (f()) {} return 1;
//
// One walk carries constants through every merge but a loop header. For those, the propagating pass
// assumes that no edge is taken and no parameter varies, and sweeps until the assumptions hold.
#include "ir/cfg.h"
#include "ir/edit.h"
#include "ir/fold.h"
#include "passes/registry.h"
#include "support/budget.h"

// A change needs one more sweep for each back edge that it crosses. Past this, assume nothing.
enum { MOST_SWEEPS = BUDGET(12, 2), MOST_FOLDED_OPERANDS = 4 };

// Loops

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
    if (changed && cfg_is_back_edge(propagation->graph, edge)) {
        propagation->is_settled = false;
    }
}

static void sweep(Propagation *propagation) {
    const Graph *const graph = propagation->graph;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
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

// The parameters of the loop headers; or none, unless some loop is entered with a constant.
static ValueVector find_candidates(const Graph *graph) {
    ValueVector candidates = {0};
    bool is_promising = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        for (uint32_t i = 0; cfg_is_loop_header(graph, id) && i < block->parameters.count; i++) {
            VECTOR_PUSH(graph->temporary, candidates, block->parameters.items[i]);
            is_promising |= node_is_constant(graph_node(graph, block->incoming[0]->arguments[i]));
        }
    }
    return is_promising ? candidates : (ValueVector){0};
}

static void drop_varying(const Propagation *propagation, ValueVector *candidates) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const ValueId candidate = candidates->items[i];
        candidates->items[kept] = candidate;
        kept += propagation->states[candidate] != candidate;
    }
    candidates->count = kept;
}

// Replaces the constant parameters of loop headers. The walk finds all that follows from them.
static bool propagate_through_loops(const PassRun *run, Graph *graph) {
    ValueVector candidates = find_candidates(graph);
    if (candidates.count == 0) {
        return false;
    }
    Propagation propagation = {
        .graph = graph,
        .states = ARENA_ONES(graph->temporary, ValueId, graph->nodes.count),
        .is_reached = ARENA_ZEROS(graph->temporary, bool, graph->blocks.count),
    };
    take_edge(&propagation, &(Edge){.from = ENTRY_BLOCK, .to = ENTRY_BLOCK});
    for (uint32_t i = 0; i < MOST_SWEEPS && !propagation.is_settled && candidates.count != 0; i++) {
        propagation.is_settled = true;
        sweep(&propagation);
        drop_varying(&propagation, &candidates);
    }
    bool changed = false;
    for (uint32_t i = 0; propagation.is_settled && i < candidates.count; i++) {
        const ValueId state = propagation.states[candidates.items[i]];
        if (state != NO_VALUE && pass_may_rewrite(run)) {
            graph_forward(graph, candidates.items[i], state);
            changed = true;
        }
    }
    return changed;
}

// The walk

typedef struct Walk {
    const PassRun *run;
    Graph *graph;
    bool *is_reached; // By block.
    bool changed;     // Until then the graph is tidy, with nothing forwarded and no edge dead.
} Walk;

// The value that every live edge gives a parameter, or NO_VALUE.
static ValueId only_live_argument(const Walk *walk, const Block *block, uint32_t index) {
    ValueId only = NO_VALUE;
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        const Edge *const edge = block->incoming[i];
        if (edge->to != NO_BLOCK && walk->is_reached[edge->from]) {
            const ValueId argument = graph_resolve(walk->graph, edge->arguments[index]);
            if (only != NO_VALUE && only != argument) {
                return NO_VALUE;
            }
            only = argument;
        }
    }
    return only;
}

static void fold_parameters(const Walk *walk, const Block *block) {
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        const ValueId only = only_live_argument(walk, block, i);
        if (only != NO_VALUE) {
            graph_forward(walk->graph, block->parameters.items[i], only);
        }
    }
}

// Makes room for what folding it may add.
static inline const Node *prepare_node(const Walk *walk, ValueId value) {
    graph_reserve_nodes(walk->graph, 2);
    const Node *const node = graph_node(walk->graph, value);
    if (walk->changed) {
        graph_resolve_operands(walk->graph, node);
    }
    return node;
}

static void fold_block(Walk *walk, BlockId id) {
    Graph *const graph = walk->graph;
    Block *const block = graph_block(graph, id);
    if (walk->changed && block->kind == BLOCK_PLAIN && !cfg_is_loop_header(graph, id)) {
        fold_parameters(walk, block);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        const ValueId value = block->nodes.items[i];
        const Node *const node = prepare_node(walk, value);
        const ValueId result = fold_node(graph, node, node->operands);
        if (result != NO_VALUE && pass_may_rewrite(walk->run)) {
            graph_forward(graph, value, result);
            walk->changed = true;
        } else {
            block->nodes.items[kept++] = value;
        }
    }
    block->nodes.count = kept;

    const Node *const terminator = prepare_node(walk, block->terminator);
    const uint32_t taken = terminator->operand_count != 0
                               ? fold_branch(graph, terminator, terminator->operands[0])
                               : NO_INDEX;
    walk->changed |=
        taken != NO_INDEX && pass_may_rewrite(walk->run) && graph_decide_branch(graph, id, taken);
    for (uint32_t e = 0; e < block->edge_count; e++) {
        walk->is_reached[block->edges[e].to] = true;
    }
}

static bool fold_graph(const PassRun *run, Graph *graph, bool changed) {
    Walk walk = {run, graph, ARENA_ZEROS(graph->temporary, bool, graph->blocks.count), changed};
    walk.is_reached[ENTRY_BLOCK] = true;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        if (walk.is_reached[graph->order.items[position]]) {
            fold_block(&walk, graph->order.items[position]);
        }
    }
    return walk.changed;
}

static bool precompute(const PassRun *run, Graph *graph) {
    return fold_graph(run, graph, false);
}

static bool precompute_and_propagate(const PassRun *run, Graph *graph) {
    return fold_graph(run, graph, propagate_through_loops(run, graph));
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
