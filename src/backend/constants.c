#include "backend/constants.h"

#include "support/bits.h"
#include "wasm/leb128.h"
#include "wasm/numeric.h"

static uint32_t plain_size(Instruction constant) {
    switch (constant.opcode) {
    case OP_I32_CONST:
        return 1 + signed_size(sign_extend(constant.bits, 32));
    case OP_I64_CONST:
        return 1 + signed_size(constant.bits);
    case OP_F32_CONST:
        return 5;
    case OP_F64_CONST:
        return 9;
    case OP_V128_CONST:
        return 18;
    default:
        return 1 + unsigned_size(constant.opcode == OP_REF_FUNC ? constant.index : 0);
    }
}

static Number apply(Opcode opcode, Number operand) {
    Number result = {0, 0};
    numeric_evaluate(&(Instruction){.opcode = opcode}, &operand, &result);
    return result;
}

// One way to make a constant from a shorter one, with the operator that finds that one.
typedef struct Recipe {
    Opcode target;
    Opcode source;
    Opcode conversion;
    Opcode inverse;
} Recipe;

static const Recipe RECIPES[] = {
    {OP_F32_CONST, OP_I32_CONST, OP_F32_CONVERT_I32_S, OP_I32_TRUNC_SAT_F32_S},
    {OP_F64_CONST, OP_I32_CONST, OP_F64_CONVERT_I32_S, OP_I32_TRUNC_SAT_F64_S},
    {OP_F64_CONST, OP_F32_CONST, OP_F64_PROMOTE_F32, OP_F32_DEMOTE_F64},
    {OP_V128_CONST, OP_I32_CONST, OP_I8X16_SPLAT, OP_I8X16_EXTRACT_LANE_S},
    {OP_V128_CONST, OP_I32_CONST, OP_I16X8_SPLAT, OP_I16X8_EXTRACT_LANE_S},
    {OP_V128_CONST, OP_I32_CONST, OP_I32X4_SPLAT, OP_I32X4_EXTRACT_LANE},
    {OP_V128_CONST, OP_I64_CONST, OP_I64X2_SPLAT, OP_I64X2_EXTRACT_LANE},
};

// An engine may give any NaN for a promoted one, so only bits that are not a NaN's count as kept.
static bool is_nan(const Node *node) {
    return node->opcode == OP_F64_CONST && (node->bits & low_bits(63)) > 0x7FF0000000000000U;
}

Spelling constant_spelling(const Node *node) {
    Spelling best = {node_instruction(node), OP_NOP, plain_size(node_instruction(node))};
    if (node->type < TYPE_F32 || node->type > TYPE_V128 || is_nan(node)) {
        return best;
    }
    const Number wanted =
        node->type == TYPE_V128 ? number_from_bytes(node->bytes) : (Number){node->bits, 0};
    for (size_t i = 0; i < COUNT_OF(RECIPES); i++) {
        const Recipe recipe = RECIPES[i];
        if (recipe.target != node->opcode) {
            continue;
        }
        const Instruction source = {.opcode = recipe.source,
                                    .bits = apply(recipe.inverse, wanted).low};
        const Number made = apply(recipe.conversion, (Number){source.bits, 0});
        const uint32_t size = plain_size(source) + (node->type == TYPE_V128 ? 2 : 1);
        if (made.low == wanted.low && made.high == wanted.high && size < best.size) {
            best = (Spelling){source, recipe.conversion, size};
        }
    }
    return best;
}
