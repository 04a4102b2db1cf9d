// An index takes one byte below 64 where it is signed, and below 128 where it is not. So the first
// 128 indices form two *bands*, each a knapsack whose items may need other items before them. Each
// is filled greedily, with the item that saves most for the indices that it and its needs take.
//
// First the items are types, which need their supertypes: that ranks the members of each group.
// Then they are groups, which need the groups that they name.
#include "types/type_order.h"

#include "support/sort.h"
#include "types/definition.h"
#include "wasm/leb128.h"

enum { BAND_SIZE = 64, SHORT_INDICES = 2 * BAND_SIZE, MOST_CANDIDATES = 192, WORTH_SCALE = 64 };

typedef struct Item {
    const TypeId *members;
    uint32_t size;
    IndexVector needs; // Other items. Placing this one empties the list.
    uint32_t stamp;    // Of the last appraisal that met it, or PLACED.
} Item;

static const uint32_t PLACED = UINT32_MAX;

typedef struct Knapsack {
    const TypeGraph *graph;
    Item *items;
    uint32_t item_count;
    uint32_t rate; // The unsigned uses that just earn a short index.
    uint32_t stamp;
    IndexVector stack;
    IndexVector placed; // Types.
} Knapsack;

// What the members save by being placed next. In the first band, unsigned uses count only up to
// `rate`: a type with more would get into the second band anyway, and just frees a place there.
static uint64_t members_worth(const Knapsack *knapsack, const TypeId *members, uint32_t count) {
    uint64_t worth = 0;
    for (uint32_t i = 0; i < count; i++) {
        const TypeNode *const node = &knapsack->graph->nodes.items[members[i]];
        worth += knapsack->placed.count >= BAND_SIZE
                     ? node->unsigned_uses
                     : (uint64_t)node->signed_uses + min_u32(node->unsigned_uses, knapsack->rate);
    }
    return worth * WORTH_SCALE;
}

// The worth of each place that an item would take. One that does not fit is judged by the last
// members that do, since those are what placing another item first would cost.
static uint64_t appraise(Knapsack *knapsack, uint32_t index, uint32_t room) {
    uint32_t bundle[SHORT_INDICES];
    bundle[0] = index;
    knapsack->stamp++;
    uint64_t worth = 0;
    uint32_t size = 0;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const IndexVector needs = knapsack->items[bundle[next]].needs;
        for (uint32_t i = 0; i < needs.count; i++) {
            Item *const needed = &knapsack->items[needs.items[i]];
            if (needed->stamp >= knapsack->stamp) {
                continue;
            }
            needed->stamp = knapsack->stamp;
            size += needed->size;
            if (size >= room) {
                return 0;
            }
            worth += members_worth(knapsack, needed->members, needed->size);
            bundle[count++] = needs.items[i];
        }
    }
    const Item *const item = &knapsack->items[index];
    if (item->size <= room - size) {
        worth += members_worth(knapsack, item->members, item->size);
        return worth / max_u32(size + item->size, 1);
    }
    const uint32_t fitting = room - size;
    const uint32_t last = (fitting + 3) / 4;
    worth += members_worth(knapsack, item->members + fitting - last, last) * fitting / last;
    return worth / room;
}

static void place(Knapsack *knapsack, uint32_t index) {
    Arena *const arena = knapsack->graph->arena;
    VECTOR_PUSH(arena, knapsack->stack, index);
    while (knapsack->stack.count != 0) {
        Item *const item = &knapsack->items[VECTOR_LAST(knapsack->stack)];
        if (item->needs.count != 0) {
            VECTOR_PUSH(arena, knapsack->stack, VECTOR_POP(item->needs));
            continue;
        }
        for (uint32_t i = 0; item->stamp != PLACED && i < item->size; i++) {
            VECTOR_PUSH(arena, knapsack->placed, item->members[i]);
        }
        item->stamp = PLACED;
        knapsack->stack.count--;
    }
}

// Returns the types of all items, each after those that it needs. Those for which there is no
// short index keep the order of their items.
static IndexVector fill(Knapsack knapsack) {
    SortKey *const candidates = ARENA_ARRAY(knapsack.graph->arena, SortKey, knapsack.item_count);
    for (uint32_t i = 0; i < knapsack.item_count; i++) {
        const Item *const item = &knapsack.items[i];
        uint32_t uses = 0;
        for (uint32_t member = 0; member < item->size; member++) {
            const TypeNode *const node = &knapsack.graph->nodes.items[item->members[member]];
            uses += node->signed_uses + node->unsigned_uses;
        }
        candidates[i] = sort_key(~uses, i);
    }
    sort_keys(candidates, knapsack.item_count);

    while (knapsack.placed.count < SHORT_INDICES) {
        const uint32_t room = BAND_SIZE - knapsack.placed.count % BAND_SIZE;
        uint32_t best = NO_INDEX;
        uint64_t best_worth = 0;
        for (uint32_t i = 0; i < min_u32(knapsack.item_count, MOST_CANDIDATES); i++) {
            const uint32_t index = sort_key_id(candidates[i]);
            if (knapsack.items[index].stamp != PLACED) {
                const uint64_t worth = appraise(&knapsack, index, room) + 1;
                best = worth > best_worth ? index : best;
                best_worth = worth > best_worth ? worth : best_worth;
            }
        }
        if (best == NO_INDEX) {
            break;
        }
        place(&knapsack, best);
    }
    for (uint32_t i = 0; i < knapsack.item_count; i++) {
        place(&knapsack, i);
    }
    return knapsack.placed;
}

static uint32_t find_rate(const TypeGraph *graph, IndexVector ids) {
    SortKey *const keys = ARENA_ARRAY(graph->arena, SortKey, ids.count);
    for (uint32_t i = 0; i < ids.count; i++) {
        keys[i] = sort_key(~graph->nodes.items[ids.items[i]].unsigned_uses, 0);
    }
    sort_keys(keys, ids.count);
    return ids.count > SHORT_INDICES ? ~sort_key_rank(keys[SHORT_INDICES]) : 0;
}

// Signatures come last, since they are seldom named by a signed index, which takes a third byte
// sooner. They compress best beside those that start alike, and other types in the input's order.
static uint32_t likeness(const TypeGraph *graph, TypeId id) {
    const DefinedType *const type = &graph->module->types.items[id];
    if (type->kind != KIND_FUNCTION) {
        return 0;
    }
    uint32_t key = 1 + min_u32(type->parameters.count, 14);
    for (uint32_t slot = 0; slot < 4; slot++) {
        const ValueType value =
            slot < definition_slot_count(type) ? definition_slot(type, slot) : TYPE_NONE;
        key = key << 7 | (uint32_t)(hash_mix(0, value) & 127);
    }
    return key;
}

static IndexVector rank_types(const TypeGraph *graph, IndexVector ids, uint32_t rate) {
    Arena *const arena = graph->arena;
    SortKey *const keys = ARENA_ARRAY(arena, SortKey, ids.count);
    for (uint32_t i = 0; i < ids.count; i++) {
        keys[i] = sort_key(likeness(graph, ids.items[i]), i);
    }
    sort_keys(keys, ids.count);
    uint32_t *const item_of = ARENA_ARRAY(arena, uint32_t, graph->nodes.count);
    for (uint32_t i = 0; i < ids.count; i++) {
        item_of[ids.items[sort_key_id(keys[i])]] = i;
    }
    Item *const items = ARENA_ARRAY(arena, Item, ids.count);
    for (const TypeId *id = ids.items; id != ids.items + ids.count; id++) {
        Item *const item = &items[item_of[*id]];
        *item = (Item){.members = id, .size = 1};
        const TypeId above = graph->nodes.items[*id].supertype;
        const ValueType described = graph->module->types.items[*id].described;
        if (above != NO_INDEX) {
            VECTOR_PUSH(arena, item->needs, item_of[above]);
        }
        if (described != TYPE_NONE) {
            VECTOR_PUSH(arena, item->needs,
                        item_of[graph->nodes.items[type_heap(described)].forward]);
        }
    }
    return fill((Knapsack){graph, items, ids.count, .rate = rate});
}

// Groups become items in the order of their first members in `ranked`.
static IndexVector order_groups(const TypeGraph *graph, TypeLayout layout, IndexVector ranked,
                                uint32_t rate) {
    Arena *const arena = graph->arena;
    const uint32_t count = ranked.count;
    TypeId *const members = ARENA_COPY(arena, TypeId, layout.ids.items, count);
    uint32_t *const starts = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t i = count; i-- > 0;) {
        starts[layout.group_of[members[i]]] = i;
    }
    uint32_t *const item_of = ARENA_ONES(arena, uint32_t, count);
    Knapsack knapsack = {graph, ARENA_ARRAY(arena, Item, count), .rate = rate};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t group = layout.group_of[ranked.items[i]];
        if (item_of[group] == NO_INDEX) {
            item_of[group] = knapsack.item_count++;
            knapsack.items[item_of[group]] = (Item){.members = members + starts[group]};
        }
        const uint32_t rank = knapsack.items[item_of[group]].size++;
        if (!type_is_public(graph->public_types, ranked.items[i])) {
            members[starts[group] + rank] = ranked.items[i];
        }
        if (rank == SHORT_INDICES) {
            knapsack.rate = UINT32_MAX; // What comes after this group has no short index.
        }
    }

    uint32_t *const last_needer = ARENA_ONES(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const TypeNode *const node = &graph->nodes.items[members[i]];
        const uint32_t own = item_of[layout.group_of[members[i]]];
        for (uint32_t m = node->first_mention; m < node->first_mention + node->mention_count; m++) {
            const uint32_t needed = item_of[layout.group_of[graph->mentions.items[m]]];
            if (needed != own && last_needer[needed] != own) {
                last_needer[needed] = own;
                VECTOR_PUSH(arena, knapsack.items[own].needs, needed);
            }
        }
    }
    return fill(knapsack);
}

uint64_t type_layout_cost(const TypeGraph *graph, const TypeLayout *layout) {
    const IndexVector ids = layout->ids;
    uint64_t cost = 0;
    for (uint32_t index = 0, size = 0; index < ids.count; index++) {
        const TypeNode *const node = &graph->nodes.items[ids.items[index]];
        const bool continues = index != 0 && layout->group_of[ids.items[index]] ==
                                                 layout->group_of[ids.items[index - 1]];
        size = continues ? size + 1 : 1;
        cost += (uint64_t)node->unsigned_uses * unsigned_size(index) +
                (uint64_t)node->signed_uses * signed_size(index) + (size == 2 ? 2 : 0) +
                (node->is_used ? 0 : 2);
    }
    return cost;
}

TypeLayout type_layout_arrange(const TypeGraph *graph, TypeLayout layout) {
    if (layout.ids.count <= BAND_SIZE) {
        return layout;
    }
    const uint32_t rate = find_rate(graph, layout.ids);
    const TypeLayout arranged = {
        order_groups(graph, layout, rank_types(graph, layout.ids, rate), rate), layout.group_of};
    return type_layout_cost(graph, &arranged) < type_layout_cost(graph, &layout) ? arranged
                                                                                 : layout;
}
