// What the active segments leave in each memory, as far as that is known and may be rearranged.
#ifndef PASSES_LAYOUT_MEMORY_IMAGE_H
#define PASSES_LAYOUT_MEMORY_IMAGE_H

#include "passes/layout/memory/packing.h"

// Bytes that end up at an address.
typedef struct Extent {
    uint64_t address;
    Bytes bytes;
    DataId source;     // The segment that they start in.
    uint32_t position; // Of that segment, in the order of instantiation.
} Extent;

typedef struct Image {
    VECTOR(Extent) extents; // Ascending, and none overlaps another.
    IndexVector sources;    // The segments that the extents stand in for.
} Image;

// An image for each memory, in `temporary`. Applying it, and then the segments that are not its
// sources, does what instantiation does. The segments in `pinned` are never sources.
Image *images_make(Module *module, const PassOptions *options, Arena *temporary, BitSet pinned);

static inline uint64_t extent_end(const Extent *extent) {
    return extent->address + extent->bytes.size;
}

#endif
