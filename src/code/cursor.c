#include "code/cursor.h"

size_t anchor_end(const Code *code, Reference anchor, Failure *failure) {
    Reader reader = reader_in(code, anchor_start(anchor), failure);
    next_instruction(&reader);
    return reader_offset(&reader);
}

Predecessor anchor_predecessor(const Code *body, uint32_t index, Failure *failure) {
    uint32_t after = index;
    while (after > 0 && !reference_is(body->references[after - 1], USES_ANCHOR)) {
        after--;
    }
    Reader reader =
        reader_in(body, after > 0 ? anchor_start(body->references[after - 1]) : 0, failure);
    if (after == 0) {
        decode_local_count(&reader);
    }
    Predecessor predecessor = {{.opcode = OP_NOP}, reader_offset(&reader)};
    while (reader_offset(&reader) < anchor_start(body->references[index])) {
        predecessor.start = reader_offset(&reader);
        decode_instruction(&reader, &predecessor.instruction);
    }
    return predecessor;
}

Instruction sole_instruction(const Code *expression, Failure *failure) {
    Reader reader = reader_make(expression->bytes, failure);
    const Instruction first = next_instruction(&reader);
    return reader_remaining(&reader) == 1 ? first : (Instruction){.opcode = OP_NOP};
}
