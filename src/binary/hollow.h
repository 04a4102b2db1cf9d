// A module may be mostly data, which the output should not hold a second time. The writer can leave
// it *hollow*: a valid module whose data segments are all empty. Their bytes join it on its way
// out.
#ifndef BINARY_HOLLOW_H
#define BINARY_HOLLOW_H

#include "wasm/module.h"

typedef struct Hole {
    uint32_t offset; // Of the segment's size, which is one byte of zero.
    DataId segment;
} Hole;

// Zeros if nothing was left out.
typedef struct Hollow {
    const Module *module; // Has the segments.
    VECTOR(Hole) holes;   // Ascending.
    size_t section;       // The offset of the data section.
    size_t missing;       // How much longer the module is when it is filled.
} Hollow;

// Whether the module has enough data for this to pay.
bool hollow_is_worthwhile(const Module *module);

// For the writer, once it has listed the holes in `written`: sets `missing`.
void hollow_measure(Hollow *hollow, Bytes written);

// Gives the filled module to `take`, in pieces. For the main worker.
void hollow_fill(const Hollow *hollow, Bytes written, void (*take)(void *state, Bytes piece),
                 void *state);

#endif
