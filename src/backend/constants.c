#include "backend/constants.h"

#include "code/prices.h"
#include "support/bits.h"
#include "wasm/numeric.h"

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
    const Instruction plain = node_instruction(node);
    Spelling best = {plain, OP_NOP, constant_size(&plain)};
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
        const uint32_t size = constant_size(&source) + (node->type == TYPE_V128 ? 2 : 1);
        if (made.low == wanted.low && made.high == wanted.high && size < best.size) {
            best = (Spelling){source, recipe.conversion, size};
        }
    }
    return best;
}
