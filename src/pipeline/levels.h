// The passes that `-O` runs.
#ifndef PIPELINE_LEVELS_H
#define PIPELINE_LEVELS_H

#include "pipeline/plan.h"

// Appends those for this module at the levels in `options`.
void level_append(Arena *arena, Plan *plan, const Module *module, const PassOptions *options);

#endif
