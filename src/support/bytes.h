// Byte strings: a view of someone else's bytes, and a buffer that grows in an arena.
#ifndef SUPPORT_BYTES_H
#define SUPPORT_BYTES_H

#include "support/arena.h"

// Not terminated. `data` may be NULL when `size` is 0.
typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline Bytes bytes_of(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_is(Bytes bytes, const char *text) {
    return bytes_equal(bytes, bytes_of(text));
}

static inline bool bytes_start_with(Bytes bytes, const char *prefix) {
    const size_t size = strlen(prefix);
    return bytes.size >= size && bytes_is((Bytes){bytes.data, size}, prefix);
}

// The arguments of `%.*s` for a name in a message, of which it shows the start.
#define PRINTF_BYTES(bytes)                                                                        \
    ((bytes).size < 200 ? (int)(bytes).size : 200), (const char *)(bytes).data

// Without the white space at either end.
Bytes bytes_trim(Bytes bytes);

// Zeros with `arena` set are an empty buffer.
typedef struct Buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    Arena *arena;
} Buffer;

void buffer_grow(Buffer *buffer, size_t more);

// Makes room for `more` bytes and returns where they go. The caller adds to `size`.
static inline uint8_t *buffer_reserve(Buffer *buffer, size_t more) {
    if (more >= buffer->capacity - buffer->size) {
        buffer_grow(buffer, more);
    }
    return buffer->data + buffer->size;
}

static inline void buffer_append_byte(Buffer *buffer, uint8_t byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

static inline void buffer_append(Buffer *buffer, Bytes bytes) {
    if (bytes.size != 0) {
        memcpy(buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
        buffer->size += bytes.size;
    }
}

// For text that a module chose, such as a name: only plain ASCII reaches the terminal.
void buffer_append_escaped(Buffer *buffer, Bytes text);

// Leaves a terminator after the text, outside `size`.
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);

static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->data, buffer->size};
}

#endif
