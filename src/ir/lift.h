// From a function's bytes to its graph.
#ifndef IR_LIFT_H
#define IR_LIFT_H

#include "ir/graph.h"

// The graph is tidy, and lives in the worker's scratch arena. The code must be valid.
Graph *graph_lift(const Module *module, FunctionId function, Worker *worker,
                  bool traps_never_happen);

#endif
