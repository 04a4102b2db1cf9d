#include "analysis/contents/hierarchy.h"

#include "support/sort.h"

// Each comes after its parent.
static const struct {
    HeapType heap;
    HeapType parent;
} ABSTRACT_TYPES[ABSTRACT_HEAP_COUNT] = {
    {HEAP_ANY, HEAP_ANY},       {HEAP_EQ, HEAP_ANY},   {HEAP_I31, HEAP_EQ},
    {HEAP_STRUCT, HEAP_EQ},     {HEAP_ARRAY, HEAP_EQ}, {HEAP_FUNC, HEAP_FUNC},
    {HEAP_EXTERN, HEAP_EXTERN}, {HEAP_EXN, HEAP_EXN},  {HEAP_STRING, HEAP_EXTERN},
    {HEAP_CONT, HEAP_CONT},
};

static HeapType parent_of(const Module *module, TypeId id) {
    const DefinedType *const type = &module->types.items[id];
    return type->supertype == NO_INDEX ? kind_heap(type->kind)
                                       : module->types.items[type->supertype].canonical;
}

static void attach(const Hierarchy *hierarchy, HeapType heap, HeapType parent) {
    const HeapPlace above = *hierarchy_place(hierarchy, parent);
    hierarchy->places[heap_number(heap)] =
        (HeapPlace){.parent = parent,
                    .root = heap == parent ? heap : above.root,
                    .size = 1,
                    .level = (uint16_t)(heap == parent ? 0 : above.level + 1)};
}

// Gives every type its parent, and lists them with parents first.
static HeapType *attach_types(Hierarchy *hierarchy, Arena *arena) {
    const Module *const module = hierarchy->module;
    HeapType *const order = ARENA_ARRAY(arena, HeapType, heap_number(module->types.count));
    for (uint32_t i = 0; i < ABSTRACT_HEAP_COUNT; i++) {
        attach(hierarchy, ABSTRACT_TYPES[i].heap, ABSTRACT_TYPES[i].parent);
        order[hierarchy->count++] = ABSTRACT_TYPES[i].heap;
    }
    SortKey *const keys = ARENA_ARRAY(arena, SortKey, module->types.count);
    uint32_t count = 0;
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        if (!type->entity.removed) {
            keys[count++] = sort_key(type->depth, type->canonical);
        }
    }
    sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++) {
        const TypeId id = sort_key_id(keys[i]);
        if (hierarchy_place(hierarchy, id)->size == 0) {
            attach(hierarchy, id, parent_of(module, id));
            order[hierarchy->count++] = id;
        }
    }
    return order;
}

Hierarchy hierarchy_make(const Module *module, Arena *arena) {
    const uint32_t limit = heap_number(module->types.count);
    Hierarchy hierarchy = {.module = module,
                           .places = ARENA_ZEROS(arena, HeapPlace, limit),
                           .by_rank = ARENA_ARRAY(arena, HeapType, limit)};
    const ArenaMark mark = arena_mark(arena);
    const HeapType *const order = attach_types(&hierarchy, arena);
    for (uint32_t i = hierarchy.count; i-- > 0;) {
        const HeapPlace *const place = hierarchy_place(&hierarchy, order[i]);
        HeapPlace *const above = &hierarchy.places[heap_number(place->parent)];
        if (above != place) {
            above->size += place->size;
            if (above->height <= place->height) {
                above->height = (uint16_t)(place->height + 1);
            }
        }
    }

    uint32_t *const next_child = ARENA_ARRAY(arena, uint32_t, limit);
    uint32_t next_root = 0;
    for (uint32_t i = 0; i < hierarchy.count; i++) {
        HeapPlace *const place = &hierarchy.places[heap_number(order[i])];
        uint32_t *const next =
            place->level == 0 ? &next_root : &next_child[heap_number(place->parent)];
        place->rank = *next;
        *next += place->size;
        next_child[heap_number(order[i])] = place->rank + 1;
        hierarchy.by_rank[place->rank] = order[i];
    }
    arena_release(arena, mark);
    return hierarchy;
}
