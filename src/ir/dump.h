// The graph as text, for people. Ids are the graph's own, so two dumps of one function diff
// cleanly.
//
//     b2(v7: i32):
//         v9: i32 = i32.add v7, 1
//         br_if v9 -> b2(v9), b1(v7)
#ifndef IR_DUMP_H
#define IR_DUMP_H

#include "ir/graph.h"

void graph_dump(const Graph *graph, Buffer *output);

#endif
