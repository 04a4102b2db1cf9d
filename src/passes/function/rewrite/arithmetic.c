// Rules for integer sums, products and quotients. They wrap, so they obey the laws of a ring.
#include "code/prices.h"
#include "passes/function/rewrite/match.h"

// The `x` of `0 - x`, or NO_VALUE.
static ValueId negated(const Rewriter *rewriter, ValueId value) {
    const ValueId *const operands = match_once(rewriter, value, OP_I32_SUB);
    return operands != NULL && is_number(rewriter, operands[0], 0) ? operands[1] : NO_VALUE;
}

// The root adds `c` to its left operand.
static ValueId rewrite_offset(Rewriter *rewriter, const Binary *sum, uint64_t c) {
    ValueId x;
    uint64_t inner;
    if (c == 0) {
        return sum->x;
    }
    // (x + a) + c  =>  x + (a + c)
    if (match_offset(rewriter, sum->x, &x, &inner)) {
        return become_with_constant(rewriter, sum, OP_I32_ADD, x, inner + c);
    }
    // (x + a) - a  =>  x, even if the inner sum stays and x then needs a local
    if (pass_favours_speed(rewriter->run->options) && !graph_spares_locals(rewriter->graph) &&
        read_offset(rewriter->graph, sum->x, &x, &inner) &&
        ((inner + c) & all_ones(sum->type)) == 0) {
        return x;
    }
    // (a - x) + c  =>  (a + c) - x
    const ValueId *const difference = match_once(rewriter, sum->x, OP_I32_SUB);
    if (difference != NULL && match_constant(rewriter, difference[0], &inner)) {
        return become_binary(rewriter, sum, OP_I32_SUB, number(rewriter, sum->type, inner + c),
                             difference[1]);
    }
    // ~x + c  =>  (c - 1) - x
    if (match_with_constant(rewriter, sum->x, OP_I32_XOR, &x, &inner) &&
        inner == all_ones(sum->type)) {
        return become_binary(rewriter, sum, OP_I32_SUB, number(rewriter, sum->type, c - 1), x);
    }
    // x + 64  =>  x - -64, which is a byte shorter; otherwise x - c  =>  x + -c
    const bool subtracts = immediate_size(sum->type, -c) < immediate_size(sum->type, c);
    if (subtracts != (sum->opcode == OP_I32_SUB)) {
        return subtracts ? become_with_constant(rewriter, sum, OP_I32_SUB, sum->x, -c)
                         : become_with_constant(rewriter, sum, OP_I32_ADD, sum->x, c);
    }
    return NO_VALUE;
}

// (x + a) op (y + b)  =>  (x op y) + (a op b), for + and -
static ValueId gather_offsets(Rewriter *rewriter, const Binary *sum) {
    ValueId x;
    ValueId y;
    uint64_t a;
    uint64_t b;
    if (!match_offset(rewriter, sum->x, &x, &a) || !match_offset(rewriter, sum->y, &y, &b)) {
        return NO_VALUE;
    }
    const ValueId rest = build(rewriter, form_for(sum->type, sum->opcode), x, y);
    return become_with_constant(rewriter, sum, OP_I32_ADD, rest,
                                sum->opcode == OP_I32_ADD ? a + b : a - b);
}

static ValueId rewrite_add(Rewriter *rewriter, const Binary *sum) {
    if (sum->has_constant) {
        return rewrite_offset(rewriter, sum, sum->c);
    }
    const ValueId gathered = gather_offsets(rewriter, sum);
    for (uint32_t side = 0; side < 2 && gathered == NO_VALUE; side++) {
        const ValueId one = side == 0 ? sum->x : sum->y;
        const ValueId other = side == 0 ? sum->y : sum->x;
        // x + (0 - y)  =>  x - y
        if (negated(rewriter, other) != NO_VALUE) {
            return become_binary(rewriter, sum, OP_I32_SUB, one, negated(rewriter, other));
        }
        // x + (y - x)  =>  y
        const ValueId *const difference = match_once(rewriter, other, OP_I32_SUB);
        if (difference != NULL && difference[1] == one) {
            return difference[0];
        }
    }
    return gathered;
}

static ValueId rewrite_subtract(Rewriter *rewriter, const Binary *difference) {
    const ValueId x = difference->x;
    const ValueId y = difference->y;
    if (difference->has_constant) {
        return rewrite_offset(rewriter, difference, -difference->c & all_ones(difference->type));
    }
    if (x == y) {
        return number(rewriter, difference->type, 0);
    }
    // x - (0 - y)  =>  x + y
    if (negated(rewriter, y) != NO_VALUE) {
        return become_binary(rewriter, difference, OP_I32_ADD, x, negated(rewriter, y));
    }
    // (a + y) - y  =>  a
    const ValueId *const sum = match_once(rewriter, x, OP_I32_ADD);
    if (sum != NULL && (sum[0] == y || sum[1] == y)) {
        return sum[sum[0] == y];
    }
    // x - (x - z)  =>  z, and 0 - (a - b)  =>  b - a
    const ValueId *const inner = match_once(rewriter, y, OP_I32_SUB);
    if (inner != NULL && inner[0] == x) {
        return inner[1];
    }
    if (inner != NULL && is_number(rewriter, x, 0)) {
        return become_binary(rewriter, difference, OP_I32_SUB, inner[1], inner[0]);
    }
    // 0 - z * a  =>  z * -a
    ValueId z;
    uint64_t c;
    uint64_t a;
    if (is_number(rewriter, x, 0) && match_with_constant(rewriter, y, OP_I32_MUL, &z, &a)) {
        return become_with_constant(rewriter, difference, OP_I32_MUL, z, -a);
    }
    // 0 - (z < 0)  =>  z >> 31
    if (is_number(rewriter, x, 0) && match_with_constant(rewriter, y, OP_I32_LT_S, &z, &a) &&
        a == 0 && node_of(rewriter, z)->type == TYPE_I32) {
        return become_with_constant(rewriter, difference, OP_I32_SHR_S, z, 31);
    }
    // c - (z + a)  =>  (c - a) - z
    if (match_constant(rewriter, x, &c) && match_offset(rewriter, y, &z, &a)) {
        return become_binary(rewriter, difference, OP_I32_SUB,
                             number(rewriter, difference->type, c - a), z);
    }
    return gather_offsets(rewriter, difference);
}

static ValueId rewrite_multiply(Rewriter *rewriter, const Binary *product) {
    ValueId x = negated(rewriter, product->x);
    uint64_t a;
    // (0 - x) * (0 - y)  =>  x * y, and (0 - x) * c  =>  x * -c
    if (!product->has_constant) {
        const ValueId y = negated(rewriter, product->y);
        return x != NO_VALUE && y != NO_VALUE ? become_binary(rewriter, product, OP_I32_MUL, x, y)
                                              : NO_VALUE;
    }
    if (x != NO_VALUE) {
        return become_with_constant(rewriter, product, OP_I32_MUL, x, -product->c);
    }
    if (product->c <= 1) {
        return product->c == 0 ? product->y : product->x;
    }
    // x * -1  =>  0 - x, which a sum can absorb
    if (product->c == all_ones(product->type)) {
        return become_binary(rewriter, product, OP_I32_SUB, number(rewriter, product->type, 0),
                             product->x);
    }
    // (x * a) * c  =>  x * (a * c), and likewise from a shift
    if (match_with_constant(rewriter, product->x, OP_I32_MUL, &x, &a)) {
        return become_with_constant(rewriter, product, OP_I32_MUL, x, a * product->c);
    }
    if (match_with_constant(rewriter, product->x, OP_I32_SHL, &x, &a)) {
        return become_with_constant(rewriter, product, OP_I32_MUL, x,
                                    product->c << (a % width_of(product->type)));
    }
    if (is_power_of_two(product->c)) {
        return become_with_constant(rewriter, product, OP_I32_SHL, product->x,
                                    count_trailing_zeros(product->c));
    }
    return NO_VALUE;
}

// None of these divisors traps. A signed division of numbers that are not negative is unsigned.
static ValueId rewrite_divide(Rewriter *rewriter, const Binary *quotient) {
    const bool is_remainder = quotient->opcode >= OP_I32_REM_S;
    const bool is_signed = quotient->opcode == OP_I32_DIV_S || quotient->opcode == OP_I32_REM_S;
    if (quotient->c == 1) {
        return is_remainder ? number(rewriter, quotient->type, 0) : quotient->x;
    }
    const uint64_t ones = possible_ones(rewriter, quotient->x) | quotient->c;
    if (!is_power_of_two(quotient->c) || (is_signed && ones >= sign_bit(quotient->type))) {
        return NO_VALUE;
    }
    return is_remainder
               ? become_with_constant(rewriter, quotient, OP_I32_AND, quotient->x, quotient->c - 1)
               : become_with_constant(rewriter, quotient, OP_I32_SHR_U, quotient->x,
                                      count_trailing_zeros(quotient->c));
}

ValueId rewrite_arithmetic(Rewriter *rewriter, ValueId root) {
    const Binary binary = binary_of(rewriter, root);
    const ValueId shared = rewrite_across_operands(rewriter, &binary);
    if (shared != NO_VALUE) {
        return shared;
    }
    switch (binary.opcode) {
    case OP_I32_ADD:
        return rewrite_add(rewriter, &binary);
    case OP_I32_SUB:
        return rewrite_subtract(rewriter, &binary);
    case OP_I32_MUL:
        return rewrite_multiply(rewriter, &binary);
    default:
        return binary.has_constant ? rewrite_divide(rewriter, &binary) : NO_VALUE;
    }
}
