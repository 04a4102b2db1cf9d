// Writes numbers and strings so that reading them gives back the same bits.
#ifndef TEXT_PRINT_ATOMS_H
#define TEXT_PRINT_ATOMS_H

#include "support/bytes.h"

static inline void print_text(Buffer *output, const char *text) {
    buffer_append(output, bytes_of(text));
}

void print_unsigned(Buffer *output, uint64_t value);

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
uint32_t print_line_break(Buffer *output, size_t depth);

#endif
