#include "passes/layout/memory/image.h"

#include "code/expression.h"

#include <stdlib.h>

// How many bytes of a memory a write may be taken to find. An import may be larger than it is
// declared, and if traps never happen it is large enough for any write that could succeed.
static uint64_t assumed_size(const Memory *memory, const PassOptions *options) {
    if (!memory->entity.imported || !options->traps_never_happen) {
        return memory_least_size(memory);
    }
    Memory grown = *memory;
    grown.limits.minimum = memory->limits.has_maximum ? memory->limits.maximum : UINT64_MAX;
    const uint64_t size = memory_least_size(&grown);
    return memory->limits.address_type == TYPE_I32 && size > UINT32_MAX ? UINT64_C(1) << 32 : size;
}

// Whether the segment is at a constant address, and within its memory.
static bool find_safe_address(const Module *module, const PassOptions *options,
                              const DataSegment *segment, uint64_t *address) {
    const uint64_t room = assumed_size(&module->memories.items[segment->memory], options);
    return expression_places_within(module, &segment->offset, segment->bytes.size, room, address);
}

// Two imports may be the same memory, and then the order of their segments matters.
static bool imports_may_alias(const Module *module) {
    uint32_t count = 0;
    for (MemoryId id = 0; id < module->memories.count; id++) {
        const Entity *const entity = &module->memories.items[id].entity;
        count += entity->imported && !entity->removed;
    }
    return count > 1;
}

// When instantiation traps, what it has written can still be reached through an import.
static bool failure_is_visible(const Module *module) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Space space = module->imports.items[i].space;
        if (space == SPACE_MEMORY || space == SPACE_TABLE) {
            return true;
        }
    }
    return false;
}

// A segment that may trap, or lie anywhere, ends the image of its memory.
static void collect_extents(const Module *module, const PassOptions *options, Arena *temporary,
                            Image *images) {
    const BitSet ended = bit_set_make(temporary, module->memories.count);
    const bool may_alias = imports_may_alias(module);
    for (MemoryId id = 0; may_alias && id < module->memories.count; id++) {
        if (module->memories.items[id].entity.imported) {
            bit_set_add(ended, id);
        }
    }
    const bool ends_all = !options->traps_never_happen && failure_is_visible(module);
    if (module->memories.count == 1) {
        VECTOR_RESERVE(temporary, images->extents, module->data.count);
    }
    for (uint32_t position = 0; position < module->data.count; position++) {
        const DataId id = module_id_at(module, SPACE_DATA, position);
        const DataSegment *const segment = &module->data.items[id];
        if (segment->entity.removed || segment->mode != SEGMENT_ACTIVE) {
            continue;
        }
        uint64_t address;
        if (!find_safe_address(module, options, segment, &address)) {
            if (ends_all) {
                return;
            }
            bit_set_add(ended, segment->memory);
        } else if (!bit_set_has(ended, segment->memory)) {
            VECTOR_PUSH(temporary, images[segment->memory].extents,
                        (Extent){address, segment->bytes, id, position});
        }
    }
}

static int compare_positions(const void *left, const void *right) {
    const Extent *const a = left;
    const Extent *const b = right;
    return (a->position > b->position) - (a->position < b->position);
}

static int compare_addresses(const void *left, const void *right) {
    const Extent *const a = left;
    const Extent *const b = right;
    const int order = (a->address > b->address) - (a->address < b->address);
    return order != 0 ? order : compare_positions(left, right);
}

static void sort_by_address(Image *image) {
    for (uint32_t i = 1; i < image->extents.count; i++) {
        if (image->extents.items[i].address < image->extents.items[i - 1].address) {
            qsort(image->extents.items, image->extents.count, sizeof(Extent), compare_addresses);
            return;
        }
    }
}

// Lays overlapping extents over one another, the last segment on top.
static Extent flatten(Arena *arena, Extent *layers, uint32_t count, uint64_t end) {
    Extent flat = layers[0];
    uint8_t *const bytes = arena_allocate(arena, (size_t)(end - flat.address));
    flat.bytes = (Bytes){bytes, (size_t)(end - flat.address)};
    qsort(layers, count, sizeof *layers, compare_positions);
    for (const Extent *layer = layers; layer != layers + count; layer++) {
        if (layer->bytes.size != 0) {
            memcpy(bytes + (layer->address - flat.address), layer->bytes.data, layer->bytes.size);
        }
    }
    return flat;
}

// Takes the extents in clusters that overlap. A cluster with a pinned segment stays as it is, and
// is applied after the image, over any zeros that the image writes there.
static void resolve_overlaps(Module *module, Arena *temporary, BitSet pinned, Image *image) {
    Extent *const extents = image->extents.items;
    VECTOR_RESERVE(temporary, image->sources, image->extents.count);
    uint32_t kept = 0;
    for (uint32_t first = 0, after = 0; first < image->extents.count; first = after) {
        uint64_t end = extents[first].address;
        bool is_pinned = false;
        do {
            end = extent_end(&extents[after]) > end ? extent_end(&extents[after]) : end;
            is_pinned |= bit_set_has(pinned, extents[after++].source);
        } while (after < image->extents.count && extents[after].address < end);
        if (is_pinned) {
            continue;
        }
        for (uint32_t i = first; i < after; i++) {
            image->sources.items[image->sources.count++] = extents[i].source;
        }
        if (end != extents[first].address) {
            extents[kept++] = after - first == 1
                                  ? extents[first]
                                  : flatten(module->arena, &extents[first], after - first, end);
        }
    }
    image->extents.count = kept;
}

Image *images_make(Module *module, const PassOptions *options, Arena *temporary, BitSet pinned) {
    Image *const images = ARENA_ZEROS(temporary, Image, module->memories.count);
    collect_extents(module, options, temporary, images);
    for (MemoryId memory = 0; memory < module->memories.count; memory++) {
        sort_by_address(&images[memory]);
        resolve_overlaps(module, temporary, pinned, &images[memory]);
    }
    return images;
}
