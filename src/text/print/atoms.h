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
    digits[0] = (uint8_t)('0' + value / 10);
    digits[has_tens] = (uint8_t)('0' + value % 10);
    output->size += 1 + has_tens;
}

// Writes two digits, and returns their end.
static inline uint8_t *put_hexadecimal(uint8_t *next, uint8_t byte) {
    static const uint8_t digits[] = "0123456789abcdef";
    next[0] = digits[byte >> 4];
    next[1] = digits[byte & 15];
    return next + 2;
}

// `bits` are sign-extended to 64.
void print_signed(Buffer *output, uint64_t bits);

// A float of 32 or 64 bits: in few decimal digits, or as `inf`, `nan` or `nan:0x...`.
void print_float(Buffer *output, uint64_t bits, uint32_t width);

// In quotes, with all but printable ASCII escaped.
void print_string(Buffer *output, Bytes bytes);

// Likewise, but the visible characters of UTF-8 stay as they are.
void print_name(Buffer *output, Bytes name);

// Starts a line. Indentation stops growing at some depth, which keeps the output linear in the
// input. Returns the column.
static inline uint32_t print_line_break(Buffer *output, size_t depth) {
    enum { INDENT = 2, WIDEST = 64 };
    const uint32_t column = depth < WIDEST / INDENT ? (uint32_t)depth * INDENT : WIDEST;
    uint8_t *const line = buffer_reserve(output, 1 + WIDEST);
    line[0] = '\n';
    memset(line + 1, ' ', WIDEST); // A fixed size compiles to a few stores.
    output->size += 1 + column;
    return column;
}

#endif
