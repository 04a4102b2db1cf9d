#include "passes/legalize/truncations.h"

#include "code/emit.h"

const Truncation truncations[TRUNCATION_COUNT] = {
    {OP_I32_TRUNC_SAT_F32_S, OP_I32_TRUNC_F32_S, true},
    {OP_I32_TRUNC_SAT_F32_U, OP_I32_TRUNC_F32_U, false},
    {OP_I32_TRUNC_SAT_F64_S, OP_I32_TRUNC_F64_S, true},
    {OP_I32_TRUNC_SAT_F64_U, OP_I32_TRUNC_F64_U, false},
    {OP_I64_TRUNC_SAT_F32_S, OP_I64_TRUNC_F32_S, true},
    {OP_I64_TRUNC_SAT_F32_U, OP_I64_TRUNC_F32_U, false},
    {OP_I64_TRUNC_SAT_F64_S, OP_I64_TRUNC_F64_S, true},
    {OP_I64_TRUNC_SAT_F64_U, OP_I64_TRUNC_F64_U, false},
};

static Instruction power_of_two(ValueType type, uint64_t exponent) {
    return type == TYPE_F32
               ? (Instruction){.opcode = OP_F32_CONST, .bits = (127 + exponent) << 23}
               : (Instruction){.opcode = OP_F64_CONST, .bits = (1023 + exponent) << 52};
}

TruncationRange truncation_range(const Truncation *truncation) {
    const InstructionInfo *const info = &instruction_table[truncation->trapping];
    const bool is_single = info->operands[0] == TYPE_F32;
    const uint32_t value_bits = (info->result == TYPE_I32 ? 32U : 64U) - truncation->is_signed;
    const uint64_t greatest = UINT64_MAX >> (64 - value_bits);
    const Instruction above = power_of_two(info->operands[0], value_bits);
    Instruction least = above;
    least.bits = truncation->is_signed ? above.bits | (uint64_t)1 << (is_single ? 31 : 63) : 0;
    return (TruncationRange){
        .least = least,
        .above = above,
        .is_at_least = PLAIN(is_single ? OP_F32_GE : OP_F64_GE),
        .is_less = PLAIN(is_single ? OP_F32_LT : OP_F64_LT),
        .least_result = truncation->is_signed ? ~greatest : 0,
        .greatest_result = greatest,
    };
}
