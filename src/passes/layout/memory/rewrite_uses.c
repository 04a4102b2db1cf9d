// A copy from a split segment becomes a `memory.init` for each piece that it reads, and a
// `memory.fill` for the zeros between them. It must still trap before it writes anything, so:
//
// - Unless the destination is known to fit, a load of its last byte comes first. After that no
//   address can wrap around.
// - The first write is a `memory.init`, which traps if its piece was dropped. A copy that reads
//   only zeros asks the first piece instead, by copying nothing from offset 1.
#include "code/splice.h"
#include "passes/layout/memory/segment_uses.h"

// The first piece that ends after `offset`, or the count.
static uint32_t piece_after(const Pieces *pieces, uint64_t offset) {
    uint32_t low = 0;
    for (uint32_t high = pieces->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (pieces->items[middle].span.end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool copy_reads(const SegmentUse *copy, const Pieces *pieces, uint32_t index) {
    return index < pieces->count && pieces->items[index].span.start < copy->range.end &&
           copy->range.start != copy->range.end;
}

Piece *copy_guard(const Pieces *pieces, const SegmentUse *copy) {
    if (!copy_needs_guard(pieces, copy) || pieces->count == 0) {
        return NULL;
    }
    const uint32_t first = piece_after(pieces, copy->range.start);
    return &pieces->items[copy_reads(copy, pieces, first) ? first : 0];
}

typedef struct CopyWriter {
    CodeWriter *writer;
    const SegmentUse *copy;
    ValueType address_type;
    uint32_t local; // That holds the destination, or NO_INDEX if it is placed or on the stack.
} CopyWriter;

static void emit(const CopyWriter *out, Opcode opcode, uint32_t index, uint64_t second) {
    encode_instruction(out->writer,
                       &(Instruction){.opcode = opcode, .index = index, .second = second});
}

// The address at which this offset of the segment goes.
static void emit_address(const CopyWriter *out, uint64_t offset) {
    const uint64_t distance = offset - out->copy->range.start;
    if (out->copy->is_placed) {
        encode_integer(out->writer, out->address_type, out->copy->destination + distance);
    } else if (out->local != NO_INDEX) {
        emit(out, OP_LOCAL_GET, out->local, 0);
        if (distance != 0) {
            encode_integer(out->writer, out->address_type, distance);
            emit(out, out->address_type == TYPE_I64 ? OP_I64_ADD : OP_I32_ADD, 0, 0);
        }
    }
}

static void emit_fill(const CopyWriter *out, uint64_t start, uint64_t end) {
    emit_address(out, start);
    encode_integer(out->writer, TYPE_I32, 0);
    encode_integer(out->writer, out->address_type, end - start);
    emit(out, OP_MEMORY_FILL, out->copy->memory, 0);
}

static void emit_gap(const CopyWriter *out, uint64_t start, uint64_t end) {
    if (start < end) {
        emit_fill(out, start, end);
    }
}

// The address is on the stack.
static void emit_read(const CopyWriter *out, const Piece *piece, uint64_t offset, uint64_t length) {
    encode_integer(out->writer, TYPE_I32, offset);
    encode_integer(out->writer, TYPE_I32, length);
    emit(out, OP_MEMORY_INIT, piece->id, out->copy->memory);
}

static void emit_piece(const CopyWriter *out, const Piece *piece) {
    const Span range = out->copy->range;
    const uint64_t start = range.start > piece->span.start ? range.start : piece->span.start;
    const uint64_t end = range.end < piece->span.end ? range.end : piece->span.end;
    emit_address(out, start);
    emit_read(out, piece, start - piece->span.start, end - start);
}

static void emit_zeros(const CopyWriter *out, const Piece *guard) {
    const Span range = out->copy->range;
    if (range.start != range.end) {
        if (guard != NULL) {
            encode_integer(out->writer, out->address_type, 0);
            emit_read(out, guard, 1, 0);
        }
        emit_fill(out, range.start, range.end);
    } else if (guard != NULL) {
        emit_address(out, range.start);
        emit_read(out, guard, 1, 0);
    } else if (!out->copy->is_placed) {
        emit_fill(out, range.start, range.end);
    }
}

static void emit_bounds_check(const CopyWriter *out) {
    emit(out, OP_LOCAL_TEE, out->local, 0);
    encode_instruction(out->writer,
                       &(Instruction){.opcode = OP_I32_LOAD8_U,
                                      .access.memory = (uint16_t)out->copy->memory,
                                      .offset = out->copy->range.end - out->copy->range.start - 1});
    emit(out, OP_DROP, 0, 0);
}

// One fill can serve all the later gaps, with the pieces written over it, unless another thread
// could see those zeros.
static void emit_pieces(const CopyWriter *out, const Piece *first, const Piece *last,
                        bool is_shared) {
    const Span range = out->copy->range;
    emit_piece(out, first);
    emit_gap(out, range.start, first->span.start);
    if (!is_shared) {
        emit_gap(out, first->span.end, last->span.end < range.end ? range.end : last->span.start);
    }
    for (const Piece *piece = first + 1; piece <= last; piece++) {
        if (is_shared) {
            emit_gap(out, piece[-1].span.end, piece->span.start);
        }
        emit_piece(out, piece);
    }
    if (is_shared) {
        emit_gap(out, last->span.end, range.end);
    }
}

static ValueType encode_copy(CodeWriter *writer, const Memory *memory, const SegmentUse *copy,
                             const Pieces *pieces, uint32_t wide_local) {
    CopyWriter out = {writer, copy, memory->limits.address_type, NO_INDEX};
    const uint32_t first = piece_after(pieces, copy->range.start);
    if (!copy_reads(copy, pieces, first)) {
        emit_zeros(&out, copy_guard(pieces, copy));
        return TYPE_NONE;
    }
    const Span span = pieces->items[first].span;
    if (!copy->is_placed && (span.start > copy->range.start || span.end < copy->range.end)) {
        out.local = out.address_type == TYPE_I64 ? wide_local : copy->spare_local;
        emit_bounds_check(&out);
    }
    uint32_t last = first;
    while (copy_reads(copy, pieces, last + 1)) {
        last++;
    }
    emit_pieces(&out, &pieces->items[first], &pieces->items[last], memory->is_shared);
    return out.local == NO_INDEX ? TYPE_NONE : out.address_type;
}

ValueType encode_use(CodeWriter *writer, const Module *module, const SegmentUse *use,
                     const Pieces *pieces, uint32_t wide_local) {
    if (use->kind == USE_COPY) {
        return encode_copy(writer, &module->memories.items[use->memory], use, pieces, wide_local);
    }
    if (use->kind == USE_TRAP) {
        encode_instruction(writer, &(Instruction){.opcode = OP_UNREACHABLE});
        return TYPE_NONE;
    }
    for (uint32_t i = 0; i < pieces->guards.count; i++) {
        encode_instruction(
            writer, &(Instruction){.opcode = OP_DATA_DROP, .index = pieces->guards.items[i]});
    }
    return TYPE_NONE;
}

static bool use_changes(const SegmentUse *use, const Pieces *pieces) {
    return use->kind != USE_OPAQUE && pieces[use->segment].changes_code;
}

// Declares the spare locals that the new code needs. Returns the index of the i64 one.
static uint32_t declare_locals(Splice *splice, const Module *module, BodyUses uses,
                               const Pieces *pieces, Arena *scratch) {
    CodeWriter trial = code_writer_make(scratch);
    bool needs[TYPE_I64 + 1] = {false};
    for (const SegmentUse *use = uses.items; use != uses.items + uses.count; use++) {
        if (use_changes(use, pieces)) {
            needs[encode_use(&trial, module, use, &pieces[use->segment], 0)] = true;
            code_writer_clear(&trial);
        }
    }

    static const ValueType spares[] = {TYPE_I32, TYPE_I64};
    splice_add_locals(
        splice, (TypeList){spares + !needs[TYPE_I32], (uint32_t)needs[TYPE_I32] + needs[TYPE_I64]});
    return uses.items[0].spare_local + needs[TYPE_I32];
}

void rewrite_uses(Module *module, Worker *worker, FunctionId function, BodyUses uses,
                  const Pieces *pieces) {
    bool changes = false;
    for (uint32_t i = 0; i < uses.count; i++) {
        changes |= use_changes(&uses.items[i], pieces);
    }
    if (!changes) {
        return;
    }

    // The locals that there were keep their indices, and so their names.
    Splice splice = splice_body(module, function, worker);
    const uint32_t wide_local = declare_locals(&splice, module, uses, pieces, &worker->scratch);
    for (const SegmentUse *use = uses.items; use != uses.items + uses.count; use++) {
        if (use_changes(use, pieces) && use->kind == USE_TRAP) {
            splice_trap(&splice, (size_t)use->code.start, (size_t)use->code.end);
        } else if (use_changes(use, pieces)) {
            encode_use(splice_replace(&splice, (size_t)use->code.start, (size_t)use->code.end),
                       module, use, &pieces[use->segment], wide_local);
        }
    }
    splice_finish(&splice);
}
