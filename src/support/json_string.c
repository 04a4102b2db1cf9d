#include "support/json_string.h"

#include "support/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static void append_character(Buffer *buffer, uint32_t code_point) {
    if (code_point >= ' ' && code_point <= '~' && code_point != '<') {
        if (code_point == '"' || code_point == '\\') {
            buffer_append_byte(buffer, '\\');
        }
        buffer_append_byte(buffer, (uint8_t)code_point);
        return;
    }
    uint16_t units[2];
    const uint32_t count = utf16_encode(code_point, units);
    for (uint32_t i = 0; i < count; i++) {
        buffer_append(buffer, bytes_of("\\u"));
        for (int shift = 12; shift >= 0; shift -= 4) {
            buffer_append_byte(buffer, (uint8_t)("0123456789abcdef"[units[i] >> shift & 15]));
        }
    }
}

static void append_string(Buffer *buffer, Bytes text, size_t (*decode)(Bytes, uint32_t *)) {
    buffer_append_byte(buffer, '"');
    for (size_t i = 0; i < text.size;) {
        uint32_t code_point = 0;
        const size_t size = decode((Bytes){text.data + i, text.size - i}, &code_point);
        append_character(buffer, size != 0 ? code_point : REPLACEMENT_CHARACTER);
        i += size != 0 ? size : 1;
    }
    buffer_append_byte(buffer, '"');
}

void buffer_append_json_string(Buffer *buffer, Bytes text) {
    append_string(buffer, text, utf8_decode);
}

void buffer_append_json_wtf8(Buffer *buffer, Bytes text) {
    append_string(buffer, text, wtf8_decode);
}
