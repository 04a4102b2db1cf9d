// The parts of a body that a parameter could stand for: numbers, immutable globals and, where
// `call_ref` may be used, callees. The rest of the body is its *shape*.
#ifndef PASSES_DEDUPLICATE_MERGING_CONSTANTS_H
#define PASSES_DEDUPLICATE_MERGING_CONSTANTS_H

#include "wasm/module.h"

typedef struct Constant {
    uint32_t start; // Its instruction, in the body.
    uint32_t end;
    Opcode opcode;
    ValueType type;
    uint64_t value; // Bits, or the id of a global or function.
} Constant;

typedef struct Shape {
    const Function *function;
    VECTOR(Constant) constants;
} Shape;

Shape shape_of(const Module *module, FunctionId function, Arena *arena);
uint64_t shape_hash(const Shape *shape);

// Whether the two functions differ at most in the values of their constants.
bool shapes_equal(const Shape *a, const Shape *b);

static inline bool constant_is_callee(const Constant *constant) {
    return constant->opcode == OP_CALL || constant->opcode == OP_RETURN_CALL;
}

// The instruction that gives it as a value.
Instruction constant_instruction(const Constant *constant);

#endif
