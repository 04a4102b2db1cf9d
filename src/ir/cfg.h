// The shape of the graph: reachability, incoming edges, dominators and loops.
//
// A dominates B when every path from the entry to B crosses A. The answers are a snapshot: editing
// an edge makes them stale, editing other instructions does not. Removing edges leaves every
// dominance that they claim true.
#ifndef IR_CFG_H
#define IR_CFG_H

#include "ir/graph.h"

// If the CFG is stale, drops unreachable blocks from the order and fills in the rest.
void cfg_analyze(Graph *graph);

// Constant time. A block dominates itself.
static inline bool cfg_dominates(const Graph *graph, BlockId above, BlockId below) {
    const Block *const top = graph_block(graph, above);
    return graph_block(graph, below)->tree_rank - top->tree_rank < top->tree_size;
}

// The nearest block that dominates both.
BlockId cfg_common_dominator(const Graph *graph, BlockId a, BlockId b);

static inline bool cfg_is_back_edge(const Graph *graph, const Edge *edge) {
    return graph_block(graph, edge->to)->position <= graph_block(graph, edge->from)->position;
}

// Whether exceptions arrive at the block, from the body of the `try` that ends its dominator.
static inline bool cfg_is_handler(const Graph *graph, BlockId id) {
    const Block *const block = graph_block(graph, id);
    return block->kind == BLOCK_LANDING &&
           node_opens_scope(graph_terminator(graph, block->dominator)) &&
           block->incoming[0] != graph_block(graph, block->dominator)->edges;
}

static inline const Loop *graph_loop(const Graph *graph, LoopId loop) {
    return &graph->loops.items[loop];
}

static inline bool cfg_is_loop_header(const Graph *graph, BlockId block) {
    return graph_loop(graph, graph_block(graph, block)->loop)->header == block;
}

// Constant time. NO_LOOP contains every block.
static inline bool loop_contains(const Graph *graph, LoopId id, BlockId block) {
    const Loop *const loop = graph_loop(graph, id);
    const uint32_t position = graph_block(graph, block)->position;
    return id == NO_LOOP ||
           (graph_block(graph, loop->header)->position <= position && position <= loop->end);
}

// The source of its last back edge.
static inline BlockId loop_latch(const Graph *graph, LoopId id) {
    const Block *const header = graph_block(graph, graph_loop(graph, id)->header);
    return header->incoming[header->incoming_count - 1]->from;
}

// The header's dominator, if that does nothing but jump on; or NO_BLOCK.
static inline BlockId loop_preheader(const Graph *graph, LoopId id) {
    const BlockId before = graph_block(graph, graph_loop(graph, id)->header)->dominator;
    return graph_block(graph, before)->edge_count == 1 ? before : NO_BLOCK;
}

#endif
