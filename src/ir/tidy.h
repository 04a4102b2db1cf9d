// Restores the invariants that every pass may assume.
#ifndef IR_TIDY_H
#define IR_TIDY_H

#include "ir/graph.h"

// Afterwards the CFG is fresh, no forwarded value is used, use counts are exact, and these are
// gone: unreachable blocks, parameters that only ever receive one value, and nodes and parameters
// on which nothing observable depends.
void graph_tidy(Graph *graph);

#endif
