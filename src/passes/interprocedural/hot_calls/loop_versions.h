// Loop versioning: tests before a loop the guesses about receivers that it does not change, and if
// all hold runs a copy of it, in which those calls are direct and their receivers have their types.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_LOOP_VERSIONS_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_LOOP_VERSIONS_H

#include "passes/interprocedural/hot_calls/dispatch.h"

typedef struct GuessedCall {
    ValueId call;
    Guess guess;
} GuessedCall;

typedef VECTOR(GuessedCall) GuessedCalls;

// About the bytes of a copy of the call's loop. 0 unless that is short, has no other in it, can be
// copied, and keeps the call's receiver.
uint32_t loop_version_size(const Graph *graph, const VirtualCall *call);

// For `invariant` calls of one loop, for which that is not 0. Any `others` in the loop become their
// copies. It leaves the graph tidy, and takes time in proportion to all of it.
void loop_add_version(Graph *graph, GuessedCalls invariant, GuessedCalls others);

#endif
