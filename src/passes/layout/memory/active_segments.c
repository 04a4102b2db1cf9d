// Active segments are written afresh from the image of their memory: find the islands that must be
// stored, then choose which of the gaps between them are worth the header of another segment.
#include "passes/layout/memory/image.h"
#include "support/sort.h"

static bool is_mostly_data(const Module *module) {
    enum { DATA_PER_CODE = 4 };
    uint64_t size = 0;
    for (DataId id = 0; id < module->data.count; id++) {
        size += module->data.items[id].entity.removed ? 0 : module->data.items[id].bytes.size;
    }
    return size > DATA_PER_CODE * module_code_size(module);
}

// Zeros compress far better than a header does, so under `-O` a gap must be this much longer. That
// costs bytes in the file, which only a module with code to shrink wins back. For the download a
// split pays only once the zeros pass the longest copy that gzip has.
static uint32_t toll_for(const Module *module, const PassOptions *options) {
    enum { LEAST_TOLL = 1, USUAL_TOLL = 8, DOWNLOAD_TOLL = 256 };
    if (options->goal == GOAL_DOWNLOAD) {
        return DOWNLOAD_TOLL;
    }
    if (options->optimize_level == 0) {
        return 0;
    }
    return is_mostly_data(module) ? LEAST_TOLL : USUAL_TOLL;
}

typedef struct Layout {
    MemoryId memory;
    ValueType address_type;
    bool starts_as_zeros;
    uint32_t toll; // Added to the size of each header.
    const Image *image;
    Spans pieces; // The islands at first, and in the end the segments.
} Layout;

// Flags, memory and offset: all that precedes the length.
static uint32_t header_size(const Layout *layout, uint64_t address) {
    const uint64_t bits = layout->address_type == TYPE_I64 ? address : sign_extend(address, 32);
    return layout->toll + 3 + (layout->memory == 0 ? 0 : unsigned_size(layout->memory)) +
           signed_size(bits);
}

// Joins each piece for which `joins` is set to the one before it.
static void join_pieces(Spans *pieces, const bool *joins) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (joins[i]) {
            pieces->items[kept - 1].end = pieces->items[i].end;
        } else {
            pieces->items[kept++] = pieces->items[i];
        }
    }
    pieces->count = kept;
}

// Where memory may hold anything, every byte is stored and only neighbours that touch can join.
static void find_covered(Arena *temporary, Layout *layout) {
    for (uint32_t i = 0; i < layout->image->extents.count; i++) {
        const Extent *const extent = &layout->image->extents.items[i];
        if (i != 0 && VECTOR_LAST(layout->pieces).end == extent->address) {
            VECTOR_LAST(layout->pieces).end = extent_end(extent);
        } else {
            VECTOR_PUSH(temporary, layout->pieces, (Span){extent->address, extent_end(extent)});
        }
    }
}

// A gap no longer than a segment header is never worth a split. A header grows with its address,
// and shrinks again once that encodes as negative, so an extent's shortest is at one of its ends.
static void find_nonzero(Arena *temporary, Layout *layout) {
    for (uint32_t i = 0; i < layout->image->extents.count; i++) {
        const Extent *const extent = &layout->image->extents.items[i];
        const uint32_t header = min_u32(header_size(layout, extent->address),
                                        header_size(layout, extent_end(extent) - 1));
        find_islands(temporary, extent->bytes, extent->address, header + 1, &layout->pieces);
    }
}

// An island at which the segment that is still open may have started.
typedef struct Opening {
    uint32_t island;
    uint64_t cost; // Of all that comes before the segment's length.
} Opening;

typedef struct Openings {
    Opening items[MAX_LEB128_SIZE + 1];
    uint32_t count;
} Openings;

// A later opening never needs a longer length field, so it replaces the earlier ones that are no
// cheaper so far. Those that remain rise in cost, by less than the size of a length in all.
static void add_opening(Openings *openings, const Span *islands, Opening added) {
    while (openings->count != 0) {
        const Opening last = openings->items[openings->count - 1];
        const uint64_t stored = islands[added.island].start - islands[last.island].start;
        if (last.cost < added.cost && stored < added.cost - last.cost) {
            break;
        }
        openings->count--;
    }
    if (openings->count != 0) {
        const Opening first = openings->items[0];
        const uint64_t stored = islands[added.island].start - islands[first.island].start;
        if (added.cost - (first.cost + stored) >= MAX_LEB128_SIZE) {
            return;
        }
    }
    openings->items[openings->count++] = added;
}

// Finds the shortest encoding exactly, by dynamic programming over the islands.
static void choose_pieces(Arena *temporary, Layout *layout) {
    const Span *const islands = layout->pieces.items;
    const uint32_t count = layout->pieces.count;
    uint32_t *const opened_at = ARENA_ARRAY(temporary, uint32_t, count);
    Openings openings = {.count = 0};
    uint64_t least = 0;
    for (uint32_t i = 0; i < count; i++) {
        add_opening(&openings, islands,
                    (Opening){i, least + header_size(layout, islands[i].start)});
        least = UINT64_MAX;
        for (uint32_t j = 0; j < openings.count; j++) {
            const Opening opening = openings.items[j];
            const uint64_t length = islands[i].end - islands[opening.island].start;
            const uint64_t cost = opening.cost + unsigned_size(length) + length;
            if (cost < least) {
                least = cost;
                opened_at[i] = opening.island;
            }
        }
    }

    bool *const joins = ARENA_ARRAY(temporary, bool, count);
    for (uint32_t i = count, first = count; i-- > 0;) {
        first = i < first ? opened_at[i] : first;
        joins[i] = i != first;
    }
    join_pieces(&layout->pieces, joins);
}

// What the split before a piece saves.
static uint32_t split_saving(const Layout *layout, uint32_t index) {
    const Span *const pieces = layout->pieces.items;
    const uint64_t gap = pieces[index].start - pieces[index - 1].end;
    const uint32_t saved = gap > UINT32_MAX ? UINT32_MAX : (uint32_t)gap;
    return saved - min_u32(header_size(layout, pieces[index].start), saved);
}

// Undoes the `excess` splits that save least.
static void limit_pieces(Arena *temporary, Layout *layouts, uint32_t layout_count, uint32_t total,
                         uint32_t excess) {
    SortKey *const splits = ARENA_ARRAY(temporary, SortKey, total);
    uint32_t split_count = 0;
    uint32_t base = 0;
    for (const Layout *layout = layouts; layout != layouts + layout_count; layout++) {
        for (uint32_t i = 1; layout->starts_as_zeros && i < layout->pieces.count; i++) {
            splits[split_count++] = sort_key(split_saving(layout, i), base + i);
        }
        base += layout->pieces.count;
    }
    excess = min_u32(excess, split_count);
    select_least_keys(splits, split_count, excess);

    bool *joins = ARENA_ZEROS(temporary, bool, total);
    for (uint32_t i = 0; i < excess; i++) {
        joins[sort_key_id(splits[i])] = true;
    }
    for (Layout *layout = layouts; layout != layouts + layout_count; layout++) {
        const uint32_t count = layout->pieces.count;
        join_pieces(&layout->pieces, joins);
        joins += count;
    }
}

// The piece starts within `extent`. Its bytes are copied only if it ends in another.
static Bytes piece_bytes(Arena *arena, const Extent *extent, Span piece) {
    const size_t size = (size_t)(piece.end - piece.start);
    if (piece.end <= extent_end(extent)) {
        return (Bytes){extent->bytes.data + (piece.start - extent->address), size};
    }
    uint8_t *const bytes = ARENA_ZEROS(arena, uint8_t, size);
    for (uint64_t end = piece.start; end != piece.end; extent++) {
        const uint64_t start = extent->address > piece.start ? extent->address : piece.start;
        end = extent_end(extent) < piece.end ? extent_end(extent) : piece.end;
        memcpy(bytes + (start - piece.start), extent->bytes.data + (start - extent->address),
               (size_t)(end - start));
    }
    return (Bytes){bytes, size};
}

// To code, a segment that was applied is an empty passive one.
static void retire_sources(Module *module, const Image *image, BitSet named) {
    for (uint32_t i = 0; i < image->sources.count; i++) {
        DataSegment *const segment = &module->data.items[image->sources.items[i]];
        *segment = (DataSegment){.entity = segment->entity, .mode = SEGMENT_PASSIVE};
        segment->entity.removed = !bit_set_has(named, image->sources.items[i]);
    }
}

// The first piece that starts in a segment takes over its id, and so its name.
static void write_pieces(Module *module, Arena *temporary, const Layout *layout,
                         IndexVector *packed) {
    CodeWriter offset = code_writer_make(temporary);
    const Extent *extent = layout->image->extents.items;
    for (uint32_t i = 0; i < layout->pieces.count; i++) {
        const Span piece = layout->pieces.items[i];
        while (extent_end(extent) <= piece.start) {
            extent++;
        }
        DataId id = extent->source;
        if (module->data.items[id].mode == SEGMENT_ACTIVE) {
            id = module->data.count;
            VECTOR_PUSH(module->arena, module->data, (DataSegment){0});
        }
        code_writer_clear(&offset);
        encode_integer(&offset, layout->address_type, piece.start);
        encode_instruction(&offset, &(Instruction){.opcode = OP_END});
        module->data.items[id] = (DataSegment){.entity.name = module->data.items[id].entity.name,
                                               .mode = SEGMENT_ACTIVE,
                                               .memory = layout->memory,
                                               .offset = code_writer_finish(&offset, module->arena),
                                               .bytes = piece_bytes(module->arena, extent, piece)};
        VECTOR_PUSH(temporary, *packed, id);
    }
}

// A segment that code names may leave a passive one behind, which takes bulk memory and a place
// under the limit.
static BitSet find_pinned(const Module *module, Arena *temporary, BitSet named, uint32_t *room) {
    const BitSet pinned = bit_set_make(temporary, module->data.count);
    for (DataId id = 0; id < module->data.count; id++) {
        const bool is_named = bit_set_has(named, id);
        if (segment_is_for_tools(&module->data.items[id]) ||
            (is_named && (*room == 0 || !module_allows(module, FEATURE_BULK_MEMORY)))) {
            bit_set_add(pinned, id);
        } else {
            *room -= is_named;
        }
    }
    return pinned;
}

// At least: each extent has an id for one piece.
static uint32_t count_new_segments(const Layout *layouts, uint32_t layout_count) {
    uint32_t count = 0;
    for (const Layout *layout = layouts; layout != layouts + layout_count; layout++) {
        count += layout->pieces.count - min_u32(layout->pieces.count, layout->image->extents.count);
    }
    return count;
}

IndexVector pack_active_segments(const PassRun *run, Module *module, BitSet named, uint32_t room,
                                 uint32_t surplus) {
    Arena *const temporary = &run->worker->temporary;
    const Image *const images =
        images_make(module, run->options, temporary, find_pinned(module, temporary, named, &room));

    const uint32_t toll = toll_for(module, run->options);
    Layout *const layouts = ARENA_ARRAY(temporary, Layout, module->memories.count);
    uint32_t layout_count = 0;
    uint32_t total = 0;
    for (MemoryId id = 0; id < module->memories.count; id++) {
        if (images[id].sources.count == 0 || !pass_may_rewrite(run)) {
            continue;
        }
        const Memory *const memory = &module->memories.items[id];
        Layout *const layout = &layouts[layout_count++];
        *layout = (Layout){.memory = id,
                           .toll = toll,
                           .address_type = memory->limits.address_type,
                           .starts_as_zeros =
                               !memory->entity.imported || run->options->zero_filled_memory,
                           .image = &images[id]};
        if (layout->starts_as_zeros) {
            find_nonzero(temporary, layout);
            choose_pieces(temporary, layout);
        } else {
            find_covered(temporary, layout);
        }
        room += images[id].sources.count;
        total += layout->pieces.count;
    }
    room -= min_u32(surplus, room);
    if (total > room) {
        limit_pieces(temporary, layouts, layout_count, total, total - room);
    }

    IndexVector packed = {0};
    VECTOR_RESERVE(temporary, packed, min_u32(total, room));
    VECTOR_RESERVE(module->arena, module->data, count_new_segments(layouts, layout_count));
    for (uint32_t i = 0; i < layout_count; i++) {
        retire_sources(module, layouts[i].image, named);
        write_pieces(module, temporary, &layouts[i], &packed);
    }
    return packed;
}
