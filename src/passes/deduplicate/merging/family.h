// Functions of one shape that can share a body, and the parameters that this takes.
//
// Constants that vary together need only one parameter: those that are equal in every member, and
// integers that are always the same distance apart, as addresses within one object are.
#ifndef PASSES_DEDUPLICATE_MERGING_FAMILY_H
#define PASSES_DEDUPLICATE_MERGING_FAMILY_H

#include "binary/encode.h"
#include "passes/deduplicate/merging/constants.h"

enum { MAX_ADDED_PARAMETERS = 16, SAME_IN_ALL = UINT8_MAX };

typedef struct Parameters {
    uint8_t *of_constant; // The parameter of each, or SAME_IN_ALL.
    uint32_t count;
    uint32_t constants[MAX_ADDED_PARAMETERS]; // The one whose value each parameter holds.
} Parameters;

// Refines the parameters of the family of `leader` so that they serve `newcomer` too, which has its
// shape. `refined` brings its own array. Returns false if it would take too many.
bool parameters_refine(const Parameters *parameters, const Shape *leader, const Shape *newcomer,
                       Parameters *refined);

// The bytes that it takes to pass them for one member.
uint32_t parameters_size(const Parameters *parameters, const Shape *member);

// Writes the body of `leader` with the parameters added after its own. Returns false if engines or
// hosts might refuse it.
bool write_shared_body(const Module *module, const Shape *leader, const Parameters *parameters,
                       CodeWriter *writer);

#endif
