// Runs a list of passes over a module.
//
// Function passes that follow one another run as a group: a worker lifts one body, runs them all on
// it while it is in cache, and lowers it again.
#ifndef PIPELINE_RUNNER_H
#define PIPELINE_RUNNER_H

#include "passes/pass.h"
#include "pipeline/checkpoint.h"

// A pass of `-O` is skipped for a function that no pass has changed since this one last saw it, and
// a whole round is if the last one gained little.
typedef enum Phase { PHASE_NAMED, PHASE_OPENING, PHASE_ROUND, PHASE_CLOSING } Phase;

typedef struct PlannedPass {
    const Pass *pass;
    const char *argument;
    PassOptions options;
    Phase phase;
    uint32_t part; // The same number throughout one round, and in no other.
    // Run only on functions that the prepared pass at the head of its group wants.
    bool only_with_leader;
} PlannedPass;

typedef VECTOR(PlannedPass) Plan;

#define NO_LIMIT UINT64_MAX

// Who is told that a pass starts, and with NULL that all are done. `tell` may be NULL.
typedef struct Announcer {
    void (*tell)(void *state, const char *pass, size_t done, size_t count);
    void *state;
} Announcer;

typedef struct DebugOptions {
    DebugLevel level; // --debug, or BINARYEN_PASS_DEBUG
    SnapshotSink snapshots;
    Announcer announcer;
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
