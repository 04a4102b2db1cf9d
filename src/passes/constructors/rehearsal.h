// Runs a module's start-up code ahead of time, as far as its outcome is certain.
//
// Nothing is ever undone. The first run only finds out how far it gets; if that is not all the way,
// a second, identical run stops at the last checkpoint before the obstacle.
#ifndef PASSES_CONSTRUCTORS_REHEARSAL_H
#define PASSES_CONSTRUCTORS_REHEARSAL_H

#include "eval/store.h"
#include "passes/pass.h"

// A call that was answered with 0, and must still be made when the module really starts.
typedef struct DeferredCall {
    const FunctionInstance *function;
    const Value *arguments;
} DeferredCall;

typedef struct Rehearsal {
    Instance *instance; // In the state that was reached. What changed is marked as changed.
    VECTOR(DeferredCall) deferred;

    uint32_t finished;     // How many of the functions returned,
    const Value **results; // and the results of each.

    // The rest is about the function after those, if there is one.
    const char *obstacle; // NULL if there is none.
    uint32_t checkpoint;  // How much of its body ran, or 0.
    const Value *locals;  // At that checkpoint; valid until the store runs again.
} Rehearsal;

// Calls `functions` in order. The result lives in `arena`.
Rehearsal *rehearse(Arena *arena, const Module *module, IndexVector functions,
                    const PassOptions *options);

#endif
