// Imported functions whose meaning is fixed by convention, so that a run need not stop at them.
#ifndef EVAL_KNOWN_IMPORTS_H
#define EVAL_KNOWN_IMPORTS_H

#include "eval/store.h"

// `atexit` or `__cxa_atexit`, with integer parameters and at most an i32 for a result.
bool import_registers_destructor(const FunctionInstance *function);

// The meaning of `call.without.effects` and, if `ignores_input`, that of WASI's arguments and
// environment when both are empty. NULL for any other import. It needs no state.
HostFunction *import_known_meaning(const FunctionInstance *function, bool ignores_input);

#endif
