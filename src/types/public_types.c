#include "types/public_types.h"

#include "analysis/exposure.h"
#include "types/definition.h"
#include "wasm/subtyping.h"

typedef struct Search {
    const Module *module;
    Arena *arena;
    bool closed_world;
    BitSet passed;
    BitSet reached; // By canonical id, as are the next two.
    uint32_t *first_subtype;
    uint32_t *next_sibling;
    IndexVector pending;
    bool is_exposed[KIND_ARRAY + 1]; // Whether every type of the kind has been reached.
} Search;

static void reach(Search *search, TypeId id) {
    id = search->module->types.items[id].canonical;
    if (bit_set_add(search->reached, id)) {
        VECTOR_PUSH(search->arena, search->pending, id);
    }
}

static void expose_kind(Search *search, TypeKind kind) {
    const Module *const module = search->module;
    for (TypeId id = 0; !search->is_exposed[kind] && id < module->types.count; id++) {
        if (module->types.items[id].kind == kind && !module->types.items[id].entity.removed) {
            reach(search, id);
            bit_set_add(search->passed, module->types.items[id].canonical);
        }
    }
    search->is_exposed[kind] = true;
}

static void reach_value_type(Search *search, ValueType type) {
    const HeapType heap = type_heap(type);
    if (type_names_id(type)) {
        reach(search, heap);
        bit_set_add(search->passed, search->module->types.items[heap].canonical);
    } else if (type_is_reference(type) && !search->closed_world) {
        const bool is_wide = heap == HEAP_EQ || heap == HEAP_ANY || heap == HEAP_EXTERN;
        if (is_wide || heap == HEAP_STRUCT) {
            expose_kind(search, KIND_STRUCT);
        }
        if (is_wide || heap == HEAP_ARRAY) {
            expose_kind(search, KIND_ARRAY);
        }
        if (heap == HEAP_FUNC) {
            expose_kind(search, KIND_FUNCTION);
        }
    }
}

static void reach_from_entity(Search *search, Space space, uint32_t id) {
    const Module *const module = search->module;
    if (module_entity(module, space, id)->removed) {
        return;
    }
    if (space == SPACE_FUNCTION) {
        reach(search, module->functions.items[id].type);
    } else if (space == SPACE_TAG) {
        reach(search, module->tags.items[id].type);
    } else if (space == SPACE_GLOBAL) {
        reach_value_type(search, module->globals.items[id].type);
    } else if (space == SPACE_TABLE) {
        const ValueType element = module->tables.items[id].element_type;
        reach_value_type(search, element);
        if (heap_top(module, type_heap(element)) == HEAP_FUNC) {
            expose_kind(search, KIND_FUNCTION);
        }
    }
}

static void reach_boundary(Search *search) {
    const Module *const module = search->module;
    const Boundary boundary = *boundary_of(module);
    for (uint32_t i = 0; i < boundary.count; i++) {
        reach_from_entity(search, boundary.items[i].space, boundary.items[i].id);
    }
    // JavaScript checks the arguments of the functions that it calls against their types.
    const BitSet callees = js_callees(module, search->arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (bit_set_has(callees, id)) {
            reach_from_entity(search, SPACE_FUNCTION, id);
        }
    }
    for (ValueType unit = TYPE_I8; unit <= TYPE_I16; unit++) {
        const TypeId array = implicit_array(module, unit);
        if (array != NO_INDEX) {
            reach(search, array);
        }
    }
}

static void list_subtypes(Search *search) {
    const Module *const module = search->module;
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        if (definition_counts(module, id) && type->supertype != NO_INDEX) {
            uint32_t *const first = &search->first_subtype[definition_parent(module, id)];
            search->next_sibling[id] = *first;
            *first = id;
        }
    }
}

static void look_into(Search *search, TypeId id) {
    const DefinedType *const type = &search->module->types.items[id];
    reach(search, definition_next_mate(type, id));
    if (type->supertype != NO_INDEX) {
        reach(search, type->supertype);
    }
    for (uint32_t slot = 0; slot < definition_slot_count(type); slot++) {
        reach_value_type(search, definition_slot(type, slot));
    }
    for (TypeId below = search->first_subtype[id]; below != NO_INDEX;
         below = search->next_sibling[below]) {
        reach(search, below);
    }
}

PublicTypes public_types_find(const Module *module, bool closed_world, Arena *arena) {
    const uint32_t count = module->types.count;
    Search search = {.module = module,
                     .arena = arena,
                     .closed_world = closed_world,
                     .passed = bit_set_make(arena, count),
                     .reached = bit_set_make(arena, count),
                     .first_subtype = ARENA_ONES(arena, uint32_t, count),
                     .next_sibling = ARENA_ARRAY(arena, uint32_t, count)};
    if (!closed_world) {
        list_subtypes(&search);
    }
    reach_boundary(&search);
    while (search.pending.count != 0) {
        look_into(&search, VECTOR_POP(search.pending));
    }

    PublicTypes types = {.set = search.reached, .passed = search.passed, .count = count};
    const bool lacks_gc = (module->used_features & FEATURE_GC) == 0;
    for (TypeId id = 0; id < count; id++) {
        if (lacks_gc || bit_set_has(types.set, module->types.items[id].canonical)) {
            bit_set_add(types.set, id);
        } else {
            types.has_private |= !module->types.items[id].entity.removed;
        }
    }
    return types;
}
