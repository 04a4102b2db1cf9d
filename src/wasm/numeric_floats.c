#include "wasm/numeric_floats.h"

double float_minimum(double a, double b) {
    if (isnan(a) || isnan(b)) {
        return NAN;
    }
    return a < b || (a == b && signbit(a)) ? a : b;
}

double float_maximum(double a, double b) {
    return -float_minimum(-a, -b);
}

NumericOutcome float_check_truncation(double value, uint32_t width, bool is_signed) {
    if (isnan(value)) {
        return NUMERIC_INVALID_CONVERSION;
    }
    const double whole = trunc(value);
    const double half = (double)sign_bit(width);
    const bool fits = is_signed ? whole >= -half && whole < half : whole >= 0 && whole < 2 * half;
    return fits ? NUMERIC_OK : NUMERIC_OVERFLOW;
}

uint64_t float_truncate(double value, uint32_t width, bool is_signed) {
    const NumericOutcome outcome = float_check_truncation(value, width, is_signed);
    if (outcome == NUMERIC_OK) {
        return integer_negate_if(value < 0, (uint64_t)fabs(value), width);
    }
    if (outcome == NUMERIC_INVALID_CONVERSION) {
        return 0;
    }
    if (is_signed) {
        return value < 0 ? sign_bit(width) : sign_bit(width) - 1;
    }
    return value < 0 ? 0 : low_bits(width);
}

// Rounding to nearest is symmetric about zero, so the sign can be put back afterwards.
float f32_from_signed(uint64_t bits, uint32_t width) {
    const float size = (float)integer_magnitude(bits, width);
    return integer_is_negative(bits, width) ? -size : size;
}

double f64_from_signed(uint64_t bits, uint32_t width) {
    const double size = (double)integer_magnitude(bits, width);
    return integer_is_negative(bits, width) ? -size : size;
}
