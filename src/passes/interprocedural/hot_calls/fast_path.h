// The part of a callee that is copied to a call. Cold code that it reaches before it has had any
// effect is left out: from there the callee can just be called, to start again.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_FAST_PATH_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_FAST_PATH_H

#include "analysis/frequency.h"

typedef enum Treatment { LEFT_OUT, COPIED, RESTARTS } Treatment;

typedef struct FastPath {
    const uint8_t *treatments; // By block.
    uint32_t size;             // Of a copy, about, in bytes.
    bool restarts;
    bool restart_returns; // Otherwise the callee is then sure to throw or trap.
} FastPath;

// Whether the graph has nothing that ties it to its own frame: handlers, variables or tail calls.
bool fast_path_is_possible(const Graph *callee);

FastPath fast_path_find(const Graph *callee, Frequencies frequencies, Arena *arena);

#endif
