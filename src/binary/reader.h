// Reads the primitives of the binary format. Malformed bytes fail the thread, with their offset.
#ifndef BINARY_READER_H
#define BINARY_READER_H

#include "wasm/features.h"
#include "wasm/value_type.h"

typedef struct Reader {
    const uint8_t *next;
    const uint8_t *end;
    const uint8_t *origin; // Offsets count from here.
    Failure *failure;
} Reader;

static inline Reader reader_make(Bytes bytes, Failure *failure) {
    return (Reader){bytes.data, bytes.data + bytes.size, bytes.data, failure};
}

// A second reader over the same bytes, placed at `next`.
static inline Reader reader_at(const Reader *reader, const uint8_t *next) {
    return (Reader){next, reader->end, reader->origin, reader->failure};
}

static inline size_t reader_offset(const Reader *reader) {
    return (size_t)(reader->next - reader->origin);
}

static inline bool reader_at_end(const Reader *reader) {
    return reader->next == reader->end;
}

static inline size_t reader_remaining(const Reader *reader) {
    return (size_t)(reader->end - reader->next);
}

// Fails with the offset of the byte `at`.
#define READER_FAIL(reader, at, ...)                                                               \
    fail_at((reader)->failure, (size_t)((at) - (reader)->origin), __VA_ARGS__)

_Noreturn void reader_fail_at_end(const Reader *reader);

// Fails on an encoding that means nothing here, naming its proposal unless that is FEATURE_MVP.
_Noreturn void reader_fail_unknown(const Reader *reader, const uint8_t *at, const char *complaint,
                                   uint32_t code, FeatureSet proposal);

// Fails if there are more than `limit` of `things`.
void reader_check_limit(const Reader *reader, const uint8_t *at, uint64_t count, uint32_t limit,
                        const char *things);

static inline uint8_t peek_byte(const Reader *reader) {
    if (reader_at_end(reader)) {
        reader_fail_at_end(reader);
    }
    return *reader->next;
}

static inline uint8_t read_byte(Reader *reader) {
    const uint8_t byte = peek_byte(reader);
    reader->next++;
    return byte;
}

static inline Bytes read_bytes(Reader *reader, size_t size) {
    if (size > reader_remaining(reader)) {
        reader_fail_at_end(reader);
    }
    reader->next += size;
    return (Bytes){reader->next - size, size};
}

// LEB128 of at most `width` bits. The signed form returns the bits sign-extended to 64.
uint64_t read_unsigned(Reader *reader, uint32_t width);
uint64_t read_signed(Reader *reader, uint32_t width);

static inline uint32_t read_u32(Reader *reader) {
    if (reader->next != reader->end && *reader->next < 0x80) {
        return *reader->next++;
    }
    return (uint32_t)read_unsigned(reader, 32);
}

// The length of a vector. Every item takes a byte, so a length that the rest cannot hold fails
// before anything is allocated for it.
uint32_t read_count(Reader *reader);

// A length and that many bytes: as they are, as a reader of their own, or as UTF-8.
Bytes read_sized_bytes(Reader *reader);
Reader read_nested(Reader *reader);
Bytes read_name(Reader *reader);

// These check the encoding, not that a type index exists.
ValueType read_value_type(Reader *reader);
ValueType read_heap_type(Reader *reader, bool nullable); // As a reference to it.
BlockType read_block_type(Reader *reader);

#endif
