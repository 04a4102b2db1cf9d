// Rules for integer comparisons.
#include "code/prices.h"
#include "ir/comparisons.h"
#include "passes/function/numbers/formula.h"
#include "passes/function/rewrite/demand.h"
#include "passes/function/rewrite/match.h"

static ValueId truth(const Rewriter *rewriter, bool holds) {
    return number(rewriter, TYPE_I32, holds);
}

static bool negates_freely(const Rewriter *rewriter, ValueId value) {
    return opcode_negated(node_of(rewriter, value)->opcode) != OP_NOP &&
           is_used_once(rewriter, value);
}

ValueId build_negation(Rewriter *rewriter, ValueId condition) {
    const Node *const node = node_of(rewriter, condition);
    return negates_freely(rewriter, condition)
               ? build(rewriter, opcode_negated(node->opcode), node->operands[0], node->operands[1])
               : build(rewriter, OP_I32_EQZ, condition, NO_VALUE);
}

static ValueId rewrite_is_zero(Rewriter *rewriter, ValueId root) {
    const ValueId x = node_of(rewriter, root)->operands[0];
    const Node *const node = node_of(rewriter, x);
    // !(a < b)  =>  a >= b
    if (negates_freely(rewriter, x)) {
        return become(rewriter, root, opcode_negated(node->opcode), node->operands[0],
                      node->operands[1]);
    }
    // !(a < b & c < d)  =>  a >= b | c >= d, and likewise from `or`
    if ((node->opcode == OP_I32_AND || node->opcode == OP_I32_OR) && is_used_once(rewriter, x) &&
        negates_freely(rewriter, node->operands[0]) &&
        negates_freely(rewriter, node->operands[1])) {
        const ValueId first = build_negation(rewriter, node->operands[0]);
        return become(rewriter, root, OP_I32_AND + OP_I32_OR - node->opcode, first,
                      build_negation(rewriter, node->operands[1]));
    }
    if (node->opcode == OP_I64_EXTEND_I32_S || node->opcode == OP_I64_EXTEND_I32_U) {
        return become(rewriter, root, OP_I32_EQZ, node->operands[0], NO_VALUE);
    }
    // (a - b) == 0  =>  a == b, and likewise from xor and from an offset
    const Opcode opcode = narrow_form(node->opcode);
    const Opcode equals = form_for(node->type, OP_I32_EQ);
    ValueId base;
    uint64_t c;
    if (match_offset(rewriter, x, &base, &c)) {
        return become(rewriter, root, equals, base, number(rewriter, node->type, -c));
    }
    if ((opcode == OP_I32_SUB || opcode == OP_I32_XOR) && is_used_once(rewriter, x)) {
        return become(rewriter, root, equals, node->operands[0], node->operands[1]);
    }
    if (node->type == TYPE_I64) {
        return NO_VALUE;
    }
    bool is_negated = false;
    const ValueId simpler = simplify_condition(rewriter, x, &is_negated);
    if (!is_negated) {
        return simpler != x ? replace_operand(rewriter, root, 0, simpler) : NO_VALUE;
    }
    return is_boolean(rewriter, simpler) ? simpler : NO_VALUE;
}

static ValueId rewrite_equality_with_constant(Rewriter *rewriter, const Binary *test) {
    const bool is_equal = test->opcode == OP_I32_EQ;
    const uint64_t ones = possible_ones(rewriter, test->x);
    const Opcode is_zero = form_for(test->type, OP_I32_EQZ);
    ValueId x;
    uint64_t a;
    if ((test->c & ~ones) != 0) {
        return truth(rewriter, !is_equal);
    }
    // x != 0  =>  !!x, which is a byte shorter, and free in a branch. A value with one possible bit
    // equals that bit just when it is not zero.
    if (test->c == 0 || (test->c == ones && is_power_of_two(ones))) {
        if (is_equal == (test->c == 0)) {
            return become(rewriter, test->root, is_zero, test->x, NO_VALUE);
        }
        return become(rewriter, test->root, OP_I32_EQZ, build(rewriter, is_zero, test->x, NO_VALUE),
                      NO_VALUE);
    }
    // x + a == c  =>  x == c - a, and (x ^ a) == c  =>  x == (c ^ a)
    if (match_offset(rewriter, test->x, &x, &a)) {
        return become_with_constant(rewriter, test, test->opcode, x, test->c - a);
    }
    if (match_with_constant(rewriter, test->x, OP_I32_XOR, &x, &a)) {
        return become_with_constant(rewriter, test, test->opcode, x, test->c ^ a);
    }
    // (x & 255) == c  =>  extend8_s(x) == c
    x = test->c <= INT8_MAX ? extend_in_place_of_mask(rewriter, test->x) : NO_VALUE;
    if (x != NO_VALUE) {
        return replace_operand(rewriter, test->root, 0, x);
    }
    // a - x == c  =>  x == a - c
    const ValueId *const difference = match_once(rewriter, test->x, OP_I32_SUB);
    if (difference != NULL && match_constant(rewriter, difference[0], &a)) {
        return become_with_constant(rewriter, test, test->opcode, difference[1], a - test->c);
    }
    return NO_VALUE;
}

// x + z == y + z  =>  x == y, and x + z == z  =>  x == 0; likewise for - and ^, which are
// one-to-one too
static ValueId cancel_in_equality(Rewriter *rewriter, const Binary *test) {
    for (uint32_t side = 0; side < 2; side++) {
        const ValueId one = side == 0 ? test->x : test->y;
        const ValueId other = side == 0 ? test->y : test->x;
        const Opcode opcode = narrow_form(node_of(rewriter, one)->opcode);
        if ((opcode != OP_I32_ADD && opcode != OP_I32_SUB && opcode != OP_I32_XOR) ||
            !is_used_once(rewriter, one)) {
            continue;
        }
        const ValueId *const a = node_of(rewriter, one)->operands;
        if (a[0] == other || (a[1] == other && opcode != OP_I32_SUB)) {
            return become_with_constant(rewriter, test, test->opcode, a[a[0] == other], 0);
        }
        const ValueId *const b = match_once(rewriter, other, opcode);
        if (b != NULL && (a[0] == b[0] || a[1] == b[1])) {
            const uint32_t differing = a[0] == b[0];
            return become_binary(rewriter, test, test->opcode, a[differing], b[differing]);
        }
    }
    return NO_VALUE;
}

// An ordering against a constant says on which side of a boundary x lies.
typedef struct Ordering {
    bool is_signed;
    bool is_below;  // `<` or `<=`
    bool is_strict; // `<` or `>`
} Ordering;

static const Ordering ORDERINGS[] = {
    {true, true, true},  {false, true, true},  {true, false, true},  {false, false, true},
    {true, true, false}, {false, true, false}, {true, false, false}, {false, false, false},
};
_Static_assert(OP_I32_GE_U - OP_I32_LT_S + 1 == COUNT_OF(ORDERINGS), "one for each, in order");

static ValueId rewrite_ordering_with_constant(Rewriter *rewriter, const Binary *test) {
    const Ordering ordering = ORDERINGS[test->opcode - OP_I32_LT_S];
    // Flipping the sign bit makes a signed order an unsigned one.
    const uint64_t flip = ordering.is_signed ? sign_bit(test->type) : 0;
    const uint64_t ones = possible_ones(rewriter, test->x);
    const uint64_t least = (ones & flip) == 0 ? flip : 0;
    const uint64_t most = (ones & flip) == 0 ? ones ^ flip : all_ones(test->type);
    const bool constant_is_above = ordering.is_below == ordering.is_strict;
    const uint64_t c = test->c ^ flip;
    if (constant_is_above ? c <= least : c < least) {
        return truth(rewriter, !ordering.is_below);
    }
    const uint64_t last_below = constant_is_above ? c - 1 : c;
    if (last_below >= most) {
        return truth(rewriter, ordering.is_below);
    }
    // x < 1  =>  x == 0, when nothing else is below the boundary
    if (last_below == least && (least ^ flip) == 0) {
        return become_with_constant(rewriter, test, ordering.is_below ? OP_I32_EQ : OP_I32_NE,
                                    test->x, 0);
    }
    // x < 64  =>  x <= 63, which is a byte shorter. With no such gain the constant is the one above
    // the boundary, so that a test and its opposite share it.
    const uint64_t below = last_below ^ flip;
    const uint64_t above = (last_below + 1) ^ flip;
    const bool wants_above = immediate_size(test->type, above) <= immediate_size(test->type, below);
    if (wants_above == constant_is_above) {
        return NO_VALUE;
    }
    const Opcode toggled =
        OP_I32_LT_S + ((test->opcode - OP_I32_LT_S) ^ (OP_I32_LE_S - OP_I32_LT_S));
    return become_with_constant(rewriter, test, toggled, test->x, wants_above ? above : below);
}

// The i32 that `extension` would turn into this i64, if that takes no instruction.
static ValueId unextended(const Rewriter *rewriter, ValueId value, Opcode extension) {
    const Node *const node = node_of(rewriter, value);
    if (!node_is_constant(node)) {
        return node->opcode == extension && is_used_once(rewriter, value) ? node->operands[0]
                                                                          : NO_VALUE;
    }
    const uint64_t extended =
        extension == OP_I64_EXTEND_I32_S ? sign_extend(node->bits, 32) : (uint32_t)node->bits;
    return extended == node->bits ? number(rewriter, TYPE_I32, node->bits) : NO_VALUE;
}

// extend(x) < extend(y)  =>  x < y. Extending the sign keeps both orders, and extending with zeros
// makes both the unsigned one.
static ValueId narrow_comparison(Rewriter *rewriter, const Binary *test) {
    const Opcode extension = node_of(rewriter, test->x)->opcode;
    if (extension != OP_I64_EXTEND_I32_S && extension != OP_I64_EXTEND_I32_U) {
        return NO_VALUE;
    }
    const ValueId x = unextended(rewriter, test->x, extension);
    const ValueId y = unextended(rewriter, test->y, extension);
    if (x == NO_VALUE || y == NO_VALUE) {
        return NO_VALUE;
    }
    const bool loses_sign = extension == OP_I64_EXTEND_I32_U && test->opcode >= OP_I32_LT_S &&
                            ORDERINGS[test->opcode - OP_I32_LT_S].is_signed;
    return become(rewriter, test->root, test->opcode + loses_sign, x, y);
}

// Whether the value may be computed from comparisons alone.
static bool may_hide_tests(const Rewriter *rewriter, ValueId value) {
    return is_used_once(rewriter, value) && is_made_of_tests(rewriter->graph, value);
}

ValueId rewrite_comparison(Rewriter *rewriter, ValueId root) {
    if (may_hide_tests(rewriter, node_of(rewriter, root)->operands[0])) {
        const ValueId merged = merge_comparisons(rewriter, root);
        if (merged != NO_VALUE) {
            return merged;
        }
    }
    if (node_of(rewriter, root)->operand_count == 1) {
        return rewrite_is_zero(rewriter, root);
    }
    const Binary test = binary_of(rewriter, root);
    const bool is_ordering = test.opcode >= OP_I32_LT_S;
    if (test.x == test.y) {
        return truth(rewriter, is_ordering ? !ORDERINGS[test.opcode - OP_I32_LT_S].is_strict
                                           : test.opcode == OP_I32_EQ);
    }
    ValueId result = narrow_comparison(rewriter, &test);
    if (result == NO_VALUE && test.has_constant) {
        result = is_ordering ? rewrite_ordering_with_constant(rewriter, &test)
                             : rewrite_equality_with_constant(rewriter, &test);
        result = result != NO_VALUE ? result : rewrite_across_operands(rewriter, &test);
    } else if (result == NO_VALUE && !is_ordering) {
        result = cancel_in_equality(rewriter, &test);
    }
    return result != NO_VALUE ? result : decide_comparison(rewriter, root);
}
