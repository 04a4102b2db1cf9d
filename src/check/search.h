// Looks for a world in which one function behaves differently on the two sides of a stage.
//
// *Steering* comes first: from each run it derives the worlds in which a branch that has only gone
// one way goes the other. Then *probing* varies the worlds that reached new code: a value becomes
// awkward, two accesses overlap, or a branch flips. The search depends on nothing but the stage.
#ifndef CHECK_SEARCH_H
#define CHECK_SEARCH_H

#include "check/stage.h"

// In steps of the interpreter, on both sides together.
typedef struct Effort {
    uint64_t steering;
    uint64_t probing;
} Effort;

// Returns a difference in words, or NULL. Each entry of `compared`, by function, rises to the
// number of its instructions that this search has compared.
const char *search_function(const Stage *stage, FunctionId subject, Effort effort, Arena *arena,
                            uint32_t *compared);

#endif
