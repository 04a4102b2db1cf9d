// Copy coalescing: removes copies from edges. First a parameter and its arguments share a local
// wherever their live ranges allow. Then the copies that remain are made earlier, where one serves
// several edges or saves a construct; a copy of zero may be served by the zero that the local
// starts with.
#include "backend/liveness.h"
#include "support/bits.h"
#include "support/budget.h"
#include "support/sort.h"

// A run is checked again for each copy that joins it. So where there are many copies, they are
// first tried all at once.
enum { LONGEST_RUN = BUDGET(256, 4), MANY_MOVES = BUDGET(32, 2) };

enum { RECENT_DESTINATIONS = 32, MOST_PRELOADS = 16 };

// How many locals a function may gain for the sake of their initial zeros.
enum { FREE_ZEROS = 16 };

// A copy on an edge.
typedef struct Move {
    const Edge *edge;
    uint32_t index; // Of the parameter.
    RegisterId destination;
    ValueId source;
} Move;

typedef VECTOR(Move) MoveVector;

// Whether the argument may live in the parameter's local. A local has one type, so an argument of a
// narrower type must have no other use, which might need it.
static bool types_agree(const Lowering *lowering, ValueId argument, const VirtualRegister *a,
                        const VirtualRegister *parameter) {
    const Graph *const graph = lowering->graph;
    return a->type == parameter->type ||
           (graph_use_count(graph, argument) == 1 && a->parameter == NO_INDEX &&
            graph_node(graph, argument)->opcode != OP_PARAMETER);
}

// Makes one web of two, with the type of the first, unless they overlap.
static bool try_to_unite(const Lowering *lowering, RegisterId kept_id, RegisterId joined_id) {
    const ValueType type = lowering->vregs[kept_id].type;
    if (lowering->vregs[kept_id].range_count < lowering->vregs[joined_id].range_count) {
        const RegisterId larger = joined_id;
        joined_id = kept_id;
        kept_id = larger;
    }
    VirtualRegister *const kept = &lowering->vregs[kept_id];
    VirtualRegister *const joined = &lowering->vregs[joined_id];
    if (vreg_overlaps(lowering, kept, vreg_ranges(joined))) {
        return false;
    }
    vreg_take_ranges(lowering, kept, vreg_ranges(joined));
    joined->parent = kept_id;
    kept->type = kept->widest = type;
    if (joined->parameter != NO_INDEX) {
        kept->parameter = joined->parameter;
    }
    return true;
}

static bool try_to_join(const Lowering *lowering, ValueId parameter, ValueId argument) {
    const RegisterId kept = vreg_web(lowering, parameter);
    const RegisterId joined = vreg_web(lowering, argument);
    return kept == joined ||
           (types_agree(lowering, argument, &lowering->vregs[joined], &lowering->vregs[kept]) &&
            try_to_unite(lowering, kept, joined));
}

static bool has_room(const Lowering *lowering, const Edge *edge) {
    const ptrdiff_t index = edge - graph_block(lowering->graph, edge->from)->edges;
    return index < 2 && lowering->placements[edge->from].has_room[index];
}

// Lists the copies that are left in `moves`, unless that is NULL.
static void join_across_edge(const Lowering *lowering, const Edge *edge, MoveVector *moves) {
    const Graph *const graph = lowering->graph;
    const ValueVector parameters = graph_block(graph, edge->to)->parameters;
    for (uint32_t i = 0, count = edge_argument_count(graph, edge); i < count; i++) {
        const ValueId argument = edge->arguments[i];
        if (!parameter_is_stacked(&lowering->placements[edge->to], i) &&
            (node_is_constant(graph_node(graph, argument)) ||
             !try_to_join(lowering, parameters.items[i], argument)) &&
            moves != NULL) {
            VECTOR_PUSH(graph->temporary, *moves, (Move){edge, i, parameters.items[i], argument});
        }
    }
}

// A `br_table` often takes one value to many blocks, each with a parameter of its own. Where those
// share a local, one copy serves them all. The moves are those of one block.
static void join_destinations(const Lowering *lowering, const Move *moves, uint32_t count) {
    const Move *recent[RECENT_DESTINATIONS];
    uint32_t recent_count = 0;
    for (const Move *move = moves; move != moves + count; move++) {
        const RegisterId web = vreg_web(lowering, move->destination);
        bool is_joined = false;
        for (uint32_t i = 0; !is_joined && i < min_u32(recent_count, RECENT_DESTINATIONS); i++) {
            const RegisterId other = vreg_web(lowering, recent[i]->destination);
            is_joined = recent[i]->source == move->source &&
                        lowering->vregs[other].type == lowering->vregs[web].type &&
                        (other == web || try_to_unite(lowering, other, web));
        }
        if (!is_joined) {
            recent[recent_count++ % RECENT_DESTINATIONS] = move;
        }
    }
}

// A local that gives its initial zero is taken from the entry on. That is free while there is an
// idle one of its type, and otherwise adds one to the frame.
typedef struct ZeroBudget {
    // By plain type, once needed, and then by step: the most webs that are live at one time up to
    // it.
    const uint32_t *peaks[TYPE_V128 + 1];
    uint32_t taken[TYPE_V128 + 1];
    uint32_t spare_locals;
} ZeroBudget;

static const uint32_t *find_peaks(const Lowering *lowering, ValueType type) {
    const uint32_t count = lowering->steps.count;
    uint32_t *const peaks = ARENA_ZEROS(lowering->graph->temporary, uint32_t, count + 1);
    const Range *const ranges = lowering->ranges.items;
    for (uint32_t i = 0; i < lowering->held.count; i++) {
        const VirtualRegister *const web = &lowering->vregs[lowering->held.items[i]];
        if (web->parent != lowering->held.items[i] || web->type != type) {
            continue;
        }
        for (RangeId id = web->ranges; id != NO_INDEX; id = ranges[id].next) {
            peaks[ranges[id].start]++;
            peaks[ranges[id].end]--;
        }
    }
    for (uint32_t step = 0, live = 0, peak = 0; step <= count; step++) {
        live += peaks[step];
        peaks[step] = peak = max_u32(peak, live);
    }
    return peaks;
}

// Whether a web of this type may be live from the entry up to `step`.
static bool afford_zero(const Lowering *lowering, ZeroBudget *budget, ValueType type,
                        uint32_t step) {
    if (budget->spare_locals != 0) {
        budget->spare_locals--;
        return true;
    }
    if (type > TYPE_V128 || lowering->graph->is_thrifty) {
        return false;
    }
    if (budget->peaks[type] == NULL) {
        budget->peaks[type] = find_peaks(lowering, type);
    }
    const uint32_t *const peaks = budget->peaks[type];
    const bool is_idle = peaks[step] + budget->taken[type] < peaks[lowering->steps.count];
    budget->taken[type] += is_idle;
    return is_idle;
}

// Copies in a run have one destination and one source, and are all served by the first.
typedef struct Run {
    Move **moves; // With room for all.
    uint32_t count;
    BlockId anchor; // The copy goes before its terminator; NO_BLOCK for the initial zero.
    RangeList ranges;
} Run;

// Makes a run of the first `count` moves, if the destination is free all the way from the anchor to
// their edges.
static bool try_to_serve(Lowering *lowering, LiveWalk *walk, Run *run, uint32_t count,
                         BlockId anchor) {
    if (anchor == NO_BLOCK) {
        live_walk_begin(walk, ENTRY_BLOCK, 0);
    } else {
        live_walk_begin(walk, anchor, lowering->placements[anchor].terminator_step);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!live_walk_add_use(walk, run->moves[i]->edge->from, WHOLE_BLOCK)) {
            return false;
        }
    }
    const uint32_t range_count = lowering->ranges.count;
    const RangeList ranges = live_walk_ranges(walk);
    if (vreg_overlaps(lowering, &lowering->vregs[run->moves[0]->destination], ranges)) {
        lowering->ranges.count = range_count;
        return false;
    }
    run->count = count;
    run->anchor = anchor;
    run->ranges = ranges;
    return true;
}

static bool try_to_extend(Lowering *lowering, LiveWalk *walk, Run *run, Move *move,
                          BlockId anchor) {
    run->moves[run->count] = move;
    return run->count < LONGEST_RUN && try_to_serve(lowering, walk, run, run->count + 1, anchor);
}

// Whether the block has its limit of preloads. All are live at its end, each in its own local.
static bool is_crowded(const Lowering *lowering, BlockId anchor) {
    uint32_t count = 0;
    for (const Preload *preload = lowering->placements[anchor].preloads;
         preload != NULL && count < MOST_PRELOADS; preload = preload->next) {
        count++;
    }
    return count == MOST_PRELOADS;
}

// An edge whose argument is the parameter itself makes no copy.
static void finish_run(Lowering *lowering, Run *run) {
    const uint32_t count = run->count;
    run->count = 0;
    if (count == 0 ||
        (count == 1 && run->anchor != NO_BLOCK &&
         (has_room(lowering, run->moves[0]->edge) || is_crowded(lowering, run->anchor)))) {
        return;
    }
    const Move first = *run->moves[0];
    if (run->anchor != NO_BLOCK && edge_leaves_fast_loop(lowering, run->anchor, first.edge)) {
        return;
    }
    vreg_take_ranges(lowering, &lowering->vregs[first.destination], run->ranges);
    if (run->anchor != NO_BLOCK) {
        Placement *const placement = &lowering->placements[run->anchor];
        Preload *const preload = ARENA_ARRAY(lowering->arena, Preload, 1);
        *preload = (Preload){first.destination, first.source, placement->preloads};
        placement->preloads = preload;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Move *const move = run->moves[i];
        move->edge->arguments[move->index] =
            graph_block(lowering->graph, move->edge->to)->parameters.items[move->index];
        run->moves[i]->edge = NULL;
    }
}

// The moves have one destination and one source, and are in the order of the layout.
static void hoist_group(Lowering *lowering, LiveWalk *walk, Move *moves, const uint32_t *next,
                        uint32_t first, Run run, ZeroBudget *zeros) {
    const Graph *const graph = lowering->graph;
    const Node *const source = graph_node(graph, moves[first].source);
    const VirtualRegister *const destination = &lowering->vregs[moves[first].destination];
    const bool may_use_zero =
        node_is_constant(source) && constant_is_default(source) &&
        destination->parameter == NO_INDEX &&
        afford_zero(lowering, zeros, destination->type,
                    lowering->placements[moves[first].edge->from].terminator_step);
    uint32_t count = 0;
    BlockId anchor = may_use_zero ? NO_BLOCK : moves[first].edge->from;
    for (uint32_t i = first; i != NO_INDEX; i = next[i]) {
        run.moves[count++] = &moves[i];
    }
    for (uint32_t i = 0; count > MANY_MOVES && !may_use_zero && i < count; i++) {
        anchor = cfg_common_dominator(graph, anchor, run.moves[i]->edge->from);
    }
    if (count > MANY_MOVES && try_to_serve(lowering, walk, &run, count, anchor)) {
        finish_run(lowering, &run);
        return;
    }
    if (may_use_zero) {
        for (uint32_t i = first; i != NO_INDEX; i = next[i]) {
            try_to_extend(lowering, walk, &run, &moves[i], NO_BLOCK);
        }
        finish_run(lowering, &run);
    }
    for (uint32_t i = first; i != NO_INDEX; i = next[i]) {
        if (moves[i].edge == NULL) {
            continue;
        }
        const BlockId block = moves[i].edge->from;
        if (run.count == 0 || !try_to_extend(lowering, walk, &run, &moves[i],
                                             cfg_common_dominator(graph, run.anchor, block))) {
            finish_run(lowering, &run);
            try_to_extend(lowering, walk, &run, &moves[i], block);
        }
    }
    finish_run(lowering, &run);
}

static void hoist_moves(Lowering *lowering, LiveWalk *walk, MoveVector moves) {
    Arena *const arena = lowering->graph->temporary;
    HashTable groups = hash_table_make(arena, moves.count);
    uint32_t *const next = ARENA_ONES(arena, uint32_t, moves.count);
    bool *const follows = ARENA_ZEROS(arena, bool, moves.count);
    for (uint32_t i = 0; i < moves.count; i++) {
        Move *const move = &moves.items[i];
        move->destination = vreg_web(lowering, move->destination);
        HashProbe probe = hash_table_probe(&groups, sort_key(move->destination, move->source));
        uint32_t last = NO_INDEX;
        while (!follows[i] && hash_probe_next(&probe, &last)) {
            follows[i] = moves.items[last].destination == move->destination &&
                         moves.items[last].source == move->source;
        }
        if (follows[i]) {
            next[last] = i;
            hash_probe_replace(&probe, i);
        } else {
            hash_probe_insert(&probe, i);
        }
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    const Run run = {.moves = ARENA_ARRAY(arena, Move *, moves.count)};
    ZeroBudget zeros = {.spare_locals = graph_spares_locals(lowering->graph) ? 0 : FREE_ZEROS};
    for (uint32_t i = 0; i < moves.count; i++) {
        if (!follows[i]) {
            hoist_group(lowering, walk, moves.items, next, i, run, &zeros);
        }
    }
}

void lowering_coalesce(Lowering *lowering, LiveWalk *walk) {
    const Graph *const graph = lowering->graph;
    const ArenaMark mark = arena_mark(graph->temporary);
    MoveVector moves = {0};
    // A copy costs more on an edge that has no room for it, so those choose first.
    for (uint32_t rank = 0; rank < lowering->layout.count; rank++) {
        const Block *const block = graph_block(graph, lowering->layout.items[rank]);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            if (!has_room(lowering, &block->edges[e])) {
                join_across_edge(lowering, &block->edges[e], NULL);
            }
        }
    }
    for (uint32_t rank = 0; rank < lowering->layout.count; rank++) {
        const Block *const block = graph_block(graph, lowering->layout.items[rank]);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            join_across_edge(lowering, &block->edges[e], &moves);
        }
    }
    for (uint32_t first = 0, end = 0; first < moves.count; first = end) {
        const BlockId source = moves.items[first].edge->from;
        while (end < moves.count && moves.items[end].edge->from == source) {
            end++;
        }
        if (graph_block(graph, source)->edge_count > 2) {
            join_destinations(lowering, moves.items + first, end - first);
        }
    }
    if (moves.count != 0) {
        hoist_moves(lowering, walk, moves);
    }
    arena_release(graph->temporary, mark);
}
