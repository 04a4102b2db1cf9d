// Which bits of an integer may be set. Only zeros are tracked: they are what removes masks,
// extensions and comparisons.
#include "passes/function/rewrite/match.h"

// Every number up to `limit`.
static uint64_t up_to(uint64_t limit) {
    return low_bits(bit_length(limit));
}

// The trailing zeros that `x` and `y` share survive both addition and subtraction.
static uint64_t aligned_like(uint64_t x, uint64_t y) {
    const uint64_t either = x | y;
    return either | -either;
}

static uint64_t ones_of_shift(const Rewriter *rewriter, const Node *node, uint64_t x) {
    const Opcode opcode = narrow_form(node->opcode);
    if (opcode == OP_I32_SHR_S && (x & sign_bit(node->type)) != 0) {
        return UINT64_MAX;
    }
    uint64_t count;
    if (!match_constant(rewriter, node->operands[1], &count)) {
        return opcode == OP_I32_SHL ? aligned_like(x, x) : up_to(x);
    }
    count %= width_of(node->type);
    return opcode == OP_I32_SHL ? x << count : x >> count;
}

static uint64_t ones_of_binary(const Rewriter *rewriter, const Node *node) {
    const uint64_t x = possible_ones(rewriter, node->operands[0]);
    const uint64_t y = possible_ones(rewriter, node->operands[1]);
    switch (narrow_form(node->opcode)) {
    case OP_I32_AND:
        return x & y;
    case OP_I32_OR:
    case OP_I32_XOR:
    case OP_SELECT:
        return x | y;
    case OP_I32_ADD:
        return aligned_like(x, y) & ((x | y) >= sign_bit(node->type) ? UINT64_MAX : up_to(x + y));
    case OP_I32_SUB:
        return aligned_like(x, y);
    case OP_I32_MUL:
        return low_bits(bit_length(x) + bit_length(y)) &
               ~low_bits(count_trailing_zeros(x) + count_trailing_zeros(y));
    case OP_I32_DIV_U:
        return up_to(x);
    case OP_I32_REM_U:
        return up_to(x) & up_to(y);
    case OP_I32_SHL:
    case OP_I32_SHR_S:
    case OP_I32_SHR_U:
        return ones_of_shift(rewriter, node, x);
    default:
        return UINT64_MAX;
    }
}

static uint64_t ones_of(const Rewriter *rewriter, const Node *node) {
    if ((node_traits(node) & BOOLEAN) != 0) {
        return 1;
    }
    const Opcode opcode = narrow_form(node->opcode);
    switch (opcode) {
    case OP_I32_LOAD8_U:
    case OP_I64_LOAD8_U:
    case OP_I8X16_EXTRACT_LANE_U:
        return UINT8_MAX;
    case OP_I32_LOAD16_U:
    case OP_I64_LOAD16_U:
    case OP_I16X8_EXTRACT_LANE_U:
    case OP_I8X16_BITMASK:
    case OP_STRUCT_GET_U:
    case OP_ARRAY_GET_U:
        return UINT16_MAX;
    case OP_I64_LOAD32_U:
        return UINT32_MAX;
    case OP_I32_CLZ:
    case OP_I32_CTZ:
    case OP_I32_POPCNT:
        return 2 * width_of(node->type) - 1;
    case OP_I32_WRAP_I64:
    case OP_I64_EXTEND_I32_U:
        return possible_ones(rewriter, node->operands[0]);
    case OP_I64_EXTEND_I32_S:
        return sign_extend(possible_ones(rewriter, node->operands[0]), 32);
    default:
        return (opcode >= OP_I32_ADD && opcode <= OP_I32_SHR_U) || opcode == OP_SELECT
                   ? ones_of_binary(rewriter, node)
                   : UINT64_MAX;
    }
}

uint64_t derive_zeros(const Rewriter *rewriter, const Node *node) {
    return ~ones_of(rewriter, node);
}
