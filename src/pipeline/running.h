// The state of the runner, which runner.c, function_group.c and debugging.c share.
#ifndef PIPELINE_RUNNING_H
#define PIPELINE_RUNNING_H

#include "ir/graph.h"
#include "pipeline/runner.h"
#include "pipeline/skipping.h"
#include "pipeline/timing.h"

typedef struct Runner {
    Module *module;
    const Plan *plan;
    const DebugOptions *debug;
    Buffer *printed;
    Buffer *log;
    Stages step; // The module pass, or the group of function passes, that is running.
    const Code *const *inlinees; // Of that step.
    Skipping skipping;
    Timing timing;
    Checkpoint checkpoint;
    uint64_t passes_left;
    uint64_t rewrites_left;
} Runner;

PassRun runner_make_run(Runner *runner, uint32_t stage, Worker *worker);

// A function pass that is not prepared runs along with the one before it.
static inline bool pass_joins_group(const Pass *pass) {
    return pass->run_function != NULL && pass->prepare == NULL;
}

// Runs the function pass that starts the step, and extends the step over those that join it.
void run_function_group(Runner *runner, Worker *worker);

// Whether `--pass-limit` permits one more run. `function` may be NO_INDEX.
bool debugging_may_run(Runner *runner, const Pass *pass, FunctionId function);

// Dumps and verifies a graph after a stage, if that is asked for. `before` is from
// `checkpoint_before_pass`, or empty.
void debugging_inspect_graph(const Runner *runner, const Graph *graph, const char *stage,
                             Bytes before);

// Likewise for the whole module, after a step.
void debugging_inspect_step(Runner *runner, Arena *arena);

#endif
