// *Twins* are functions with one type and the same code, but for naming twins. No run can tell a
// call to one from a call to another.
#ifndef CHECK_TWINS_H
#define CHECK_TWINS_H

#include "wasm/module.h"

// For each function, the one of its twins in `before` that stands for them all: if there is one,
// the first that `after` keeps. One whose type changes stands for itself, as all do unless
// `is_wanted`.
const FunctionId *twins_find(const Module *before, const Module *after, bool is_wanted,
                             Arena *arena);

// Whether two bodies differ only in which of several twins or equal types they name.
bool code_is_alike(const Module *module, const FunctionId *twins, const Code *a, const Code *b);

#endif
