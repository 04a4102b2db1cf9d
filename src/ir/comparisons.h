// How the comparison operators relate to one another.
#ifndef IR_COMPARISONS_H
#define IR_COMPARISONS_H

#include "wasm/instructions.h"

static inline bool compares_floats(Opcode opcode) {
    return opcode >= OP_F32_EQ && opcode <= OP_F64_GE;
}

// The comparison with the opposite result, or OP_NOP if there is none. `!(a < b)` is not `a >= b`
// for floats, since NaN fails both.
Opcode opcode_negated(Opcode opcode);

// The operator that gives the same result from swapped operands, or OP_NOP if there is none.
Opcode opcode_mirrored(Opcode opcode);

#endif
