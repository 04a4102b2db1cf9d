// The corners of the operators where C and WebAssembly disagree.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "wasm/numeric_floats.h"

#include <cmocka.h>

static NumericOutcome outcome_of(Opcode opcode, uint64_t a, uint64_t b) {
    Number results[2];
    return numeric_evaluate(&(Instruction){.opcode = opcode}, (Number[]){{a, 0}, {b, 0}}, results);
}

static Number vector_of(Opcode opcode, Number a, Number b) {
    Number results[2];
    assert_int_equal(numeric_evaluate(&(Instruction){.opcode = opcode}, (Number[]){a, b}, results),
                     NUMERIC_OK);
    return results[0];
}

static uint64_t bits_of(Opcode opcode, uint64_t a, uint64_t b) {
    const Number result = vector_of(opcode, (Number){a, 0}, (Number){b, 0});
    assert_int_equal(result.high, 0);
    return result.low;
}

static void division_traps_where_it_must(void **state) {
    (void)state;
    assert_int_equal(outcome_of(OP_I32_DIV_S, 0x80000000, 0xFFFFFFFF), NUMERIC_OVERFLOW);
    assert_int_equal(outcome_of(OP_I64_DIV_S, sign_bit(64), UINT64_MAX), NUMERIC_OVERFLOW);
    assert_int_equal(outcome_of(OP_I64_REM_U, 1, 0), NUMERIC_DIVIDE_BY_ZERO);
    assert_int_equal(bits_of(OP_I64_REM_S, sign_bit(64), UINT64_MAX), 0);
    assert_int_equal(bits_of(OP_I32_DIV_S, (uint32_t)-7, 2), (uint32_t)-3);
    assert_int_equal(bits_of(OP_I32_REM_S, (uint32_t)-7, 2), (uint32_t)-1);
}

static void shift_counts_wrap(void **state) {
    (void)state;
    assert_int_equal(bits_of(OP_I32_SHL, 3, 63), 0x80000000);
    assert_int_equal(bits_of(OP_I32_SHR_S, 0x80000000, 33), 0xC0000000);
    assert_int_equal(bits_of(OP_I64_ROTL, 5, 64), 5);
    assert_int_equal(bits_of(OP_I32_ROTR, 1, 1), 0x80000000);
    assert_int_equal(bits_of(OP_I32_CTZ, 0, 0), 32);
}

static void only_arithmetic_changes_a_nan(void **state) {
    (void)state;
    const uint64_t signalling = 0xFF800001;
    assert_int_equal(bits_of(OP_F32_MUL, signalling, f32_result(1)), F32_CANONICAL_NAN);
    assert_int_equal(bits_of(OP_F32_MAX, 0, signalling), F32_CANONICAL_NAN);
    assert_int_equal(bits_of(OP_F64_PROMOTE_F32, signalling, 0), F64_CANONICAL_NAN);
    assert_int_equal(bits_of(OP_F64_DIV, 0, 0), F64_CANONICAL_NAN);
    assert_int_equal(bits_of(OP_F32_NEG, signalling, 0), 0x7F800001);
    assert_int_equal(bits_of(OP_F32_COPYSIGN, signalling, 0), 0x7F800001);
}

static void zeros_are_ordered(void **state) {
    (void)state;
    assert_int_equal(bits_of(OP_F32_MIN, 0, sign_bit(32)), sign_bit(32));
    assert_int_equal(bits_of(OP_F64_MAX, sign_bit(64), 0), 0);
    assert_int_equal(bits_of(OP_F64_NEAREST, f64_result(-0.5), 0), sign_bit(64));
}

static void conversions_round_once_and_check_their_range(void **state) {
    (void)state;
    // Through a double, the lowest bit would be lost and the tie would round down.
    assert_int_equal(bits_of(OP_F32_CONVERT_I64_S, 0x20000020000001, 0), 0x5A000001);
    assert_int_equal(bits_of(OP_I32_TRUNC_F64_U, f64_result(-0.9), 0), 0);
    assert_int_equal(bits_of(OP_I32_TRUNC_F64_S, f64_result(-2147483648.9), 0), 0x80000000);
    assert_int_equal(outcome_of(OP_I64_TRUNC_F64_S, f64_result(0x1p63), 0), NUMERIC_OVERFLOW);
    assert_int_equal(outcome_of(OP_I32_TRUNC_F32_U, F32_CANONICAL_NAN, 0),
                     NUMERIC_INVALID_CONVERSION);
    assert_int_equal(bits_of(OP_I64_TRUNC_SAT_F32_U, f32_result(INFINITY), 0), UINT64_MAX);
}

static void lanes_saturate_and_widen(void **state) {
    (void)state;
    const Number a = {0x7F80, 0x8000};
    assert_int_equal(vector_of(OP_I8X16_ADD_SAT_S, a, a).low, 0x7F80);
    assert_int_equal(vector_of(OP_I16X8_Q15MULR_SAT_S, a, a).high, 0x7FFF);
    assert_int_equal(vector_of(OP_I32X4_EXTEND_HIGH_I16X8_S, a, a).low, 0xFFFF8000);
    assert_int_equal(vector_of(OP_I8X16_NARROW_I16X8_U, a, a).high, 0xFF);
}

static void wide_arithmetic_carries(void **state) {
    (void)state;
    const Number operands[] = {{UINT64_MAX, 0}, {UINT64_MAX, 0}, {1, 0}, {5, 0}};
    Number results[2];
    numeric_evaluate(&(Instruction){.opcode = OP_I64_ADD128}, operands, results);
    assert_true(results[0].low == 0 && results[1].low == 5);
    numeric_evaluate(&(Instruction){.opcode = OP_I64_MUL_WIDE_U}, operands, results);
    assert_true(results[0].low == 1 && results[1].low == UINT64_MAX - 1);
    numeric_evaluate(&(Instruction){.opcode = OP_I64_MUL_WIDE_S}, operands, results);
    assert_true(results[0].low == 1 && results[1].low == 0);
}

// So a new row of the instruction table cannot be left without its meaning.
static void exactly_the_operators_have_a_meaning(void **state) {
    (void)state;
    static const uint8_t lanes[16] = {0};
    static const Number operands[4] = {{0, 0}};
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        const InstructionInfo *const info = &instruction_table[opcode];
        const bool is_operator = ((info->traits & EFFECTS & ~(Traits)TRAPS) == 0 &&
                                  info->result >= TYPE_I32 && info->result <= TYPE_V128) ||
                                 info->features == FEATURE_WIDE_ARITHMETIC;
        Number results[2];
        const Instruction instruction = {.opcode = opcode, .bytes = lanes};
        assert_int_equal(numeric_evaluate(&instruction, operands, results) !=
                             NUMERIC_NOT_AN_OPERATOR,
                         is_operator);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(division_traps_where_it_must),
        cmocka_unit_test(shift_counts_wrap),
        cmocka_unit_test(only_arithmetic_changes_a_nan),
        cmocka_unit_test(zeros_are_ordered),
        cmocka_unit_test(conversions_round_once_and_check_their_range),
        cmocka_unit_test(lanes_saturate_and_widen),
        cmocka_unit_test(wide_arithmetic_carries),
        cmocka_unit_test(exactly_the_operators_have_a_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
