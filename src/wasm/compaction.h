// Each pass over a module leaves the bodies that it replaced behind. Those made in a worker's
// `bodies` arena can be reclaimed.
#ifndef WASM_COMPACTION_H
#define WASM_COMPACTION_H

#include "wasm/module.h"

// If most of what those arenas hold is dead, moves the rest and frees them. The caller must hold no
// code but through the module's functions; those that are removed lose theirs.
void module_compact_bodies(Module *module);

#endif
