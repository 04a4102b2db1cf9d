// Rules for floats. Arithmetic quietens a signalling NaN, so even `x * 1` is not `x`, unless
// `--fast-math` frees the bits of a NaN. But the sign of a NaN that arithmetic gives is always
// free, and rounding is symmetric, so a sign may move between the operands of arithmetic.
#include "ir/comparisons.h"
#include "passes/function/rewrite/match.h"

_Static_assert(OP_F64_COPYSIGN - OP_F64_ABS == OP_F32_COPYSIGN - OP_F32_ABS,
               "the operators of the two widths are listed alike");

// The f32 form of an operator of FAMILY_FLOAT. Other opcodes stay as they are.
static Opcode single_form(Opcode opcode) {
    return opcode >= OP_F64_ABS && opcode <= OP_F64_COPYSIGN ? opcode - OP_F64_ABS + OP_F32_ABS
                                                             : opcode;
}

static Opcode float_form(ValueType type, Opcode single) {
    return type == TYPE_F32 ? single : single - OP_F32_ABS + OP_F64_ABS;
}

static uint64_t float_sign(ValueType type) {
    return sign_bit(type == TYPE_F32 ? TYPE_I32 : TYPE_I64);
}

static ValueId become_float(Rewriter *rewriter, ValueId root, Opcode single, ValueId a, ValueId b) {
    return become(rewriter, root, float_form(node_of(rewriter, root)->type, single), a, b);
}

// The `x` of a `-x` that nothing else uses, or NO_VALUE.
static ValueId negated(const Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    return single_form(node->opcode) == OP_F32_NEG && is_used_once(rewriter, value)
               ? node->operands[0]
               : NO_VALUE;
}

// The negation of the value, if that takes no instruction; or NO_VALUE. Minus zero has no short
// spelling.
static ValueId free_negation(const Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    if (!node_is_constant(node)) {
        return negated(rewriter, value);
    }
    return node->bits != 0 ? number(rewriter, node->type, node->bits ^ float_sign(node->type))
                           : NO_VALUE;
}

// -x op -y  =>  x op' y, where one of the two may be a constant
static ValueId cancel_signs(Rewriter *rewriter, ValueId root, Opcode opcode) {
    const ValueId *const operands = node_of(rewriter, root)->operands;
    if (negated(rewriter, operands[0]) == NO_VALUE && negated(rewriter, operands[1]) == NO_VALUE) {
        return NO_VALUE;
    }
    const ValueId x = free_negation(rewriter, operands[0]);
    const ValueId y = free_negation(rewriter, operands[1]);
    return x != NO_VALUE && y != NO_VALUE ? become(rewriter, root, opcode, x, y) : NO_VALUE;
}

// x + -y  =>  x - y, -x + y  =>  y - x, x - -y  =>  x + y, and -x - c  =>  -c - x
static ValueId rewrite_sum(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const bool adds = single_form(node->opcode) == OP_F32_ADD;
    const ValueId x = negated(rewriter, node->operands[0]);
    const ValueId y = negated(rewriter, node->operands[1]);
    if (y != NO_VALUE) {
        return become_float(rewriter, root, adds ? OP_F32_SUB : OP_F32_ADD, node->operands[0], y);
    }
    if (x == NO_VALUE) {
        return NO_VALUE;
    }
    const ValueId rest = adds ? node->operands[1] : free_negation(rewriter, node->operands[1]);
    return rest != NO_VALUE ? become_float(rewriter, root, OP_F32_SUB, rest, x) : NO_VALUE;
}

// Whether the node is its first operand, but for the sign.
static bool touches_only_sign(const Node *node) {
    const Opcode opcode = single_form(node->opcode);
    return opcode == OP_F32_NEG || opcode == OP_F32_ABS || opcode == OP_F32_COPYSIGN;
}

static ValueId rewrite_product(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const Node *const x = node_of(rewriter, node->operands[0]);
    // |x| * |x|  =>  x * x
    if (node->operands[0] == node->operands[1] && touches_only_sign(x)) {
        return become(rewriter, root, node->opcode, x->operands[0], x->operands[0]);
    }
    return cancel_signs(rewriter, root, node->opcode);
}

// These touch only the sign bit, so they are exact for a NaN too.
static ValueId rewrite_sign(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const Node *const x = node_of(rewriter, node->operands[0]);
    const Opcode opcode = single_form(node->opcode);
    if (opcode == OP_F32_NEG) {
        return x->opcode == node->opcode ? x->operands[0] : NO_VALUE;
    }
    if (touches_only_sign(x) &&
        (x->operand_count == 1 || is_used_once(rewriter, node->operands[0]))) {
        return replace_operand(rewriter, root, 0, x->operands[0]);
    }
    // copysign(x, 1)  =>  |x|, and copysign(x, -1)  =>  -|x|
    uint64_t c;
    if (opcode != OP_F32_COPYSIGN || !match_constant(rewriter, node->operands[1], &c)) {
        return NO_VALUE;
    }
    const Opcode absolute = float_form(node->type, OP_F32_ABS);
    return c < float_sign(node->type)
               ? become(rewriter, root, absolute, node->operands[0], NO_VALUE)
               : become_float(rewriter, root, OP_F32_NEG,
                              build(rewriter, absolute, node->operands[0], NO_VALUE), NO_VALUE);
}

static bool is_rounding(Opcode opcode) {
    return single_form(opcode) >= OP_F32_CEIL && single_form(opcode) <= OP_F32_NEAREST;
}

// What was rounded, or converted from an integer, is whole already, or else a quiet NaN.
static bool is_whole(Opcode opcode) {
    return is_rounding(opcode) ||
           (opcode >= OP_F32_CONVERT_I32_S && opcode <= OP_F32_CONVERT_I64_U) ||
           (opcode >= OP_F64_CONVERT_I32_S && opcode <= OP_F64_CONVERT_I64_U);
}

// -(x * c)  =>  x * -c, and likewise for a quotient
static ValueId negate_product(Rewriter *rewriter, ValueId root, ValueId product) {
    const Node *const node = node_of(rewriter, product);
    const Opcode opcode = single_form(node->opcode);
    if ((opcode != OP_F32_MUL && opcode != OP_F32_DIV) || !is_used_once(rewriter, product)) {
        return NO_VALUE;
    }
    for (uint32_t i = 0; i < 2; i++) {
        ValueId operands[] = {node->operands[0], node->operands[1]};
        operands[i] = free_negation(rewriter, operands[i]);
        if (operands[i] != NO_VALUE) {
            return become(rewriter, root, node->opcode, operands[0], operands[1]);
        }
    }
    return NO_VALUE;
}

static ValueId rewrite_with_free_nans(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const uint64_t sign = float_sign(node->type);
    const uint64_t one = node->type == TYPE_F32 ? 0x3F800000U : 0x3FF0000000000000U;
    const ValueId x = node->operands[0];
    const ValueId y = node->operands[node->operand_count - 1];
    switch (single_form(node->opcode)) {
    case OP_F32_NEG:
        return negate_product(rewriter, root, x);
    case OP_F32_ABS: { // |x * x|  =>  x * x
        const Node *const square = node_of(rewriter, x);
        return single_form(square->opcode) == OP_F32_MUL &&
                       square->operands[0] == square->operands[1]
                   ? x
                   : NO_VALUE;
    }
    case OP_F32_ADD:
        return is_number(rewriter, y, sign) ? x : NO_VALUE;
    case OP_F32_SUB:
        if (is_number(rewriter, x, sign)) {
            return become_float(rewriter, root, OP_F32_NEG, y, NO_VALUE);
        }
        return is_number(rewriter, y, 0) ? x : NO_VALUE;
    case OP_F32_MUL:
    case OP_F32_DIV:
        if (is_number(rewriter, y, sign | one)) {
            return become_float(rewriter, root, OP_F32_NEG, x, NO_VALUE);
        }
        return is_number(rewriter, y, one) ? x : NO_VALUE;
    case OP_F32_MIN:
    case OP_F32_MAX:
        return x == y ? x : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

ValueId rewrite_float(Rewriter *rewriter, ValueId root) {
    const ValueId result =
        rewriter->run->options->fast_math ? rewrite_with_free_nans(rewriter, root) : NO_VALUE;
    if (result != NO_VALUE) {
        return result;
    }
    const Node *const node = node_of(rewriter, root);
    switch (single_form(node->opcode)) {
    case OP_F32_ADD:
    case OP_F32_SUB:
        return rewrite_sum(rewriter, root);
    case OP_F32_MUL:
    case OP_F32_DIV:
        return rewrite_product(rewriter, root);
    case OP_F32_NEG:
    case OP_F32_ABS:
    case OP_F32_COPYSIGN:
        return rewrite_sign(rewriter, root);
    default:
        return is_rounding(node->opcode) && is_whole(node_of(rewriter, node->operands[0])->opcode)
                   ? node->operands[0]
                   : NO_VALUE;
    }
}

// promote(x) < promote(y)  =>  x < y, and -x < -y  =>  x > y
ValueId rewrite_float_comparison(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const ValueId *const x = match_once(rewriter, node->operands[0], OP_F64_PROMOTE_F32);
    const ValueId *const y = match_once(rewriter, node->operands[1], OP_F64_PROMOTE_F32);
    return x != NULL && y != NULL
               ? become(rewriter, root, node->opcode - OP_F64_EQ + OP_F32_EQ, *x, *y)
               : cancel_signs(rewriter, root, opcode_mirrored(node->opcode));
}
