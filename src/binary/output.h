// Where the writer's bytes go. Private to this folder.
//
// The writer runs twice. The first run only measures, and notes the size of each section. The
// second fills a buffer of exactly the right size, so nothing is ever moved or copied again.
#ifndef BINARY_OUTPUT_H
#define BINARY_OUTPUT_H

#include "binary/hollow.h"
#include "wasm/leb128.h"
#include "wasm/module.h"

// The final index of each entity.
typedef struct Numbering {
    IdMaps indices;                      // NO_INDEX for what is removed.
    IndexVector ids[ENTITY_SPACE_COUNT]; // By index.
    uint32_t import_counts[ENTITY_SPACE_COUNT];
} Numbering;

Numbering numbering_make(const Module *module, Arena *arena);

typedef struct Output {
    const Module *module;
    Numbering numbering;
    Arena *arena;
    uint8_t *data; // NULL while measuring.
    size_t size;
    IndexVector part_sizes; // In the order of `output_open`.
    uint32_t part_count;
    Hollow *hollow; // NULL unless data is left out.
} Output;

// Starts a run: one that measures if `data` is NULL.
static inline void output_restart(Output *output, uint8_t *data) {
    output->data = data;
    output->size = 0;
    output->part_count = 0;
    if (data == NULL) {
        output->part_sizes.count = 0;
    }
}

static inline void output_byte(Output *output, uint32_t byte) {
    if (output->data != NULL) {
        output->data[output->size] = (uint8_t)byte;
    }
    output->size++;
}

static inline void output_unsigned(Output *output, uint64_t value) {
    if (output->data != NULL) {
        put_unsigned(output->data + output->size, value);
    }
    output->size += unsigned_size(value);
}

void output_bytes(Output *output, Bytes bytes);
void output_sized_bytes(Output *output, Bytes bytes);

// These write final indices for ids.
void output_index(Output *output, Space space, uint32_t id);
void output_signed_type_index(Output *output, TypeId id);
void output_value_type(Output *output, ValueType type);
void output_code(Output *output, const Code *code);

// A part that starts with its own size, as a section does. Parts may nest.
typedef struct OutputPart {
    uint32_t number;
    size_t start;
} OutputPart;

// Writes `id`, and then the size of all that is written until the part is closed.
OutputPart output_open(Output *output, uint32_t id);
void output_close(Output *output, OutputPart part);

// Fails if a module of this size would be too large.
void output_check_size(const Output *output, size_t size);

#endif
