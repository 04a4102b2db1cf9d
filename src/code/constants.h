// Instructions that stand for one value.
#ifndef CODE_CONSTANTS_H
#define CODE_CONSTANTS_H

#include "wasm/module.h"

// Whether the instruction takes nothing and always gives the same value, which its fields identify.
static inline bool instruction_is_fixed(const Module *module, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_I32_CONST:
    case OP_I64_CONST:
    case OP_F32_CONST:
    case OP_F64_CONST:
    case OP_REF_NULL:
    case OP_REF_FUNC:
        return true;
    case OP_GLOBAL_GET:
        return !module->globals.items[instruction->index].is_mutable;
    default:
        return false;
    }
}

// The `const` of a number or vector type.
static inline Opcode number_opcode(ValueType type) {
    static const Opcode opcodes[] = {[TYPE_I32] = OP_I32_CONST,
                                     [TYPE_I64] = OP_I64_CONST,
                                     [TYPE_F32] = OP_F32_CONST,
                                     [TYPE_F64] = OP_F64_CONST,
                                     [TYPE_V128] = OP_V128_CONST};
    return opcodes[type];
}

// Zero, or null even if the type is not nullable.
static inline Instruction default_instruction(ValueType type) {
    static const uint8_t zeros[16] = {0};
    if (type_is_reference(type)) {
        return (Instruction){.opcode = OP_REF_NULL, .named_type = type | TYPE_NULLABLE};
    }
    return type == TYPE_V128 ? (Instruction){.opcode = OP_V128_CONST, .bytes = zeros}
                             : (Instruction){.opcode = number_opcode(type)};
}

static inline bool instructions_equal(const Instruction *a, const Instruction *b) {
    return a->opcode == b->opcode && a->index == b->index && a->bits == b->bits;
}

static inline bool instruction_is_integer(const Instruction *instruction) {
    return instruction->opcode == OP_I32_CONST || instruction->opcode == OP_I64_CONST;
}

#endif
