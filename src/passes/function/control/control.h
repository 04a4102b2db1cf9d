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

// Give each switch its cheapest form: the first those that branch, the second those that only yield
// a value. See switches/switch.h.
bool simplify_branching_switches(const PassRun *run, Graph *graph);
bool simplify_selecting_switches(const PassRun *run, Graph *graph);

// Replaces branches by simpler ones or by `select`, and joins blocks that always run in a row.
bool simplify_branches(const PassRun *run, Graph *graph);

static inline bool edges_are_equal(const Graph *graph, const Edge *a, const Edge *b) {
    return a->to == b->to &&
           memcmp(a->arguments, b->arguments, edge_argument_count(graph, a) * sizeof(ValueId)) == 0;
}

#endif
