// Edits that several passes make. Each leaves the graph for `graph_tidy`.
#ifndef IR_EDIT_H
#define IR_EDIT_H

#include "ir/graph.h"

// Swaps the two operands of a node that has an `opcode_mirrored`, keeping its result.
void node_mirror(Node *node);

// Copies a list of nodes into a block, in place of its own.
void graph_set_nodes(Graph *graph, BlockId block, ValueVector nodes);

// Lists a node first in the block that it names.
void graph_prepend(Graph *graph, ValueId value);

// Moves all the nodes of one block to the end of another.
void graph_move_nodes(Graph *graph, BlockId from, BlockId to);

// Replaces a branch by a jump along the one edge that it takes. The other edges lose their target,
// which tells stale lists of incoming edges that they are dead. Returns false, having done nothing,
// if that edge refines a reference in a way that only the branch can show.
bool graph_decide_branch(Graph *graph, BlockId block, uint32_t taken);

// Cuts an access to an object down to its trap on null.
void graph_keep_null_check(Graph *graph, ValueId access);

// Makes a call through a table or a reference, which is sure to reach `target`, name that instead.
void call_make_direct(Node *call, FunctionId target);

#endif
