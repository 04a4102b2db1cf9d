// Gives the room for growth to the rewrites that save the most time for their bytes.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_AUCTION_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_AUCTION_H

#include "passes/pass.h"

// A rewrite that trades bytes for time.
typedef struct Bid {
    FunctionId function;
    ValueId place; // In the graph that `graph_lift` gives.
    uint32_t cost; // In bytes, and not 0.
    float gain;    // About the instructions that it saves, weighed by their heat.
} Bid;

typedef VECTOR(Bid) Bids;

// By function: the places of the bids that gain most for their cost, ascending, as far as the
// budget goes. No function gets to pass the limit on the size of a body with all that is inlined.
const ValueVector *auction_award(const Module *module, const PassOptions *options, Bids bids,
                                 uint32_t budget, Arena *arena);

// Whether a place is among those of a function.
bool auction_has_awarded(ValueVector places, ValueId place);

#endif
