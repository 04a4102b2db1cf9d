// A manifest says which functions go to which module. Blank lines separate its sections. The first
// line of each names a module, with an optional colon, and each later line is a function's label.
#ifndef LINK_MANIFEST_H
#define LINK_MANIFEST_H

#include "support/name_set.h"

typedef struct ManifestSection {
    Bytes module;
    Names functions;
} ManifestSection;

typedef VECTOR(ManifestSection) Manifest;

// The names point into `text`. A broken manifest fails the arena's thread, with its offset there.
Manifest manifest_read(Bytes text, Arena *arena);

// Fails if the name of a module could not be read back.
Bytes manifest_write(Manifest manifest, Arena *arena);

#endif
