// The passes that `-O` runs.
#ifndef PIPELINE_LEVELS_H
#define PIPELINE_LEVELS_H

#include "pipeline/plan.h"

// Appends those for this module at the levels in `options`. Only the last level of a run spends
// bytes on hot calls, since a later one may ask for size.
void level_append(Arena *arena, Plan *plan, const Module *module, const PassOptions *options,
                  bool is_last);

#endif
