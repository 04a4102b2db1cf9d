// Static estimates of how often each block of a function runs, for one call of the function.
//
// They rank blocks, and are no probabilities: a side of a branch keeps most of the frequency before
// it, since code under many conditions is still often where the time goes.
#ifndef ANALYSIS_FREQUENCY_H
#define ANALYSIS_FREQUENCY_H

#include "ir/graph.h"
#include "support/bits.h"

typedef struct Frequencies {
    const float *of_blocks; // The entry has 1, and a cold block 0.
    BitSet dead_ends;       // The blocks from which every path soon throws or traps.
} Frequencies;

// For a tidy graph. These blocks are cold: a dead end that could have been avoided, a handler, a
// lazy initialization, and whatever only those lead to.
Frequencies frequencies_estimate(const Graph *graph, Arena *arena);

static inline bool block_is_cold(Frequencies frequencies, BlockId block) {
    return frequencies.of_blocks[block] == 0;
}

#endif
