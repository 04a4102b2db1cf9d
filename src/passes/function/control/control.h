// The steps of `simplify-control-flow`. Each takes a graph with a fresh CFG and nothing forwarded,
// and returns whether it changed it.
#ifndef PASSES_FUNCTION_CONTROL_CONTROL_H
#define PASSES_FUNCTION_CONTROL_CONTROL_H

#include "ir/graph.h"
#include "passes/pass.h"

// Removes each `try` in which nothing can throw.
bool dissolve_idle_scopes(const PassRun *run, Graph *graph);

// Sends edges past blocks that only pass control on.
bool thread_jumps(const PassRun *run, Graph *graph);

// Replaces branches by simpler ones or by `select`, and joins blocks that always run in a row.
bool simplify_branches(const PassRun *run, Graph *graph);

#endif
