// What a call to each function may read, write or throw, worked out apart from the optimizer.
//
// A world may let a call do less than it could, but never more than the passes were told. So this
// must find no effect that their analysis rules out.
#ifndef CHECK_EFFECTS_H
#define CHECK_EFFECTS_H

#include "wasm/module.h"

enum { ANY_EFFECT = READS_STORE | WRITES_STORE | THROWS };

// By function.
const Traits *effects_of_calls(const Module *module, Arena *arena);

#endif
