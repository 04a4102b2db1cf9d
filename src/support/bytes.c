#include "support/bytes.h"

#include <stdarg.h>
#include <stdio.h>

static bool is_space(uint8_t byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

Bytes bytes_trim(Bytes bytes) {
    while (bytes.size != 0 && is_space(bytes.data[bytes.size - 1])) {
        bytes.size--;
    }
    while (bytes.size != 0 && is_space(bytes.data[0])) {
        bytes = (Bytes){bytes.data + 1, bytes.size - 1};
    }
    return bytes;
}

void buffer_grow(Buffer *buffer, size_t more) {
    if (more > SIZE_MAX / 4 || buffer->size > SIZE_MAX / 4) {
        fail_out_of_memory(buffer->arena->failure);
    }
    const size_t needed = buffer->size + more + 32;
    const size_t capacity = needed > buffer->capacity * 2 ? needed : buffer->capacity * 2;
    buffer->data = arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *const text = (char *)buffer_reserve(buffer, length + 1);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    buffer->size += length;
}

void buffer_append_escaped(Buffer *buffer, Bytes text) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] >= ' ' && text.data[i] <= '~') {
            buffer_append_byte(buffer, text.data[i]);
        } else {
            buffer_printf(buffer, "\\%02x", text.data[i]);
        }
    }
}
