// Reads the instructions around a reference, without decoding the rest of the body.
#ifndef CODE_CURSOR_H
#define CODE_CURSOR_H

#include "binary/decode.h"
#include "wasm/module.h"

// A reader placed at an instruction of the code.
static inline Reader reader_in(const Code *code, size_t offset, Failure *failure) {
    Reader reader = reader_make(code->bytes, failure);
    reader.next += offset;
    return reader;
}

static inline Instruction next_instruction(Reader *reader) {
    Instruction instruction;
    decode_instruction(reader, &instruction);
    return instruction;
}

// The offset after the anchor's instruction.
size_t anchor_end(const Code *code, Reference anchor, Failure *failure);

typedef struct Predecessor {
    Instruction instruction; // A `nop` that takes no bytes, at the start of a body.
    size_t start;
} Predecessor;

// The instruction before that of the anchor `body->references[index]`. It decodes from the previous
// anchor, so asking about all of them takes linear time.
Predecessor anchor_predecessor(const Code *body, uint32_t index, Failure *failure);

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

static inline bool instructions_equal(const Instruction *a, const Instruction *b) {
    return a->opcode == b->opcode && a->index == b->index && a->bits == b->bits;
}

static inline bool instruction_is_integer(const Instruction *instruction) {
    return instruction->opcode == OP_I32_CONST || instruction->opcode == OP_I64_CONST;
}

// A body that is valid for any signature.
static inline Code unreachable_body(void) {
    static const uint8_t bytes[] = {0x00, 0x00, 0x0B};
    return (Code){.bytes = {bytes, sizeof bytes}};
}

// The only instruction of a constant expression; a `nop` if it has several.
Instruction sole_instruction(const Code *expression, Failure *failure);

#endif
