// What the code of a module needs of its subtyping, found by validating it again.
#ifndef BINARY_SUBTYPINGS_H
#define BINARY_SUBTYPINGS_H

#include "wasm/module.h"

// A reference of one type is used as another, or cast to it. The ids are canonical.
typedef struct Subtyping {
    HeapType from;
    HeapType to;
    bool is_cast; // So `to` need not be above `from`. An indirect call casts what its table holds.
} Subtyping;

// A set, in no particular order.
typedef struct Subtypings {
    VECTOR(Subtyping) all;
    HashTable table;
} Subtypings;

// Covers bodies, initializers and segments, but not the definitions of types. An instruction that
// only looks at a reference, as `ref.eq` does, is not said to use it as anything.
Subtypings binary_find_subtypings(Module *module, Arena *arena);

bool subtypings_have(const Subtypings *subtypings, Subtyping wanted);

#endif
