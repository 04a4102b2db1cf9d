// The shape of the graph: reachability, incoming edges, dominators and loops.
//
// A dominates B when every path from the entry to B crosses A. The answers are a snapshot: editing
// an edge makes them stale, editing other instructions does not. Removing edges leaves every
// dominance that they claim true.
#ifndef IR_FLOW_H
#define IR_FLOW_H

#include "ir/graph.h"

// If the flow is stale, drops unreachable blocks from the order and fills in the rest.
void flow_analyze(Graph *graph);

// Constant time. A block dominates itself.
static inline bool flow_dominates(const Graph *graph, BlockId above, BlockId below) {
    const Block *const top = graph_block(graph, above);
    return graph_block(graph, below)->tree_rank - top->tree_rank < top->tree_size;
}

// The nearest block that dominates both.
BlockId flow_common_dominator(const Graph *graph, BlockId a, BlockId b);

static inline bool flow_is_back_edge(const Graph *graph, const Edge *edge) {
    return graph_block(graph, edge->to)->position <= graph_block(graph, edge->from)->position;
}

// Whether exceptions arrive at the block, from the body of the `try` that ends its dominator.
static inline bool flow_is_handler(const Graph *graph, BlockId id) {
    const Block *const block = graph_block(graph, id);
    return block->kind == BLOCK_LANDING &&
           node_opens_scope(graph_terminator(graph, block->dominator)) &&
           block->incoming[0] != graph_block(graph, block->dominator)->edges;
}

static inline bool flow_is_loop_header(const Graph *graph, BlockId block) {
    return graph_block(graph, block)->loop == block;
}

#endif
