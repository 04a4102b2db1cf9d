#include "code/emit.h"

void emit_instructions(CodeWriter *writer, const Instruction *instructions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (instructions[i].opcode != OP_NOP) {
            encode_instruction(writer, &instructions[i]);
        }
    }
}

Instruction instruction_for_width(ValueType type, Opcode narrow, Opcode wide, uint64_t bits) {
    return type == TYPE_I64 ? (Instruction){.opcode = wide, .bits = bits}
                            : (Instruction){.opcode = narrow, .bits = (uint32_t)bits};
}
