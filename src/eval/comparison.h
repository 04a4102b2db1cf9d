// `--fuzz-exec`: runs two modules side by side, and checks that the outside cannot tell them apart.
#ifndef EVAL_COMPARISON_H
#define EVAL_COMPARISON_H

#include "support/bits.h"
#include "wasm/module.h"

// What the second module was allowed to assume.
typedef struct ComparisonOptions {
    bool traps_never_happen;
    bool zero_filled_memory;
    bool ignores_nan_bits;
    bool ignores_external_input;
    bool renews_instance; // Each call is the first on its instance.
    // The types of the first module that the host may call through a table. Without words, all.
    BitSet table_calls;
    // For small modules that may loop for ever: more calls, each with few steps. The second module
    // has many more for a call that the first has finished, and running out is then a difference.
    bool is_brief;
    // Exports to call once, in order, as part of starting up. The second module may lack them.
    const Bytes *constructors;
    uint32_t constructor_count;
    uint64_t step_budget; // Unless 0: about how many steps all the calls together may take.
} ComparisonOptions;

typedef struct ComparisonCounts {
    uint32_t compared;     // Starting up counts as one call.
    uint32_t inconclusive; // A budget ran out, or an assumption did not hold.
} ComparisonCounts;

#define COMPARISON_PREFIX "--fuzz-exec: "

// A difference fails the worker, with that prefix and a message that names the export and what
// differs.
ComparisonCounts modules_compare(Worker *worker, const Module *before, const Module *after,
                                 const ComparisonOptions *options);

#endif
