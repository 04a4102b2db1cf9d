#include "code/splice.h"

#include "binary/decode.h"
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

// Where the arm that goes on at `offset` ends. The labels on the way are taken to go.
static size_t skip_dead_code(const Splice *splice, size_t offset) {
    Reader reader = reader_make(splice->code->bytes, splice->replacements.buffer.arena->failure);
    reader.next += offset;
    for (uint32_t depth = 0;; offset = reader_offset(&reader)) {
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        if (depth == 0 && opcode_ends_arm(instruction.opcode)) {
            return offset;
        }
        if (opcode_opens_construct(instruction.opcode)) {
            splice->function->label_names = (InnerNames){NULL, 0};
            depth++;
        }
        depth -= instruction.opcode == OP_END || instruction.opcode == OP_DELEGATE;
    }
}

void splice_finish(Splice *splice, Arena *lasting) {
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
    *splice->code = code_writer_finish(&writer, lasting);
}
