// Every way in which the runner saves work that `-O` would only repeat. A pass that the command
// line names is never skipped. A wrong answer can cost bytes or time, but never changes what the
// module does.
#ifndef PIPELINE_SKIPPING_H
#define PIPELINE_SKIPPING_H

#include "pipeline/plan.h"

// The size of the module when a pass that `analyzes_module` last started.
typedef struct LastAnalysis {
    const Pass *pass;
    uint64_t weight;
} LastAnalysis;

// Ready for use once `module` and `plan` are set, and the rest is zero.
typedef struct Skipping {
    const Module *module;
    const Plan *plan;

    // What the last round was given: the size of the module, and the levels.
    uint64_t weight;
    uint32_t levels;
    VECTOR(LastAnalysis) analyses;

    bool skips_unchanged; // In this group.
    // By entity: a digest of what function passes can learn about it.
    const uint64_t *digests[ENTITY_SPACE_COUNT];
    uint32_t digest_counts[ENTITY_SPACE_COUNT];
    VECTOR(uint64_t) fingerprints; // By function: when a round last finished with it.
} Skipping;

// Places in the plan.
typedef struct Stages {
    uint32_t first;
    uint32_t end;
} Stages;

// How many stages to pass over from this one on: a whole round if the last gained little, or a
// costly analysis if little has changed since it last ran.
uint32_t skipping_stages(Skipping *skipping, uint32_t stage);

// Before a group first runs on the functions. `callee_effects` may be NULL.
void skipping_start_group(Skipping *skipping, Stages group, const Traits *callee_effects,
                          Arena *scratch);

// The rest is for the workers, for different functions.

// The stages of a group that a function gets, where `need` is what a prepared leader wants of it.
// It gets none if neither it nor anything that it names has changed since the last round.
Stages skipping_for_function(const Skipping *skipping, Stages group, FunctionId function, Need need,
                             bool is_singled_out);

// Whether the pass at `stage` has already seen the graph, which last changed before `settled`.
bool skipping_repeats(const Skipping *skipping, uint32_t stage, uint32_t settled);

void skipping_finish_function(const Skipping *skipping, FunctionId function);

#endif
