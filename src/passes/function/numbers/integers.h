// Lets one piece of code serve both integer widths: it matches on the i32 form of an opcode, and
// builds with the form for its type. A number is held in the low bits of a word, with zeros above.
#ifndef PASSES_FUNCTION_NUMBERS_INTEGERS_H
#define PASSES_FUNCTION_NUMBERS_INTEGERS_H

#include "ir/graph.h"
#include "support/bits.h"
#include "wasm/leb128.h"

_Static_assert(OP_I64_GE_U - OP_I64_EQZ == OP_I32_GE_U - OP_I32_EQZ &&
                   OP_I64_ROTR - OP_I64_CLZ == OP_I32_ROTR - OP_I32_CLZ,
               "the operators of the two widths are listed alike");

static inline Opcode narrow_form(Opcode opcode) {
    if (opcode >= OP_I64_EQZ && opcode <= OP_I64_GE_U) {
        return opcode - OP_I64_EQZ + OP_I32_EQZ;
    }
    return opcode >= OP_I64_CLZ && opcode <= OP_I64_ROTR ? opcode - OP_I64_CLZ + OP_I32_CLZ
                                                         : opcode;
}

static inline Opcode form_for(ValueType type, Opcode narrow) {
    if (type == TYPE_I32) {
        return narrow;
    }
    return narrow <= OP_I32_GE_U ? narrow - OP_I32_EQZ + OP_I64_EQZ
                                 : narrow - OP_I32_CLZ + OP_I64_CLZ;
}

static inline uint32_t width_of(ValueType type) {
    return type == TYPE_I32 ? 32 : 64;
}

static inline uint64_t all_ones(ValueType type) {
    return low_bits(width_of(type));
}

static inline uint64_t sign_bit(ValueType type) {
    return (uint64_t)1 << (width_of(type) - 1);
}

// The bytes that the immediate of an integer constant takes.
static inline uint32_t immediate_size(ValueType type, uint64_t bits) {
    return signed_size(sign_extend(bits, width_of(type)));
}

static inline bool is_power_of_two(uint64_t bits) {
    return bits != 0 && (bits & (bits - 1)) == 0;
}

static inline bool is_integer(ValueType type) {
    return type == TYPE_I32 || type == TYPE_I64;
}

// The bytes of its `const` instruction.
static inline uint32_t number_size(ValueType type, uint64_t bits) {
    return 1 + immediate_size(type, bits);
}

// Whether the value is `x + c`, however that is spelt. If not, `x` and `c` stay as they were.
static inline bool read_offset(const Graph *graph, ValueId value, ValueId *x, uint64_t *c) {
    const Node *const node = graph_node(graph, value);
    const Opcode opcode = narrow_form(node->opcode);
    if ((opcode != OP_I32_ADD && opcode != OP_I32_SUB) ||
        !node_is_constant(graph_node(graph, node->operands[1]))) {
        return false;
    }
    const uint64_t bits = graph_node(graph, node->operands[1])->bits;
    *x = node->operands[0];
    *c = opcode == OP_I32_ADD ? bits : -bits & all_ones(node->type);
    return true;
}

// Comparisons of two integers, by their i32 forms

// How the first number may stand to the second.
enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

static inline bool compares_integers(Opcode narrow) {
    return narrow >= OP_I32_EQ && narrow <= OP_I32_GE_U;
}

// Those for which the comparison holds.
static inline uint32_t outcomes_of(Opcode narrow) {
    static const uint8_t outcomes[] = {
        EQUAL, BELOW | ABOVE, BELOW,         BELOW,         ABOVE,
        ABOVE, BELOW | EQUAL, BELOW | EQUAL, ABOVE | EQUAL, ABOVE | EQUAL,
    };
    return outcomes[narrow - OP_I32_EQ];
}

static inline bool is_equality(Opcode narrow) {
    return narrow <= OP_I32_NE;
}

static inline bool is_signed_order(Opcode narrow) {
    return !is_equality(narrow) && (narrow - OP_I32_LT_S) % 2 == 0;
}

// The least number in the comparison's order. An xor with it makes that order the unsigned one.
static inline uint64_t origin_of(ValueType type, Opcode narrow) {
    return is_signed_order(narrow) ? sign_bit(type) : 0;
}

#endif
