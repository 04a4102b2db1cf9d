// What the `-O` levels run.
#ifndef PASSES_PIPELINE_H
#define PASSES_PIPELINE_H

#include "passes/runner.h"

// Appends the passes for the levels in `options`.
void pipeline_append(Arena *arena, Plan *plan, const PassOptions *options);

#endif
