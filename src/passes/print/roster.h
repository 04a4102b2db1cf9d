// The functions as a report lists them: by their index in the output, each with a label.
#ifndef PASSES_PRINT_ROSTER_H
#define PASSES_PRINT_ROSTER_H

#include "wasm/module.h"

typedef struct Roster {
    IndexVector functions;
    // By FunctionId: its name, safe for a terminal. Without one, an import is `fimport$N` and any
    // other function its position among those with bodies, as in wasm-opt.
    const Bytes *labels;
} Roster;

Roster roster_make(const Module *module, Arena *arena);

#endif
