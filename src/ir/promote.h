// SSA construction (mem2reg), done nowhere else: the lifter starts with a variable for every local,
// and a pass that cannot keep SSA form by itself goes through variables.
//
// Three kinds stay variables: those that debug information watches; those that a `try` writes and
// that are read from its handler onwards, since WebAssembly cannot copy on the way to a handler;
// and, past a budget that keeps the cost below blocks times variables, those live in many blocks.
#ifndef IR_PROMOTE_H
#define IR_PROMOTE_H

#include "ir/graph.h"

// Leaves the graph for `graph_tidy`.
void graph_promote_variables(Graph *graph);

#endif
