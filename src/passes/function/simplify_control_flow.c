// CFG simplification: jump threading, switch lowering, if-conversion and block merging. Dead code
// goes too, as it does after every pass.
//
//     if (c) x = a; else x = b;  =>  x = select(a, b, c);
#include "ir/cfg.h"
#include "passes/function/control/control.h"
#include "passes/registry.h"

static bool simplify_control_flow(const PassRun *run, Graph *graph) {
    static bool (*const steps[])(const PassRun *, Graph *) = {
        simplify_selecting_switches, dissolve_idle_scopes, thread_jumps,
        simplify_branching_switches, simplify_branches};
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
