#include "text/print/atoms.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "text/characters.h"
#include "text/keywords.h"

void print_many_digits(Buffer *output, uint64_t value) {
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) {
        length++;
    }
    uint8_t *const digits = buffer_reserve(output, length);
    output->size += length;
    for (; length > 0; value /= 10) {
        digits[--length] = (uint8_t)('0' + value % 10);
    }
}

static double float_value(uint64_t bits, uint32_t width) {
    if (width == 64) {
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const uint32_t narrow = (uint32_t)bits;
    float value = 0;
    memcpy(&value, &narrow, sizeof value);
    return value;
}

// Adds digits until the number reads back. The most digits that a width can need always do.
static void print_decimal(Buffer *output, double value, uint32_t width) {
    const int most = width == 32 ? 9 : 17;
    char text[48];
    for (int digits = width == 32 ? 6 : 15; digits <= most; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (digits == most || (width == 32 ? strtof(text, NULL) : strtod(text, NULL)) == value) {
            break;
        }
    }
    // The locale may have a decimal point of its own, of several bytes even.
    const size_t whole = strspn(text, "0123456789e+-");
    buffer_append(output, (Bytes){(const uint8_t *)text, whole});
    if (text[whole] != '\0') {
        buffer_append_byte(output, '.');
        print_text(output, text + whole + strcspn(text + whole, "0123456789"));
    }
}

void print_float(Buffer *output, uint64_t bits, uint32_t width) {
    const FloatLayout layout = float_layout(width);
    const uint64_t magnitude = bits & ~layout.sign;
    if (bits != magnitude) {
        buffer_append_byte(output, '-');
    }
    if (magnitude == layout.infinity || magnitude == layout.nan) {
        print_text(output, magnitude == layout.nan ? "nan" : "inf");
        return;
    }
    if (magnitude > layout.infinity) {
        buffer_printf(output, "nan:0x%" PRIx64, magnitude - layout.infinity);
        return;
    }
    const double value = float_value(magnitude, width);
    if (value < 1e15 && value == (double)(int64_t)value) {
        print_unsigned(output, (uint64_t)value);
    } else {
        print_decimal(output, value, width);
    }
}

ByteSpelling spell_byte(uint8_t byte) {
    if (character_is(byte, CHARACTER_LITERAL)) {
        return (ByteSpelling){{byte}, 1};
    }
    if (byte == '"' || byte == '\\' || byte == '\n') {
        return (ByteSpelling){{'\\', byte == '\n' ? 'n' : byte}, 2};
    }
    ByteSpelling spelling = {{'\\'}, 3};
    put_hexadecimal(spelling.text + 1, byte);
    return spelling;
}

// Copies the size too, as one move. Whatever follows, if only the closing quote, overwrites it.
static inline uint8_t *put_spelling(uint8_t *next, ByteSpelling spelling) {
    memcpy(next, &spelling, sizeof spelling);
    return next + spelling.size;
}

static uint8_t *open_string(Buffer *output, size_t size) {
    uint8_t *const next = buffer_reserve(output, 3 * size + 2);
    *next = '"';
    return next + 1;
}

static void close_string(Buffer *output, uint8_t *next) {
    *next = '"';
    output->size = (size_t)(next + 1 - output->data);
}

static void print_quoted(Buffer *output, Bytes bytes, bool is_name) {
    uint8_t *next = open_string(output, bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        const uint8_t byte = bytes.data[i];
        uint32_t code_point = 0;
        const size_t size = is_name && byte >= 0x80
                                ? utf8_decode((Bytes){bytes.data + i, bytes.size - i}, &code_point)
                                : 0;
        if (size != 0 && code_point_is_visible(code_point)) {
            memcpy(next, bytes.data + i, size);
            next += size;
            i += size - 1;
        } else {
            next = put_spelling(next, spell_byte(byte));
        }
    }
    close_string(output, next);
}

void print_string(Buffer *output, Bytes bytes) {
    print_quoted(output, bytes, false);
}

void print_spelt_string(Buffer *output, Bytes bytes, const ByteSpelling *spellings) {
    uint8_t *next = open_string(output, bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        next = put_spelling(next, spellings[bytes.data[i]]);
    }
    close_string(output, next);
}

void print_name(Buffer *output, Bytes name) {
    print_quoted(output, name, true);
}
