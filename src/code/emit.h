// Writes short runs of instructions so that they read like the text format:
//
//     EMIT(writer, GET(0), INTEGER(type, 1), INTEGER_OP(type, ADD), IF, OP(UNREACHABLE), OP(END));
#ifndef CODE_EMIT_H
#define CODE_EMIT_H

#include "binary/encode.h"

#define EMIT(writer, ...)                                                                          \
    emit_instructions(writer, (const Instruction[]){__VA_ARGS__},                                  \
                      sizeof((const Instruction[]){__VA_ARGS__}) / sizeof(Instruction))

// Leaves out each `nop`, which may therefore stand for a step that is not needed.
void emit_instructions(CodeWriter *writer, const Instruction *instructions, size_t count);

#define PLAIN(code) ((Instruction){.opcode = (code)})
#define OP(name) PLAIN(OP_##name)
// With an index, a label or a block type.
#define OP_WITH(name, immediate) ((Instruction){.opcode = OP_##name, .index = (immediate)})

#define GET(local) OP_WITH(LOCAL_GET, local)
#define SET(local) OP_WITH(LOCAL_SET, local)
#define TEE(local) OP_WITH(LOCAL_TEE, local)
#define CALL(function) OP_WITH(CALL, function)
#define IF OP_WITH(IF, TYPE_NONE)
#define TRAP_IF IF, OP(UNREACHABLE), OP(END)

// The rest serve code that is the same for i32 and i64, as that on addresses is.
Instruction instruction_for_width(ValueType type, Opcode narrow, Opcode wide, uint64_t bits);

#define INTEGER(type, value) instruction_for_width(type, OP_I32_CONST, OP_I64_CONST, value)
#define INTEGER_OP(type, name) instruction_for_width(type, OP_I32_##name, OP_I64_##name, 0)
#define TO_I32(type) instruction_for_width(type, OP_NOP, OP_I32_WRAP_I64, 0)
#define TO_I64(type) instruction_for_width(type, OP_I64_EXTEND_I32_U, OP_NOP, 0)
#define FROM_I32(type) instruction_for_width(type, OP_NOP, OP_I64_EXTEND_I32_U, 0)

#endif
