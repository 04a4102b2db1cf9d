// The type that a reference needs to have for its uses to validate. That is often less than it has.
#ifndef IR_DEMANDS_H
#define IR_DEMANDS_H

#include "ir/graph.h"

// For an operand that is a reference.
ValueType operand_demand(const Graph *graph, const Node *user, uint32_t index);

// Both are supertypes of one type, or TYPE_NONE for no demand at all.
ValueType demands_combine(const Module *module, ValueType a, ValueType b);

// Adds the demands of one node's operands, or of the arguments on a block's edges, to `demands`.
void demands_add_operands(const Graph *graph, const Node *user, ValueType *demands);
void demands_add_arguments(const Graph *graph, const Block *block, ValueType *demands);

// By value: what all its uses demand; TYPE_NONE if it has none or is no reference.
ValueType *graph_demands(const Graph *graph, Arena *arena);

// Whether the instruction traps, before it does anything else, if that operand is null.
bool operand_is_dereferenced(const Node *user, uint32_t index);

#endif
