// The rewriter with all its rules: see rewrite/rewriter.h.
#include "passes/function/rewrite/rewriter.h"
#include "passes/registry.h"

static bool optimize_instructions(const PassRun *run, Graph *graph) {
    return rewrite_graph(run, graph);
}

const Pass optimize_instructions_pass = {
    .name = "optimize-instructions",
    .summary = "Fold constants, rewrite small expressions into cheaper ones and share equal ones",
    .run_function = optimize_instructions,
};
