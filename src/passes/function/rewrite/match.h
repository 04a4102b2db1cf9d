// The vocabulary of the peephole rules. One rule serves both integer widths: it matches on the i32
// form of an opcode, and builds with the form for its type.
#ifndef PASSES_FUNCTION_REWRITE_MATCH_H
#define PASSES_FUNCTION_REWRITE_MATCH_H

#include "passes/function/rewrite/rewriter.h"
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

static inline Node *node_of(const Rewriter *rewriter, ValueId value) {
    return graph_node(rewriter->graph, value);
}

// Use counts can only be too high during the walk, so such a node may be changed in place.
static inline bool is_used_once(const Rewriter *rewriter, ValueId value) {
    return graph_use_count(rewriter->graph, value) == 1;
}

static inline bool match_constant(const Rewriter *rewriter, ValueId value, uint64_t *bits) {
    const Node *const node = node_of(rewriter, value);
    *bits = node->bits;
    return node_is_constant(node);
}

static inline bool is_number(const Rewriter *rewriter, ValueId value, uint64_t bits) {
    const Node *const node = node_of(rewriter, value);
    return node_is_constant(node) && node->bits == bits;
}

// The operands, if the value is this operator in either width; otherwise NULL.
static inline const ValueId *match(const Rewriter *rewriter, ValueId value, Opcode narrow) {
    const Node *const node = node_of(rewriter, value);
    return narrow_form(node->opcode) == narrow ? node->operands : NULL;
}

// A shared value would survive the rewrite, so most rules ask that it have no other user.
static inline const ValueId *match_once(const Rewriter *rewriter, ValueId value, Opcode narrow) {
    return is_used_once(rewriter, value) ? match(rewriter, value, narrow) : NULL;
}

// `x op c`, used once.
static inline bool match_with_constant(const Rewriter *rewriter, ValueId value, Opcode narrow,
                                       ValueId *x, uint64_t *c) {
    const ValueId *const operands = match_once(rewriter, value, narrow);
    if (operands == NULL) {
        return false;
    }
    *x = operands[0];
    return match_constant(rewriter, operands[1], c);
}

// `x + c`, used once, however it is spelt.
static inline bool match_offset(const Rewriter *rewriter, ValueId value, ValueId *x, uint64_t *c) {
    if (match_with_constant(rewriter, value, OP_I32_SUB, x, c)) {
        *c = -*c & all_ones(node_of(rewriter, value)->type);
        return true;
    }
    return match_with_constant(rewriter, value, OP_I32_ADD, x, c);
}

// The bits of an integer that may be set. That is also the largest that it can be, unsigned.
static inline uint64_t possible_ones(const Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    return node_is_constant(node) ? node->bits
                                  : ~rewriter->facts.items[value].zeros & all_ones(node->type);
}

static inline bool is_boolean(const Rewriter *rewriter, ValueId value) {
    return possible_ones(rewriter, value) <= 1;
}

// An integer operator on two operands, as a rule sees it.
typedef struct Binary {
    ValueId root;
    Opcode opcode;  // Its i32 form.
    ValueType type; // Of the operands.
    ValueId x;
    ValueId y;
    bool has_constant; // Whether `y` is one.
    uint64_t c;
} Binary;

static inline Binary binary_of(const Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const Node *const y = node_of(rewriter, node->operands[1]);
    return (Binary){root,
                    narrow_form(node->opcode),
                    y->type,
                    node->operands[0],
                    node->operands[1],
                    node_is_constant(y),
                    y->bits};
}

static inline ValueId number(const Rewriter *rewriter, ValueType type, uint64_t bits) {
    return graph_number(rewriter->graph, type, bits);
}

static inline ValueId become_binary(Rewriter *rewriter, const Binary *binary, Opcode narrow,
                                    ValueId x, ValueId y) {
    return become(rewriter, binary->root, form_for(binary->type, narrow), x, y);
}

static inline ValueId become_with_constant(Rewriter *rewriter, const Binary *binary, Opcode narrow,
                                           ValueId x, uint64_t c) {
    return become_binary(rewriter, binary, narrow, x, number(rewriter, binary->type, c));
}

#endif
