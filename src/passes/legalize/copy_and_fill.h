#ifndef PASSES_LEGALIZE_COPY_AND_FILL_H
#define PASSES_LEGALIZE_COPY_AND_FILL_H

#include "wasm/module.h"

// Replaces `memory.copy` and `memory.fill` by calls of loops that do the same, traps included.
// Fails if the code has one on a memory other than memory 0, or another bulk instruction.
void lower_copy_and_fill(Module *module);

#endif
