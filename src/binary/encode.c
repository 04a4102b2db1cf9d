#include "binary/encode.h"

#include "binary/format.h"
#include "support/bits.h"

// Each function here reserves this much once, and then writes through a plain pointer.
enum { MAX_INSTRUCTION_SIZE = 32 };

uint8_t type_first_byte(ValueType type) {
    if (!type_is_reference(type)) {
        return (uint8_t)(type >= TYPE_I8 ? BYTE_I8 - (type - TYPE_I8)
                                         : BYTE_I32 - (type - TYPE_I32));
    }
    if (!type_is_nullable(type)) {
        return BYTE_NON_NULL;
    }
    return type_names_id(type) ? BYTE_NULLABLE : heap_byte(type_heap(type));
}

static void note_reference(CodeWriter *writer, const uint8_t *at, Use use, uint32_t id) {
    VECTOR_PUSH(writer->buffer.arena, writer->references,
                reference_make((size_t)(at - writer->buffer.data), use, id));
}

static inline uint8_t *put_id(CodeWriter *writer, uint8_t *next, Use use, uint32_t id) {
    note_reference(writer, next, use, id);
    return put_unsigned(next, id);
}

static inline uint8_t *put_index(CodeWriter *writer, uint8_t *next, const Instruction *instruction,
                                 bool is_second) {
    const uint32_t index = is_second ? (uint32_t)instruction->second : instruction->index;
    return instruction_table[instruction->opcode].spaces[is_second] < ENTITY_SPACE_COUNT
               ? put_id(writer, next, instruction_use(instruction->opcode, is_second), index)
               : put_unsigned(next, index);
}

// Of a reference type, or a block's signature.
static uint8_t *put_heap_type(CodeWriter *writer, uint8_t *next, ValueType type) {
    const HeapType heap = type_heap(type);
    if (!heap_is_defined(heap)) {
        *next = heap_byte(heap);
        return next + 1;
    }
    if (type_is_exact(type)) {
        *next = BYTE_EXACT;
        return put_id(writer, next + 1, USE_EXACT_TYPE, heap);
    }
    note_reference(writer, next, USE_SIGNED_TYPE, heap);
    return put_signed(next, heap);
}

static uint8_t *put_value_type(CodeWriter *writer, uint8_t *next, ValueType type) {
    const uint8_t first = type_first_byte(type);
    *next++ = first;
    const bool has_heap_type = first == BYTE_NULLABLE || first == BYTE_NON_NULL;
    return has_heap_type ? put_heap_type(writer, next, type) : next;
}

static uint8_t *put_block_type(CodeWriter *writer, uint8_t *next, BlockType type) {
    if (type == TYPE_NONE) {
        *next = BYTE_EMPTY_BLOCK;
        return next + 1;
    }
    return (type & BLOCK_SIGNATURE) != 0 ? put_heap_type(writer, next, type)
                                         : put_value_type(writer, next, type);
}

static inline uint8_t *put_access(CodeWriter *writer, uint8_t *next,
                                  const Instruction *instruction) {
    const MemoryAccess access = instruction->access;
    if (access.memory == 0) {
        writer->accesses_first_memory = true;
        *next++ = access.alignment;
    } else {
        *next++ = access.alignment | ACCESS_FLAG_MEMORY;
        next = put_id(writer, next, USE_MEMORY, access.memory);
    }
    return put_unsigned(next, instruction->offset);
}

static uint8_t *put_branch_cast(CodeWriter *writer, uint8_t *next, const Instruction *instruction) {
    *next++ = (type_is_nullable(instruction->cast.source) ? CAST_FLAG_SOURCE_NULLABLE : 0) |
              (type_is_nullable(instruction->cast.target) ? CAST_FLAG_TARGET_NULLABLE : 0);
    next = put_unsigned(next, instruction->index);
    next = put_heap_type(writer, next, instruction->cast.source);
    return put_heap_type(writer, next, instruction->cast.target);
}

static uint8_t *put_rare_immediates(CodeWriter *writer, uint8_t *next,
                                    const Instruction *instruction, const InstructionInfo *info) {
    switch (info->immediate) {
    case IMMEDIATE_INDICES:
        next = put_index(writer, next, instruction, false);
        return put_index(writer, next, instruction, true);
    case IMMEDIATE_ACCESS_LANE:
        next = put_access(writer, next, instruction);
        // fall through
    case IMMEDIATE_LANE:
        *next = instruction->access.lane;
        return next + 1;
    case IMMEDIATE_I64:
        return put_signed(next, instruction->bits);
    case IMMEDIATE_F32:
        return put_little_endian(next, instruction->bits, 4);
    case IMMEDIATE_F64:
        return put_little_endian(next, instruction->bits, 8);
    case IMMEDIATE_V128:
    case IMMEDIATE_SHUFFLE:
        memcpy(next, instruction->bytes, 16);
        return next + 16;
    case IMMEDIATE_BLOCK_TYPE:
    case IMMEDIATE_TRY_TABLE:
        writer->has_try |= instruction->opcode == OP_TRY || instruction->opcode == OP_TRY_TABLE;
        return put_block_type(writer, next, instruction->block_type);
    case IMMEDIATE_RESULT_TYPE:
        *next++ = 1;
        return put_value_type(writer, next, instruction->named_type);
    case IMMEDIATE_NULLABLE_TYPE:
    case IMMEDIATE_NON_NULL_TYPE:
        return put_heap_type(writer, next, instruction->named_type);
    case IMMEDIATE_BRANCH_CAST:
        return put_branch_cast(writer, next, instruction);
    case IMMEDIATE_RESUME:
        next = put_id(writer, next, USE_OBJECT_TYPE, instruction->index);
        return instruction->opcode == OP_RESUME_THROW
                   ? put_id(writer, next, USE_TAG, instruction->resume.tag)
                   : next;
    case IMMEDIATE_ZERO_BYTE:
        *next = 0;
        return next + 1;
    default: // IMMEDIATE_LABEL_TABLE
        return next;
    }
}

static inline uint8_t *start_writing(CodeWriter *writer) {
    return buffer_reserve(&writer->buffer, MAX_INSTRUCTION_SIZE);
}

static inline void stop_writing(CodeWriter *writer, const uint8_t *end) {
    writer->buffer.size = (size_t)(end - writer->buffer.data);
}

void encode_instruction(CodeWriter *writer, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const uint32_t encoding = info->encoding;
    const Immediate shape = info->immediate;
    uint8_t *next = start_writing(writer);
    if (encoding <= UINT8_MAX) {
        *next++ = (uint8_t)encoding;
    } else {
        *next++ = (uint8_t)(encoding >> PREFIX_SHIFT);
        next = put_unsigned(next, encoding % (1U << PREFIX_SHIFT));
    }

    if (shape == IMMEDIATE_INDEX) {
        next = put_index(writer, next, instruction, false);
    } else if (shape == IMMEDIATE_I32) {
        next = put_signed(next, sign_extend(instruction->bits, 32));
    } else if (shape == IMMEDIATE_ACCESS) {
        next = put_access(writer, next, instruction);
    } else if (shape != IMMEDIATE_NONE) {
        next = put_rare_immediates(writer, next, instruction, info);
    }
    stop_writing(writer, next);
}

void encode_catch_clause(CodeWriter *writer, CatchClause clause) {
    uint8_t *next = start_writing(writer);
    *next++ = (uint8_t)clause.kind;
    if (catch_has_tag(clause.kind)) {
        next = put_id(writer, next, USE_TAG, clause.tag);
    }
    stop_writing(writer, put_unsigned(next, clause.label));
}

void encode_resume_clause(CodeWriter *writer, ResumeClause clause) {
    uint8_t *next = start_writing(writer);
    *next++ = clause.is_switch;
    next = put_id(writer, next, USE_TAG, clause.tag);
    stop_writing(writer, clause.is_switch ? next : put_unsigned(next, clause.label));
}

void encode_value_type(CodeWriter *writer, ValueType type) {
    stop_writing(writer, put_value_type(writer, start_writing(writer), type));
}

// No branch depends on the offsets: an edit at every access makes this search the hottest code.
static uint32_t first_reference_from(const Code *code, size_t offset) {
    uint32_t low = 0;
    for (uint32_t left = code->reference_count; left != 0; left /= 2) {
        low += code->references[low + left / 2].offset < offset ? left - left / 2 : 0;
    }
    return low;
}

void code_writer_mark(CodeWriter *writer, Origin origin) {
    const uint32_t offset = (uint32_t)writer->buffer.size;
    writer->landmarks.count -=
        writer->landmarks.count != 0 && VECTOR_LAST(writer->landmarks).offset == offset;
    if (origin !=
        (writer->landmarks.count != 0 ? VECTOR_LAST(writer->landmarks).origin : NO_ORIGIN)) {
        VECTOR_PUSH(writer->buffer.arena, writer->landmarks, (Landmark){offset, origin});
    }
}

static void copy_landmarks(CodeWriter *writer, const Provenance *provenance, size_t start,
                           size_t end) {
    for (uint32_t i = provenance_count_up_to(provenance, start);
         i < provenance->landmark_count && provenance->landmarks[i].offset <= end; i++) {
        Landmark landmark = provenance->landmarks[i];
        landmark.offset = (uint32_t)(landmark.offset - start + writer->buffer.size);
        VECTOR_PUSH(writer->buffer.arena, writer->landmarks, landmark);
    }
    if (start == 0 && writer->buffer.size == 0) {
        writer->watcher = provenance;
    }
}

void code_writer_copy(CodeWriter *writer, const Code *code, size_t start, size_t end) {
    if (code->provenance != NULL) {
        code_writer_mark(writer, provenance_origin_at(code->provenance, start));
        copy_landmarks(writer, code->provenance, start, end);
    } else if (writer->landmarks.count != 0) {
        code_writer_mark(writer, NO_ORIGIN);
    }
    for (uint32_t i = first_reference_from(code, start);
         i < code->reference_count && code->references[i].offset < end; i++) {
        Reference reference = code->references[i];
        reference.offset = (uint32_t)(reference.offset - start + writer->buffer.size);
        VECTOR_PUSH(writer->buffer.arena, writer->references, reference);
    }
    buffer_append(&writer->buffer, (Bytes){code->bytes.data + start, end - start});
    writer->accesses_first_memory |= code->accesses_first_memory;
    writer->has_try |= code->has_try;
}

static const Provenance *finish_provenance(const CodeWriter *writer, Arena *arena) {
    Provenance provenance = writer->watcher != NULL ? *writer->watcher : (Provenance){0};
    provenance.landmark_count = writer->landmarks.count;
    provenance.landmarks =
        ARENA_COPY(arena, Landmark, writer->landmarks.items, writer->landmarks.count);
    return ARENA_COPY(arena, Provenance, &provenance, 1);
}

Code code_writer_finish(const CodeWriter *writer, Arena *arena) {
    const Buffer *const buffer = &writer->buffer;
    Code code = {.reference_count = writer->references.count,
                 .accesses_first_memory = writer->accesses_first_memory,
                 .has_try = writer->has_try};
    code.bytes = (Bytes){arena_copy(arena, buffer->data, buffer->size), buffer->size};
    code.references = ARENA_COPY(arena, Reference, writer->references.items, code.reference_count);
    if (writer->landmarks.count != 0) {
        code.provenance = finish_provenance(writer, arena);
    }
    return code;
}
