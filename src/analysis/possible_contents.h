// Possible contents: a flow analysis of the whole module, which finds all that each location can
// ever hold. See docs/internals/analyses.md.
//
// The answers are a snapshot of the whole module. They stay true while passes replace code by code
// that does the same, but those about values are tied to the bodies that were analyzed. Queries
// only read, so workers may make them.
#ifndef ANALYSIS_POSSIBLE_CONTENTS_H
#define ANALYSIS_POSSIBLE_CONTENTS_H

#include "analysis/contents/lattice.h"
#include "ir/graph.h"

typedef struct PossibleContents PossibleContents;

typedef struct Assumptions {
    bool closed_world;
    bool traps_never_happen;
} Assumptions;

// A value that holds less than its type allows.
typedef struct ValueFact {
    Contents contents;
    ValueId value;
    uint16_t opcode;        // Of its node.
    bool has_narrower_type; // Whether a cast could say more than the node's type does.
} ValueFact;

// A `call_ref` or `call_indirect`, or a tail call like them, with at most one target.
typedef struct CallFact {
    ValueId call;
    FunctionId target; // NO_INDEX if there is none, so that the call traps.
    bool may_miss;     // Whether it may trap in place of calling the target.
} CallFact;

// The ids are those of the graph that `graph_lift` gives. Each list is in the order of that graph.
typedef struct FunctionFacts {
    bool is_reached; // If not, the function never runs, and the lists are empty.
    VECTOR(ValueFact) values;
    VECTOR(CallFact) calls;
    BlockVector dead_landings; // Handlers, and sides of a `br_on_*`, that are never entered.
} FunctionFacts;

// For the main worker. The result lives in its scratch arena.
const PossibleContents *possible_contents_analyze(const Module *module, Assumptions assumptions);

// For the operations of the lattice.
const Hierarchy *possible_contents_hierarchy(const PossibleContents *analysis);

const FunctionFacts *possible_contents_facts(const PossibleContents *analysis, FunctionId function);

// The contents of each value of a graph that is straight from `graph_lift`, by ValueId.
Contents *possible_contents_of_values(const PossibleContents *analysis, const Graph *graph,
                                      Arena *arena);

Contents possible_contents_of_parameter(const PossibleContents *analysis, FunctionId function,
                                        uint32_t index);
Contents possible_contents_of_result(const PossibleContents *analysis, FunctionId function,
                                     uint32_t index);
Contents possible_contents_of_global(const PossibleContents *analysis, GlobalId global);
Contents possible_contents_of_table(const PossibleContents *analysis, TableId table);
Contents possible_contents_of_payload(const PossibleContents *analysis, TagId tag, uint32_t index);

// For the objects of exactly this type: a field of a struct, or as number 0 the elements of an
// array, with packed ones zero-extended. For a signature: what indirect calls pass to functions of
// exactly this type, parameter by parameter, and then what those return.
Contents possible_contents_of_member(const PossibleContents *analysis, TypeId type, uint32_t index);

#endif
