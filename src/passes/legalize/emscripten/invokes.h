// Without WebAssembly's exceptions, Emscripten makes each call inside a `try` or a `setjmp` through
// JavaScript: the import `env.invoke_SIGNATURE(slot, ...)` calls that slot of the table, and
// catches. If the slot is a constant and its function cannot throw, a direct call does as well.
#ifndef PASSES_LEGALIZE_EMSCRIPTEN_INVOKES_H
#define PASSES_LEGALIZE_EMSCRIPTEN_INVOKES_H

#include "passes/pass.h"

bool import_is_invoke(const Import *import);

// The two halves of a prepared pass.
Preparation invokes_prepare(const Module *module, Arena *arena);
bool invokes_make_direct(const PassRun *run, Graph *graph);

#endif
