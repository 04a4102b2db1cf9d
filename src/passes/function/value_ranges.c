// Value range propagation (VRP): removes the tests, masks and cases that the ranges of integers
// decide. See ranges/ranges.h.
//
//     for (i = 0; i < n; i++) { if ((unsigned)i >= n) trap(); f(i); }  =>  for (...) f(i);
#include "passes/function/ranges/ranges.h"
#include "passes/registry.h"

static bool apply_value_ranges(const PassRun *run, Graph *graph) {
    return ranges_apply(run, graph, (Surroundings){NULL, NULL});
}

const Pass value_ranges_pass = {
    .name = "value-ranges",
    .summary = "Remove the tests, bounds checks and masks that the ranges of integers decide",
    .run_function = apply_value_ranges,
    .spares_unchanged = true,
};
