// Alias analysis: whether two accesses may touch the same bytes, field, element or global.
#ifndef IR_ALIAS_H
#define IR_ALIAS_H

#include "ir/graph.h"

typedef enum Overlap { OVERLAP_NONE, OVERLAP_SAME_START, OVERLAP_UNKNOWN } Overlap;

// Whether the node reads a place that may change, and that `alias_of_write` understands: a scalar
// in a memory that is not shared, a field, an element or a global.
bool alias_knows_read(const Graph *graph, const Node *node);

// For such a read or a scalar store, and any node that writes or allocates.
Overlap alias_of_write(const Graph *graph, const Node *access, ValueId value);

// For two scalar loads or stores.
Overlap alias_in_memory(const Graph *graph, const Node *access, const Node *store);

// The operand of the `br_on_*` whose result this is, or NO_VALUE.
ValueId branched_on(const Graph *graph, const Node *node);

// The reference as it was before any casts.
ValueId uncast(const Graph *graph, ValueId reference);

static inline uint32_t access_size(const Node *node) {
    return instruction_table[node->opcode].extent;
}

#endif
