// The custom sections that are decoded and written afresh. Private to this folder.
//
// A custom section never makes a module invalid: a malformed one is dropped.
#ifndef BINARY_CUSTOM_SECTIONS_H
#define BINARY_CUSTOM_SECTIONS_H

#include "binary/hints.h"
#include "binary/layout.h"
#include "binary/output.h"

#define NAME_SECTION "name"
#define TARGET_FEATURES_SECTION "target_features"

// Gives the entities their names. A name for an entity that does not exist is ignored.
void read_names(Module *module, Bytes contents, bool keeps_inner_names);

// Returns false, having changed nothing, if the section is malformed.
bool read_target_features(Module *module, Bytes contents);

// These write the whole section, or nothing if it would be empty.
void write_names(Output *output, bool names_entities);
void write_target_features(Output *output);

// The contents of the section of these hints, for new code; empty if none of them is left.
Bytes follow_hints(const CodeLayout *layout, const HintIndex *index, Arena *arena);

// Runs `read(state)`, and returns false if it finds its bytes malformed.
static inline bool read_leniently(Failure *failure, void (*read)(void *state), void *state) {
    const bool is_well_formed = failure_guard(failure, read, state);
    if (!is_well_formed && failure->diagnostic.out_of_memory) {
        fail_out_of_memory(failure);
    }
    return is_well_formed;
}

#endif
