#include "code/cursor.h"

bool cursor_skip_arm(Cursor *cursor) {
    bool passed_construct = false;
    for (uint32_t depth = 0; depth != 0 || !opcode_ends_arm(cursor->instruction.opcode);
         cursor_next(cursor)) {
        depth += opcode_opens_construct(cursor->instruction.opcode);
        passed_construct |= depth != 0;
        depth -= opcode_closes_construct(cursor->instruction.opcode);
    }
    return passed_construct;
}

size_t anchor_end(const Code *code, Reference anchor, Failure *failure) {
    Cursor cursor = cursor_at(code, anchor_start(anchor), failure);
    cursor_next(&cursor);
    return cursor.end;
}

Cursor anchor_predecessor(const Code *body, uint32_t index, Failure *failure) {
    uint32_t after = index;
    while (after > 0 && !reference_is(body->references[after - 1], USES_ANCHOR)) {
        after--;
    }
    Cursor cursor = after > 0 ? cursor_at(body, anchor_start(body->references[after - 1]), failure)
                              : cursor_at_body(body, failure);
    while (cursor.end < anchor_start(body->references[index])) {
        cursor_next(&cursor);
    }
    return cursor;
}
