// Which objects can be told from a copy of themselves.
#ifndef PASSES_GC_IDENTITY_H
#define PASSES_GC_IDENTITY_H

#include "support/bits.h"
#include "wasm/module.h"

// The canonical struct and array types whose objects may meet one another in a `ref.eq`, or reach
// the outside, which can compare anything. Whether they can be written is not considered.
BitSet types_with_identity(const Module *module, bool closed_world, Arena *arena);

#endif
