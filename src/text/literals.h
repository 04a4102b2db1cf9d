// The values of tokens. Each `take_` function reads the lexer's token and advances, or fails.
#ifndef TEXT_LITERALS_H
#define TEXT_LITERALS_H

#include "text/lexer.h"

// A number without a sign, below 2^width.
uint64_t take_unsigned(Lexer *lexer, uint32_t width);

// A signed or unsigned integer of 8, 16, 32 or 64 bits, zero-extended.
uint64_t take_integer(Lexer *lexer, uint32_t width);

// The bits of a float of 32 or 64 bits, rounded to nearest, whatever the host's locale.
uint64_t take_float(Lexer *lexer, uint32_t width);

// The lanes of a vector: `i8x16` has sixteen integer lanes of 8 bits.
typedef struct LaneShape {
    uint32_t width;
    bool is_float;
} LaneShape;

LaneShape take_lane_shape(Lexer *lexer);

// A shape and its lanes, as after `v128.const`, in little-endian order.
void take_vector(Lexer *lexer, uint8_t bytes[16]);

// The bytes of a string. They point into the source unless it has escapes.
Bytes take_string(Lexer *lexer, Arena *arena);

// Likewise for a string that must be UTF-8.
Bytes take_name(Lexer *lexer, Arena *arena);

// Appends the bytes of any number of strings.
void take_strings(Lexer *lexer, Buffer *buffer);

// The name in an identifier, without its `$` or quotes.
Bytes take_identifier(Lexer *lexer, Arena *arena);

#endif
