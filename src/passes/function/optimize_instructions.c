// Instruction combining with global value numbering (GVN): peephole rules, constant folding, known
// bits and store-to-load forwarding, in one walk. See rewrite/rewriter.h.
//
//     a = (x + 1) + 2; b = x + 3; p[0] = a; f(p[0], b);  =>  a = x + 3; p[0] = a; f(a, a);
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
