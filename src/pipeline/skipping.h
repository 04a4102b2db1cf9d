// Tells the runner when a round of `-O`, or its work on one function, would only repeat itself.
// A wrong answer can cost bytes or time, but never changes what the module does.
#ifndef PIPELINE_SKIPPING_H
#define PIPELINE_SKIPPING_H

#include "passes/pass.h"

// The size of the module when a pass that `studies_module` last started.
typedef struct Study {
    const Pass *pass;
    uint64_t weight;
} Study;

typedef struct Progress {
    // What the last round was given: the size of the module, and the levels.
    uint64_t weight;
    uint32_t levels;
    VECTOR(Study) studies;

    // By entity: a digest of what function passes can learn about it.
    const uint64_t *digests[ENTITY_SPACE_COUNT];
    uint32_t digest_counts[ENTITY_SPACE_COUNT];
    VECTOR(uint64_t) settled; // By function: its fingerprint when a round last finished with it.
} Progress;

// Whether a round is worth running: if the levels are new, or the size of the module has moved
// enough since the last one started.
bool progress_starts_round(Progress *progress, const Module *module, const PassOptions *options);

// Whether a pass that `studies_module` is worth running in a round: if the size of the module has
// moved enough since it last started, or the module is too small for the time to matter.
bool progress_starts_study(Progress *progress, const Module *module, const Pass *pass);

// After a pass that `-O` does not have, which may have made work without changing the size.
static inline void progress_restart(Progress *progress) {
    progress->levels = 0;
}

// Call this before the next two, whenever the module has changed. `callee_effects` may be NULL.
void progress_survey(Progress *progress, const Module *module, const Traits *callee_effects,
                     Arena *scratch);

// Workers may call these, for different functions.
void progress_settle(const Progress *progress, const Module *module, FunctionId function);
bool progress_is_settled(const Progress *progress, const Module *module, FunctionId function);

#endif
