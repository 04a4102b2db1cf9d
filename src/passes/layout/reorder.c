// Index reordering: the functions, globals or types that are named most get the shortest indices,
// so a frequent `call 300` becomes `call 5`, a byte shorter.
//
// Indices of one width form a *band*. Within a band, globals and types keep their order, and
// functions are ordered by similarity: both keep related things together, which compresses best.
// Bands separate related things to save raw bytes, so for a download the functions have none.
//
// A *unit* is an entity that can move. A global must follow those that it names, so a unit's
// priority passes to what it needs, and of equal priorities the earlier unit wins. Types that use
// GC have groups to form as well, which `types_regroup` does.
#include "analysis/census.h"
#include "passes/layout/similarity.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "support/sort.h"
#include "types/regroup.h"
#include "wasm/leb128.h"
#include "wasm/mentions.h"

// Where an index gets longer. Only types are also written as signed numbers.
static const uint32_t UNSIGNED_LIMITS[] = {1 << 7, 1 << 14, UINT32_MAX};
static const uint32_t TYPE_LIMITS[] = {1 << 6, 1 << 7, 1 << 13, 1 << 14, UINT32_MAX};

enum { PRIORITY_SCALE = 16 }; // Priorities are uses for each index taken, in sixteenths.

// How thinly bodies are sampled for their similarity. The time goes as one over this.
enum { USUAL_SPACING = 12, SHRINKING_SPACING = 6, DOWNLOAD_SPACING = 2 };

typedef struct Uses {
    uint32_t as_unsigned;
    uint32_t as_signed;
} Uses;

typedef struct Unit {
    uint32_t id;
    uint32_t uses;
    uint32_t weight; // The indices that it takes, with the less used units that it needs.
    uint32_t priority;
} Unit;

typedef struct Layout {
    Module *module;
    Arena *arena;
    Space space;
    const uint32_t *limits;
    uint32_t index_count;
    uint32_t import_count;
    IndexVector unmoved; // The ids that are imported or removed.
    VECTOR(Unit) units;  // In their present order.
    uint32_t *unit_of;   // By id; NO_INDEX for the unmoved.
    Uses *uses;          // By id.
    Unit *visitor;       // The unit whose needs are being visited.
} Layout;

static void collect_units(Layout *layout) {
    const Module *const module = layout->module;
    const IndexVector order = module->order[layout->space];
    const uint32_t count = module_entity_count(module, layout->space);
    layout->unit_of = ARENA_ONES(layout->arena, uint32_t, count);
    VECTOR_RESERVE(layout->arena, layout->units, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = i < order.count ? order.items[i] : i;
        const Entity *const entity = module_entity(module, layout->space, id);
        layout->index_count += !entity->removed;
        if (entity->removed || entity->imported) {
            layout->import_count += !entity->removed;
            VECTOR_PUSH(layout->arena, layout->unmoved, id);
            continue;
        }
        VECTOR_PUSH(layout->arena, layout->units, (Unit){.id = id});
        layout->unit_of[id] = layout->units.count - 1;
    }
}

static void count_use(void *state, Space space, uint32_t id) {
    const Layout *const layout = state;
    if (space == layout->space) {
        layout->uses[id].as_unsigned++;
    }
}

static void count_uses_in_code(Layout *layout) {
    const Mentions *const mentions = census_of(layout->module, layout->space);
    for (uint32_t id = module_entity_count(layout->module, layout->space); id-- > 0;) {
        const uint32_t as_signed = layout->space == SPACE_TYPE ? mentions[id].as_value : 0;
        layout->uses[id] = (Uses){mentions[id].count - as_signed, as_signed};
    }
}

static void count_uses_in_entity(Layout *layout, Space space, uint32_t id) {
    const Module *const module = layout->module;
    if (space == SPACE_FUNCTION) {
        count_use(layout, SPACE_TYPE, module->functions.items[id].type);
    } else {
        entity_visit_references(module, space, id, count_use, layout);
    }
}

static void count_uses(Layout *layout) {
    const Module *const module = layout->module;
    layout->uses = ARENA_ARRAY(layout->arena, Uses, module_entity_count(module, layout->space));
    count_uses_in_code(layout);
    module_visit_roots(module, count_use, layout);
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        const uint32_t count = module_entity_count(module, space);
        for (uint32_t id = 0; id < count; id++) {
            if (!module_entity(module, space, id)->removed) {
                count_uses_in_entity(layout, space, id);
            }
        }
    }
    for (uint32_t i = 0; i < layout->units.count; i++) {
        Unit *const unit = &layout->units.items[i];
        unit->uses = layout->uses[unit->id].as_unsigned + layout->uses[unit->id].as_signed;
    }
}

// The other unit that a mention makes the visitor need, or NULL.
static Unit *needed_unit(const Layout *layout, Space space, uint32_t id) {
    if (space != layout->space || layout->unit_of[id] == NO_INDEX) {
        return NULL;
    }
    Unit *const unit = &layout->units.items[layout->unit_of[id]];
    return unit != layout->visitor ? unit : NULL;
}

static void add_weight(void *state, Space space, uint32_t id) {
    const Layout *const layout = state;
    const Unit *const needed = needed_unit(layout, space, id);
    Unit *const visitor = layout->visitor;
    if (needed != NULL && needed->uses < visitor->uses) {
        visitor->weight = min_u32(visitor->weight + needed->weight, INT32_MAX);
    }
}

static void pass_on_priority(void *state, Space space, uint32_t id) {
    const Layout *const layout = state;
    Unit *const needed = needed_unit(layout, space, id);
    if (needed != NULL) {
        needed->priority = max_u32(needed->priority, layout->visitor->priority);
    }
}

static void visit_needs(Layout *layout, Unit *unit, ReferenceVisitor *visit) {
    if (layout->space != SPACE_GLOBAL) {
        return; // The others may come in any order.
    }
    layout->visitor = unit;
    entity_visit_references(layout->module, layout->space, unit->id, visit, layout);
}

static void set_priorities(Layout *layout) {
    for (uint32_t i = 0; i < layout->units.count; i++) {
        Unit *const unit = &layout->units.items[i];
        unit->weight = 1;
        visit_needs(layout, unit, add_weight);
        unit->priority =
            min_u32(unit->uses, UINT32_MAX / PRIORITY_SCALE) * PRIORITY_SCALE / unit->weight;
    }
    for (uint32_t i = layout->units.count; i-- > 0;) {
        visit_needs(layout, &layout->units.items[i], pass_on_priority);
    }
}

// Fills the bands in order of priority. Returns the units by band, then by present position.
static SortKey *arrange_units(const Layout *layout) {
    const uint32_t count = layout->units.count;
    SortKey *const keys = ARENA_ARRAY(layout->arena, SortKey, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key(~layout->units.items[i].priority, i);
    }
    // Each unit takes at least one index, so only the first few need ranking: the rest are in the
    // last band.
    uint32_t last_band = 0;
    while (layout->limits[last_band] < layout->index_count) {
        last_band++;
    }
    const uint32_t ranked = min_u32(count, layout->limits[last_band - 1]);
    select_least_keys(keys, count, ranked);
    if (layout->space == SPACE_TYPE) {
        sort_keys(keys, ranked);
    } else { // Where each takes exactly one, the order within a band decides nothing.
        for (uint32_t band = last_band, end = ranked; band-- > 0;) {
            const uint32_t limit = layout->limits[band];
            const uint32_t room = min_u32(end, limit - min_u32(limit, layout->import_count));
            select_least_keys(keys, end, room);
            end = room;
        }
    }

    uint8_t *const bands = arena_allocate_filled(layout->arena, count, 1, (int)last_band);
    uint32_t taken = layout->import_count;
    for (uint32_t i = 0, band = 0; i < ranked; i++) {
        taken++;
        while (taken > layout->limits[band]) {
            band++;
        }
        bands[sort_key_id(keys[i])] = (uint8_t)band;
    }
    SortKey *next = keys;
    for (uint32_t band = 0; band <= last_band; band++) {
        for (uint32_t position = 0; position < count; position++) {
            if (bands[position] == band) {
                *next++ = sort_key(band, position);
            }
        }
    }
    return keys;
}

// NULL stands for the present arrangement.
static uint32_t id_at(const Layout *layout, const SortKey *arrangement, uint32_t position) {
    return layout->units.items[arrangement != NULL ? sort_key_id(arrangement[position]) : position]
        .id;
}

// The bytes that all mentions take.
static uint64_t arrangement_cost(const Layout *layout, const SortKey *arrangement) {
    uint64_t cost = 0;
    uint32_t index = layout->import_count;
    for (uint32_t i = 0; i < layout->units.count; i++, index++) {
        const Uses uses = layout->uses[id_at(layout, arrangement, i)];
        cost += (uint64_t)uses.as_unsigned * unsigned_size(index) +
                (uint64_t)uses.as_signed * unsigned_size((uint64_t)index * 2);
    }
    return cost;
}

static void adopt_arrangement(const Layout *layout, const SortKey *arrangement) {
    Module *const module = layout->module;
    IndexVector order = {0};
    VECTOR_RESERVE(module->arena, order, module_entity_count(module, layout->space));
    for (uint32_t i = 0; i < layout->units.count; i++) {
        order.items[order.count++] = id_at(layout, arrangement, i);
    }
    for (uint32_t i = 0; i < layout->unmoved.count; i++) {
        order.items[order.count++] = layout->unmoved.items[i];
    }
    module->order[layout->space] = order;
}

// Returns the units by band, or NULL if there is only one.
static const SortKey *choose_bands(Layout *layout) {
    if (layout->index_count <= layout->limits[0]) {
        return NULL;
    }
    count_uses(layout);
    set_priorities(layout);
    return arrange_units(layout);
}

static Layout make_layout(const PassRun *run, Module *module, Space space) {
    Layout layout = {.module = module,
                     .arena = &run->worker->temporary,
                     .space = space,
                     .limits = space == SPACE_TYPE ? TYPE_LIMITS : UNSIGNED_LIMITS};
    collect_units(&layout);
    return layout;
}

static void reorder(const PassRun *run, Module *module, Space space) {
    Layout layout = make_layout(run, module, space);
    const SortKey *const arrangement = choose_bands(&layout);
    if (arrangement != NULL &&
        arrangement_cost(&layout, arrangement) < arrangement_cost(&layout, NULL)) {
        adopt_arrangement(&layout, arrangement);
    }
}

// Bands that save nothing over the present order still keep similarity from undoing it.
static void reorder_functions(const PassRun *run, Module *module) {
    Layout layout = make_layout(run, module, SPACE_FUNCTION);
    const bool for_download = run->options->goal == GOAL_DOWNLOAD;
    const SortKey *const bands = for_download ? NULL : choose_bands(&layout);
    const uint32_t spacing = for_download                      ? DOWNLOAD_SPACING
                             : run->options->shrink_level != 0 ? SHRINKING_SPACING
                                                               : USUAL_SPACING;
    adopt_arrangement(&layout, bands);
    if (layout.units.count == 0) {
        return;
    }
    FunctionId *const functions = module->order[SPACE_FUNCTION].items;
    const uint32_t count = layout.units.count;
    for (uint32_t start = 0, end = 1; end <= count; end++) {
        if (end == count ||
            (bands != NULL && sort_key_rank(bands[end]) != sort_key_rank(bands[start]))) {
            order_by_similarity(module, functions + start, end - start, spacing);
            start = end;
        }
    }
}

static void reorder_globals(const PassRun *run, Module *module) {
    reorder(run, module, SPACE_GLOBAL);
}

static void reorder_types(const PassRun *run, Module *module) {
    if ((module->used_features & FEATURE_GC) == 0) {
        reorder(run, module, SPACE_TYPE);
        return;
    }
    Arena *const arena = &run->worker->temporary;
    const PublicTypes public_types = public_types_find(module, run->options->closed_world, arena);
    types_regroup(module, &public_types, GROUPS_CHEAPEST, arena);
}

const Pass reorder_functions_pass = {
    .name = "reorder-functions",
    .summary = "Give the most used functions short indices, and put similar ones together",
    .run_module = reorder_functions,
};

const Pass reorder_globals_pass = {
    .name = "reorder-globals",
    .summary = "Give the most used globals the shortest indices",
    .run_module = reorder_globals,
};

const Pass reorder_types_pass = {
    .name = "reorder-types",
    .summary = "Give the most used types the shortest indices",
    .run_module = reorder_types,
};
