// The calls of a module, and what follows from them.
#ifndef ANALYSIS_CALL_GRAPH_H
#define ANALYSIS_CALL_GRAPH_H

#include "wasm/module.h"

typedef struct Callees {
    const uint32_t *items; // The functions that it calls, then the types of its indirect calls.
    uint32_t count;        // Each is listed once.
    uint32_t type_count;
} Callees;

typedef struct CallGraph {
    const Callees *callees; // By function.
    // The functions that have bodies. Each comes after those that it calls, but for calls that
    // close a cycle.
    IndexVector bottom_up;
} CallGraph;

const CallGraph *call_graph_of(const Module *module);

typedef struct Callers {
    FunctionId *items; // Ascending, and each once.
    uint32_t count;
} Callers;

// By function: those that call it directly.
const Callers *callers_of(const Module *module);

// By function: the effects that a call to it may have. One that may never return counts as one that
// throws, since neither may be dropped or moved past a write.
const Traits *callee_effects(const Module *module, Arena *arena);

#endif
