// Reads code at rest, which is valid, one instruction at a time:
//
//     for (Cursor cursor = cursor_at_body(code, failure); cursor_next(&cursor);) {
//         ... cursor.instruction ...
//     }
//
// It can also start at an anchor (see USES_ANCHOR), without decoding what comes before.
#ifndef CODE_CURSOR_H
#define CODE_CURSOR_H

#include "binary/decode.h"
#include "wasm/module.h"

typedef struct Cursor {
    Instruction instruction; // The last one read; a `nop` before the first.
    uint32_t start;          // Its offsets.
    uint32_t end;
    Reader reader;
} Cursor;

static inline Cursor cursor_at(const Code *code, size_t offset, Failure *failure) {
    Cursor cursor = {
        {.opcode = OP_NOP}, (uint32_t)offset, (uint32_t)offset, reader_make(code->bytes, failure)};
    cursor.reader.next += offset;
    return cursor;
}

// After the declarations of the locals.
static inline Cursor cursor_at_body(const Code *body, Failure *failure) {
    Reader reader = reader_make(body->bytes, failure);
    decode_local_count(&reader);
    return cursor_at(body, reader_offset(&reader), failure);
}

static inline bool cursor_is_at_end(const Cursor *cursor) {
    return reader_at_end(&cursor->reader);
}

// Returns false after the last `end`.
static inline bool cursor_next(Cursor *cursor) {
    if (cursor_is_at_end(cursor)) {
        return false;
    }
    cursor->start = cursor->end;
    decode_instruction(&cursor->reader, &cursor->instruction);
    cursor->end = (uint32_t)reader_offset(&cursor->reader);
    return true;
}

// For code that is sure to go on.
static inline Instruction cursor_read(Cursor *cursor) {
    assert(!cursor_is_at_end(cursor));
    cursor_next(cursor);
    return cursor->instruction;
}

// Goes on to what ends the arm of the current instruction, unless that is it. Returns whether it
// passed over a construct.
bool cursor_skip_arm(Cursor *cursor);

// The offset after the anchor's instruction.
size_t anchor_end(const Code *code, Reference anchor, Failure *failure);

// The instruction before that of the anchor `body->references[index]`, or a `nop` of no bytes. It
// decodes from the previous anchor, so asking about all of them takes linear time.
Cursor anchor_predecessor(const Code *body, uint32_t index, Failure *failure);

#endif
