// From SSA back to stack code. Every decision about blocks, the operand stack and locals is made
// here, once: lowering.h lists the stages.
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include "ir/graph.h"

// Some handlers need a block type with several results, and workers cannot add types. So lowering
// is bracketed by these two: the first adds every type that may be needed and lists them, and the
// second removes those that were not. The graphs come from `lifted`, which is usually the module.
IndexVector backend_add_handler_types(Module *module, const Module *lifted);
void backend_remove_unused_handler_types(Module *module, IndexVector types);

typedef struct Lowered {
    Code code;
    InnerNames local_names; // Those of the graph's trace that still hold.
    FrameSize frame;
} Lowered;

// Each does what the one before does.
typedef enum Care {
    CARE_PLAIN,
    CARE_SHORT_CONSTANTS, // A long constant may be written as a short one and a conversion.
    CARE_THOROUGH,        // A value may be left on the stack in place of a `drop`.
    CARE_FAST_LOOPS,      // A loop does not prepare on every turn what only its exit needs.
} Care;

// Consumes a tidy graph, and puts the code in `arena`.
Lowered backend_lower(Graph *graph, Care care, Arena *arena);

#endif
