#include "binary/reader.h"

#include <inttypes.h>

#include "binary/format.h"
#include "support/bits.h"
#include "support/utf8.h"

void reader_fail_at_end(const Reader *reader) {
    READER_FAIL(reader, reader->end, "unexpected end of section or function");
}

void reader_fail_unknown(const Reader *reader, const uint8_t *at, const char *complaint,
                         uint32_t code, FeatureSet proposal) {
    if (proposal == FEATURE_MVP) {
        READER_FAIL(reader, at, "%s 0x%02" PRIx32, complaint, code);
    }
    READER_FAIL(reader, at, "%s 0x%02" PRIx32 ": %sthe %s proposal is not supported", complaint,
                code, proposal == FEATURE_STRINGS ? "this part of " : "", feature_name(proposal));
}

void reader_check_limit(const Reader *reader, const uint8_t *at, uint64_t count, uint32_t limit,
                        const char *things) {
    if (count > limit) {
        READER_FAIL(reader, at, "too many %s: %" PRIu64 " is past the limit of %" PRIu32, things,
                    count, limit);
    }
}

// In the last byte that `width` allows, the bits past the width must be zeros, or copies of the
// sign.
static void check_last_byte(const Reader *reader, uint8_t byte, uint32_t width, bool is_signed) {
    if (byte >= 0x80) {
        READER_FAIL(reader, reader->next, "integer representation too long");
    }
    const uint64_t extended = is_signed ? sign_extend(byte, width) : byte & low_bits(width);
    if ((extended & 0x7F) != byte) {
        READER_FAIL(reader, reader->next, "integer too large");
    }
}

static inline uint64_t read_leb128(Reader *reader, uint32_t width, bool is_signed) {
    const uint8_t *next = reader->next;
    uint64_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        if (next == reader->end) {
            reader_fail_at_end(reader);
        }
        const uint8_t byte = *next++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (shift + 7 >= width) {
            check_last_byte(reader, byte, width - shift, is_signed);
        }
        if (byte < 0x80) {
            reader->next = next;
            return is_signed && shift + 7 < 64 ? sign_extend(value, shift + 7) : value;
        }
    }
}

uint64_t read_unsigned(Reader *reader, uint32_t width) {
    return read_leb128(reader, width, false);
}

uint64_t read_signed(Reader *reader, uint32_t width) {
    return read_leb128(reader, width, true);
}

uint32_t read_count(Reader *reader) {
    const uint8_t *const start = reader->next;
    const uint32_t count = read_u32(reader);
    if (count > reader_remaining(reader)) {
        READER_FAIL(reader, start, "length out of bounds: it is %" PRIu32 ", with %zu bytes left",
                    count, reader_remaining(reader));
    }
    return count;
}

Bytes read_sized_bytes(Reader *reader) {
    return read_bytes(reader, read_count(reader));
}

Reader read_nested(Reader *reader) {
    const Bytes bytes = read_sized_bytes(reader);
    return (Reader){bytes.data, reader->next, reader->origin, reader->failure};
}

Bytes read_name(Reader *reader) {
    const Bytes name = read_sized_bytes(reader);
    if (!bytes_are_utf8(name)) {
        READER_FAIL(reader, name.data, "malformed UTF-8 encoding");
    }
    return name;
}

// A negative number in one byte, which no type index is.
static bool is_type_byte(uint8_t byte) {
    return (byte & 0xC0) == 0x40;
}

static FeatureSet proposal_of_type_byte(uint8_t byte) {
    switch (byte) {
    case 0x61:
    case 0x66:
        return FEATURE_STRINGS;
    case 0x65:
        return FEATURE_SHARED_EVERYTHING;
    default:
        return FEATURE_MVP;
    }
}

static TypeId read_type_index(Reader *reader, bool is_signed) {
    const uint8_t *const start = reader->next;
    const uint64_t index = is_signed ? read_signed(reader, 33) : read_u32(reader);
    if (index > UINT32_MAX) {
        READER_FAIL(reader, start, "malformed type: a negative index");
    }
    if (index >= HEAP_ABSTRACT) {
        READER_FAIL(reader, start, "unknown type %" PRIu64, index);
    }
    return (TypeId)index;
}

ValueType read_heap_type(Reader *reader, bool nullable) {
    const uint8_t byte = peek_byte(reader);
    if (!is_type_byte(byte)) {
        return type_reference(read_type_index(reader, true), nullable);
    }
    if (byte == BYTE_EXACT) {
        reader->next++;
        return type_reference(read_type_index(reader, false), nullable) | TYPE_EXACT;
    }
    if (heap_from_byte(byte) == HEAP_BOTTOM) {
        reader_fail_unknown(reader, reader->next, "malformed heap type", byte,
                            proposal_of_type_byte(byte));
    }
    reader->next++;
    return type_reference(heap_from_byte(byte), nullable);
}

ValueType read_value_type(Reader *reader) {
    const uint8_t byte = read_byte(reader);
    if (byte >= BYTE_V128 && byte <= BYTE_I32) {
        return TYPE_I32 + (ValueType)(BYTE_I32 - byte);
    }
    if (byte == BYTE_NULLABLE || byte == BYTE_NON_NULL) {
        return read_heap_type(reader, byte == BYTE_NULLABLE);
    }
    if (heap_from_byte(byte) == HEAP_BOTTOM) {
        reader_fail_unknown(reader, reader->next - 1, "malformed value type", byte,
                            proposal_of_type_byte(byte));
    }
    return type_reference(heap_from_byte(byte), true);
}

BlockType read_block_type(Reader *reader) {
    const uint8_t byte = peek_byte(reader);
    if (byte == BYTE_EMPTY_BLOCK) {
        reader->next++;
        return TYPE_NONE;
    }
    return is_type_byte(byte) ? read_value_type(reader)
                              : BLOCK_SIGNATURE | read_type_index(reader, true);
}
