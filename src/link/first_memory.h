// Accesses name memory 0 by saying nothing, so no map of ids can take them elsewhere.
#ifndef LINK_FIRST_MEMORY_H
#define LINK_FIRST_MEMORY_H

#include "wasm/module.h"

// Adds a copy of memory 0 and has every access of that name the copy, whose id it returns. The
// caller must then map both ids to one memory.
MemoryId alias_first_memory(Module *module);

#endif
