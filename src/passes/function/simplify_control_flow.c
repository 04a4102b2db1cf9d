// Removes blocks, edges and branches that decide nothing. Dead code goes with them, as it does
// after every pass.
#include "ir/cfg.h"
#include "passes/function/control/control.h"
#include "passes/registry.h"

static bool simplify_control_flow(const PassRun *run, Graph *graph) {
    static bool (*const steps[])(const PassRun *, Graph *) = {dissolve_idle_scopes, thread_jumps,
                                                              simplify_branches};
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        cfg_analyze(graph);
        changed |= steps[i](run, graph);
    }
    return changed;
}

const Pass simplify_control_flow_pass = {
    .name = "simplify-control-flow",
    .summary = "Remove dead code, empty blocks, needless branches and handlers that catch nothing",
    .run_function = simplify_control_flow,
    .threads_dispatch_loops = true,
};
