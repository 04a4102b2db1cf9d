#include "code/splice.h"

#include "code/cursor.h"
#include "support/sort.h"

CodeWriter *splice_replace(Splice *splice, size_t start, size_t end) {
    const Buffer *const buffer = &splice->replacements.buffer;
    VECTOR_PUSH(buffer->arena, splice->edits,
                (Edit){(uint32_t)start, (uint32_t)end, (uint32_t)buffer->size, false});
    if (splice->code->provenance != NULL) {
        code_writer_mark(&splice->replacements,
                         start != end ? provenance_origin_at(splice->code->provenance, end - 1)
                                      : NO_ORIGIN);
    }
    return &splice->replacements;
}

void splice_trap(Splice *splice, size_t start, size_t end) {
    splice_put(splice, start, end, (Instruction){.opcode = OP_UNREACHABLE});
    VECTOR_LAST(splice->edits).ends_flow = true;
}

// Where the arm that goes on at `offset` ends. Any labels on the way go, and so the names of all.
static size_t skip_dead_code(const Splice *splice, size_t offset) {
    Cursor cursor = cursor_at(splice->code, offset, splice->lasting->failure);
    cursor_next(&cursor);
    if (cursor_skip_arm(&cursor)) {
        splice->module->functions.items[splice->function].label_names = (InnerNames){NULL, 0};
    }
    return cursor.start;
}

void splice_add_locals(Splice *splice, TypeList locals) {
    Failure *const failure = splice->lasting->failure;
    Reader runs = reader_make(splice->code->bytes, failure);
    const uint32_t run_count = read_u32(&runs);
    const uint32_t end = cursor_at_body(splice->code, failure).end;
    CodeWriter *const writer = splice_replace(splice, 0, end);
    write_unsigned(&writer->buffer, (uint64_t)run_count + locals.count);
    code_writer_copy(writer, splice->code, reader_offset(&runs), end);
    for (uint32_t i = 0; i < locals.count; i++) {
        write_unsigned(&writer->buffer, 1);
        encode_value_type(writer, locals.items[i]);
    }
}

void splice_finish(Splice *splice) {
    const uint32_t count = splice->edits.count;
    if (count == 0) {
        return;
    }
    Arena *const scratch = splice->replacements.buffer.arena;
    const Code replacements = code_writer_finish(&splice->replacements, scratch);
    const Edit *const edits = splice->edits.items;
    SortKey *const order = ARENA_ARRAY(scratch, SortKey, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = sort_key(2 * edits[i].start + (edits[i].start != edits[i].end), i);
    }
    sort_keys(order, count);

    const Code *const code = splice->code;
    CodeWriter writer = code_writer_make(scratch);
    buffer_reserve(&writer.buffer, code->bytes.size + replacements.bytes.size);
    VECTOR_RESERVE(scratch, writer.references,
                   code->reference_count + replacements.reference_count);
    size_t copied = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = sort_key_id(order[i]);
        if (edits[id].start >= copied) {
            code_writer_copy(&writer, code, copied, edits[id].start);
            code_writer_copy(&writer, &replacements, edits[id].replacement,
                             id + 1 < count ? edits[id + 1].replacement : replacements.bytes.size);
            copied = edits[id].ends_flow ? skip_dead_code(splice, edits[id].end) : edits[id].end;
        }
    }
    code_writer_copy(&writer, code, copied, code->bytes.size);
    writer.watcher = code->provenance;
    const Code result = code_writer_finish(&writer, splice->lasting);
    if (splice->function != NO_INDEX) {
        module_edit_body(splice->module, splice->function, result);
    } else {
        *splice->code = result;
    }
}
