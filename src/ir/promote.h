// Turns variables into SSA values. This is the only SSA construction: the lifter starts with a
// variable for every local, and a pass that cannot keep SSA form by itself goes through variables.
//
// Three kinds stay variables. Those that debug information watches do. WebAssembly cannot copy on
// the way to a handler, so one that is written inside a `try` and read from its handler onwards
// stays. And past a work budget, which keeps the cost from growing as blocks times variables, so do
// those that are live far and wide.
#ifndef IR_PROMOTE_H
#define IR_PROMOTE_H

#include "ir/graph.h"

// Leaves the graph for `graph_tidy`.
void graph_promote_variables(Graph *graph);

#endif
