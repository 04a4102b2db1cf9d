// What a pass is, and the settings that passes read.
#ifndef PASSES_PASS_H
#define PASSES_PASS_H

#include "wasm/module.h"

typedef struct Graph Graph;

typedef struct PassOptions {
    uint8_t optimize_level; // 0 to 4.
    uint8_t shrink_level;   // 0 to 2.
    bool ignore_implicit_traps;
    bool traps_never_happen;
    bool low_memory_unused;
    bool zero_filled_memory;
    bool fast_math;
    bool closed_world;
    bool keep_names;
    bool quiet; // A pass prints only what it exists to print.

    // For `--eval-ctors`.
    bool ignore_external_input;
    const char *kept_exports;   // Names between commas, or NULL.
    uint64_t constructor_steps; // The budget, or 0 for the default.
} PassOptions;

// What one run of a pass is given.
typedef struct PassRun {
    const PassOptions *options;
    const char *argument; // From `--NAME=ARG`, or NULL.
    Worker *worker;       // The runner releases its temporary arena after the pass.
    Buffer *printed;      // For standard output. NULL in a function pass.
    // How many more rewrites `--rewrite-limit` permits, or NULL if there is no limit.
    uint64_t *rewrites_left;
} PassRun;

// A pass has exactly one of the two functions.
typedef struct Pass {
    const char *name;
    const char *summary;
    void (*run_module)(const PassRun *run, Module *module);
    // Writes only its own graph. Returns whether it changed anything.
    bool (*run_function)(const PassRun *run, Graph *graph);
    bool takes_argument;
    bool hidden; // From `--help`.
} Pass;

// A pass asks before each rewrite that it could leave out, so that bisection can find a bad one.
static inline bool pass_may_rewrite(const PassRun *run) {
    if (run->rewrites_left == NULL) {
        return true;
    }
    if (*run->rewrites_left == 0) {
        return false;
    }
    --*run->rewrites_left;
    return true;
}

#endif
