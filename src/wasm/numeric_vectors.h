// The vector operators, and the lanes of a vector.
#ifndef WASM_NUMERIC_VECTORS_H
#define WASM_NUMERIC_VECTORS_H

#include "support/bits.h"
#include "wasm/numeric.h"

// A lane of `width` bits, zero-extended.
static inline uint64_t vector_lane(Number vector, uint32_t width, uint32_t lane) {
    const uint32_t position = width * lane;
    return ((position < 64 ? vector.low : vector.high) >> (position % 64)) & low_bits(width);
}

// Takes the lowest `width` bits of `bits`.
static inline void vector_set_lane(Number *vector, uint32_t width, uint32_t lane, uint64_t bits) {
    const uint32_t position = width * lane;
    uint64_t *const half = position < 64 ? &vector->low : &vector->high;
    const uint64_t mask = low_bits(width) << (position % 64);
    *half = (*half & ~mask) | ((bits << (position % 64)) & mask);
}

// The part of `numeric_evaluate` for vectors. Returns false for any other instruction.
bool vector_evaluate(const Instruction *instruction, const Number *operands, Number *result);

// The part for scalars, which lanes are computed with. A unary operator ignores `b`.
NumericOutcome scalar_evaluate(Opcode opcode, uint64_t a, uint64_t b, uint64_t *result);

#endif
