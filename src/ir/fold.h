// Computes now what would be computed at run time.
#ifndef IR_FOLD_H
#define IR_FOLD_H

#include "ir/graph.h"

// The existing value, or the constant, that `node` yields when given `operands`, if it then neither
// traps nor has any other effect; otherwise NO_VALUE. May add two constants to the graph.
ValueId fold_node(Graph *graph, const Node *node, const ValueId *operands);

// The edge that a terminator takes when its operand is `operand`, or NO_INDEX if that is not known.
uint32_t fold_branch(const Graph *graph, const Node *terminator, ValueId operand);

// Likewise for a `br_on_*`.
uint32_t fold_reference_branch(const Graph *graph, const Node *branch, const Node *reference);

// What a read gives for a stored value, or for the default if that is NO_VALUE. A packed field is
// truncated on write and extended on read, so the answer may be NO_VALUE.
ValueId read_back(Graph *graph, ValueId stored, ValueType field, bool is_signed);

typedef enum Verdict { VERDICT_NO, VERDICT_YES, VERDICT_UNKNOWN } Verdict;

Verdict test_null(const Node *reference);
Verdict test_type(const Graph *graph, const Node *reference, ValueType type);

#endif
