// What the parts of memory packing share.
#ifndef PASSES_LAYOUT_MEMORY_PACKING_H
#define PASSES_LAYOUT_MEMORY_PACKING_H

#include "binary/encode.h"
#include "passes/pass.h"
#include "support/bits.h"
#include "support/span.h"

// Appends the stretches of `bytes` that lie between runs of `gap` or more zeros, where the first
// byte is at `base`. Each starts and ends with a byte that is not zero. `gap` is at least 4.
void find_islands(Arena *arena, Bytes bytes, uint64_t base, size_t gap, Spans *islands);

// Coverage tools find these in the file by name, so they stay whole.
static inline bool segment_is_for_tools(const DataSegment *segment) {
    return bytes_start_with(segment->entity.name, "__llvm");
}

uint32_t data_segment_count(const Module *module);

// Splits and removes passive segments, adding at most `room`, and rewrites the instructions on
// segments. Returns the active segments that code still names.
BitSet pack_passive_segments(const PassRun *run, Module *module, uint32_t room);

// Returns the segments that now hold the packed contents. They must be applied before the other
// active ones. It adds at most `room` segments, and tries to leave `surplus` fewer than there were.
IndexVector pack_active_segments(const PassRun *run, Module *module, BitSet named, uint32_t room,
                                 uint32_t surplus);

#endif
