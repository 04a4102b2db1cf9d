// Register allocation: gives each web a local. Webs of one type whose ranges do not overlap share a
// colour, the lowest that is free; the function's parameters are the first colours. Then the
// colours are numbered.
//
// Colours are tried 64 at a time, as the bits of a word. Webs that are left after a few such rounds
// are coloured by their first and last steps alone, which takes no search.
#include "backend/lowering.h"
#include "support/bits.h"
#include "support/budget.h"
#include "support/sort.h"
#include "wasm/subtyping.h"

enum { ROUND_SIZE = 64, ROUND_COUNT = BUDGET(6, 1), ONE_BYTE_INDICES = 128 };

typedef uint64_t ColourSet;

// A node of a segment tree over the steps at which ranges start. Two ranges overlap just when they
// share such a step.
typedef struct Occupancy {
    ColourSet everywhere; // Taken throughout the node's steps, by a range that stops no higher.
    ColourSet somewhere;  // Taken at some step of the node, by a range that stops here or lower.
} Occupancy;

typedef struct Colour {
    ValueType type;
    uint32_t accesses;
    uint32_t local;
} Colour;

typedef struct Colourer {
    Lowering *lowering;
    Arena *arena;
    IndexVector webs;   // Those without a colour. A web's `local` is its colour until the end.
    uint32_t *accesses; // By web.
    VECTOR(Colour) colours;
    Occupancy *tree;
    uint32_t leaf_count;
} Colourer;

static VirtualRegister *web_at(const Colourer *colourer, uint32_t index) {
    return &colourer->lowering->vregs[colourer->webs.items[index]];
}

static uint32_t add_colour(Colourer *colourer, ValueType type) {
    const uint32_t colour = colourer->colours.count;
    VECTOR_PUSH(colourer->arena, colourer->colours, (Colour){type, 0, colour});
    return colour;
}

// The order in which webs choose. The first compresses best: short-lived values get the same few
// locals everywhere, so that like code looks alike. The others tend to need fewer colours, and are
// tried in turn if the frame comes out too large.
typedef enum Order { ORDER_DENSEST, ORDER_LONGEST, ORDER_EARLIEST, ORDER_COUNT } Order;

// The web's sort key in this order, which is never zero.
static uint32_t rank_web(const Colourer *colourer, RegisterId web, Order order) {
    const Range *const ranges = colourer->lowering->ranges.items;
    uint32_t length = 1;
    uint32_t start = UINT32_MAX;
    for (RangeId id = colourer->lowering->vregs[web].ranges; id != NO_INDEX; id = ranges[id].next) {
        length += ranges[id].end - ranges[id].start;
        start = min_u32(start, ranges[id].start);
    }
    if (order == ORDER_DENSEST) { // In parts of 4096 of its steps.
        return ~(uint32_t)((uint64_t)colourer->accesses[web] * 4096 / length);
    }
    return order == ORDER_LONGEST ? ~length : start + 1;
}

static void count_accesses(Colourer *colourer) {
    const Lowering *const lowering = colourer->lowering;
    colourer->accesses = ARENA_ZEROS(colourer->arena, uint32_t, lowering->vreg_count);
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = lowering->steps.items[i];
        const bool is_access = step.kind >= STEP_GET;
        colourer->accesses[subject_if(step, is_access)] += is_access;
    }
}

// Lists the parameters' webs, then the others that some step accesses.
static void list_webs(Colourer *colourer, Order order) {
    const Lowering *const lowering = colourer->lowering;
    SortKey *const keys = ARENA_ARRAY(colourer->arena, SortKey, lowering->held.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < lowering->held.count; i++) {
        const RegisterId id = lowering->held.items[i];
        if (lowering->vregs[id].parent == id && lowering->vregs[id].parameter != NO_INDEX) {
            keys[count++] = sort_key(0, i);
        } else if (colourer->accesses[id] != 0) {
            keys[count++] = sort_key(rank_web(colourer, id, order), i);
        }
    }
    sort_keys(keys, count);
    colourer->webs.count = 0;
    VECTOR_RESERVE(colourer->arena, colourer->webs, count);
    for (uint32_t i = 0; i < count; i++) {
        colourer->webs.items[colourer->webs.count++] = lowering->held.items[sort_key_id(keys[i])];
    }
}

// Renumbers the ends of the ranges as leaves of the tree.
static void compress_ranges(Colourer *colourer) {
    const Lowering *const lowering = colourer->lowering;
    Range *const ranges = lowering->ranges.items;
    const uint32_t step_count = lowering->start_steps[lowering->layout.count];
    uint32_t *const leaves = ARENA_ZEROS(colourer->arena, uint32_t, step_count + 1);
    for (uint32_t i = 0; i < lowering->ranges.count; i++) {
        leaves[ranges[i].start + 1] = 1;
    }
    for (uint32_t i = 0; i < step_count; i++) {
        leaves[i + 1] += leaves[i];
    }
    for (uint32_t i = 0; i < lowering->ranges.count; i++) {
        ranges[i].start = leaves[ranges[i].start];
        ranges[i].end = leaves[ranges[i].end];
    }
    colourer->leaf_count = (uint32_t)1 << bit_length(leaves[step_count]);
}

// The nodes at both ends of each level lie within the range, and cover it. Some cover the same part
// twice, which costs less than a branch.
static ColourSet taken_colours(const Colourer *colourer, const Range *range) {
    const Occupancy *const tree = colourer->tree;
    ColourSet taken = 0;
    uint32_t low = range->start + colourer->leaf_count;
    uint32_t high = range->end + colourer->leaf_count;
    for (uint32_t node = low; node != 0; node /= 2) {
        taken |= tree[node].everywhere;
    }
    for (; low < high; low /= 2, high /= 2) {
        taken |= tree[low++].somewhere | tree[high - 1].somewhere;
    }
    return taken;
}

// If two ranges overlap, one holds the start of the other. So it is enough to mark `somewhere` on
// the path from the start.
static void take_colour(const Colourer *colourer, const Range *range, ColourSet colour) {
    Occupancy *const tree = colourer->tree;
    uint32_t low = range->start + colourer->leaf_count;
    uint32_t high = range->end + colourer->leaf_count;
    for (uint32_t node = low; node != 0 && (tree[node].somewhere & colour) == 0; node /= 2) {
        tree[node].somewhere |= colour;
    }
    for (; low < high; low /= 2, high /= 2) {
        tree[low++].everywhere |= colour;
        tree[high - 1].everywhere |= colour;
    }
}

static bool suits(const Colourer *colourer, const VirtualRegister *web, ValueType type) {
    const Module *const module = colourer->lowering->graph->module;
    return type == web->type ||
           (web->widest != web->type && type_is_subtype(module, web->type, type) &&
            type_is_subtype(module, type, web->widest));
}

// Returns NO_INDEX if no colour of the round that starts at `first` will do.
static uint32_t choose_colour(Colourer *colourer, const VirtualRegister *web, uint32_t first) {
    if (web->parameter != NO_INDEX) {
        return web->parameter - first < ROUND_SIZE ? web->parameter : NO_INDEX;
    }
    const Range *const ranges = colourer->lowering->ranges.items;
    ColourSet available = low_bits(colourer->colours.count - first);
    for (RangeId id = web->ranges; id != NO_INDEX && available != 0; id = ranges[id].next) {
        available &= ~taken_colours(colourer, &ranges[id]);
    }
    for (; available != 0; available &= available - 1) {
        const uint32_t colour = first + count_trailing_zeros(available);
        if (suits(colourer, web, colourer->colours.items[colour].type)) {
            return colour;
        }
    }
    return colourer->colours.count - first < ROUND_SIZE ? add_colour(colourer, web->widest)
                                                        : NO_INDEX;
}

static void colour_one_round(Colourer *colourer, uint32_t first) {
    const Range *const ranges = colourer->lowering->ranges.items;
    memset(colourer->tree, 0, 2 * sizeof(Occupancy) * colourer->leaf_count);
    uint32_t left = 0;
    for (uint32_t i = 0; i < colourer->webs.count; i++) {
        VirtualRegister *const web = web_at(colourer, i);
        web->local = choose_colour(colourer, web, first);
        if (web->local == NO_INDEX) {
            colourer->webs.items[left++] = colourer->webs.items[i];
            continue;
        }
        for (RangeId id = web->ranges; id != NO_INDEX; id = ranges[id].next) {
            take_colour(colourer, &ranges[id], (ColourSet)1 << (web->local - first));
        }
    }
    colourer->webs.count = left;
}

// The colours of one type that are free.
typedef struct Spares {
    ValueType type;
    IndexVector colours;
} Spares;

typedef struct SpareTable {
    HashTable places; // In `lists`.
    VECTOR(Spares) lists;
} SpareTable;

static IndexVector *spare_colours(SpareTable *table, ValueType type) {
    HashProbe probe = hash_table_probe(&table->places, type);
    for (uint32_t place; hash_probe_next(&probe, &place);) {
        if (table->lists.items[place].type == type) {
            return &table->lists.items[place].colours;
        }
    }
    hash_probe_insert(&probe, table->lists.count);
    VECTOR_PUSH(table->places.arena, table->lists, (Spares){.type = type});
    return &VECTOR_LAST(table->lists).colours;
}

// A linear scan.
static void colour_by_extent(Colourer *colourer) {
    const uint32_t count = colourer->webs.count;
    const Range *const ranges = colourer->lowering->ranges.items;
    SortKey *const starts = ARENA_ARRAY(colourer->arena, SortKey, count);
    SortKey *const ends = ARENA_ARRAY(colourer->arena, SortKey, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t start = UINT32_MAX;
        uint32_t end = 0;
        for (RangeId id = web_at(colourer, i)->ranges; id != NO_INDEX; id = ranges[id].next) {
            start = min_u32(start, ranges[id].start);
            end = max_u32(end, ranges[id].end);
        }
        starts[i] = sort_key(start, i);
        ends[i] = sort_key(end, i);
    }
    sort_keys(starts, count);
    sort_keys(ends, count);

    SpareTable spares = {.places = hash_table_make(colourer->arena, 0)};
    VECTOR_RESERVE(colourer->arena, spares.lists, 1);
    for (uint32_t i = 0, ended = 0; i < count; i++) {
        for (; sort_key_rank(ends[ended]) <= sort_key_rank(starts[i]); ended++) {
            const VirtualRegister *const web = web_at(colourer, sort_key_id(ends[ended]));
            if (web->parameter == NO_INDEX) {
                IndexVector *const spare = spare_colours(&spares, web->type);
                VECTOR_PUSH(colourer->arena, *spare, web->local);
            }
        }
        VirtualRegister *const web = web_at(colourer, sort_key_id(starts[i]));
        IndexVector *const spare = spare_colours(&spares, web->type);
        if (web->parameter != NO_INDEX) {
            web->local = web->parameter;
        } else if (spare->count != 0) {
            web->local = VECTOR_POP(*spare);
        } else {
            web->local = add_colour(colourer, web->type);
        }
    }
}

static void colour_webs(Colourer *colourer) {
    for (uint32_t round = 0; round < ROUND_COUNT && colourer->webs.count != 0; round++) {
        colour_one_round(colourer, round * ROUND_SIZE);
    }
    if (colourer->webs.count != 0) {
        colour_by_extent(colourer);
    }
}

static bool fits_frame(const Colourer *colourer) {
    const Lowering *const lowering = colourer->lowering;
    const Graph *const graph = lowering->graph;
    FrameSize frame = {colourer->colours.count - graph_block(graph, ENTRY_BLOCK)->parameters.count,
                       FRAME_HEADER_WORDS + lowering->most_waiting};
    for (uint32_t i = 0; i < colourer->colours.count; i++) {
        frame.words += frame_words(colourer->colours.items[i].type);
    }
    return frame_fits(frame, frame_allowance(graph->module, graph->function, graph->frame));
}

// Numbers some colours, those of one type together so that they are declared together.
static void number_by_type(const Colourer *colourer, SortKey *keys, uint32_t count,
                           uint32_t parameter_count) {
    Lowering *const lowering = colourer->lowering;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t colour = sort_key_id(keys[i]);
        keys[i] = sort_key(colourer->colours.items[colour].type, colour);
    }
    sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++) {
        Colour *const colour = &colourer->colours.items[sort_key_id(keys[i])];
        colour->local = parameter_count + lowering->locals.count;
        VECTOR_PUSH(lowering->arena, lowering->locals, colour->type);
    }
}

// The colours that are accessed most get the indices that take one byte.
static void number_colours(Colourer *colourer, uint32_t parameter_count) {
    const Lowering *const lowering = colourer->lowering;
    const uint32_t count = colourer->colours.count - parameter_count;
    const uint32_t short_count =
        min_u32(count, ONE_BYTE_INDICES - min_u32(parameter_count, ONE_BYTE_INDICES));
    for (uint32_t i = 0; short_count < count && i < lowering->held.count; i++) {
        const RegisterId web = lowering->held.items[i];
        if (colourer->accesses[web] != 0) {
            colourer->colours.items[lowering->vregs[web].local].accesses += colourer->accesses[web];
        }
    }
    SortKey *const keys = ARENA_ARRAY(colourer->arena, SortKey, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] =
            sort_key(~colourer->colours.items[parameter_count + i].accesses, parameter_count + i);
    }
    sort_keys(keys, count);
    number_by_type(colourer, keys, short_count, parameter_count);
    number_by_type(colourer, keys + short_count, count - short_count, parameter_count);
}

void lowering_colour(Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    const ArenaMark mark = arena_mark(graph->temporary);
    Colourer colourer = {.lowering = lowering, .arena = graph->temporary};
    const ValueVector parameters = graph_block(graph, ENTRY_BLOCK)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        add_colour(&colourer, graph_node(graph, parameters.items[i])->type);
    }
    count_accesses(&colourer);
    list_webs(&colourer, ORDER_DENSEST);
    compress_ranges(&colourer);
    colourer.tree = ARENA_ARRAY(colourer.arena, Occupancy, 2 * (size_t)colourer.leaf_count);
    colour_webs(&colourer);
    for (Order order = ORDER_DENSEST + 1; order < ORDER_COUNT && !fits_frame(&colourer); order++) {
        colourer.colours.count = parameters.count;
        list_webs(&colourer, order);
        colour_webs(&colourer);
    }
    number_colours(&colourer, parameters.count);
    for (uint32_t i = 0; i < lowering->held.count; i++) {
        VirtualRegister *const vreg = &lowering->vregs[lowering->held.items[i]];
        if (vreg->local != NO_INDEX) {
            vreg->local = colourer.colours.items[vreg->local].local;
        }
    }
    arena_release(graph->temporary, mark);
}
