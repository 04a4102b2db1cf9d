// Integer arithmetic on bits. Signed values are never converted to a signed C type, so nothing here
// depends on the host. `width` is 32 or 64, and operands and results are zero-extended.
#ifndef WASM_NUMERIC_INTEGERS_H
#define WASM_NUMERIC_INTEGERS_H

#include "support/bits.h"
#include "wasm/numeric.h"

static inline uint64_t sign_bit(uint32_t width) {
    return (uint64_t)1 << ((width - 1) & 63);
}

static inline bool integer_is_negative(uint64_t a, uint32_t width) {
    return (a & sign_bit(width)) != 0;
}

static inline uint64_t integer_negate_if(bool condition, uint64_t a, uint32_t width) {
    return condition ? (0 - a) & low_bits(width) : a;
}

static inline uint64_t integer_magnitude(uint64_t a, uint32_t width) {
    return integer_negate_if(integer_is_negative(a, width), a, width);
}

static inline bool integer_less_signed(uint64_t a, uint64_t b, uint32_t width) {
    return (a ^ sign_bit(width)) < (b ^ sign_bit(width));
}

static inline uint64_t integer_shift_right_signed(uint64_t a, uint64_t count, uint32_t width) {
    const uint64_t sign = sign_bit(width);
    count &= width - 1;
    return (((a ^ sign) >> count) - (sign >> count)) & low_bits(width);
}

static inline uint64_t integer_rotate_left(uint64_t a, uint64_t count, uint32_t width) {
    return (a << (count & (width - 1)) | a >> ((0 - count) & (width - 1))) & low_bits(width);
}

static inline NumericOutcome integer_check_divisor(uint64_t b) {
    return b == 0 ? NUMERIC_DIVIDE_BY_ZERO : NUMERIC_OK;
}

static inline NumericOutcome integer_check_signed_quotient(uint64_t a, uint64_t b, uint32_t width) {
    return a == sign_bit(width) && b == low_bits(width) ? NUMERIC_OVERFLOW
                                                        : integer_check_divisor(b);
}

// These four are for divisors that passed the check; zero merely gives some result.
static inline uint64_t integer_quotient(uint64_t a, uint64_t b) {
    return b == 0 ? 0 : a / b;
}

static inline uint64_t integer_remainder(uint64_t a, uint64_t b) {
    return b == 0 ? 0 : a % b;
}

static inline uint64_t integer_signed_quotient(uint64_t a, uint64_t b, uint32_t width) {
    const uint64_t size =
        integer_quotient(integer_magnitude(a, width), integer_magnitude(b, width));
    return integer_negate_if(integer_is_negative(a ^ b, width), size, width);
}

static inline uint64_t integer_signed_remainder(uint64_t a, uint64_t b, uint32_t width) {
    const uint64_t size =
        integer_remainder(integer_magnitude(a, width), integer_magnitude(b, width));
    return integer_negate_if(integer_is_negative(a, width), size, width);
}

#endif
