#include "wasm/mentions.h"

#include "support/bits.h"

// One walk over the places that hold ids serves both visiting and redirecting.
typedef struct Walk {
    ReferenceVisitor *visit; // NULL when redirecting.
    void *state;
    IdMaps maps;
    Arena *arena;
} Walk;

void collect_function(void *state, Space space, uint32_t id) {
    if (space == SPACE_FUNCTION) {
        bit_set_add(*(const BitSet *)state, id);
    }
}

void code_visit_references(const Code *code, ReferenceVisitor *visit, void *state) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        visit(state, reference_space(code->references[i]), code->references[i].id);
    }
    if (code->accesses_first_memory) {
        visit(state, SPACE_MEMORY, 0);
    }
}

void code_redirect(Code *code, const IdMaps *maps, Arena *arena) {
    if (!code_is_affected(code, maps)) {
        return;
    }
    const size_t size = code_patched_size(code, maps);
    uint8_t *const bytes = arena_allocate(arena, size);
    Reference *const references = ARENA_ARRAY(arena, Reference, code->reference_count);
    code_patch(code, maps, bytes, references);
    code->provenance = code_patch_provenance(code, maps, arena);
    code->bytes = (Bytes){bytes, size};
    code->references = references;
}

static void walk_code(const Walk *walk, Code *code) {
    if (walk->visit != NULL) {
        code_visit_references(code, walk->visit, walk->state);
    } else {
        code_redirect(code, &walk->maps, walk->arena);
    }
}

static void walk_id(const Walk *walk, Space space, uint32_t *id) {
    if (walk->visit != NULL) {
        walk->visit(walk->state, space, *id);
    } else {
        *id = id_maps_apply(&walk->maps, space, *id);
    }
}

static void walk_value_type(const Walk *walk, ValueType *type) {
    if (type_names_id(*type)) {
        TypeId id = type_heap(*type);
        walk_id(walk, SPACE_TYPE, &id);
        if (id != type_heap(*type)) {
            *type = type_with_heap(*type, id);
        }
    }
}

// Lists are immutable, so the first change copies one.
static void walk_type_list(const Walk *walk, TypeList *list) {
    ValueType *copy = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        ValueType type = list->items[i];
        walk_value_type(walk, &type);
        if (type != list->items[i]) {
            if (copy == NULL) {
                copy = ARENA_COPY(walk->arena, ValueType, list->items, list->count);
                list->items = copy;
            }
            copy[i] = type;
        }
    }
}

static void walk_defined_type(const Walk *walk, DefinedType *type) {
    if (type->supertype != NO_INDEX) {
        walk_id(walk, SPACE_TYPE, &type->supertype);
    }
    walk_type_list(walk, &type->parameters);
    walk_type_list(walk, &type->results);
    walk_type_list(walk, &type->fields);
    walk_value_type(walk, &type->descriptor);
    walk_value_type(walk, &type->described);
}

static void walk_element_segment(const Walk *walk, ElementSegment *segment) {
    walk_value_type(walk, &segment->type);
    if (segment->mode == SEGMENT_ACTIVE) {
        walk_id(walk, SPACE_TABLE, &segment->table);
        walk_code(walk, &segment->offset);
    }
    for (uint32_t i = 0; i < segment->items.count; i++) {
        ElementItem *const item = &segment->items.items[i];
        if (item->expression != NULL) {
            walk_code(walk, item->expression);
        } else {
            walk_id(walk, SPACE_FUNCTION, &item->function);
        }
    }
}

// All but a function's body.
static void walk_entity(const Walk *walk, const Module *module, Space space, uint32_t id) {
    switch (space) {
    case SPACE_TYPE:
        walk_defined_type(walk, &module->types.items[id]);
        break;
    case SPACE_FUNCTION:
        walk_id(walk, SPACE_TYPE, &module->functions.items[id].type);
        break;
    case SPACE_TABLE:
        walk_value_type(walk, &module->tables.items[id].element_type);
        walk_code(walk, &module->tables.items[id].initializer);
        break;
    case SPACE_GLOBAL:
        walk_value_type(walk, &module->globals.items[id].type);
        walk_code(walk, &module->globals.items[id].initializer);
        break;
    case SPACE_TAG:
        walk_id(walk, SPACE_TYPE, &module->tags.items[id].type);
        break;
    case SPACE_ELEMENT:
        walk_element_segment(walk, &module->elements.items[id]);
        break;
    case SPACE_DATA:
        if (module->data.items[id].mode == SEGMENT_ACTIVE) {
            walk_id(walk, SPACE_MEMORY, &module->data.items[id].memory);
            walk_code(walk, &module->data.items[id].offset);
        }
        break;
    default:
        break;
    }
}

void entity_visit_references(const Module *module, Space space, uint32_t id,
                             ReferenceVisitor *visit, void *state) {
    walk_entity(&(Walk){.visit = visit, .state = state, .arena = module->arena}, module, space, id);
    if (space == SPACE_FUNCTION) {
        code_visit_references(&module->functions.items[id].body, visit, state);
    } else if (space == SPACE_TYPE && module->types.items[id].group_size > 1) {
        const DefinedType *const type = &module->types.items[id];
        visit(state, SPACE_TYPE, type->group + (id + 1 - type->group) % type->group_size);
    }
}

void entity_redirect(Module *module, Space space, uint32_t id, const IdMaps *maps) {
    walk_entity(&(Walk){.maps = *maps, .arena = module->arena}, module, space, id);
}

void module_visit_roots(const Module *module, ReferenceVisitor *visit, void *state) {
    for (uint32_t i = 0; i < module->exports.count; i++) {
        visit(state, module->exports.items[i].space, module->exports.items[i].id);
    }
    if (module->start != NO_INDEX) {
        visit(state, SPACE_FUNCTION, module->start);
    }
}

void module_visit_outside_code(const Module *module, ReferenceVisitor *visit, void *state) {
    static const Space holders[] = {SPACE_TABLE, SPACE_GLOBAL, SPACE_ELEMENT, SPACE_DATA};
    module_visit_roots(module, visit, state);
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        const uint32_t count = module_entity_count(module, holders[i]);
        for (uint32_t id = 0; id < count; id++) {
            if (!module_entity(module, holders[i], id)->removed) {
                entity_visit_references(module, holders[i], id, visit, state);
            }
        }
    }
}

typedef struct Redirection {
    Module *module;
    const IdMaps *maps;
} Redirection;

static void redirect_body(void *state, Worker *worker, uint32_t function) {
    const Redirection *const redirection = state;
    code_redirect(&redirection->module->functions.items[function].body, redirection->maps,
                  &worker->bodies);
}

static void redirect_space(void *state, Worker *worker, uint32_t chore) {
    const Space holder = (Space)chore;
    const Redirection *const redirection = state;
    const Module *const module = redirection->module;
    const Walk walk = {.maps = *redirection->maps, .arena = &worker->lasting};
    const uint32_t count = module_entity_count(module, holder);
    for (uint32_t id = 0; id < count; id++) {
        if (!module_entity(module, holder, id)->removed) {
            walk_entity(&walk, module, holder, id);
        }
    }
}

void module_redirect(Module *module, Space space, const uint32_t *map) {
    Walk walk = {.arena = module->arena};
    walk.maps.spaces[space] = map;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        walk_id(&walk, module->exports.items[i].space, &module->exports.items[i].id);
    }
    if (module->start != NO_INDEX) {
        walk_id(&walk, SPACE_FUNCTION, &module->start);
    }
    Redirection redirection = {module, &walk.maps};
    module_for_each_body_beside(module, (Chores){ENTITY_SPACE_COUNT, redirect_space, &redirection},
                                redirect_body, &redirection);
    module_invalidate_analyses(module);
}

void module_redirect_duplicate_types(Module *module, Arena *scratch) {
    TypeId *const map = ARENA_ARRAY(scratch, TypeId, module->types.count);
    bool has_duplicates = false;
    for (TypeId id = 0; id < module->types.count; id++) {
        DefinedType *const type = &module->types.items[id];
        map[id] = type->canonical;
        has_duplicates |= type->canonical != id && !type->entity.removed;
        // It would become another type if it named the originals in place of its own group.
        type->entity.removed |= type->canonical != id;
    }
    if (has_duplicates) {
        module_redirect(module, SPACE_TYPE, map);
    }
}
