// Virtual calls. The callee is a function of one immutable field of the receiver, its *key*: a
// vtable to read from, or a class number to add to.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_DISPATCH_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_DISPATCH_H

#include "analysis/contents/lattice.h"
#include "analysis/tables.h"
#include "ir/graph.h"

enum { LONGEST_LOOKUP = 6 };

typedef struct VirtualCall {
    ValueId call;
    ValueId key;                    // The read of it.
    ValueId lookup[LONGEST_LOOKUP]; // From the callee back to the first use of the key.
    uint32_t lookup_length;
} VirtualCall;

// What a virtual call probably meets.
typedef struct Guess {
    Contents key;       // An `i32` or a global.
    ValueType receiver; // Not nullable.
    FunctionId target;
} Guess;

// Returns false unless the value is a virtual call, and no tail call.
bool virtual_call_match(const Graph *graph, ValueId value, VirtualCall *found);

// The same for calls that look up the same method.
uint64_t virtual_call_selector(const Graph *graph, const VirtualCall *call);

// The function that the call is sure to reach, with no trap on the way from the key, if that has
// this value; or NO_INDEX. `images` has NULL for each table that may change. It adds nodes to
// the graph that nothing lists.
FunctionId virtual_call_resolve(Graph *graph, const VirtualCall *call, Contents key,
                                const TableImage *const *images);

// Appends to `block` the test of whether `key` is as guessed.
ValueId guess_append_test(Graph *graph, BlockId block, ValueId key, const Guess *guess);

// Ends `block` with a branch to two blocks without parameters.
void branch_between(Graph *graph, BlockId block, ValueId condition, BlockId yes, BlockId no);

#endif
