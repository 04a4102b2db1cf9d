// Copies blocks from one graph to another, or to another place in the same one.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_COPY_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_COPY_H

#include "ir/blocks.h"

// Within one graph, a value or block that has no copy stands for itself.
typedef struct Copier {
    const Graph *from;
    BlockInserter *inserter; // Of the graph that gets the copies.
    ScopeId scope;           // Of every copy.
    BlockId last;            // The next copy comes after this block.
    IndexVector values;      // By value, as are `blocks` by block: one more than its copy, or 0.
    IndexVector blocks;
} Copier;

// Takes `copy` for `value` from now on.
void copier_equate(Copier *copier, ValueId value, ValueId copy);
void copier_equate_blocks(Copier *copier, BlockId block, BlockId copy);

ValueId copier_value(const Copier *copier, ValueId value);
BlockId copier_block(const Copier *copier, BlockId block);

// Makes an empty copy of a block, with its parameters.
BlockId copier_open_block(Copier *copier, BlockId block);

// Appends a copy of the node to `block`.
ValueId copier_copy_node(Copier *copier, ValueId value, BlockId block);

// Fills the copy of a block with its nodes, but for those that have a copy already, and with its
// terminator. That may not open a scope or have clauses, and its targets must have been opened.
void copier_fill_block(Copier *copier, BlockId block);

#endif
