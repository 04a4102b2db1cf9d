#include "passes/pass.h"

#include "ir/tidy.h"
#include "passes/registry.h"

bool pass_change_nothing(const PassRun *run, Graph *graph) {
    (void)run;
    (void)graph;
    return false;
}

bool pass_run_and_tidy(const Pass *pass, const PassRun *run, Graph *graph) {
    const ArenaMark mark = arena_mark(graph->temporary);
    const bool changed = pass->run_function(run, graph);
    arena_release(graph->temporary, mark);
    if (changed) {
        graph_tidy(graph);
    }
    return changed;
}

bool clean_up_control_flow(const PassRun *run, Graph *graph) {
    return simplify_control_flow_pass.run_function(run, graph);
}

bool clean_up(const PassRun *run, Graph *graph) {
    pass_run_and_tidy(&optimize_instructions_pass, run, graph);
    return clean_up_control_flow(run, graph);
}
