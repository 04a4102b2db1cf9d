#include "link/copier.h"

#include "binary/encode.h"
#include "binary/format.h"
#include "link/first_memory.h"
#include "support/sort.h"
#include "wasm/subtyping.h"

// The id of a type until it has been placed.
#define UNPLACED (NO_INDEX - 1)

Copier copier_make(Module *from) {
    Copier copier = {.from = from};
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        const size_t aliases = space == SPACE_MEMORY;
        copier.ids[space] =
            ARENA_ONES(from->arena, uint32_t, module_entity_count(from, space) + aliases);
    }
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        copier.hints[kind] = hint_index_make(from, kind, from->arena);
    }
    return copier;
}

void copier_start(Copier *copier, Module *to, Origin shift) {
    while (copier->originals.count != 0) {
        const Original original = VECTOR_POP(copier->originals);
        copier->ids[original.space][original.id] = NO_INDEX;
    }
    copier->to = to;
    copier->shift = shift;

    const Module *const from = copier->from;
    to->used_features |= from->used_features;
    to->declared_features |= from->declared_features;
    to->allowed_features |= from->allowed_features;
    to->uses_legacy_exceptions |= from->uses_legacy_exceptions;
    to->uses_exnref |= from->uses_exnref;
    to->has_removable_calls |= from->has_removable_calls;
    to->tracks_origins |= from->tracks_origins;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        measures_raise(&to->measures, measure, from->measures.of[measure]);
    }
}

// Choosing

void copier_bind(Copier *copier, Space space, uint32_t id, uint32_t counterpart) {
    assert(copier->ids[space][id] == NO_INDEX);
    copier->ids[space][id] = counterpart;
    VECTOR_PUSH(copier->from->arena, copier->originals, (Original){space, id, false});
}

static void append_entity(Module *to, const Module *from, Space space, uint32_t id) {
    switch (space) {
    case SPACE_TYPE:
        VECTOR_PUSH(to->arena, to->types, from->types.items[id]);
        break;
    case SPACE_FUNCTION:
        VECTOR_PUSH(to->arena, to->functions, from->functions.items[id]);
        break;
    case SPACE_TABLE:
        VECTOR_PUSH(to->arena, to->tables, from->tables.items[id]);
        break;
    case SPACE_MEMORY:
        VECTOR_PUSH(to->arena, to->memories, from->memories.items[id]);
        break;
    case SPACE_GLOBAL:
        VECTOR_PUSH(to->arena, to->globals, from->globals.items[id]);
        break;
    case SPACE_TAG:
        VECTOR_PUSH(to->arena, to->tags, from->tags.items[id]);
        break;
    case SPACE_ELEMENT:
        VECTOR_PUSH(to->arena, to->elements, from->elements.items[id]);
        break;
    case SPACE_DATA:
        VECTOR_PUSH(to->arena, to->data, from->data.items[id]);
        break;
    default:
        VECTOR_PUSH(to->arena, to->strings, from->strings.items[id]);
        break;
    }
}

void copier_copy(Copier *copier, Space space, uint32_t id) {
    if (space == SPACE_TYPE) {
        copier_bind(copier, space, id, UNPLACED);
    } else {
        copier_bind(copier, space, id, module_entity_count(copier->to, space));
        append_entity(copier->to, copier->from, space, id);
    }
    VECTOR_LAST(copier->originals).is_copied = true;
}

void copier_import(Copier *copier, Space space, uint32_t id, Bytes module, Bytes name) {
    Module *const to = copier->to;
    copier_copy(copier, space, id);
    const uint32_t copy = copier->ids[space][id];
    if (space == SPACE_FUNCTION) {
        Function *const function = &to->functions.items[copy];
        *function = (Function){.entity = function->entity,
                               .type = function->type,
                               .is_inexact = !function_is_exact(function)};
    } else if (space == SPACE_TABLE) {
        to->tables.items[copy].initializer = (Code){0};
    } else if (space == SPACE_GLOBAL) {
        to->globals.items[copy].initializer = (Code){0};
    }
    module_entity(to, space, copy)->imported = true;
    VECTOR_PUSH(to->arena, to->imports, (Import){module, name, space, copy});
}

typedef struct Closure {
    Copier *copier;
    ReferenceVisitor *supply;
    void *state;
} Closure;

static void require(void *state, Space space, uint32_t id) {
    const Closure *const closure = state;
    if (closure->copier->ids[space][id] != NO_INDEX) {
        return;
    }
    if (space == SPACE_TYPE || space == SPACE_STRING) {
        copier_copy(closure->copier, space, id);
    } else {
        closure->supply(closure->state, space, id);
    }
}

void copier_close(Copier *copier, ReferenceVisitor *supply, void *state) {
    Closure closure = {copier, supply, state};
    for (ValueType unit = TYPE_I8; unit <= TYPE_I16; unit++) {
        const TypeId array = module_find_string_array(copier->from, unit);
        if (array != NO_INDEX && (copier->from->used_features & FEATURE_STRINGS) != 0) {
            require(&closure, SPACE_TYPE, array);
        }
    }
    for (uint32_t i = 0; i < copier->originals.count; i++) {
        const Original original = copier->originals.items[i];
        if (!original.is_copied) {
            continue;
        }
        // An import has lost its code, and so needs less than its original does.
        const uint32_t copy = copier->ids[original.space][original.id];
        const bool is_import =
            copy != UNPLACED && module_entity(copier->to, original.space, copy)->imported;
        entity_visit_references(is_import ? copier->to : copier->from, original.space,
                                is_import ? copy : original.id, require, &closure);
    }
}

// Finishing

static IdMaps id_maps(const Copier *copier) {
    IdMaps maps;
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        maps.spaces[space] = copier->ids[space];
    }
    return maps;
}

// Appends a recursion group, unless the destination has the same.
static void place_group(Copier *copier, TypeId group) {
    Module *const to = copier->to;
    const IdMaps maps = id_maps(copier);
    const uint32_t size = copier->from->types.items[group].group_size;
    const TypeId first = to->types.count;
    for (uint32_t i = 0; i < size; i++) {
        append_entity(to, copier->from, SPACE_TYPE, group + i);
        VECTOR_LAST(to->types).group = first;
        VECTOR_LAST(to->types).entity.removed = false;
        copier->ids[SPACE_TYPE][group + i] = first + i;
    }
    for (uint32_t i = 0; i < size; i++) {
        entity_redirect(to, SPACE_TYPE, first + i, &maps);
    }
    module_canonicalize_group(to, first);
    for (uint32_t i = 0; i < size; i++) {
        copier->ids[SPACE_TYPE][group + i] = to->types.items[first + i].canonical;
    }
    if (to->types.items[first].canonical != first) {
        to->types.count = first;
    }
}

// The ids of the copied originals of one space, ascending.
static IndexVector copied_ids(const Copier *copier, Space space) {
    Arena *const arena = copier->to->arena;
    VECTOR(SortKey) keys = {0};
    for (uint32_t i = 0; i < copier->originals.count; i++) {
        const Original original = copier->originals.items[i];
        if (original.space == space && original.is_copied) {
            VECTOR_PUSH(arena, keys, original.id);
        }
    }
    sort_keys(keys.items, keys.count);
    IndexVector ids = {0};
    VECTOR_RESERVE(arena, ids, keys.count);
    for (; ids.count < keys.count; ids.count++) {
        ids.items[ids.count] = sort_key_id(keys.items[ids.count]);
    }
    return ids;
}

static void place_types(Copier *copier) {
    const IndexVector types = copied_ids(copier, SPACE_TYPE);
    for (uint32_t i = 0; i < types.count; i++) {
        if (copier->ids[SPACE_TYPE][types.items[i]] == UNPLACED) {
            place_group(copier, types.items[i]);
        }
    }
}

static const Provenance *shift_provenance(const Provenance *provenance, Origin shift,
                                          Arena *arena) {
    if (provenance == NULL || shift == 0) {
        return provenance;
    }
    Provenance *const shifted = ARENA_COPY(arena, Provenance, provenance, 1);
    Landmark *const landmarks =
        ARENA_COPY(arena, Landmark, shifted->landmarks, shifted->landmark_count);
    for (uint32_t i = 0; i < shifted->landmark_count; i++) {
        landmarks[i].origin += landmarks[i].origin != NO_ORIGIN ? shift : 0;
    }
    shifted->landmarks = landmarks;
    return shifted;
}

typedef struct BodyCopying {
    const Copier *copier;
    IdMaps maps;
    IndexVector functions;
} BodyCopying;

static void copy_body(void *state, Worker *worker, uint32_t item) {
    const BodyCopying *const copying = state;
    const Copier *const copier = copying->copier;
    const FunctionId id = copying->functions.items[item];
    Function *const copy = &copier->to->functions.items[copier->ids[SPACE_FUNCTION][id]];
    if (function_has_body(copy)) {
        copy->body = copier->from->functions.items[id].body;
        code_redirect(&copy->body, &copying->maps, &worker->bodies);
        copy->body.provenance =
            shift_provenance(copy->body.provenance, copier->shift, &worker->bodies);
        copy->origin += copy->origin != NO_ORIGIN ? copier->shift : 0;
    }
}

static void finish(Copier *copier) {
    place_types(copier);
    uint32_t *const memories = copier->ids[SPACE_MEMORY];
    if (memories[0] != 0 && memories[0] != NO_INDEX) {
        memories[alias_first_memory(copier->from)] = memories[0];
    }
    BodyCopying copying = {copier, id_maps(copier), copied_ids(copier, SPACE_FUNCTION)};
    for (uint32_t i = 0; i < copier->originals.count; i++) {
        const Original original = copier->originals.items[i];
        if (original.is_copied && original.space != SPACE_TYPE) {
            entity_redirect(copier->to, original.space, copier->ids[original.space][original.id],
                            &copying.maps);
        }
    }
    context_run(copier->to->context, copying.functions.count, NULL, copy_body, &copying);
}

// Hints

// The writer takes the hints on whole functions from their section, and writes those on
// instructions only if there is one.
static void copy_function_hints(const Copier *copiers, uint32_t count, HintKind kind) {
    Module *const to = copiers->to;
    Buffer entries = {.arena = to->arena};
    uint32_t entry_count = 0;
    bool has_section = false;
    for (const Copier *copier = copiers; copier != copiers + count; copier++) {
        const HintIndex *const index = &copier->hints[kind];
        has_section |= index->section != NULL;
        for (uint32_t i = 0; index->section != NULL && i < copier->originals.count; i++) {
            const Original original = copier->originals.items[i];
            if (original.space != SPACE_FUNCTION || !original.is_copied) {
                continue;
            }
            HintCursor cursor = hint_cursor_make(copier->from, index, original.id);
            const uint8_t value = hint_cursor_take(&cursor, 0);
            if (value != NO_HINT) {
                write_unsigned(&entries, copier->ids[SPACE_FUNCTION][original.id]);
                write_unsigned(&entries, 1);
                hint_write(&entries, kind, 0, value);
                entry_count++;
            }
        }
    }
    if (has_section) {
        Buffer contents = {.arena = to->arena};
        write_unsigned(&contents, entry_count);
        buffer_append(&contents, buffer_bytes(&entries));
        // Engines want hints before the code.
        VECTOR_PUSH(to->arena, to->custom_sections,
                    (CustomSection){bytes_of(hint_name(kind)), buffer_bytes(&contents),
                                    SECTION_DATA_COUNT});
    }
}

static void copy_instruction_hints(const Copier *copier) {
    Module *const to = copier->to;
    const Module *const from = copier->from;
    if (copier->shift == 0) {
        to->hints.items = from->hints.items;
        to->hints.count = to->hints.capacity = from->hints.count;
        return;
    }
    for (uint32_t i = 0; i < from->hints.count; i++) {
        VECTOR_PUSH(to->arena, to->hints, from->hints.items[i]);
        VECTOR_LAST(to->hints).origin += copier->shift;
    }
}

void copiers_finish(Copier *copiers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        finish(&copiers[i]);
        copy_instruction_hints(&copiers[i]);
    }
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        copy_function_hints(copiers, count, kind);
    }
    module_invalidate_analyses(copiers->to);
}
