// Rebuilds the stack code that wasm-metadce has written: Emscripten's last call names only this
// pass. Lifting dissolves the locals that held long constants, so they are hoisted again.
#include "passes/registry.h"

static bool restore(const PassRun *run, Graph *graph) {
    pass_run_and_tidy(&simplify_control_flow_pass, run, graph);
    return run->options->shrink_level != 0 && run->options->goal != GOAL_DOWNLOAD &&
           const_hoisting_pass.run_function(run, graph);
}

const Pass optimize_stack_ir_pass = {
    .name = "optimize-stack-ir",
    .summary = "Rebuild each body's branches, stack use and locals, even with no other pass",
    .run_function = restore,
};
