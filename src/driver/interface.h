// Whether one module can stand where another was linked.
#ifndef DRIVER_INTERFACE_H
#define DRIVER_INTERFACE_H

#include "wasm/module.h"

// Fails unless `after` has every export of `before`, and needs no import that `before` did not.
// Types are compared as far as a lowering changes them: all references count as one type.
void interface_check_kept(const Module *before, const Module *after, Arena *arena);

#endif
