// Rules for floats. There are few: arithmetic quietens a signalling NaN, so even `x * 1` is not
// `x`, unless `--fast-math` frees the bits of a NaN.
#include "passes/function/rewrite/match.h"

_Static_assert(OP_F64_COPYSIGN - OP_F64_ABS == OP_F32_COPYSIGN - OP_F32_ABS,
               "the operators of the two widths are listed alike");

// What to add to the f32 form of an opcode for this type.
static uint32_t shift_for(ValueType type) {
    return type == TYPE_F32 ? 0 : OP_F64_ABS - OP_F32_ABS;
}

static ValueId rewrite_with_free_nans(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const uint32_t shift = shift_for(node->type);
    const uint64_t sign = shift == 0 ? 0x80000000U : 0x8000000000000000U;
    const uint64_t one = shift == 0 ? 0x3F800000U : 0x3FF0000000000000U;
    const ValueId x = node->operands[0];
    const ValueId y = node->operands[1];
    switch (node->opcode - shift) {
    case OP_F32_ADD:
        return is_number(rewriter, y, sign) ? x : NO_VALUE;
    case OP_F32_SUB:
        return is_number(rewriter, y, 0) ? x : NO_VALUE;
    case OP_F32_MUL:
    case OP_F32_DIV:
        if (is_number(rewriter, y, sign | one)) {
            return become(rewriter, root, OP_F32_NEG + shift, x, NO_VALUE);
        }
        return is_number(rewriter, y, one) ? x : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

ValueId rewrite_float(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    if (node->operand_count == 2) {
        return rewriter->run->options->fast_math ? rewrite_with_free_nans(rewriter, root)
                                                 : NO_VALUE;
    }
    // These two touch only the sign bit.
    const uint32_t shift = shift_for(node->type);
    const Node *const inner = node_of(rewriter, node->operands[0]);
    const bool negates = inner->opcode == OP_F32_NEG + shift;
    if (node->opcode == OP_F32_NEG + shift && negates) {
        return inner->operands[0];
    }
    if (node->opcode == OP_F32_ABS + shift && (negates || inner->opcode == node->opcode)) {
        return replace_operand(rewriter, root, 0, inner->operands[0]);
    }
    return NO_VALUE;
}
