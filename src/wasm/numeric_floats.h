// Floating point on bits. The host does the IEEE 754 arithmetic; what that standard leaves open,
// the bits of a NaN and the conversion of what is out of range, is decided here.
#ifndef WASM_NUMERIC_FLOATS_H
#define WASM_NUMERIC_FLOATS_H

#include <float.h>
#include <math.h>

#include "wasm/numeric_integers.h"

_Static_assert(FLT_MANT_DIG == 24 && DBL_MANT_DIG == 53 && FLT_EVAL_METHOD != 2,
               "floats must be IEEE 754, with no excess precision (on x86, use -mfpmath=sse)");

#define F32_CANONICAL_NAN UINT64_C(0x7FC00000)
#define F64_CANONICAL_NAN UINT64_C(0x7FF8000000000000)

static inline float f32_value(uint64_t bits) {
    const uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static inline double f64_value(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The bits of an arithmetic result.
static inline uint64_t f32_result(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return isnan(value) ? F32_CANONICAL_NAN : word;
}

static inline uint64_t f64_result(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? F64_CANONICAL_NAN : bits;
}

// The rest take doubles for both widths: every float is exactly a double.

// Unlike fmin and fmax, these propagate a NaN and order -0 below +0.
double float_minimum(double a, double b);
double float_maximum(double a, double b);

// Whether truncating to an integer of `width` bits traps.
NumericOutcome float_check_truncation(double value, uint32_t width, bool is_signed);

// Truncates toward zero. A NaN gives 0, and what is out of range the nearest integer in range.
uint64_t float_truncate(double value, uint32_t width, bool is_signed);

// In one rounding.
float f32_from_signed(uint64_t bits, uint32_t width);
double f64_from_signed(uint64_t bits, uint32_t width);

#endif
