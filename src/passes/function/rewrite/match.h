// The vocabulary of the peephole rules. One rule serves both integer widths: it matches on the i32
// form of an opcode, and builds with the form for its type.
#ifndef PASSES_FUNCTION_REWRITE_MATCH_H
#define PASSES_FUNCTION_REWRITE_MATCH_H

#include "passes/function/numbers/integers.h"
#include "passes/function/rewrite/rewriter.h"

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
    return is_used_once(rewriter, value) && read_offset(rewriter->graph, value, x, c);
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

// (x * z) + (y * z)  =>  (x + y) * z, for any operator that distributes over that of `binary`. Both
// operands must have one opcode.
ValueId factor_out(Rewriter *rewriter, const Binary *binary);

// The rules that suit many operators, behind a quick look at the operands.
static inline ValueId rewrite_across_operands(Rewriter *rewriter, const Binary *binary) {
    const Opcode left = node_of(rewriter, binary->x)->opcode;
    if (binary->has_constant) {
        return left == OP_SELECT ? fold_into_select(rewriter, binary->root) : NO_VALUE;
    }
    return left == node_of(rewriter, binary->y)->opcode ? factor_out(rewriter, binary) : NO_VALUE;
}

#endif
