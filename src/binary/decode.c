#include "binary/decode.h"

#include <inttypes.h>

#include "binary/format.h"
#include "support/bits.h"
#include "support/vector.h"

// The proposal that an unknown opcode belongs to.
static FeatureSet proposal_of_opcode(uint8_t prefix, uint32_t code) {
    static const struct {
        uint8_t prefix;
        uint16_t first;
        uint16_t last;
        FeatureSet proposal;
    } ranges[] = {
        {0xFB, 0x1F, 0x1F, FEATURE_SHARED_EVERYTHING},
        {0xFB, 0x80, 0xB8, FEATURE_STRINGS},
        {0xFC, 0x30, 0x31, FEATURE_FP16},
        {0xFD, 0x120, 0x14F, FEATURE_FP16},
        {0xFE, 0x04, 0x07, FEATURE_SHARED_EVERYTHING},
        {0xFE, 0x4F, 0x72, FEATURE_SHARED_EVERYTHING},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (ranges[i].prefix == prefix && code >= ranges[i].first && code <= ranges[i].last) {
            return ranges[i].proposal;
        }
    }
    return FEATURE_MVP;
}

// The reader is just after a byte that is not an opcode by itself.
static Opcode decode_prefixed_opcode(Reader *reader) {
    const uint8_t *const start = reader->next - 1;
    const uint8_t prefix = *start;
    if (prefix < FIRST_PREFIX || prefix > LAST_PREFIX) {
        reader_fail_unknown(reader, start, "illegal opcode", prefix, FEATURE_MVP);
    }
    const uint32_t code = read_u32(reader);
    const uint32_t entry =
        code < CODES_PER_PREFIX ? opcodes_by_encoding[1 + prefix - FIRST_PREFIX][code] : 0;
    if (entry == 0) {
        static const char *const complaints[] = {"illegal opcode 0xfb", "illegal opcode 0xfc",
                                                 "illegal opcode 0xfd", "illegal opcode 0xfe"};
        reader_fail_unknown(reader, start, complaints[prefix - FIRST_PREFIX], code,
                            proposal_of_opcode(prefix, code));
    }
    return (Opcode)(entry - 1);
}

static inline uint64_t decode_signed(Reader *reader, uint32_t width) {
    return peek_byte(reader) < 0x80 ? sign_extend(*reader->next++, 7) : read_signed(reader, width);
}

static uint64_t decode_little_endian(Reader *reader, size_t size) {
    const uint8_t *const bytes = read_bytes(reader, size).data;
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits |= (uint64_t)bytes[i] << (8 * i);
    }
    return bits;
}

static uint16_t decode_access_memory(Reader *reader, const uint8_t *start, uint32_t flags) {
    if (flags >= 2 * ACCESS_FLAG_MEMORY) {
        reader_fail_unknown(reader, start, "malformed memop flags", flags, FEATURE_MVP);
    }
    const uint32_t memory = read_u32(reader);
    if (memory > UINT16_MAX) {
        READER_FAIL(reader, start, "unknown memory %" PRIu32, memory);
    }
    return (uint16_t)memory;
}

static inline void decode_access(Reader *reader, Instruction *instruction) {
    const uint8_t *const start = reader->next;
    const uint32_t flags = read_u32(reader);
    const uint16_t memory =
        flags < ACCESS_FLAG_MEMORY ? 0 : decode_access_memory(reader, start, flags);
    instruction->access = (MemoryAccess){memory, (uint8_t)(flags % ACCESS_FLAG_MEMORY), 0};
    instruction->offset = peek_byte(reader) < 0x80 ? *reader->next++ : read_unsigned(reader, 64);
}

uint32_t decode_local_count(Reader *reader) {
    uint32_t count = 0;
    for (uint32_t runs = read_u32(reader); runs > 0; runs--) {
        count += read_u32(reader);
        read_value_type(reader);
    }
    return count;
}

CatchClause decode_catch_clause(Reader *reader) {
    const uint8_t kind = read_byte(reader);
    if (kind > CATCH_ALL_REF) {
        reader_fail_unknown(reader, reader->next - 1, "malformed catch clause", kind, FEATURE_MVP);
    }
    CatchClause clause = {.kind = kind};
    if (catch_has_tag(clause.kind)) {
        clause.tag = read_u32(reader);
    }
    clause.label = read_u32(reader);
    return clause;
}

ResumeClause decode_resume_clause(Reader *reader) {
    const uint8_t kind = read_byte(reader);
    if (kind > 1) {
        reader_fail_unknown(reader, reader->next - 1, "malformed resume clause", kind, FEATURE_MVP);
    }
    ResumeClause clause = {.tag = read_u32(reader), .is_switch = kind == 1};
    clause.label = clause.is_switch ? 0 : read_u32(reader);
    return clause;
}

static void decode_resume(Reader *reader, Instruction *instruction) {
    instruction->index = read_u32(reader);
    instruction->resume.tag = instruction->opcode == OP_RESUME_THROW ? read_u32(reader) : 0;
    const uint8_t *const start = reader->next;
    for (uint32_t left = read_count(reader); left > 0; left--) {
        decode_resume_clause(reader);
    }
    instruction->resume.clauses = (uint32_t)(reader->next - start);
}

static void decode_branch_cast(Reader *reader, Instruction *instruction) {
    const uint8_t flags = read_byte(reader);
    if (flags > (CAST_FLAG_SOURCE_NULLABLE | CAST_FLAG_TARGET_NULLABLE)) {
        reader_fail_unknown(reader, reader->next - 1, "malformed cast flags", flags, FEATURE_MVP);
    }
    instruction->index = read_u32(reader);
    instruction->cast.source = read_heap_type(reader, (flags & CAST_FLAG_SOURCE_NULLABLE) != 0);
    instruction->cast.target = read_heap_type(reader, (flags & CAST_FLAG_TARGET_NULLABLE) != 0);
}

static void decode_rare_immediates(Reader *reader, Instruction *instruction, Immediate shape) {
    const uint8_t *const start = reader->next;
    switch (shape) {
    case IMMEDIATE_INDICES:
        instruction->index = read_u32(reader);
        instruction->second = read_u32(reader);
        break;
    case IMMEDIATE_ACCESS_LANE:
        decode_access(reader, instruction);
        // fall through
    case IMMEDIATE_LANE:
        instruction->access.lane = read_byte(reader);
        break;
    case IMMEDIATE_I64:
        instruction->bits = decode_signed(reader, 64);
        break;
    case IMMEDIATE_F32:
        instruction->bits = decode_little_endian(reader, 4);
        break;
    case IMMEDIATE_F64:
        instruction->bits = decode_little_endian(reader, 8);
        break;
    case IMMEDIATE_V128:
    case IMMEDIATE_SHUFFLE:
        instruction->bytes = read_bytes(reader, 16).data;
        break;
    case IMMEDIATE_BLOCK_TYPE:
        instruction->block_type = read_block_type(reader);
        break;
    case IMMEDIATE_TRY_TABLE:
        instruction->block_type = read_block_type(reader);
        instruction->bytes = reader->next;
        for (uint32_t left = read_count(reader); left > 0; left--) {
            decode_catch_clause(reader);
        }
        break;
    case IMMEDIATE_LABEL_TABLE:
        instruction->bytes = start;
        for (uint64_t left = (uint64_t)read_count(reader) + 1; left > 0; left--) {
            read_u32(reader);
        }
        break;
    case IMMEDIATE_RESULT_TYPE:
        if (read_u32(reader) != 1) {
            READER_FAIL(reader, start, "invalid result arity: select takes one type");
        }
        instruction->named_type = read_value_type(reader);
        break;
    case IMMEDIATE_NULLABLE_TYPE:
    case IMMEDIATE_NON_NULL_TYPE:
        instruction->named_type = read_heap_type(reader, shape == IMMEDIATE_NULLABLE_TYPE);
        break;
    case IMMEDIATE_BRANCH_CAST:
        decode_branch_cast(reader, instruction);
        break;
    case IMMEDIATE_RESUME:
        decode_resume(reader, instruction);
        break;
    default: // IMMEDIATE_ZERO_BYTE
        if (read_byte(reader) != 0) {
            reader_fail_unknown(reader, start, "zero byte expected, but found", *start,
                                *start == 1 ? FEATURE_ACQUIRE_RELEASE_ATOMICS : FEATURE_MVP);
        }
        break;
    }
}

// Four shapes make up nine tenths of real code. Keeping the rest apart leaves this function small
// enough to join the loops of its callers.
void decode_instruction(Reader *reader, Instruction *instruction) {
    const uint32_t entry = opcodes_by_encoding[0][read_byte(reader)];
    const Opcode opcode = entry != 0 ? (Opcode)(entry - 1) : decode_prefixed_opcode(reader);
    const Immediate shape = instruction_table[opcode].immediate;
    *instruction = (Instruction){.opcode = opcode};
    if (shape == IMMEDIATE_INDEX) {
        instruction->index = read_u32(reader);
    } else if (shape == IMMEDIATE_I32) {
        instruction->bits = (uint32_t)decode_signed(reader, 32);
    } else if (shape == IMMEDIATE_ACCESS) {
        decode_access(reader, instruction);
    } else if (shape != IMMEDIATE_NONE) {
        decode_rare_immediates(reader, instruction, shape);
    }
}
