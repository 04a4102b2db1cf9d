// The state of turning one body into rules: collect.c follows its control flow, and
// collect_nodes.c and collect_switching.c its instructions.
//
// A value that only repeats a location, such as the result of a direct call, shares its cell. A
// number that can only be many, or that nothing asks about, shares the cell `many`.
#ifndef ANALYSIS_CONTENTS_COLLECTOR_H
#define ANALYSIS_CONTENTS_COLLECTOR_H

#include "analysis/contents/network.h"

typedef struct ValueState {
    Cell *cell;      // For several results, the first of them.
    Cell *refined;   // What is left of it after some check, or NULL.
    BlockId checked; // The block of that check.
    uint32_t stretch;
    bool is_wanted; // Its contents would go somewhere.
} ValueState;

typedef struct Collector {
    Network *network; // Only the types of this function's parameters may be written.
    const Graph *graph;
    Summary *summary;
    Arena *arena; // For what the summary keeps.
    ValueState *values;
    Cell **variables;
    VECTOR(Call *) calls;
    BlockId block;
    Region *region;
    // Counts the stretches of code which, once entered, run to their end unless they trap.
    uint32_t stretch;
} Collector;

enum { FIRST_STRETCH = 1 };

static inline Cell *collector_many(const Collector *collector) {
    return &collector->network->many;
}

Cell *collector_add_cell(const Collector *collector, ValueType type);

// Adds a rule to the current region.
void collector_add_rule(const Collector *collector, Rule rule);
void collector_copy(const Collector *collector, Cell *source, Cell *target);

// A new region, which opens once the current one has and `source` meets the gate.
Region *collector_add_region(const Collector *collector, Cell *source, Gate gate);

// The cell that describes a value at the current place.
Cell *collector_cell_of(const Collector *collector, ValueId value);

// Sends the first `count` operands to the targets after the first `flag_count`, and raises those.
void collector_spread(const Collector *collector, const Node *node, uint32_t count, Cell *targets,
                      uint32_t flag_count);

// A fixed cell for each type, with all that it allows.
Cell *collector_add_unknowns(const Collector *collector, TypeList types);

// For an instruction of stack switching. Returns the cells of its results.
Cell *collect_switching(const Collector *collector, ValueId value);

// Whether the node is a function of one or two numbers that the solver can compute.
bool node_is_computable(const Node *node);

// For every node but a parameter, and for terminators without edges.
void collect_node(Collector *collector, ValueId value);

#endif
