// From a function's bytes to its graph.
#ifndef IR_LIFT_H
#define IR_LIFT_H

#include "ir/graph.h"

// Zeros inline nothing.
typedef struct Inlining {
    // By function: the code to put in place of a call to it, or NULL. No chain of these may come
    // back to its start, except at once. One with both a `try` and a tail call may not be inlined.
    const Code *const *inlinees;
    // By function: about how large it is with all that goes into it; or NULL.
    const uint32_t *sizes;
    const bool *only_in_loops; // By function: whether to leave its other calls; or NULL.
    size_t size_limit;         // On the sum of a body and all that is inlined into it.
} Inlining;

// Two optimizations are made on the way in, because they are nearly free before SSA construction
// and would need its repair after.
typedef struct LiftOptions {
    bool may_drop_traps;
    const Traits *callee_effects; // For the graph.
    // An analysis must not ask for this: the code at rest still makes the calls.
    bool drops_removable_calls;
    bool is_thrifty;   // For the graph. Only bodies that declare no locals are inlined then.
    bool keeps_names;  // Of locals.
    bool keeps_locals; // They all stay variables.
    // A jump that sets a label number and re-enters a `br_table` becomes a direct branch.
    bool threads_dispatch_loops;
    Inlining inlining;
} LiftOptions;

// The graph is tidy, and lives in the worker's scratch arena. The code must be valid.
Graph *graph_lift_with(const Module *module, FunctionId function, Worker *worker,
                       const LiftOptions *options);

// The body just as it is.
static inline Graph *graph_lift(const Module *module, FunctionId function, Worker *worker,
                                bool may_drop_traps) {
    return graph_lift_with(module, function, worker,
                           &(LiftOptions){.may_drop_traps = may_drop_traps});
}

#endif
