// Runs a list of passes over a module.
#ifndef PIPELINE_RUNNER_H
#define PIPELINE_RUNNER_H

#include "pipeline/checkpoint.h"
#include "pipeline/plan.h"

#define NO_LIMIT UINT64_MAX

// Who is told that a pass starts, and with NULL that all are done. `tell` may be NULL.
typedef struct Announcer {
    void (*tell)(void *state, const char *pass, size_t done, size_t count);
    void *state;
} Announcer;

// A module pass, or a group of function passes.
typedef struct FinishedStep {
    const PlannedPass *passes;
    uint32_t count;
    const Code *const *inlinees; // As in Inlining.
} FinishedStep;

// Who sees the module on both sides of each step; both functions are NULL if nobody does. Between
// the two calls no body moves, and what the first puts in the main worker's scratch arena stays.
typedef struct StepObserver {
    void (*before)(void *state, const PlannedPass *leader);
    void (*after)(void *state, const FinishedStep *step);
    void *state;
} StepObserver;

typedef struct DebugOptions {
    DebugLevel level; // --debug, or BINARYEN_PASS_DEBUG
    SnapshotSink snapshots;
    Announcer announcer;
    StepObserver observer;
    bool verify_each;          // --verify-each
    bool time_passes;          // --time-passes
    const char *dump_after;    // --dump-after: a pass, "lift" or "all"; or NULL.
    const char *dump_function; // --dump-function: a name or an index; or NULL.
    uint64_t pass_limit;       // --pass-limit: how many runs of a pass on a function or module.
    uint64_t rewrite_limit;    // --rewrite-limit
    uint32_t first_function;   // --only-functions: function passes leave the others' bytes alone.
    uint32_t last_function;
} DebugOptions;

// What passes print goes to `printed`; dumps and timings go to `log`. Dumps and the two limits need
// a context with one worker.
void runner_run(Module *module, const Plan *plan, const DebugOptions *debug, Buffer *printed,
                Buffer *log);

#endif
