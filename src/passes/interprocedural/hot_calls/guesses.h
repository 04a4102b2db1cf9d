// Guesses which function each virtual call reaches. A guard will test each, so a wrong one costs
// only time. That lets the flow analysis take the world as closed, whatever it is.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_GUESSES_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_GUESSES_H

#include "passes/interprocedural/hot_calls/dispatch.h"
#include "passes/pass.h"

typedef struct Prediction {
    ValueId call; // In the graph that `graph_lift` gives.
    uint64_t selector;
    Guess guess;           // Its target is NO_INDEX if there is none.
    float runs;            // Of the call, by the heat of its function.
    float confidence;      // The part of them that the guess should hold for.
    uint32_t version_size; // As `loop_version_size` gives it.
} Prediction;

typedef VECTOR(Prediction) Predictions;

typedef struct Forecast {
    const Predictions *predictions;  // By function, for the virtual calls that are not cold.
    const TableImage *const *images; // For `virtual_call_resolve`.
} Forecast;

// For the main worker, in whose scratch arena it lives.
Forecast forecast_make(const PassRun *run, const Module *module);

#endif
