// Marks the entities that some roots lead to. Roots may be added between rounds of following.
//
// A function in a table that is only called through is merely *held* until some call has a type
// that it could answer. In a closed world the same goes for any function whose reference is taken.
// Types are compared by id, so duplicates must have been redirected if anything may be held.
#ifndef ANALYSIS_REACHABILITY_H
#define ANALYSIS_REACHABILITY_H

#include "support/bits.h"
#include "wasm/mentions.h"

typedef struct Reachability Reachability;

typedef struct ReachOptions {
    bool closed_world;
    bool traps_never_happen;
    const char *host_table_calls; // See analysis/host_calls.h.
    ReferenceVisitor *notice;     // Unless NULL, it is told of each entity as that is marked.
    void *state;
} ReachOptions;

// With nothing marked. The module must not change while the search goes on.
Reachability *reachability_start(const Module *module, ReachOptions options, Arena *arena);

// Its state is the search.
ReferenceVisitor reachability_add_root;

// Adds what the host may notice: segments and initializers that may trap, or write to an import.
// From now on a table or memory brings its other active segments along. Call it once, after
// following the roots so far.
void reachability_add_noticed_segments(Reachability *search);

void reachability_follow(Reachability *search);

BitSet reached_entities(const Reachability *search, Space space);

// Some of them may have been reached too.
BitSet held_functions(const Reachability *search);

#endif
