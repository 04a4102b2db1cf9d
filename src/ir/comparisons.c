#include "ir/comparisons.h"

#define PAIR(type, a, b) [OP_##type##_##a] = OP_##type##_##b, [OP_##type##_##b] = OP_##type##_##a
#define INTEGERS(a, b) PAIR(I32, a, b), PAIR(I64, a, b)
#define FLOATS(a, b) PAIR(F32, a, b), PAIR(F64, a, b)

static const uint16_t negations[OPCODE_COUNT] = {
    INTEGERS(EQ, NE),     FLOATS(EQ, NE),       INTEGERS(LT_S, GE_S),
    INTEGERS(LT_U, GE_U), INTEGERS(GT_S, LE_S), INTEGERS(GT_U, LE_U),
};

static const uint16_t mirrors[OPCODE_COUNT] = {
    INTEGERS(LT_S, GT_S), INTEGERS(LT_U, GT_U), INTEGERS(LE_S, GE_S),
    INTEGERS(LE_U, GE_U), FLOATS(LT, GT),       FLOATS(LE, GE),
};

Opcode opcode_negated(Opcode opcode) {
    return negations[opcode] != 0 ? negations[opcode] : OP_NOP;
}

Opcode opcode_mirrored(Opcode opcode) {
    if ((instruction_table[opcode].traits & COMMUTES) != 0) {
        return opcode;
    }
    return mirrors[opcode] != 0 ? mirrors[opcode] : OP_NOP;
}
