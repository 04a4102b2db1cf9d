// From the map of the input to that of the output.
#include "debuginfo/source_map.h"

#include "binary/decode.h"
#include "binary/layout.h"
#include "support/bits.h"
#include "support/sort.h"

void source_map_add(SourceMap *map, size_t offset, SourcePlace place, Arena *arena) {
    map->mappings.count -= map->mappings.count != 0 && VECTOR_LAST(map->mappings).offset == offset;
    if (!source_places_equal(place, map->mappings.count != 0 ? VECTOR_LAST(map->mappings).place
                                                             : NOWHERE)) {
        VECTOR_PUSH(arena, map->mappings, (Mapping){(uint32_t)offset, place});
    }
}

void source_map_attach(Module *module, const SourceMap *map) {
    Arena *const arena = module->arena;
    SourceMap *const bounded = ARENA_COPY(arena, SourceMap, map, 1);
    bounded->mappings = (Mappings){0};
    VECTOR_RESERVE(arena, bounded->mappings, map->mappings.count + module->functions.count);
    uint32_t next = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        const size_t end = function->origin + function->body.bytes.size;
        for (; next < map->mappings.count && map->mappings.items[next].offset < end; next++) {
            const Mapping mapping = map->mappings.items[next];
            source_map_add(bounded, mapping.offset, mapping.place, arena);
        }
        source_map_add(bounded, end, NOWHERE, arena);
    }
    module->source_map = bounded;
}

SourcePlace source_map_place(const SourceMap *map, uint32_t offset, uint32_t *cursor) {
    *cursor = SORTED_COUNT_NEAR(map->mappings.items, map->mappings.count, offset, *cursor);
    return *cursor != 0 && offset != NO_ORIGIN ? map->mappings.items[*cursor - 1].place : NOWHERE;
}

// The declarations of the locals stand for the function itself.
static void follow_body(SourceMap *output, const CodeLayout *layout, const PlacedBody *body,
                        size_t start, Arena *arena) {
    const Module *const module = layout->module;
    const Function *const function = &module->functions.items[body->function];
    uint32_t near = 0;
    source_map_add(output, start, source_map_place(module->source_map, function->origin, &near),
                   arena);

    Reader reader = reader_make(function->body.bytes, arena->failure);
    decode_local_count(&reader);
    const size_t first = reader_offset(&reader);
    PatchCursor cursor = layout_cursor(layout, body);
    source_map_add(output, start + patch_cursor_advance(&cursor, first), NOWHERE, arena);
    const Provenance *const provenance = function->body.provenance;
    for (uint32_t i = 0; provenance != NULL && i < provenance->landmark_count; i++) {
        const Landmark landmark = provenance->landmarks[i];
        const size_t offset = landmark.offset > first ? landmark.offset : first;
        source_map_add(
            output, start + patch_cursor_advance(&cursor, offset),
            source_map_place(module->source_map, landmark.origin & ~ORIGIN_INVERTED, &near), arena);
    }
    source_map_add(output, start + body->size, NOWHERE, arena);
}

const SourceMap *source_map_follow(const Module *module, size_t code_offset) {
    if (module->source_map == NULL) {
        return NULL;
    }
    Arena *const arena = module->arena;
    Arena *const scratch = &context_main_worker(module->context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    const CodeLayout layout = binary_lay_out_code(module, scratch);
    SourceMap *const output = ARENA_COPY(arena, SourceMap, module->source_map, 1);
    output->mappings = (Mappings){0};
    VECTOR_RESERVE(arena, output->mappings,
                   min_u32(module->source_map->mappings.count, (uint32_t)module_code_size(module)));
    for (uint32_t i = 0; i < layout.count; i++) {
        follow_body(output, &layout, &layout.bodies[i], code_offset + layout.bodies[i].start,
                    arena);
    }
    arena_release(scratch, mark);
    return output;
}
