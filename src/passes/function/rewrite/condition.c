// Rules for conditions, of which only being zero matters, and for `select`.
#include "passes/function/rewrite/match.h"

// Enough for what compilers emit; a longer chain shrinks at each of its links.
enum { LONGEST_CHAIN = 4 };

// One step of `simplify_condition`.
static ValueId look_through(Rewriter *rewriter, ValueId condition, bool *is_negated) {
    const Node *const node = node_of(rewriter, condition);
    if (node_is_constant(node)) {
        return condition;
    }
    if (is_tested_here(rewriter, condition)) {
        return number(rewriter, TYPE_I32, rewriter->facts.items[condition].is_nonzero);
    }
    uint64_t a;
    uint64_t b;
    switch (node->opcode) {
    case OP_I32_EQZ:
        *is_negated = !*is_negated;
        return node->operands[0];
    case OP_I32_OR:
        return match_constant(rewriter, node->operands[1], &a) && a != 0 ? node->operands[1]
                                                                         : condition;
    case OP_SELECT:
        if (match_constant(rewriter, node->operands[0], &a) &&
            match_constant(rewriter, node->operands[1], &b) && (a == 0) != (b == 0)) {
            *is_negated ^= a == 0;
            return node->operands[2];
        }
        return condition;
    default:
        return condition;
    }
}

ValueId simplify_condition(Rewriter *rewriter, ValueId condition, bool *is_negated) {
    for (uint32_t i = 0; i < LONGEST_CHAIN; i++) {
        const ValueId simpler = look_through(rewriter, condition, is_negated);
        if (simpler == condition) {
            break;
        }
        condition = simpler;
    }
    return condition;
}

// A `select` of truth values is logic.
static ValueId rewrite_boolean_select(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const ValueId x = node->operands[0];
    const ValueId y = node->operands[1];
    const ValueId condition = node->operands[2];
    const bool is_narrow = node->type == TYPE_I32;
    if (!is_boolean(rewriter, x) || !is_boolean(rewriter, y)) {
        return NO_VALUE;
    }
    // c ? 0 : 1  =>  !c, and c ? 1 : 0  =>  !!c
    if (node_is_constant(node_of(rewriter, x)) && node_is_constant(node_of(rewriter, y))) {
        ValueId result = condition;
        if (is_number(rewriter, x, 0) || !is_boolean(rewriter, condition)) {
            result = build(rewriter, OP_I32_EQZ, condition, NO_VALUE);
            if (is_number(rewriter, x, 1)) {
                result = build(rewriter, OP_I32_EQZ, result, NO_VALUE);
            }
        }
        return is_narrow ? result : become(rewriter, root, OP_I64_EXTEND_I32_U, result, NO_VALUE);
    }
    if (!is_narrow || !is_boolean(rewriter, condition)) {
        return NO_VALUE;
    }
    // c ? x : 0  =>  x & c, and c ? 1 : y  =>  y | c
    if (is_number(rewriter, y, 0)) {
        return become(rewriter, root, OP_I32_AND, x, condition);
    }
    return is_number(rewriter, x, 1) ? become(rewriter, root, OP_I32_OR, y, condition) : NO_VALUE;
}

ValueId rewrite_select(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const ValueId x = node->operands[0];
    const ValueId y = node->operands[1];
    if (x == y) {
        return x;
    }
    bool is_negated = false;
    const ValueId condition = simplify_condition(rewriter, node->operands[2], &is_negated);
    if (condition != node->operands[2]) {
        node->operands[0] = is_negated ? y : x;
        node->operands[1] = is_negated ? x : y;
        return replace_operand(rewriter, root, 2, condition);
    }
    if (node->type != TYPE_I32 && node->type != TYPE_I64) {
        return NO_VALUE;
    }
    // c ? c : 0  =>  c
    if (x == condition && is_number(rewriter, y, 0)) {
        return x;
    }
    return rewrite_boolean_select(rewriter, root);
}
