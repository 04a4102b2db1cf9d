// Values that the initializer of an immutable global spells out: the global itself, and whatever
// its immutable fields and elements lead to.
#ifndef IR_STATIC_VALUE_H
#define IR_STATIC_VALUE_H

#include "ir/graph.h"

// A constant expression, or a part of one, that is not a `global.get`. It runs once, so two
// allocations are one object exactly if they are at one place in one global.
typedef struct StaticValue {
    GlobalId global;
    Bytes code;       // Without an `end`. Empty for the zero or null of a `new_default`.
    Instruction root; // Its last instruction.
    GlobalId holder;  // The global that was named in its place, or NO_INDEX.
} StaticValue;

static inline bool static_value_is_object(const StaticValue *value) {
    return (instruction_table[value->root.opcode].traits & ALLOCATES) != 0;
}

// Finds what `node` yields when given `operands`, if that is static. The node then cannot trap,
// unless it is a cast.
bool static_value_find(const Graph *graph, const Node *node, const ValueId *operands,
                       StaticValue *found);

// Moves on to an operand of the root. Returns false if that depends on an import.
bool static_value_enter(const Graph *graph, StaticValue *value, uint32_t index);

// The global that has the same value as a `struct.get`, `array.get` or `array.len`, because an
// initializer names it there; or NO_INDEX. It may be imported. The read then cannot trap.
GlobalId static_value_holder(const Graph *graph, const Node *read);

// Its constant, or NO_VALUE if it is an object or an `i31`. May add that to the graph.
ValueId static_value_constant(Graph *graph, const StaticValue *value);

#endif
