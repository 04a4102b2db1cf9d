// Computes now what would be computed at run time.
#ifndef PASSES_FUNCTION_REWRITE_FOLD_H
#define PASSES_FUNCTION_REWRITE_FOLD_H

#include "ir/graph.h"

// The existing value, or the constant, that `node` yields when given `operands`, if it then neither
// traps nor has any other effect; otherwise NO_VALUE. May add two constants to the graph.
ValueId fold_node(Graph *graph, const Node *node, const ValueId *operands);

// The edge that a terminator takes when its operand is `operand`, or NO_INDEX if that is not known.
uint32_t fold_branch(const Graph *graph, const Node *terminator, ValueId operand);

#endif
