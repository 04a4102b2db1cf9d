// Which functions can recur. Their frames decide how deep a recursion fits the stack.
#ifndef ANALYSIS_RECURSION_H
#define ANALYSIS_RECURSION_H

#include "wasm/module.h"

// Gives each function its `cycle`: the strongly connected component of the call graph that it lies
// in, or NO_CYCLE if it cannot reach itself. An indirect call is taken to reach every function of
// its type that is used as a value. Calls back from the host are not followed.
// Also sets `recurs_tightly`.
//
// Passes only take paths away, so the answer stays safe as the module changes.
void recursion_find_cycles(Module *module);

// Likewise, unless that has been done.
void recursion_ensure_cycles(Module *module);

#endif
