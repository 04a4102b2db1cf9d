// Writes numbers and strings so that reading them gives back the same bits.
#ifndef TEXT_PRINT_ATOMS_H
#define TEXT_PRINT_ATOMS_H

#include "support/bytes.h"

static inline void print_text(Buffer *output, const char *text) {
    buffer_append(output, bytes_of(text));
}

void print_many_digits(Buffer *output, uint64_t value);

static inline void print_unsigned(Buffer *output, uint64_t value) {
    if (value >= 100) {
        print_many_digits(output, value);
        return;
    }
    const size_t has_tens = value >= 10; // Without a branch, which would be hard to predict.
    uint8_t *const digits = buffer_reserve(output, 2);
    output->size += 1 + has_tens;
    digits[0] = (uint8_t)('0' + (uint32_t)value / 10);
    digits[has_tens] = (uint8_t)('0' + (uint32_t)value % 10);
}

// Writes two digits, and returns their end.
static inline uint8_t *put_hexadecimal(uint8_t *next, uint8_t byte) {
    static const uint8_t digits[] = "0123456789abcdef";
    next[0] = digits[byte >> 4];
    next[1] = digits[byte & 15];
    return next + 2;
}

// `bits` are sign-extended to 64.
static inline void print_signed(Buffer *output, uint64_t bits) {
    const bool is_negative = bits > INT64_MAX;
    *buffer_reserve(output, 1) = '-';
    output->size += is_negative;
    print_unsigned(output, is_negative ? 0 - bits : bits);
}

// A float of 32 or 64 bits: in few decimal digits, or as `inf`, `nan` or `nan:0x...`.
void print_float(Buffer *output, uint64_t bits, uint32_t width);

// In quotes, with all but printable ASCII escaped.
void print_string(Buffer *output, Bytes bytes);

// One byte as it stands in a string.
typedef struct ByteSpelling {
    uint8_t text[3];
    uint8_t size;
} ByteSpelling;

ByteSpelling spell_byte(uint8_t byte);

// As `print_string`, but faster, given the spelling of every byte.
void print_spelt_string(Buffer *output, Bytes bytes, const ByteSpelling *spellings);

// As `print_string`, but the visible characters of UTF-8 stay as they are.
void print_name(Buffer *output, Bytes name);

// Indentation stops growing at some depth, which keeps the output linear in the input.
enum { INDENT = 2, WIDEST_INDENT = 64 };

static inline uint32_t column_at(size_t depth) {
    return depth < WIDEST_INDENT / INDENT ? (uint32_t)depth * INDENT : WIDEST_INDENT;
}

// Writes a separator and spaces, and returns their end. It needs room for the widest indentation.
static inline uint8_t *put_gap(uint8_t *next, uint8_t separator, uint32_t spaces) {
    next[0] = separator;
    memset(next + 1, ' ', WIDEST_INDENT); // A fixed size compiles to a few stores.
    return next + 1 + spaces;
}

static inline void print_line_break(Buffer *output, size_t depth) {
    uint8_t *const line = buffer_reserve(output, 1 + WIDEST_INDENT);
    output->size += (size_t)(put_gap(line, '\n', column_at(depth)) - line);
}

#endif
