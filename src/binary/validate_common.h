// Validates the commonest instructions straight from their bytes.
//
// This loop only ever accepts. It takes an instruction when its encoding is ordinary and its
// operands are plainly there, and leaves all else, errors included, to
// `validate_instruction`.
#ifndef BINARY_VALIDATE_COMMON_H
#define BINARY_VALIDATE_COMMON_H

#include "binary/validator.h"

// What to do for one first byte.
typedef struct CommonRule {
    uint8_t action;
    uint8_t operands[2]; // Plain ValueTypes, as is the result.
    uint8_t result;
    uint16_t opcode;
    uint8_t alignment; // The largest that an access may claim.
} CommonRule;

typedef struct CommonRules {
    CommonRule by_byte[256];
} CommonRules;

void common_rules_make(const Module *module, CommonRules *rules);

// Goes on until an instruction that it does not take. The outermost `end` is always one.
void validate_common_instructions(Validator *validator, const CommonRules *rules);

#endif
