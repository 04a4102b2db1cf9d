// Reads of watched locals. Each is a node of its own, which hides that two reads give one value.
// For a variable that is written once or never, the passes see one read that serves all its uses,
// and the back end a read at each use again.
#ifndef IR_WATCHED_H
#define IR_WATCHED_H

#include "ir/graph.h"

// Both take a tidy graph, and leave one.
void graph_share_watched_reads(Graph *graph);
void graph_split_watched_reads(Graph *graph);

#endif
