// Removes copies from edges. First a parameter and its arguments share a local wherever their live
// ranges allow. Then the copies that remain are made earlier, where one serves several edges or
// saves a construct; a copy of zero may be served by the zero that the local starts with.
#include "backend/liveness.h"
#include "ir/flow.h"
#include "support/sort.h"

// A run that grows one copy at a time is walked again for each, so many are first tried at once.
enum { LONGEST_RUN = 256, MANY_MOVES = 32 };

// A copy on an edge.
typedef struct Move {
    const Edge *edge;
    uint32_t index; // Of the parameter.
    HolderId destination;
    ValueId source;
} Move;

typedef VECTOR(Move) MoveVector;

// Whether the argument may live in the parameter's local. A local has one type, so an argument of a
// sharper type must have no other use, which might need it.
static bool types_agree(const Lowering *lowering, ValueId argument, const Holder *a,
                        const Holder *parameter) {
    const Graph *const graph = lowering->graph;
    return a->type == parameter->type ||
           (graph_use_count(graph, argument) == 1 && a->parameter == NO_INDEX &&
            graph_node(graph, argument)->opcode != OP_PARAMETER);
}

static bool try_to_join(const Lowering *lowering, ValueId parameter, ValueId argument) {
    HolderId kept_id = holder_web(lowering, parameter);
    HolderId joined_id = holder_web(lowering, argument);
    if (kept_id == joined_id) {
        return true;
    }
    const ValueType type = lowering->holders[kept_id].type;
    if (!types_agree(lowering, argument, &lowering->holders[joined_id],
                     &lowering->holders[kept_id])) {
        return false;
    }
    if (lowering->holders[kept_id].range_count < lowering->holders[joined_id].range_count) {
        const HolderId larger = joined_id;
        joined_id = kept_id;
        kept_id = larger;
    }
    Holder *const kept = &lowering->holders[kept_id];
    Holder *const joined = &lowering->holders[joined_id];
    if (holder_overlaps(lowering, kept, holder_ranges(joined))) {
        return false;
    }
    holder_take_ranges(lowering, kept, holder_ranges(joined));
    joined->parent = kept_id;
    kept->type = kept->widest = type;
    if (joined->parameter != NO_INDEX) {
        kept->parameter = joined->parameter;
    }
    return true;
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
    if (holder_overlaps(lowering, &lowering->holders[run->moves[0]->destination], ranges)) {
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

// An edge whose argument is the parameter itself makes no copy.
static void finish_run(Lowering *lowering, Run *run) {
    const uint32_t count = run->count;
    run->count = 0;
    if (count == 0 ||
        (count == 1 && run->anchor != NO_BLOCK && has_room(lowering, run->moves[0]->edge))) {
        return;
    }
    const Move first = *run->moves[0];
    holder_take_ranges(lowering, &lowering->holders[first.destination], run->ranges);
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
                        uint32_t first, Run run) {
    const Graph *const graph = lowering->graph;
    const Node *const source = graph_node(graph, moves[first].source);
    const Holder *const destination = &lowering->holders[moves[first].destination];
    const bool may_use_zero = node_is_constant(source) && constant_is_default(source) &&
                              destination->parameter == NO_INDEX;
    uint32_t count = 0;
    BlockId anchor = may_use_zero ? NO_BLOCK : moves[first].edge->from;
    for (uint32_t i = first; i != NO_INDEX; i = next[i]) {
        run.moves[count++] = &moves[i];
    }
    for (uint32_t i = 0; count > MANY_MOVES && !may_use_zero && i < count; i++) {
        anchor = flow_common_dominator(graph, anchor, run.moves[i]->edge->from);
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
                                             flow_common_dominator(graph, run.anchor, block))) {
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
        move->destination = holder_web(lowering, move->destination);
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
    for (uint32_t i = 0; i < moves.count; i++) {
        if (!follows[i]) {
            hoist_group(lowering, walk, moves.items, next, i, run);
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
    if (moves.count != 0) {
        hoist_moves(lowering, walk, moves);
    }
    arena_release(graph->temporary, mark);
}
