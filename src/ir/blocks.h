// Adds blocks in the middle of a graph's order, each in constant time.
#ifndef IR_BLOCKS_H
#define IR_BLOCKS_H

#include "ir/graph.h"

// Zeros with `graph` set are ready for use. It lives in the graph's temporary arena.
typedef struct BlockInserter {
    Graph *graph;
    BlockVector followers; // By block: the new block that comes straight after it, or NO_BLOCK.
} BlockInserter;

// The new block comes straight after `previous`, and the caller terminates it.
BlockId blocks_insert(BlockInserter *inserter, BlockId previous, BlockKind kind, ScopeId scope);

// Moves the terminator, and the nodes from `index` on, to a new block that this one jumps to. The
// time is that of the move, so split a block from its end.
BlockId blocks_split(BlockInserter *inserter, BlockId block, uint32_t index);

// Lists the new blocks in the order, and makes the CFG fresh. The inserter may be used again.
void blocks_finish(BlockInserter *inserter);

// An edge to a block without parameters.
static inline Edge edge_between(const Graph *graph, BlockId from, BlockId to) {
    return (Edge){from, to, ARENA_ARRAY(graph->arena, ValueId, 0)};
}

#endif
