// Rewrites one function by what the possible-contents analysis knows of it.
#ifndef PASSES_INTERPROCEDURAL_GUFA_APPLY_H
#define PASSES_INTERPROCEDURAL_GUFA_APPLY_H

#include "analysis/possible_contents.h"
#include "passes/pass.h"

// Whether `apply_contents` may find anything to change. Needs no graph.
bool facts_are_useful(const FunctionFacts *facts, bool casts_all);

// The graph is straight from `graph_lift`, and is left for `graph_tidy`. With `casts_all`, every
// value that is known to have a narrower type is cast to it. Returns whether anything changed.
bool apply_contents(const PassRun *run, const PossibleContents *analysis, Graph *graph,
                    bool casts_all);

#endif
