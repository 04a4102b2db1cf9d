// Reads the primitives of the binary format. Malformed bytes fail the thread, with their offset.
#ifndef BINARY_READER_H
#define BINARY_READER_H

#include "support/bytes.h"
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

uint8_t read_byte(Reader *reader);
Bytes read_bytes(Reader *reader, size_t size);

// LEB128 of at most `width` bits. The signed form returns the bits sign-extended to 64.
uint64_t read_unsigned(Reader *reader, uint32_t width);
uint64_t read_signed(Reader *reader, uint32_t width);

static inline uint32_t read_u32(Reader *reader) {
    if (reader->next != reader->end && *reader->next < 0x80) {
        return *reader->next++;
    }
    return (uint32_t)read_unsigned(reader, 32);
}

// These check the encoding, not that a type index exists.
ValueType read_value_type(Reader *reader);
HeapType read_heap_type(Reader *reader);
BlockType read_block_type(Reader *reader);

#endif
