#include "wasm/numeric.h"

#include "wasm/numeric_integers.h"
#include "wasm/numeric_vectors.h"

Number number_from_bytes(const uint8_t *bytes) {
    Number number = {0, 0};
    for (uint32_t i = 0; i < 16; i++) {
        vector_set_lane(&number, 8, i, bytes[i]);
    }
    return number;
}

void number_to_bytes(Number number, uint8_t *bytes) {
    for (uint32_t i = 0; i < 16; i++) {
        bytes[i] = (uint8_t)vector_lane(number, 8, i);
    }
}

// The upper half of the 128-bit product, by long multiplication in 32-bit digits.
static uint64_t product_high(uint64_t a, uint64_t b) {
    const uint64_t a_low = (uint32_t)a;
    const uint64_t b_low = (uint32_t)b;
    const uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
    const uint64_t second = a_low * (b >> 32) + (uint32_t)first;
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

// A negative factor is 2^64 less than its bits, which takes the other factor off the upper half.
static uint64_t signed_product_high(uint64_t a, uint64_t b) {
    return product_high(a, b) - (integer_is_negative(a, 64) ? b : 0) -
           (integer_is_negative(b, 64) ? a : 0);
}

static NumericOutcome give_halves(Number *results, uint64_t low, uint64_t high) {
    results[0] = (Number){low, 0};
    results[1] = (Number){high, 0};
    return NUMERIC_OK;
}

// The operands of 128-bit addition and subtraction are two pairs of a low and a high half.
static NumericOutcome wide_evaluate(Opcode opcode, const Number *operands, Number *results) {
    const uint64_t a = operands[0].low;
    const uint64_t b = operands[1].low;
    if (opcode == OP_I64_MUL_WIDE_S) {
        return give_halves(results, a * b, signed_product_high(a, b));
    }
    if (opcode == OP_I64_MUL_WIDE_U) {
        return give_halves(results, a * b, product_high(a, b));
    }
    const uint64_t c = operands[2].low;
    const uint64_t d = operands[3].low;
    return opcode == OP_I64_ADD128 ? give_halves(results, a + c, b + d + (a + c < a))
                                   : give_halves(results, a - c, b - d - (a < c));
}

NumericOutcome numeric_evaluate(const Instruction *instruction, const Number *operands,
                                Number *results) {
    const Opcode opcode = instruction->opcode;
    const InstructionInfo *const info = &instruction_table[opcode];
    if ((info->features & (FEATURE_SIMD | FEATURE_RELAXED_SIMD)) != 0) {
        return vector_evaluate(instruction, operands, results) ? NUMERIC_OK
                                                               : NUMERIC_NOT_AN_OPERATOR;
    }
    if (info->immediate == IMMEDIATE_NONE && info->operand_count != 0) {
        uint64_t bits = 0;
        const NumericOutcome outcome =
            scalar_evaluate(opcode, operands[0].low, operands[info->operand_count - 1].low, &bits);
        results[0] = (Number){bits, 0};
        return outcome;
    }
    if (info->immediate >= IMMEDIATE_I32 && info->immediate <= IMMEDIATE_F64) {
        results[0] = (Number){instruction->bits, 0};
        return NUMERIC_OK;
    }
    return info->features == FEATURE_WIDE_ARITHMETIC ? wide_evaluate(opcode, operands, results)
                                                     : NUMERIC_NOT_AN_OPERATOR;
}
