// Jump threading. An empty block either jumps on, or branches on a parameter that some edges give a
// constant. Edges into it can go straight to where they would end up, provided that nothing beyond
// the block uses its parameters. Loop headers are never skipped, so the graph stays reducible.
#include "ir/cfg.h"
#include "ir/fold.h"
#include "passes/function/control/control.h"

static bool is_parameter_of(const Graph *graph, ValueId value, BlockId block) {
    const Node *const node = graph_node(graph, value);
    return node->opcode == OP_PARAMETER && node->block == block;
}

// Uses by the block's own terminator and edges are counted before any of those is redirected.
static bool keeps_parameters_to_itself(const Graph *graph, BlockId id) {
    const Block *const block = graph_block(graph, id);
    const Node *const terminator = graph_node(graph, block->terminator);
    uint32_t uses = 0;
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        uses += graph_use_count(graph, block->parameters.items[i]);
    }
    for (uint32_t i = 0; i < terminator->operand_count; i++) {
        uses -= is_parameter_of(graph, terminator->operands[i], id);
    }
    for (uint32_t e = 0; uses != 0 && e < block->edge_count; e++) {
        for (uint32_t i = edge_argument_count(graph, &block->edges[e]); i-- > 0;) {
            uses -= is_parameter_of(graph, block->edges[e].arguments[i], id);
        }
    }
    return uses == 0;
}

static bool is_skippable(const Graph *graph, BlockId id) {
    const Block *const block = graph_block(graph, id);
    if (block->kind != BLOCK_PLAIN || block->nodes.count != 0 || cfg_is_loop_header(graph, id)) {
        return false;
    }
    const Node *const terminator = graph_node(graph, block->terminator);
    const bool decides = (terminator->opcode == OP_BR_IF || terminator->opcode == OP_BR_TABLE) &&
                         is_parameter_of(graph, terminator->operands[0], id);
    return (terminator->opcode == OP_BR || decides) && keeps_parameters_to_itself(graph, id);
}

// Each edge that is threaded gets a copy of the arguments, so there may not be many more of them.
enum { MOST_ADDED_ARGUMENTS = 128 };

static ValueId substitute(const Graph *graph, const Edge *arrival, ValueId value) {
    return is_parameter_of(graph, value, arrival->to)
               ? arrival->arguments[graph_node(graph, value)->index]
               : value;
}

// Whether the edge makes code of its own, which each edge threaded along it would have to repeat.
static bool is_costly(const Graph *graph, const Edge *edge) {
    for (uint32_t i = edge_argument_count(graph, edge); i-- > 0;) {
        if (edge->to == EXIT_BLOCK ? !is_parameter_of(graph, edge->arguments[i], edge->from)
                                   : node_is_constant(graph_node(graph, edge->arguments[i]))) {
            return true;
        }
    }
    return false;
}

// The edge by which control leaves the target of `arrival`, if it is known and worth going by.
static const Edge *find_departure(const Graph *graph, const Edge *arrival) {
    const Block *const block = graph_block(graph, arrival->to);
    const Node *const terminator = graph_node(graph, block->terminator);
    if (terminator->opcode == OP_BR) {
        return block->incoming_count == 1 || !is_costly(graph, block->edges) ? block->edges : NULL;
    }
    const uint32_t taken =
        fold_branch(graph, terminator, substitute(graph, arrival, terminator->operands[0]));
    return taken != NO_INDEX ? &block->edges[taken] : NULL;
}

static void redirect(Graph *graph, Edge *arrival, const Edge *departure) {
    const uint32_t count = edge_argument_count(graph, departure);
    ValueId *const arguments = ARENA_ARRAY(graph->arena, ValueId, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = substitute(graph, arrival, departure->arguments[i]);
    }
    arrival->to = departure->to;
    arrival->arguments = arguments;
    graph->cfg_is_stale = true;
}

// From the last block to the first, so that the edges out of a block are threaded before those into
// it.
bool thread_jumps(const PassRun *run, Graph *graph) {
    BlockVector skippable = {0};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        if (is_skippable(graph, graph->order.items[i])) {
            VECTOR_PUSH(graph->temporary, skippable, graph->order.items[i]);
        }
    }
    while (skippable.count != 0) {
        const Block *const block = graph_block(graph, VECTOR_POP(skippable));
        for (uint32_t i = 0; i < block->incoming_count; i++) {
            const Edge *const departure = find_departure(graph, block->incoming[i]);
            if (departure != NULL &&
                edge_argument_count(graph, departure) <=
                    block->parameters.count + MOST_ADDED_ARGUMENTS &&
                pass_may_rewrite(run)) {
                redirect(graph, block->incoming[i], departure);
            }
        }
    }
    return graph->cfg_is_stale;
}
