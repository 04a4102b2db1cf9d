#include "types/regroup.h"

#include "types/type_order.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

static DefinedType alone_at(DefinedType type, TypeId id) {
    type.canonical = id;
    type.group = id;
    type.group_size = 1;
    return type;
}

TypeId types_add(Module *module, DefinedType definition) {
    const TypeId id = module->types.count;
    VECTOR_PUSH(module->arena, module->types, alone_at(definition, id));
    return id;
}

// Moves each definition to its index, and returns the new id of each old one. The ids that are left
// over stay, as removed types, since removed entities may still hold them.
static const TypeId *move_definitions(const TypeGraph *graph, const TypeLayout *layout) {
    Module *const module = graph->module;
    const uint32_t count = module->types.count;
    DefinedType *const types = module->types.items;
    DefinedType *const moved = ARENA_ARRAY(graph->arena, DefinedType, layout->ids.count);
    TypeId *const map = ARENA_ZEROS(graph->arena, TypeId, count);
    for (uint32_t index = 0; index < layout->ids.count; index++) {
        moved[index] = types[layout->ids.items[index]];
        map[layout->ids.items[index]] = index;
    }
    const DefinedType vacant = {.entity.removed = true, .is_final = true, .supertype = NO_INDEX};
    for (TypeId id = 0; id < count; id++) {
        map[id] = map[graph->nodes.items[id].forward];
        types[id] = id < layout->ids.count ? moved[id] : alone_at(vacant, id);
        types[id].entity.removed = id >= layout->ids.count;
    }
    return map;
}

static void complete_group(Module *module, TypeId first, TypeId end) {
    DefinedType *const types = module->types.items;
    for (DefinedType *type = &types[first]; type != &types[end]; type++) {
        type->group = first;
        type->group_size = end - first;
        type->depth = type->supertype == NO_INDEX ? 0 : types[type->supertype].depth + 1;
        type->lacks_default = false;
        for (uint32_t i = 0; i < type->fields.count; i++) {
            type->lacks_default |= !type_is_defaultable(type->fields.items[i]);
        }
    }
    module_canonicalize_group(module, first);
}

static void adopt_layout(const TypeGraph *graph, const TypeLayout *layout) {
    Module *const module = graph->module;
    module_redirect(module, SPACE_TYPE, move_definitions(graph, layout));
    module->order[SPACE_TYPE] = (IndexVector){0};
    module->type_groups = hash_table_make(module->arena, layout->ids.count);
    const TypeId *const ids = layout->ids.items;
    for (TypeId first = 0, end = 1; end <= layout->ids.count; end++) {
        if (end == layout->ids.count ||
            layout->group_of[ids[end]] != layout->group_of[ids[first]]) {
            complete_group(module, first, end);
            first = end;
        }
    }
}

static TypeLayout choose_layout(TypeGraph *graph, Grouping grouping) {
    if (grouping == GROUPS_KEPT) {
        return type_graph_group(graph, MATES_PRESENT);
    }
    const TypeLayout smallest = type_layout_arrange(graph, type_graph_group(graph, MATES_NONE));
    if (grouping == GROUPS_SMALLEST) {
        return smallest;
    }
    const TypeLayout single = type_layout_arrange(graph, type_graph_group(graph, MATES_ALL));
    return type_layout_cost(graph, &single) < type_layout_cost(graph, &smallest) ? single
                                                                                 : smallest;
}

void types_regroup(Module *module, const PublicTypes *public_types, Grouping grouping,
                   Arena *arena) {
    const ArenaMark mark = arena_mark(arena);
    TypeGraph graph = type_graph_make(module, public_types, arena);
    for (uint32_t i = 0; i < graph.used.count; i++) {
        const TypeId above = graph.nodes.items[graph.used.items[i]].supertype;
        if (above != NO_INDEX) {
            module->types.items[above].is_final = false;
        }
    }
    const TypeLayout layout = choose_layout(&graph, grouping);
    adopt_layout(&graph, &layout);
    arena_release(arena, mark);
}
