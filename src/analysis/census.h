// How often the bodies of a module name each entity of one space, counted on the workers.
#ifndef ANALYSIS_CENSUS_H
#define ANALYSIS_CENSUS_H

#include "support/bits.h"
#include "wasm/module.h"

typedef struct Mentions {
    uint32_t count;
    // Those among them that name a type as a signed number, take a function as a value, or use a
    // table for anything but an indirect call.
    uint32_t unusual;
} Mentions;

// By id. `among` says which bodies count, or is NULL for all.
Mentions *census_take(const Module *module, Space space, const BitSet *among, Arena *arena);

// For work that is too light to hand out body by body: runs of functions, one for each task.
typedef struct Slice {
    FunctionId first;
    FunctionId end;
} Slice;

uint32_t slice_count(const Module *module);
Slice slice_at(const Module *module, uint32_t index);

#endif
