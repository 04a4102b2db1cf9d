// The instructions that name data segments: finding them, and rewriting them for a segment that is
// now stored in pieces.
#ifndef PASSES_LAYOUT_MEMORY_SEGMENT_USES_H
#define PASSES_LAYOUT_MEMORY_SEGMENT_USES_H

#include "passes/layout/memory/packing.h"

typedef enum UseKind {
    USE_DROP,   // data.drop
    USE_COPY,   // A memory.init of a constant range that the segment has.
    USE_TRAP,   // A memory.init that reads past the end of the segment.
    USE_OPAQUE, // Anything else: it may read any part, so the segment must stay whole.
} UseKind;

// One instruction, with the constants just before it that are its last operands.
typedef struct SegmentUse {
    UseKind kind;
    DataId segment;
    MemoryId memory;
    // What an `array.new_data` of a constant range that the segment has makes, or NO_INDEX. Such a
    // use is opaque to packing.
    TypeId array;
    Span range; // Of that, or of a copy: what it reads.
    Span code;  // Its offsets in the body.
    // Of a copy: whether the destination is a constant, and the whole range fits there in the
    // least size of the memory. If so, `code` includes it.
    bool is_placed;
    uint64_t destination;
    uint32_t spare_local; // The first index after the function's locals.
} SegmentUse;

typedef struct BodyUses {
    SegmentUse *items; // In the order of the code.
    uint32_t count;
} BodyUses;

// By FunctionId, in `temporary`; the items are in the workers' `step` arenas.
BodyUses *find_segment_uses(const Module *module, Arena *temporary);

typedef struct Piece {
    Span span; // Of the segment that it comes from.
    DataId id;
    bool is_guard; // Some copy learns from this piece whether the segment was dropped.
} Piece;

// The parts of a segment that are stored. The copies read only zeros elsewhere.
typedef struct Pieces {
    Piece *items; // Ascending.
    uint32_t count;
    IndexVector guards; // Their ids. No other piece need be dropped.
    bool may_be_dropped;
    bool changes_code;
} Pieces;

// What a copy goes by to learn that the segment was dropped: the first piece that it reads, else
// the first of all. NULL if it need not learn that, or there are no pieces.
Piece *copy_guard(const Pieces *pieces, const SegmentUse *copy);

static inline bool copy_needs_guard(const Pieces *pieces, const SegmentUse *copy) {
    return pieces->may_be_dropped && copy->range.end != 0;
}

// Writes the code that stands for a use that is not opaque. Returns the type of the spare local
// that it uses, or TYPE_NONE. An i32 one is at `spare_local`, and an i64 one is at `wide_local`.
ValueType encode_use(CodeWriter *writer, const Module *module, const SegmentUse *use,
                     const Pieces *pieces, uint32_t wide_local);

// Gives a function new code, if the pieces of a segment that it uses change any. `pieces` is by
// DataId.
void rewrite_uses(Module *module, Worker *worker, FunctionId function, BodyUses uses,
                  const Pieces *pieces);

#endif
