// The passes that `-O` runs.
#ifndef PASSES_PIPELINE_H
#define PASSES_PIPELINE_H

#include "passes/runner.h"

// Appends those for this module at the levels in `options`.
void pipeline_append(Arena *arena, Plan *plan, const Module *module, const PassOptions *options);

#endif
