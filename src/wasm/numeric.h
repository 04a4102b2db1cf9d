// The meaning of each numeric and vector operator, for constant folding and the interpreter alike.
// Results are the same on every host: an arithmetic NaN is always the positive canonical one.
#ifndef WASM_NUMERIC_H
#define WASM_NUMERIC_H

#include "wasm/instructions.h"

// The bits of a number, zero-extended. Only a vector uses `high`, for its upper eight bytes.
typedef struct Number {
    uint64_t low;
    uint64_t high;
} Number;

typedef enum NumericOutcome {
    NUMERIC_OK,
    NUMERIC_DIVIDE_BY_ZERO, // This and the next two are traps.
    NUMERIC_OVERFLOW,
    NUMERIC_INVALID_CONVERSION,
    NUMERIC_NOT_AN_OPERATOR, // The instruction is not a function from numbers to numbers.
} NumericOutcome;

// Computes the one result, or the two of wide arithmetic. Constants count as operators with no
// operands. Relaxed operators give the result of the deterministic profile, which an engine need
// not give: never fold them.
NumericOutcome numeric_evaluate(const Instruction *instruction, const Number *operands,
                                Number *results);

// A vector from and to its sixteen bytes in memory order.
Number number_from_bytes(const uint8_t *bytes);
void number_to_bytes(Number number, uint8_t *bytes);

#endif
