// A profile says which functions of a module have run. Users keep these files, so the format, which
// docs/reference/wasm-split.md states, may not change.
#ifndef LINK_PROFILE_H
#define LINK_PROFILE_H

#include "wasm/module.h"

enum { PROFILE_HASH_SIZE = 8, PROFILE_TIME_SIZE = 4, NEVER_CALLED = 0 };

typedef struct Profile {
    uint64_t hash;     // Of the module.
    IndexVector times; // For each function with a body: when it was first called.
} Profile;

static inline uint64_t profile_hash(const Module *module) {
    return hash_bytes(0, module->input);
}

// These three fail the arena's thread if the profile is broken, or is of another module.
Profile profile_read(Bytes bytes, Arena *arena);
void profile_check(Profile profile, const Module *module);
void profile_merge(Profile *profile, Profile other, Arena *arena);

Bytes profile_write(Profile profile, Arena *arena);

#endif
