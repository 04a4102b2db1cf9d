// The conversions of floats to integers, and the operands for which they do not trap.
#ifndef PASSES_LEGALIZE_TRUNCATIONS_H
#define PASSES_LEGALIZE_TRUNCATIONS_H

#include "wasm/instructions.h"

typedef struct Truncation {
    Opcode saturating;
    Opcode trapping;
    bool is_signed;
} Truncation;

enum { TRUNCATION_COUNT = 8 };

extern const Truncation truncations[TRUNCATION_COUNT];

// An operand fits if, without its fraction, it is at least `least` and less than `above`.
typedef struct TruncationRange {
    Instruction least;
    Instruction above;
    Instruction is_at_least;
    Instruction is_less;
    uint64_t least_result;
    uint64_t greatest_result;
} TruncationRange;

TruncationRange truncation_range(const Truncation *truncation);

#endif
