#include "check/excerpt.h"

#include <inttypes.h>

#include "check/effects.h"

static BitSet find_kept(const Stage *stage, FunctionId subject, Arena *arena) {
    const Module *const module = stage->modules[BEFORE];
    const BitSet kept = bit_set_make(arena, module->functions.count);
    IndexVector pending = {0};
    bit_set_add(kept, subject);
    VECTOR_PUSH(arena, pending, subject);
    while (pending.count != 0) {
        const Code *const body = &module->functions.items[VECTOR_POP(pending)].body;
        for (uint32_t i = 0; i < body->reference_count; i++) {
            const FunctionId id = body->references[i].id;
            if (reference_space(body->references[i]) == SPACE_FUNCTION &&
                (bit_set_has(stage->open, id) ||
                 (stage->effects != NULL && stage->effects[id] != ANY_EFFECT)) &&
                bit_set_add(kept, id)) {
                VECTOR_PUSH(arena, pending, id);
            }
        }
    }
    return kept;
}

static void import_function(Module *module, FunctionId id, Arena *arena) {
    Function *const function = &module->functions.items[id];
    *function = (Function){.entity = {function->entity.name, .imported = true},
                           .type = function->type,
                           .is_inexact = !function_is_exact(function)};
    Buffer name = {.arena = arena};
    buffer_printf(&name, "function%" PRIu32, id);
    VECTOR_PUSH(arena, module->imports,
                (Import){bytes_of("module"), buffer_bytes(&name), SPACE_FUNCTION, id});
}

// Code may still name a segment, but none fills a table or a memory.
static void deactivate_segments(Module *module, Arena *arena) {
    module->elements.items =
        ARENA_COPY(arena, ElementSegment, module->elements.items, module->elements.count);
    for (ElementId id = 0; id < module->elements.count; id++) {
        ElementSegment *const segment = &module->elements.items[id];
        if (segment->mode == SEGMENT_ACTIVE) {
            *segment =
                (ElementSegment){segment->entity, SEGMENT_DECLARATIVE, .type = segment->type};
        }
    }
    module->data.items = ARENA_COPY(arena, DataSegment, module->data.items, module->data.count);
    for (DataId id = 0; id < module->data.count; id++) {
        DataSegment *const segment = &module->data.items[id];
        if (segment->mode == SEGMENT_ACTIVE) {
            *segment = (DataSegment){segment->entity, .mode = SEGMENT_PASSIVE};
        }
    }
}

const Module *excerpt_make(const Stage *stage, FunctionId subject, Arena *arena) {
    Module *const module = ARENA_COPY(arena, Module, stage->modules[BEFORE], 1);
    module->functions.items =
        ARENA_COPY(arena, Function, module->functions.items, module->functions.count);
    module->imports.capacity = module->imports.count;
    const BitSet kept = find_kept(stage, subject, arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id]) && !bit_set_has(kept, id)) {
            import_function(module, id, arena);
        }
    }
    deactivate_segments(module, arena);
    const Export export = {bytes_of("run"), SPACE_FUNCTION, subject};
    module->exports.items = ARENA_COPY(arena, Export, &export, 1);
    module->exports.count = 1;
    module->start = NO_INDEX;
    module->custom_sections.count = 0;
    return module;
}
