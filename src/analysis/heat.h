// Static estimates of how often each function runs, from the frequencies of the calls to it.
//
// Errors would multiply along a chain of calls, so each function damps what it receives. That also
// makes the estimates settle where there is recursion. Like frequencies, they only serve to rank.
#ifndef ANALYSIS_HEAT_H
#define ANALYSIS_HEAT_H

#include "analysis/frequency.h"

typedef struct WeighedCall {
    uint32_t target; // A function, or the canonical type of an indirect call.
    bool is_indirect;
    float frequency;
} WeighedCall;

typedef VECTOR(WeighedCall) WeighedCalls;

// The calls of a graph that are not cold.
WeighedCalls heat_weigh_calls(const Graph *graph, Frequencies frequencies, Arena *arena);

// By function, given the `calls` of each. One that only the host calls has 1, and one that only
// cold code calls has 0. For the main worker.
const float *heat_estimate(const Module *module, const WeighedCalls *calls, Arena *arena);

#endif
