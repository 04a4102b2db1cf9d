// Finds where one value is live, by walking back from its uses to its definition.
#ifndef BACKEND_LIVENESS_H
#define BACKEND_LIVENESS_H

#include "backend/ranges.h"

// As the step of a use: on an edge that leaves the block.
#define WHOLE_BLOCK UINT32_MAX

// Begins a walk for a value that is defined at `step`, in `block`.
void live_walk_begin(LiveWalk *walk, BlockId block, uint32_t step);

// Adds a use that comes just before `step`, in `block`. Returns false, spoiling the walk, if it is
// a long one and the function's work budget is spent.
bool live_walk_add_use(LiveWalk *walk, BlockId block, uint32_t step);

RangeList live_walk_ranges(LiveWalk *walk);

#endif
