// Groups are the strongly connected components of the mentions, plus a ring through the types that
// are to be *mates*. Two private groups that look alike become one, in which their positions keep
// the members apart. One that looks like a public group gets a *brand*: an unused empty struct.
#include "types/type_graph.h"

#include "analysis/census.h"
#include "support/sort.h"
#include "types/definition.h"
#include "wasm/mentions.h"

// Finding the types in use

static TypeId mark_used(TypeGraph *graph, TypeId id) {
    id = graph->nodes.items[id].forward;
    if (!graph->nodes.items[id].is_used) {
        graph->nodes.items[id].is_used = true;
        VECTOR_PUSH(graph->arena, graph->used, id);
    }
    return id;
}

static TypeId count_use(TypeGraph *graph, TypeId id, bool is_signed) {
    id = mark_used(graph, id);
    TypeNode *const node = &graph->nodes.items[id];
    ++*(is_signed ? &node->signed_uses : &node->unsigned_uses);
    return id;
}

static void count_index(void *state, Space space, uint32_t id) {
    if (space == SPACE_TYPE) {
        count_use(state, id, false);
    }
}

static void count_uses_in_code(TypeGraph *graph, const Code *code) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (reference_space(code->references[i]) == SPACE_TYPE) {
            count_use(graph, code->references[i].id, code->references[i].use == USE_SIGNED_TYPE);
        }
    }
}

static void count_uses_in_bodies(TypeGraph *graph) {
    const Mentions *const mentions = census_of(graph->module, SPACE_TYPE);
    for (TypeId id = 0; id < graph->module->types.count; id++) {
        if (mentions[id].count != 0) {
            TypeNode *const node = &graph->nodes.items[mark_used(graph, id)];
            node->signed_uses += mentions[id].as_value;
            node->unsigned_uses += mentions[id].count - mentions[id].as_value;
        }
    }
}

static void count_uses_in_entity(TypeGraph *graph, Space space, uint32_t id) {
    const Module *const module = graph->module;
    if (space == SPACE_FUNCTION) {
        count_use(graph, module->functions.items[id].type, false);
    } else if (space == SPACE_GLOBAL) {
        const Global *const global = &module->globals.items[id];
        count_uses_in_code(graph, &global->initializer);
        if (type_names_id(global->type)) {
            count_use(graph, type_heap(global->type), true);
        }
    } else {
        entity_visit_references(module, space, id, count_index, graph);
    }
}

static void list_mentions(TypeGraph *graph, TypeId id) {
    const DefinedType *const type = &graph->module->types.items[id];
    TypeNode *const node = &graph->nodes.items[id];
    node->first_mention = graph->mentions.count;
    if (type->supertype != NO_INDEX) {
        node->supertype = count_use(graph, type->supertype, false);
        VECTOR_PUSH(graph->arena, graph->mentions, node->supertype);
    }
    for (uint32_t slot = 0; slot < definition_slot_count(type); slot++) {
        if (type_names_id(definition_slot(type, slot))) {
            const TypeId named = count_use(graph, type_heap(definition_slot(type, slot)), true);
            VECTOR_PUSH(graph->arena, graph->mentions, named);
        }
    }
    const ValueType partners[] = {type->described, type->descriptor};
    for (size_t i = 0; i < COUNT_OF(partners); i++) {
        if (partners[i] != TYPE_NONE) {
            VECTOR_PUSH(graph->arena, graph->mentions,
                        count_use(graph, type_heap(partners[i]), false));
        }
    }
    node->mention_count = graph->mentions.count - node->first_mention;
    if (type_is_public(graph->public_types, id)) {
        mark_used(graph, definition_next_mate(type, id));
    }
}

// Follows a chain of merges, and shortens it.
static TypeId final_canonical(DefinedType *types, TypeId id) {
    while (types[id].canonical != id) {
        types[id].canonical = types[types[id].canonical].canonical;
        id = types[id].canonical;
    }
    return id;
}

TypeGraph type_graph_make(Module *module, const PublicTypes *public_types, Arena *arena) {
    TypeGraph graph = {.module = module, .public_types = public_types, .arena = arena};
    VECTOR_RESERVE(arena, graph.nodes, module->types.count + 1);
    for (TypeId id = 0; id < module->types.count; id++) {
        graph.nodes.items[graph.nodes.count++] =
            (TypeNode){.forward = final_canonical(module->types.items, id), .supertype = NO_INDEX};
    }
    count_uses_in_bodies(&graph);
    for (Space space = SPACE_TYPE + 1; space < ENTITY_SPACE_COUNT; space++) {
        const uint32_t count = module_entity_count(module, space);
        for (uint32_t id = 0; id < count; id++) {
            if (!module_entity(module, space, id)->removed) {
                count_uses_in_entity(&graph, space, id);
            }
        }
    }
    for (ValueType unit = TYPE_I8; unit <= TYPE_I16; unit++) {
        const TypeId array = implicit_array(module, unit);
        if (array != NO_INDEX) {
            mark_used(&graph, array);
        }
    }
    for (uint32_t i = 0; i < graph.used.count; i++) {
        list_mentions(&graph, graph.used.items[i]);
    }

    graph.used.count = 0;
    for (uint32_t position = 0; position < module->types.count; position++) {
        const TypeId id = module_id_at(module, SPACE_TYPE, position);
        if (graph.nodes.items[id].is_used) {
            VECTOR_PUSH(arena, graph.used, id);
        }
    }
    return graph;
}

// Components, after Tarjan

typedef struct Visit {
    TypeId id;
    uint32_t next_edge;
    uint32_t height; // Of the stack of open types, with this one on top.
} Visit;

typedef struct Grouper {
    TypeGraph *graph;
    IndexVector used; // With the brands.
    IndexVector mate; // By id, if it is used: the next in its ring.
    TypeLayout layout;
    uint32_t group_count;
    uint32_t *position; // By id: in `used`.
    uint32_t *low;      // By id: the lowest height that it leads to; 0 before its visit.
    SortKey *open;      // By position, so that sorting restores their order.
    uint32_t open_count;
    VECTOR(Visit) visits;
} Grouper;

static void join_rings(Grouper *grouper, TypeId a, TypeId b) {
    const TypeId after_a = grouper->mate.items[a];
    grouper->mate.items[a] = grouper->mate.items[b];
    grouper->mate.items[b] = after_a;
}

static void begin_visit(Grouper *grouper, TypeId id) {
    grouper->open[grouper->open_count++] = sort_key(grouper->position[id], id);
    grouper->low[id] = grouper->open_count;
    VECTOR_PUSH(grouper->graph->arena, grouper->visits, (Visit){id, 0, grouper->open_count});
}

// Appends a type to the present group, after those of its supertypes that are not placed yet.
static void place(Grouper *grouper, TypeId id) {
    const TypeNode *const nodes = grouper->graph->nodes.items;
    TypeLayout *const layout = &grouper->layout;
    for (TypeId above = id; above != NO_INDEX && layout->group_of[above] == NO_INDEX;
         above = nodes[above].supertype) {
        layout->ids.count++;
    }
    for (uint32_t at = layout->ids.count; id != NO_INDEX && layout->group_of[id] == NO_INDEX;
         id = nodes[id].supertype) {
        layout->ids.items[--at] = id;
        layout->group_of[id] = grouper->group_count;
    }
}

static void close_group(Grouper *grouper, uint32_t start) {
    sort_keys(grouper->open + start, grouper->open_count - start);
    for (uint32_t i = start; i < grouper->open_count; i++) {
        place(grouper, sort_key_id(grouper->open[i]));
    }
    grouper->open_count = start;
    grouper->group_count++;
}

static void visit_from(Grouper *grouper, TypeId root) {
    const TypeGraph *const graph = grouper->graph;
    begin_visit(grouper, root);
    while (grouper->visits.count != 0) {
        Visit *const visit = &VECTOR_LAST(grouper->visits);
        const TypeNode *const node = &graph->nodes.items[visit->id];
        if (visit->next_edge > node->mention_count) {
            grouper->visits.count--;
            if (grouper->low[visit->id] == visit->height) {
                close_group(grouper, visit->height - 1);
            }
            continue;
        }
        const TypeId target = visit->next_edge == node->mention_count
                                  ? grouper->mate.items[visit->id]
                                  : graph->mentions.items[node->first_mention + visit->next_edge];
        if (grouper->low[target] == 0) {
            begin_visit(grouper, target);
            continue;
        }
        if (grouper->layout.group_of[target] == NO_INDEX) {
            grouper->low[visit->id] = min_u32(grouper->low[visit->id], grouper->low[target]);
        }
        visit->next_edge++;
    }
}

static void find_components(Grouper *grouper) {
    Arena *const arena = grouper->graph->arena;
    const uint32_t count = grouper->graph->nodes.count;
    grouper->layout = (TypeLayout){.group_of = ARENA_ONES(arena, uint32_t, count)};
    VECTOR_RESERVE(arena, grouper->layout.ids, count + 1);
    grouper->group_count = 0;
    grouper->position = ARENA_ARRAY(arena, uint32_t, count);
    grouper->low = ARENA_ZEROS(arena, uint32_t, count);
    grouper->open = ARENA_ARRAY(arena, SortKey, count);
    for (uint32_t i = 0; i < grouper->used.count; i++) {
        grouper->position[grouper->used.items[i]] = i;
    }
    for (uint32_t i = 0; i < grouper->used.count; i++) {
        if (grouper->low[grouper->used.items[i]] == 0) {
            visit_from(grouper, grouper->used.items[i]);
        }
    }
}

// Keeping groups distinct

// All mentions of a mate hash alike, so the order of the members does not matter.
static uint64_t member_hash(const Grouper *grouper, TypeId id) {
    const TypeGraph *const graph = grouper->graph;
    const DefinedType *const type = &graph->module->types.items[id];
    const TypeNode *const node = &graph->nodes.items[id];
    uint64_t hash = hash_mix(definition_outline_hash(type), type->is_final);
    for (uint32_t slot = 0; slot < definition_slot_count(type); slot++) {
        const ValueType value = definition_slot(type, slot);
        hash = hash_mix(hash, type_names_id(value) ? value - type_heap(value) : value);
    }
    for (uint32_t i = 0; i < node->mention_count; i++) {
        const TypeId named = graph->mentions.items[node->first_mention + i];
        const bool is_mate = grouper->layout.group_of[named] == grouper->layout.group_of[id];
        hash = hash_mix(hash, is_mate ? NO_INDEX : named);
    }
    return hash;
}

static void add_brand(Grouper *grouper, TypeId branded) {
    TypeGraph *const graph = grouper->graph;
    const TypeId brand = types_add(
        graph->module, (DefinedType){.kind = KIND_STRUCT, .is_final = true, .supertype = NO_INDEX});
    VECTOR_PUSH(graph->arena, graph->nodes, (TypeNode){.forward = brand, .supertype = NO_INDEX});
    VECTOR_PUSH(graph->arena, grouper->used, brand);
    VECTOR_PUSH(graph->arena, grouper->mate, brand);
    join_rings(grouper, branded, brand);
}

typedef struct Look {
    uint64_t hash;
    TypeId member;
    bool has_grown;
} Look;

// The group in the table that has this hash, or NO_INDEX.
static uint32_t find_look(HashProbe *probe, const Look *looks, uint64_t hash) {
    for (uint32_t group; hash_probe_next(probe, &group);) {
        if (looks[group].hash == hash) {
            return group;
        }
    }
    return NO_INDEX;
}

// Returns whether any group looked like another. One that has just been joined needs no brand.
static bool separate_lookalikes(Grouper *grouper) {
    const TypeGraph *const graph = grouper->graph;
    const TypeLayout layout = grouper->layout;
    Look *const looks = ARENA_ZEROS(graph->arena, Look, grouper->group_count);
    for (uint32_t i = 0; i < layout.ids.count; i++) {
        Look *const look = &looks[layout.group_of[layout.ids.items[i]]];
        look->member = layout.ids.items[i];
        look->hash += member_hash(grouper, look->member);
    }

    HashTable private_groups = hash_table_make(graph->arena, grouper->group_count);
    bool has_changed = false;
    for (uint32_t group = 0; group < grouper->group_count; group++) {
        if (type_is_public(graph->public_types, looks[group].member)) {
            continue;
        }
        HashProbe probe = hash_table_probe(&private_groups, looks[group].hash);
        const uint32_t twin = find_look(&probe, looks, looks[group].hash);
        if (twin == NO_INDEX) {
            hash_probe_insert(&probe, group);
        } else {
            join_rings(grouper, looks[twin].member, looks[group].member);
            has_changed = looks[twin].has_grown = true;
        }
    }
    for (uint32_t group = 0; group < grouper->group_count; group++) {
        HashProbe probe = hash_table_probe(&private_groups, looks[group].hash);
        const uint32_t twin = find_look(&probe, looks, looks[group].hash);
        if (twin != NO_INDEX && twin != group && !looks[twin].has_grown) {
            add_brand(grouper, looks[twin].member);
            has_changed = looks[twin].has_grown = true;
        }
    }
    return has_changed;
}

TypeLayout type_graph_group(TypeGraph *graph, Mates mates) {
    Grouper grouper = {.graph = graph};
    const uint32_t count = graph->nodes.count;
    TypeId *const leaders = ARENA_ONES(graph->arena, TypeId, count + 1);
    grouper.mate = (IndexVector){ARENA_ARRAY(graph->arena, TypeId, count), count, count};
    for (uint32_t i = 0; i < graph->used.count; i++) {
        const TypeId id = graph->used.items[i];
        uint32_t ring = graph->module->types.items[id].group;
        if (mates != MATES_PRESENT && !type_is_public(graph->public_types, id)) {
            ring = mates == MATES_ALL ? count : id;
        }
        grouper.mate.items[id] = id;
        leaders[ring] = leaders[ring] == NO_INDEX ? id : leaders[ring];
        join_rings(&grouper, leaders[ring], id);
        VECTOR_PUSH(graph->arena, grouper.used, id);
    }
    do {
        find_components(&grouper);
    } while (separate_lookalikes(&grouper));
    return grouper.layout;
}
