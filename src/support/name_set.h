// Sequences of names, and finding a name in one in constant time.
#ifndef SUPPORT_NAME_SET_H
#define SUPPORT_NAME_SET_H

#include "support/hash.h"
#include "support/vector.h"

typedef VECTOR(Bytes) Names;

// It shares the items of `names`.
typedef struct NameSet {
    Names names;
    HashTable table;
} NameSet;

NameSet name_set_make(Arena *arena, Names names);

// Appends the name, unless the set has it. Returns whether it did.
bool name_set_add(NameSet *set, Bytes name);

// The first position that has the name, or NO_INDEX.
uint32_t name_set_find(const NameSet *set, Bytes name);

static inline bool name_set_has(const NameSet *set, Bytes name) {
    return name_set_find(set, name) != NO_INDEX;
}

#endif
