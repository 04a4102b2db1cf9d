// Checks the invariants of a tidy graph:
//
//   - Edges go forward in the order, or back to a dominator, and enter a scope only by its landing.
//   - A terminator has the edges that its opcode calls for, and a landing block one incoming edge.
//   - Each node is listed once, in the block that it names, and parameters know their places.
//   - Every use is dominated by its definition, and has the type that its user needs.
//   - Use counts are exact.
#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "ir/graph.h"

// Fails the thread, blaming `culprit`, if one does not hold.
void graph_verify(const Graph *graph, const char *culprit);

#endif
