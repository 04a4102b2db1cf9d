// How often the bodies of a module name each entity of one space, counted on the workers.
#ifndef ANALYSIS_CENSUS_H
#define ANALYSIS_CENSUS_H

#include "support/bits.h"
#include "wasm/module.h"

typedef struct Mentions {
    uint32_t count;
    uint32_t as_value; // Those among them that are a `ref.func`, or name a type as a signed number.
} Mentions;

// By id.
const Mentions *census_of(const Module *module, Space space);

// Likewise, counting only some bodies.
const Mentions *census_among(const Module *module, Space space, BitSet bodies, Arena *arena);

// The functions that anything refers to.
BitSet census_functions_in_use(const Module *module, Arena *arena);

// Those of them from `first` on, ascending.
IndexVector census_used_functions(const Module *module, FunctionId first, Arena *arena);

// For work that is too light to hand out body by body: runs of functions, one for each task.
typedef struct Slice {
    FunctionId first;
    FunctionId end;
} Slice;

uint32_t slice_count(const Module *module);
Slice slice_at(const Module *module, uint32_t index);

#endif
