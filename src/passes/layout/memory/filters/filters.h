// What the parts of data filtering share. A filter is a reversible change that helps a compressor:
// it subtracts each record of a table from the next, and then stores the table column by column.
#ifndef PASSES_LAYOUT_MEMORY_FILTERS_FILTERS_H
#define PASSES_LAYOUT_MEMORY_FILTERS_FILTERS_H

#include "code/entities.h"
#include "passes/layout/memory/packing.h"

enum {
    LEAST_REGION = 256, // Shorter data cannot pay for a filter.
    LONGEST_STRETCH = 1 << 16,
    WIDEST_FIELD = 4,
};

// Records under one filter. The record before them stays plain, as the first to be subtracted.
typedef struct Stretch {
    uint32_t start;
    uint32_t count;  // Of records.
    uint8_t stride;  // The size of one.
    uint8_t width;   // Of the fields that are subtracted, or 0 to subtract nothing.
    uint32_t region; // Which one it lies in.
    uint32_t saving; // In compressed bytes, after paying for the call that undoes it.
} Stretch;

typedef VECTOR(Stretch) Stretches;

static inline uint32_t stretch_size(Stretch stretch) {
    return stretch.count * stretch.stride;
}

// Separate regions of data, laid end to end as a compressor will meet them.
typedef struct Regions {
    Buffer bytes;
    Spans spans;
    uint32_t limit;    // On the bytes, for the sake of time.
    bool is_too_large; // Some were left out, and nothing will be selected.
} Regions;

// An empty list, in the worker's temporary arena.
Regions regions_make(const PassRun *run, const Module *module);

// Places the region so that fields which are aligned at `address` stay so.
void regions_add(Regions *regions, Bytes bytes, uint64_t address);

typedef struct Selection {
    Stretches stretches; // Ascending, with starts in the bytes of the regions.
    Bytes filtered;      // Those bytes, under all the filters.
    int64_t saving;      // Of all together, which may be less than their sum.
} Selection;

// The filters that the model of compression says are worth their time. No stretch is longer than
// `longest`. The result lives in the arena of the regions.
Selection filters_select(const Regions *regions, uint32_t longest);

// Whether a saving is worth a decoder.
bool filters_pay(int64_t saving);

#define I32(value) INTEGER(TYPE_I32, value)

// Where filtered bytes lie at start-up: in a memory, or in an array of bytes.
typedef struct Medium {
    TypeId array; // Or NO_INDEX.
    MemoryId memory;
    uint32_t scratch; // Of a memory: the address of enough zeros for any stretch.
} Medium;

// Adds a decoder, and calls it for each stretch. An array must be in the body's first local.
void emit_decoding(Module *module, CodeWriter *body, Medium medium, Stretches stretches);

// Makes `body` the start function, which goes on to the one that there was.
void prepend_to_start(Module *module, const char *name, CodeWriter *body);

// Filters the passive segments that only `array.new_data` reads.
void filter_arrays(const PassRun *run, Module *module);

#endif
