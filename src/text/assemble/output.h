// Pieces of a binary module under construction.
#ifndef TEXT_ASSEMBLE_OUTPUT_H
#define TEXT_ASSEMBLE_OUTPUT_H

#include "binary/encode.h"

// The bytes from `byte` on come from the token at `text`.
typedef struct TextOrigin {
    size_t byte;
    size_t text;
} TextOrigin;

// Encoded bytes, and if they are the items of a vector, their count.
typedef struct Output {
    CodeWriter code;
    uint32_t count;
    VECTOR(TextOrigin) origins; // By byte. Empty unless the assembly is traced.
} Output;

static inline Output output_make(Arena *arena) {
    return (Output){.code = code_writer_make(arena)};
}

static inline size_t output_size(const Output *output) {
    return output->code.buffer.size;
}

static inline void output_byte(Output *output, uint8_t byte) {
    buffer_append_byte(&output->code.buffer, byte);
}

static inline void output_unsigned(Output *output, uint64_t value) {
    write_unsigned(&output->code.buffer, value);
}

// The size, then the bytes.
void output_string(Output *output, Bytes bytes);

// Notes that the next bytes come from the token at `text`.
void output_origin(Output *output, size_t text);

// Takes back the bytes from `size` on.
void output_truncate(Output *output, size_t size);

// The bytes of `part` with their origins: alone, after their count, or after their size.
void output_append(Output *output, const Output *part);
void output_vector(Output *output, const Output *items);
void output_sized(Output *output, const Output *part);

// A section or subsection that holds a vector; nothing if it has no items.
void output_section(Output *output, uint8_t id, const Output *items);

// Adds an item to a map from indices to names, if `name.data` is not NULL.
void output_name(Output *map, uint32_t index, Bytes name);

// Adds an item to a map from indices to vectors, if `items` has any.
void output_inner_map(Output *map, uint32_t index, const Output *items);

// A copy in `arena`, for reading only.
const Output *output_keep(const Output *output, Arena *arena);

#endif
