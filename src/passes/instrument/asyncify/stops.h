// The way from a function's entry to each call that can suspend. A loop can be entered only at its
// header and a `try` only at its start, so rewinding *stops* at each one that holds the call, and
// dispatches again inside. The stops form a tree, with the function as its root and the calls as
// its leaves. The calls are numbered along it, so those of a subtree have consecutive numbers.
#ifndef PASSES_INSTRUMENT_ASYNCIFY_STOPS_H
#define PASSES_INSTRUMENT_ASYNCIFY_STOPS_H

#include "ir/blocks.h"
#include "passes/instrument/asyncify/asyncify.h"

typedef uint32_t StopId;

enum { ROOT_STOP = 0 };

typedef struct Stop {
    StopId parent;
    // Rewinding jumps to `entrance`: a loop's header, a block with nothing but a `try`, or the
    // block that ends with a call.
    BlockId entrance;
    BlockId inside; // The empty block where it dispatches again; for a call, the block after it.
    ValueId call;   // NO_VALUE for the other kinds.
    uint32_t call_count;
    uint32_t first_number;
    uint32_t child_count; // This and the links count only children that hold calls.
    StopId first_child;
    StopId next_sibling;
} Stop;

// A parent comes before its children.
typedef VECTOR(Stop) Stops;

// Finds the calls that can suspend, but for those in the body of a legacy catch. `entrance` and
// `inside` are blocks of the graph as it is, for the caller to split.
Stops stops_find(const Graph *graph, const Reach *reach);

// Fills in the counts, numbers and links, from the calls whose `call_count` is 1.
void stops_number(Stops stops);

// Ends `block` with the jump to the child of `stop` that holds the call with this number, which is
// ignored if there is only one.
void stops_dispatch(Stops stops, StopId stop, BlockInserter *inserter, BlockId block,
                    ValueId number);

#endif
