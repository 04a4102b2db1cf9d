// Surgery at a call in a graph.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_GRAFT_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_GRAFT_H

#include "ir/blocks.h"
#include "passes/interprocedural/hot_calls/fast_path.h"

// A call that has been taken out of its block.
typedef struct Gap {
    Node call;
    Origin origin;
    BlockId before; // Ends with what came before it, and is for the caller to terminate.
    BlockId after;  // Has the rest, and the results as parameters.
} Gap;

// Takes out node number `index` of the block, which is a call and is followed by its projections,
// as the lifter leaves them. The time is that of `blocks_split`.
Gap gap_open(BlockInserter *inserter, BlockId block, uint32_t index);

// Ends `block` with a call like the one that was taken out, and a jump with its results.
void gap_bridge(Graph *graph, const Gap *gap, BlockId block, const Node *call);

// Closes the gap of a direct call with a copy of the callee's fast path.
void gap_inline(BlockInserter *inserter, const Gap *gap, const Graph *callee, FastPath path);

#endif
