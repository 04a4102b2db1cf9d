// What a function has to offer the inliner of hot calls, as a callee and as a caller.
#ifndef PASSES_INTERPROCEDURAL_HOT_CALLS_PROSPECTS_H
#define PASSES_INTERPROCEDURAL_HOT_CALLS_PROSPECTS_H

#include "analysis/heat.h"

// Only the first few parameters are looked at.
enum { JUDGED_PARAMETERS = 8 };

// What is known of an argument.
typedef enum Knowledge { KNOWN_NOTHING, KNOWN_TYPE, KNOWN_CONSTANT, KNOWN_OBJECT } Knowledge;

// A direct call that is not cold, and no tail call.
typedef struct Site {
    ValueId call;
    FunctionId callee;
    float frequency;
    uint8_t arguments[JUDGED_PARAMETERS]; // A Knowledge for each.
} Site;

// How often the code that is not cold uses a parameter in ways that knowledge of it would decide.
typedef struct ParameterUses {
    uint8_t operations; // On a number.
    uint8_t checks;     // Of a reference.
    uint8_t accesses;   // To an object.
} ParameterUses;

typedef struct Prospects {
    VECTOR(Site) sites;
    bool may_be_inlined; // If so, the rest is set.
    bool restarts;       // See FastPath, as for `size`.
    uint32_t size;
    uint32_t frame_words;   // Of the locals that it declares.
    uint32_t result_fields; // Of the object that it makes and returns; or 0.
    uint32_t parameter_count;
    ParameterUses uses[JUDGED_PARAMETERS];
} Prospects;

// For a graph that is straight from `graph_lift`.
Prospects prospects_survey(const Graph *graph, Frequencies frequencies, Arena *arena);

// About how many instructions one run of the call saves by being inlined.
uint32_t prospects_saving(const Site *site, const Prospects *callee);

#endif
