#include "mutate/surgery.h"

#include <inttypes.h>

#include "code/locals.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

typedef struct Needed {
    Space space;
    uint32_t id;
} Needed;

typedef struct Pruner {
    Module *module;
    size_t budget; // For bodies.
    VECTOR(Needed) pending;
} Pruner;

static Bytes numeral(Arena *arena, uint32_t number) {
    Buffer name = {.arena = arena};
    buffer_printf(&name, "n%" PRIu32, number);
    return buffer_bytes(&name);
}

static void import_instead(Module *module, FunctionId id) {
    Function *const function = &module->functions.items[id];
    *function = (Function){.entity.imported = true, .type = function->type};
    VECTOR_PUSH(module->arena, module->imports,
                (Import){bytes_of("cut"), numeral(module->arena, id), SPACE_FUNCTION, id});
}

static void need(void *state, Space space, uint32_t id) {
    Pruner *const pruner = state;
    Module *const module = pruner->module;
    Entity *const entity = module_entity(module, space, id);
    if (!entity->removed) {
        return;
    }
    entity->removed = false;
    VECTOR_PUSH(module->arena, pruner->pending, (Needed){space, id});
    if (space == SPACE_FUNCTION && !entity->imported) {
        const size_t size = module->functions.items[id].body.bytes.size;
        if (size <= pruner->budget) {
            pruner->budget -= size;
        } else {
            import_instead(module, id);
        }
    }
}

static void need_segments(Pruner *pruner, Needed holder) {
    const Module *const module = pruner->module;
    for (ElementId id = 0; holder.space == SPACE_TABLE && id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (segment->mode == SEGMENT_ACTIVE && segment->table == holder.id) {
            need(pruner, SPACE_ELEMENT, id);
        }
    }
    for (DataId id = 0; holder.space == SPACE_MEMORY && id < module->data.count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        if (segment->mode == SEGMENT_ACTIVE && segment->memory == holder.id) {
            need(pruner, SPACE_DATA, id);
        }
    }
}

static void prune(Module *module, size_t budget, bool keeps_segments) {
    Pruner pruner = {.module = module, .budget = budget};
    const bool has_strings = (module->used_features & FEATURE_STRINGS) != 0;
    for (Space space = has_strings ? SPACE_FUNCTION : SPACE_TYPE; space < ENTITY_SPACE_COUNT;
         space++) {
        for (uint32_t id = module_entity_count(module, space); id-- > 0;) {
            module_entity(module, space, id)->removed = true;
        }
    }
    module_visit_roots(module, need, &pruner);
    while (pruner.pending.count != 0) {
        const Needed next = VECTOR_POP(pruner.pending);
        entity_visit_references(module, next.space, next.id, need, &pruner);
        if (keeps_segments) {
            need_segments(&pruner, next);
        }
    }
    module->custom_sections.count = 0;
}

void module_prune(Module *module) {
    prune(module, SIZE_MAX, true);
}

#define UNSHARE(arena, vector)                                                                     \
    ((vector).capacity = (vector).count,                                                           \
     (vector).items = arena_copy(arena, (vector).items, (vector).count * sizeof *(vector).items))

Module *module_cut(const Module *module, FunctionId function, size_t budget, Arena *arena) {
    Module *const part = ARENA_COPY(arena, Module, module, 1);
    part->arena = arena;
    UNSHARE(arena, part->types);
    UNSHARE(arena, part->functions);
    UNSHARE(arena, part->tables);
    UNSHARE(arena, part->memories);
    UNSHARE(arena, part->globals);
    UNSHARE(arena, part->tags);
    UNSHARE(arena, part->elements);
    UNSHARE(arena, part->data);
    UNSHARE(arena, part->strings);
    UNSHARE(arena, part->imports);
    const bool is_whole = budget == SIZE_MAX;
    part->start = is_whole ? part->start : NO_INDEX;
    part->exports.count = part->exports.capacity = 0;
    part->exports.items = NULL;
    VECTOR_PUSH(arena, part->exports, (Export){bytes_of("cut"), SPACE_FUNCTION, function});
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export export = module->exports.items[i];
        if (export.space == SPACE_MEMORY || (is_whole && export.space != SPACE_FUNCTION)) {
            VECTOR_PUSH(arena, part->exports, export);
        }
    }
    prune(part, budget, is_whole);
    return part;
}

#define APPEND(arena, vector, more)                                                                \
    do {                                                                                           \
        VECTOR_RESERVE(arena, vector, (more).count + 1);                                           \
        append_items((vector).items, &(vector).count, (more).items, (more).count,                  \
                     sizeof *(vector).items);                                                      \
    } while (0)

static void append_items(void *items, uint32_t *count, const void *more, uint32_t more_count,
                         size_t size) {
    if (more_count != 0) {
        memcpy((char *)items + *count * size, more, more_count * size);
        *count += more_count;
    }
}

static void append_entities(Module *module, const Module *donor) {
    Arena *const arena = module->arena;
    APPEND(arena, module->functions, donor->functions);
    APPEND(arena, module->tables, donor->tables);
    APPEND(arena, module->globals, donor->globals);
    APPEND(arena, module->tags, donor->tags);
    APPEND(arena, module->elements, donor->elements);
    APPEND(arena, module->data, donor->data);
    APPEND(arena, module->strings, donor->strings);
}

void module_join(Module *module, Module *donor) {
    Arena *const arena = module->arena;
    const bool shares_memory = module->memories.count != 0;
    if (donor->memories.count > 1 || (shares_memory && donor->memories.count != 0 &&
                                      donor->memories.items[0].limits.address_type !=
                                          module->memories.items[0].limits.address_type)) {
        fail(arena->failure, "the two modules cannot share a memory");
    }
    uint32_t firsts[ENTITY_SPACE_COUNT];
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        const uint32_t count = module_entity_count(donor, space);
        uint32_t *const map = ARENA_ARRAY(arena, uint32_t, count);
        firsts[space] = space == SPACE_MEMORY ? 0 : module_entity_count(module, space);
        for (uint32_t id = 0; id < count; id++) {
            map[id] = firsts[space] + id;
        }
        module_redirect(donor, space, map);
    }
    for (TypeId id = 0; id < donor->types.count; id++) {
        DefinedType type = donor->types.items[id];
        type.group += firsts[SPACE_TYPE];
        VECTOR_PUSH(arena, module->types, type);
        if (module->types.count == type.group + type.group_size) {
            module_canonicalize_group(module, type.group);
        }
    }
    append_entities(module, donor);
    if (!shares_memory && donor->memories.count != 0) {
        VECTOR_PUSH(arena, module->memories, donor->memories.items[0]);
    }
    for (uint32_t i = 0; i < donor->imports.count; i++) {
        Import import = donor->imports.items[i];
        import.id += firsts[import.space];
        if (import.space != SPACE_MEMORY || !shares_memory) {
            VECTOR_PUSH(arena, module->imports, import);
        }
    }
    module->used_features |= donor->used_features;
}

static InnerNames numerals(Arena *arena, uint32_t count) {
    InnerName *const names = ARENA_ARRAY(arena, InnerName, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = (InnerName){i, numeral(arena, i)};
    }
    return (InnerNames){names, count};
}

void module_name_everything(Module *module) {
    Arena *const arena = module->arena;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        function->entity.name = numeral(arena, id);
        if (function_has_body(function)) {
            const uint32_t count = module_function_type(module, id)->parameters.count +
                                   locals_count(&function->body, arena->failure);
            function->local_names = numerals(arena, count);
        }
    }
    for (TypeId id = 0; id < module->types.count; id++) {
        DefinedType *const type = &module->types.items[id];
        type->field_names = numerals(arena, type->kind == KIND_STRUCT ? type->fields.count : 0);
    }
}
