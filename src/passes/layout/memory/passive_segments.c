// Chooses the pieces of each passive segment. Splitting adds code, so a few candidates are made
// from rough costs, and the one whose data and code really encode shortest wins.
//
// To code, an active segment is an empty one. Its uses are rewritten here too.
#include "code/prices.h"
#include "passes/layout/memory/segment_uses.h"
#include "support/sort.h"
#include "wasm/limits.h"

enum {
    // The rough costs: of another segment, and of the instructions that a gap adds to one copy.
    PIECE_SIZE = 3,
    INIT_SIZE = 13,
    FILL_SIZE = 12,
    DROP_SIZE = 3,
};

typedef struct Users {
    VECTOR(const SegmentUse *) uses;
    uint32_t drop_count;
    bool has_opaque;
    bool has_shared_memory;
} Users;

typedef struct Packer {
    Module *module;
    Arena *temporary;
    const BodyUses *bodies;
    Pieces *pieces; // By DataId.
    uint32_t segment_room;
    uint64_t code_room; // What the largest function with a use may grow by.
    CodeWriter trial;
} Packer;

// Where the copies of one segment start and end, each sorted on its own.
typedef struct Bounds {
    SortKey *starts;
    SortKey *ends;
    uint32_t count;
} Bounds;

static Bounds sort_bounds(Arena *temporary, const Users *users) {
    Bounds bounds = {ARENA_ARRAY(temporary, SortKey, users->uses.count),
                     ARENA_ARRAY(temporary, SortKey, users->uses.count), 0};
    for (uint32_t i = 0; i < users->uses.count; i++) {
        const SegmentUse *const use = users->uses.items[i];
        if (use->kind == USE_COPY && use->range.start != use->range.end) {
            bounds.starts[bounds.count] = use->range.start;
            bounds.ends[bounds.count++] = use->range.end;
        }
    }
    sort_keys(bounds.starts, bounds.count);
    sort_keys(bounds.ends, bounds.count);
    return bounds;
}

// The stretches that some copy reads, and that are not zeros.
static Spans find_needed(Arena *temporary, Bytes bytes, Bounds bounds) {
    Spans islands = {0};
    for (uint32_t first = 0, last = 0; first < bounds.count; first = ++last) {
        while (last + 1 < bounds.count && bounds.starts[last + 1] <= bounds.ends[last]) {
            last++;
        }
        const uint64_t start = bounds.starts[first];
        find_islands(temporary, (Bytes){bytes.data + start, (size_t)(bounds.ends[last] - start)},
                     start, INIT_SIZE, &islands);
    }
    return islands;
}

// Walks the gaps in ascending order, and knows which copies reach into each.
typedef struct Sweep {
    Bounds bounds;
    uint32_t started; // Before the end of the gap.
    uint32_t ended;   // At or before its start.
} Sweep;

static uint32_t copies_touching(Sweep *sweep, Span gap) {
    while (sweep->started < sweep->bounds.count && sweep->bounds.starts[sweep->started] < gap.end) {
        sweep->started++;
    }
    while (sweep->ended < sweep->started && sweep->bounds.ends[sweep->ended] <= gap.start) {
        sweep->ended++;
    }
    return sweep->started - sweep->ended;
}

// What leaving out a gap must save to be worth it.
typedef struct Tolls {
    uint64_t per_split;
    uint64_t per_copy;         // Between two pieces.
    uint64_t per_copy_at_edge; // Before the first or after the last.
} Tolls;

static Pieces make_pieces(Arena *temporary, Spans islands, Bounds bounds, Tolls tolls) {
    Pieces pieces = {.items = ARENA_ARRAY(temporary, Piece, islands.count + 1)};
    if (islands.count == 0) {
        return pieces;
    }
    Sweep sweep = {bounds, 0, 0};
    const Span all = {bounds.starts[0], bounds.ends[bounds.count - 1]};
    Span piece = {all.start, all.start};
    for (uint32_t i = 0; i <= islands.count; i++) {
        const Span next = i < islands.count ? islands.items[i] : (Span){all.end, all.end};
        const Span gap = {piece.end, next.start};
        const uint64_t copies = copies_touching(&sweep, gap);
        const uint64_t toll = i == 0 || i == islands.count
                                  ? copies * tolls.per_copy_at_edge
                                  : tolls.per_split + copies * tolls.per_copy;
        if (gap.end - gap.start > toll) {
            if (i != 0) {
                pieces.items[pieces.count++] = (Piece){.span = piece};
            }
            piece.start = next.start;
        }
        piece.end = next.end;
    }
    if (piece.start != piece.end) {
        pieces.items[pieces.count++] = (Piece){.span = piece};
    }
    return pieces;
}

static Pieces whole_segment(Arena *temporary, uint64_t size) {
    return (Pieces){.items = ARENA_COPY(temporary, Piece, &(Piece){.span.end = size}, 1),
                    .count = size != 0};
}

// Gives the pieces their ids, and finds those that `data.drop` must drop.
static void finish_pieces(const Packer *packer, DataId id, const Users *users, Pieces *pieces) {
    pieces->may_be_dropped = users->drop_count != 0;
    for (uint32_t i = 0; i < users->uses.count; i++) {
        const SegmentUse *const use = users->uses.items[i];
        if (use->kind == USE_COPY && copy_needs_guard(pieces, use)) {
            if (pieces->count == 0) {
                // One byte stays, only to remember the drop.
                pieces->items[pieces->count++] = (Piece){.span = {0, 1}};
            }
            copy_guard(pieces, use)->is_guard = true;
        }
    }
    for (uint32_t i = 0; i < pieces->count; i++) {
        Piece *const piece = &pieces->items[i];
        piece->id = i == 0 ? id : packer->module->data.count + i - 1;
        if (piece->is_guard || users->has_opaque) {
            VECTOR_PUSH(packer->temporary, pieces->guards, piece->id);
        }
    }
}

typedef struct Candidate {
    Pieces pieces;
    uint64_t code_size;
    uint64_t total_size;
} Candidate;

static Candidate measure(Packer *packer, DataId id, const Users *users, Pieces pieces) {
    finish_pieces(packer, id, users, &pieces);
    Candidate candidate = {pieces, 0, 0};
    for (uint32_t i = 0; i < users->uses.count; i++) {
        const SegmentUse *const use = users->uses.items[i];
        if (use->kind == USE_OPAQUE) {
            continue;
        }
        code_writer_clear(&packer->trial);
        const ValueType local =
            encode_use(&packer->trial, packer->module, use, &pieces, use->spare_local);
        candidate.code_size += packer->trial.buffer.size;
        candidate.code_size += local != TYPE_NONE ? PRICE_LOCAL_RUN : 0;
    }
    candidate.total_size = candidate.code_size;
    for (uint32_t i = 0; i < pieces.count; i++) {
        const uint64_t length = pieces.items[i].span.end - pieces.items[i].span.start;
        candidate.total_size += 1 + unsigned_size(length) + length;
    }
    return candidate;
}

// Raises the toll until the pieces fit under the limit, which keeps the splits that save most.
static Pieces fit_pieces(const Packer *packer, Spans islands, Bounds bounds, Tolls tolls) {
    for (;; tolls.per_split += 1 + tolls.per_split / 4) {
        const ArenaMark mark = arena_mark(packer->temporary);
        const Pieces pieces = make_pieces(packer->temporary, islands, bounds, tolls);
        if (pieces.count <= packer->segment_room + 1) {
            return pieces;
        }
        arena_release(packer->temporary, mark);
    }
}

// The first candidate leaves out only what no copy reads, and the second zeros too.
static Pieces choose_pieces(Packer *packer, DataId id, const Users *users, Bytes bytes) {
    const Candidate whole =
        measure(packer, id, users, whole_segment(packer->temporary, bytes.size));
    if (users->has_opaque) {
        return whole.pieces;
    }
    const Bounds bounds = sort_bounds(packer->temporary, users);
    const Spans islands = find_needed(packer->temporary, bytes, bounds);
    // A split may add a `data.drop` beside each old one. Few pieces need theirs, so the first is
    // free here; charging for the rest bounds the growth of the code.
    const uint64_t split = PIECE_SIZE + (uint64_t)DROP_SIZE * (max_u32(users->drop_count, 1) - 1);
    const Tolls tolls[] = {
        {split, UINT32_MAX, UINT32_MAX},
        {split, INIT_SIZE + (users->has_shared_memory ? FILL_SIZE : 0U), FILL_SIZE},
    };
    Candidate best = whole;
    for (size_t i = 0; i < COUNT_OF(tolls); i++) {
        const Candidate other =
            measure(packer, id, users, fit_pieces(packer, islands, bounds, tolls[i]));
        if (other.total_size < best.total_size && other.code_size <= packer->code_room) {
            best = other;
            best.pieces.changes_code = true;
        }
    }
    if (best.pieces.changes_code) {
        packer->code_room -= best.code_size;
        packer->segment_room -= max_u32(best.pieces.count, 1) - 1;
    }
    return best.pieces;
}

// Whether a use changes although its segment stays whole.
static bool has_idle_use(const Users *users, const Pieces *pieces) {
    for (uint32_t i = 0; i < users->uses.count; i++) {
        const SegmentUse *const use = users->uses.items[i];
        if (use->kind == USE_TRAP || (use->kind == USE_DROP && pieces->guards.count == 0) ||
            (use->kind == USE_COPY && use->range.start == use->range.end &&
             !copy_needs_guard(pieces, use))) {
            return true;
        }
    }
    return false;
}

static void store_pieces(Module *module, DataId id, const Pieces *pieces) {
    const Bytes bytes = module->data.items[id].bytes;
    for (uint32_t i = 0; i < pieces->count; i++) {
        const Piece *const piece = &pieces->items[i];
        if (i != 0) {
            VECTOR_PUSH(module->arena, module->data, (DataSegment){.mode = SEGMENT_PASSIVE});
        }
        module->data.items[piece->id].bytes =
            (Bytes){bytes.data + piece->span.start, (size_t)(piece->span.end - piece->span.start)};
    }
}

static void pack_segment(Packer *packer, DataId id, const Users *users) {
    DataSegment *const segment = &packer->module->data.items[id];
    const bool is_passive = segment->mode == SEGMENT_PASSIVE;
    Pieces *const pieces = &packer->pieces[id];
    *pieces = choose_pieces(packer, id, users, is_passive ? segment->bytes : (Bytes){NULL, 0});
    pieces->changes_code |= has_idle_use(users, pieces);
    if (is_passive) {
        segment->entity.removed = pieces->count == 0 && !users->has_opaque;
        store_pieces(packer->module, id, pieces);
    }
}

static Users *group_uses(Packer *packer) {
    const Module *const module = packer->module;
    Users *const users = ARENA_ZEROS(packer->temporary, Users, module->data.count);
    for (FunctionId function = 0; function < module->functions.count; function++) {
        const BodyUses body = packer->bodies[function];
        for (uint32_t i = 0; i < body.count; i++) {
            const SegmentUse *const use = &body.items[i];
            Users *const group = &users[use->segment];
            VECTOR_PUSH(packer->temporary, group->uses, use);
            group->has_opaque |= use->kind == USE_OPAQUE;
            group->drop_count += use->kind == USE_DROP;
            group->has_shared_memory |=
                use->kind == USE_COPY && module->memories.items[use->memory].is_shared;
        }
        const size_t size = module->functions.items[function].body.bytes.size;
        if (body.count != 0 && size + packer->code_room > ENGINE_MAX_BODY_SIZE) {
            packer->code_room = size < ENGINE_MAX_BODY_SIZE ? ENGINE_MAX_BODY_SIZE - size : 0;
        }
    }
    return users;
}

static void rewrite_body(void *state, Worker *worker, uint32_t function) {
    const Packer *const packer = state;
    rewrite_uses(packer->module, worker, function, packer->bodies[function], packer->pieces);
}

BitSet pack_passive_segments(const PassRun *run, Module *module, uint32_t room) {
    Arena *const temporary = &run->worker->temporary;
    const uint32_t count = module->data.count;
    const BitSet named = bit_set_make(temporary, (size_t)count + ENGINE_MAX_DATA_SEGMENTS);
    const ArenaMark mark = arena_mark(temporary);
    Packer packer = {.module = module,
                     .temporary = temporary,
                     .bodies = find_segment_uses(module, temporary),
                     .segment_room = room,
                     .code_room = ENGINE_MAX_BODY_SIZE,
                     .trial = code_writer_make(&run->worker->scratch)};
    // Most modules only have active segments, and no code that names them.
    bool has_work = false;
    for (FunctionId function = 0; function < module->functions.count; function++) {
        has_work |= packer.bodies[function].count != 0;
    }
    for (DataId id = 0; id < count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        has_work |= segment->mode == SEGMENT_PASSIVE && !segment->entity.removed;
    }
    if (!has_work) {
        arena_release(temporary, mark);
        return named;
    }

    packer.pieces = ARENA_ZEROS(temporary, Pieces, count);
    const Users *const users = group_uses(&packer);
    for (DataId id = 0; id < count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        const bool is_active = segment->mode == SEGMENT_ACTIVE;
        if (segment->entity.removed || (is_active && users[id].uses.count == 0)) {
            continue;
        }
        const bool rewrites = !segment_is_for_tools(segment) && pass_may_rewrite(run);
        if (is_active && (!rewrites || users[id].has_opaque)) {
            bit_set_add(named, id);
        }
        if (rewrites) {
            pack_segment(&packer, id, &users[id]);
        }
    }
    module_for_each_body(module, rewrite_body, &packer);
    arena_release(temporary, mark);
    return named;
}
