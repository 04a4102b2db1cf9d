// Value range analysis, on demand.
//
// A value's range is one interval, which follows from its operands' and is narrowed, at each place,
// by the tests that lie on every way there. A parameter of a loop gets a guess, which stands if the
// back edges bear it out. Beside that, one value can be shown to stay below another, as in ABCD
// (Bodik, Gupta and Sarkar, 2000).
//
// Each question has a budget of steps and of depth, past which the answer is wider but still right.
// The graph may not change while it is asked.
//
//   findings.c   what tests have found
//   operators.c  the range of a result, from those of the operands
//   ranges.c     the range of a value
//   bounds.c     one value against another
//   apply.c      the rewrites
#ifndef PASSES_FUNCTION_RANGES_RANGES_H
#define PASSES_FUNCTION_RANGES_RANGES_H

#include "passes/function/numbers/interval.h"
#include "passes/pass.h"

// The end of a block, or else one of the edges that leave it.
typedef struct Place {
    BlockId block;
    const Edge *edge;
} Place;

static inline Place place_of_edge(const Edge *edge) {
    return (Place){edge->from, edge};
}

// A value is in an interval, or else compares so with another.
typedef struct Finding {
    uint32_t rank; // That of the edge's source, in the dominator tree.
    ValueId value;
    ValueId other; // NO_VALUE if there is an interval.
    Opcode opcode; // In its i32 form.
    Interval interval;
    const Edge *edge; // It holds on this edge,
    BlockId below;    // and in all that this block dominates, unless it is NO_BLOCK.
} Finding;

// What is known from other functions. Either list may be NULL. Other types than integers have
// entries too, which mean nothing.
typedef struct Surroundings {
    const Interval *parameters;
    const Interval *results; // By function: of its one result.
} Surroundings;

typedef struct Known {
    ValueId value;
    Interval range;
} Known;

typedef struct Ranges {
    const Graph *graph;
    Surroundings surroundings;
    Finding *findings;        // By value, and then by rank.
    uint32_t *first_findings; // By value, with one more at the end.
    VECTOR(Known) known; // The ranges that values have where they are defined, in the order found.
    uint32_t *known_places; // By value: its place there, counted from 1; or 0.
    uint32_t steps_left;
} Ranges;

// It lives in the graph's temporary arena. The graph must be tidy.
Ranges ranges_make(const Graph *graph, Surroundings surroundings);

// A question: the range of an integer that is available at the place.
Interval ranges_find(Ranges *ranges, ValueId value, Place place);

typedef enum Bound { BOUND_NONE, BOUND_AT_MOST, BOUND_BELOW } Bound;

// A question: how far `x` is known to stay below `y`, in the order that starts at `origin`.
Bound ranges_find_bound(Ranges *ranges, ValueId x, ValueId y, uint64_t origin, Place place);

// Removes the tests, masks and cases that the ranges decide. Returns whether there were any.
bool ranges_apply(const PassRun *run, Graph *graph, Surroundings surroundings);

// For the parts of the analysis

enum { MOST_FINDINGS = 8 };

// What follows if the condition is zero, or is not; without the places where that holds.
uint32_t findings_of_condition(const Graph *graph, ValueId condition, bool is_nonzero,
                               Finding findings[MOST_FINDINGS]);

void findings_collect(Ranges *ranges);

static inline bool has_findings(const Ranges *ranges, ValueId value) {
    return ranges->first_findings[value] != ranges->first_findings[value + 1];
}

// The nearest few about the value that hold at the place.
uint32_t findings_at(const Ranges *ranges, ValueId value, Place place,
                     const Finding *found[MOST_FINDINGS]);

// How far a test of just these two has found `x` below `y`, unsigned.
Bound findings_bound(const Ranges *ranges, ValueId x, ValueId y, Place place);

// How many operands' ranges tell anything of the node's own.
uint32_t operator_input_count(const Node *node);
Interval operator_range(const Graph *graph, const Node *node, const Interval inputs[2]);

// Where `x op y` can hold for some y in `other`.
Interval range_beside(Opcode narrow, ValueType type, Interval other);

#endif
