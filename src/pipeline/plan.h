// From the steps of a command line to the passes that run.
#ifndef PIPELINE_PLAN_H
#define PIPELINE_PLAN_H

#include "passes/pass.h"

// A pass named on the command line, or an `-O` flag.
typedef struct Step {
    const Pass *pass;     // NULL for an `-O` flag, which has the two levels.
    const char *name;     // As it was spelt.
    const char *argument; // Or NULL.
    uint8_t optimize_level;
    uint8_t shrink_level;
} Step;

typedef VECTOR(Step) Steps;
typedef VECTOR(const Pass *) Passes;

typedef struct Request {
    Steps steps;
    Passes skipped;
    const PassOptions *options;
    bool emits_exnref;
} Request;

// Where a pass comes from: the command line, or a part of an `-O` level.
typedef enum Phase { PHASE_NAMED, PHASE_OPENING, PHASE_ROUND, PHASE_SPEEDING, PHASE_CLOSING } Phase;

// Which functions a function pass of a level is for. See pipeline/skipping.h.
typedef enum Audience {
    FOR_ALL,
    FOR_CHANGED, // It leads a group that passes over those which the last round left as they are.
    FOR_LEADER,  // Those that the prepared pass at the head of its group wants.
} Audience;

typedef struct PlannedPass {
    const Pass *pass;
    const char *argument;
    PassOptions options;
    Phase phase;
    uint32_t part; // The same number throughout one round, and in no other.
    Audience audience;
} PlannedPass;

typedef VECTOR(PlannedPass) Plan;

// Each `-O` flag becomes its pipeline, at its own levels. Named passes get the levels in force at
// the end of the line. Skipped passes are left out of both. A repeat, for `--converge`, does not
// evaluate constructors again, nor run a pass that changes behaviour.
Plan plan_make(const Module *module, Request request, bool is_repeat);

// Whether the module has DWARF, `-g` is given, and no pass strips it.
bool plan_keeps_dwarf(const Module *module, Request request);

#endif
