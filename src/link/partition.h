// Which module each function goes to when one is split.
#ifndef LINK_PARTITION_H
#define LINK_PARTITION_H

#include "link/manifest.h"
#include "link/profile.h"

// The position of a secondary module, or PRIMARY.
typedef uint32_t Home;

#define PRIMARY NO_INDEX

typedef struct Partition {
    Names secondaries;
    Home *homes; // By function.
} Partition;

// Any of these may be NULL.
typedef struct Choice {
    const Profile *profile;
    const char *kept; // Lists: see support/name_list.h.
    const char *moved;
} Choice;

// The module has just been read. Imports, the start function and those that use a segment stay in
// the primary. Naming one of them, or none, puts a line in `warnings`.
Partition partition_in_two(const Module *module, Choice choice, Buffer *warnings);

// A failure has its offset in the manifest.
Partition partition_by_manifest(const Module *module, Bytes manifest, Buffer *warnings);

#endif
