// Gives each distinct string literal one immutable global, which all its other uses then read.
#ifndef PASSES_LEGALIZE_STRINGS_GATHERING_H
#define PASSES_LEGALIZE_STRINGS_GATHERING_H

#include "wasm/module.h"

typedef struct GatheredString {
    GlobalId global;
    StringId literal;
} GatheredString;

typedef VECTOR(GatheredString) GatheredStrings;

// The globals come first among those that the module defines, in the order of the result.
GatheredStrings strings_gather(Module *module, Arena *arena);

#endif
