#include "passes/instrument/asyncify/stops.h"

#include "ir/cfg.h"
#include "ir/variables.h"
#include "wasm/limits.h"

// In bytes, beside the entries of a table.
enum { TABLE_SIZE = 6, COMPARISON_SIZE = 7 };

#define NO_STOP NO_INDEX

// Loops

static BlockId outermost_so_far(BlockId *merged, BlockId block) {
    while (merged[block] != block) {
        block = merged[block] = merged[merged[block]];
    }
    return block;
}

// By block: the header of the nearest loop around it, other than its own; or NO_BLOCK. Only what
// can get back to the header counts, so a call on the way out costs the loop nothing.
static BlockId *find_loops(const Graph *graph) {
    Arena *const arena = graph->temporary;
    BlockId *const loops = ARENA_ONES(arena, BlockId, graph->blocks.count);
    BlockId *const merged = ARENA_ARRAY(arena, BlockId, graph->blocks.count);
    for (BlockId id = 0; id < graph->blocks.count; id++) {
        merged[id] = id;
    }
    BlockVector pending = {0};
    for (uint32_t position = graph->order.count; position-- > 0;) {
        const BlockId header = graph->order.items[position];
        if (cfg_is_loop_header(graph, header)) {
            VECTOR_PUSH(arena, pending, header);
        }
        while (pending.count != 0) {
            const Block *const block = graph_block(graph, VECTOR_POP(pending));
            for (uint32_t i = 0; i < block->incoming_count; i++) {
                const BlockId source = outermost_so_far(merged, block->incoming[i]->from);
                if (graph_block(graph, source)->position > position) {
                    loops[source] = merged[source] = header;
                    VECTOR_PUSH(arena, pending, source);
                }
            }
        }
    }
    return loops;
}

// The tree

// Nothing can stop inside what rewinding cannot enter.
static StopId add_stop(const Graph *graph, Stops *stops, Stop stop) {
    if (stop.parent == NO_STOP) {
        return NO_STOP;
    }
    VECTOR_PUSH(graph->temporary, *stops, stop);
    return stops->count - 1;
}

Stops stops_find(const Graph *graph, const Reach *reach) {
    const BlockId *const loops = find_loops(graph);
    StopId *const loop_stops = ARENA_ARRAY(graph->temporary, StopId, graph->blocks.count);
    StopId *const scope_stops = ARENA_ONES(graph->temporary, StopId, graph->scopes.count);
    Stops stops = {0};
    scope_stops[ROOT_SCOPE] =
        add_stop(graph, &stops, (Stop){ROOT_STOP, ENTRY_BLOCK, ENTRY_BLOCK, .call = NO_VALUE});
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        const bool is_in_loop =
            loops[id] != NO_BLOCK && graph_block(graph, loops[id])->scope == block->scope;
        StopId parent = is_in_loop ? loop_stops[loops[id]] : scope_stops[block->scope];
        if (cfg_is_loop_header(graph, id)) {
            parent = loop_stops[id] =
                add_stop(graph, &stops, (Stop){parent, id, id, .call = NO_VALUE});
        }
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            const Node *const node = graph_node(graph, block->nodes.items[i]);
            if (node_is_returning_call(node) &&
                reach_call_kind(reach, graph, node) != CALL_NEVER_SUSPENDS) {
                add_stop(graph, &stops,
                         (Stop){parent, id, id, block->nodes.items[i], .call_count = 1});
            }
        }
        const Node *const terminator = graph_node(graph, block->terminator);
        if (node_opens_scope(terminator)) {
            scope_stops[terminator->index] =
                add_stop(graph, &stops, (Stop){parent, id, block->edges[0].to, .call = NO_VALUE});
        }
    }
    return stops;
}

void stops_number(Stops stops) {
    for (StopId id = 0; id < stops.count; id++) {
        Stop *const stop = &stops.items[id];
        stop->call_count = stop->call != NO_VALUE ? stop->call_count : 0;
        stop->child_count = 0;
        stop->first_child = NO_STOP;
    }
    for (StopId id = stops.count; id-- > 1;) {
        Stop *const stop = &stops.items[id];
        Stop *const parent = &stops.items[stop->parent];
        if (stop->call_count != 0) {
            parent->call_count += stop->call_count;
            parent->child_count++;
            stop->next_sibling = parent->first_child;
            parent->first_child = id;
        }
    }
    for (StopId id = 0; id < stops.count; id++) {
        uint32_t number = stops.items[id].first_number;
        for (StopId child = stops.items[id].first_child; child != NO_STOP;
             child = stops.items[child].next_sibling) {
            stops.items[child].first_number = number;
            number += stops.items[child].call_count;
        }
    }
}

// Dispatching

// What a loop's header receives does not matter, since rewinding skips its uses.
static Edge edge_to_stop(Graph *graph, BlockId from, const Stop *stop) {
    const ValueVector parameters = graph_block(graph, stop->entrance)->parameters;
    ValueId *const arguments = ARENA_ARRAY(graph->arena, ValueId, parameters.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        arguments[i] = asyncify_dummy(graph, graph_node(graph, parameters.items[i])->type);
    }
    return (Edge){from, stop->entrance, arguments};
}

static ValueId with_constant(Graph *graph, BlockId block, Opcode opcode, ValueId x, uint32_t a) {
    const ValueId operands[] = {x, graph_number(graph, TYPE_I32, a)};
    return graph_append(graph, block, (Instruction){.opcode = opcode}, TYPE_I32, operands, 2);
}

typedef struct Dispatch {
    Stops stops;
    BlockInserter *inserter;
    ValueId number;
    BlockId block; // Where the choice goes on.
    StopId child;  // The first that is still to be chosen among; NO_STOP if none is.
} Dispatch;

// The edge on which to choose among the children that are left.
static Edge edge_to_rest(Dispatch *dispatch) {
    Graph *const graph = dispatch->inserter->graph;
    const Stop *const child = &dispatch->stops.items[dispatch->child];
    const BlockId from = dispatch->block;
    if (child->next_sibling == NO_STOP) {
        dispatch->child = NO_STOP;
        return edge_to_stop(graph, from, child);
    }
    dispatch->block =
        blocks_insert(dispatch->inserter, from, BLOCK_PLAIN, graph_block(graph, from)->scope);
    return edge_between(graph, from, dispatch->block);
}

static void add_table(Dispatch *dispatch) {
    Graph *const graph = dispatch->inserter->graph;
    const BlockId block = dispatch->block;
    const Stop *child = &dispatch->stops.items[dispatch->child];
    const ValueId index =
        child->first_number == 0
            ? dispatch->number
            : with_constant(graph, block, OP_I32_SUB, dispatch->number, child->first_number);
    IndexVector cases = {0};
    VECTOR(Edge) edges = {0};
    while (child->next_sibling != NO_STOP &&
           cases.count + child->call_count < ENGINE_MAX_BRANCH_TABLE) {
        for (uint32_t i = 0; i < child->call_count; i++) {
            VECTOR_PUSH(graph->arena, cases, edges.count);
        }
        VECTOR_PUSH(graph->arena, edges, edge_to_stop(graph, block, child));
        dispatch->child = child->next_sibling;
        child = &dispatch->stops.items[dispatch->child];
    }
    VECTOR_PUSH(graph->arena, cases, edges.count);
    VECTOR_PUSH(graph->arena, edges, edge_to_rest(dispatch));

    const Instruction table = {.opcode = OP_BR_TABLE, .index = cases.count};
    memcpy(graph_terminate(graph, block, table, &index, 1, edges.count), edges.items,
           edges.count * sizeof(Edge));
    graph_terminator(graph, block)->cases = cases.items;
}

static void add_comparison(Dispatch *dispatch) {
    Graph *const graph = dispatch->inserter->graph;
    const BlockId block = dispatch->block;
    const Stop *const child = &dispatch->stops.items[dispatch->child];
    const ValueId is_child = with_constant(graph, block, OP_I32_LT_U, dispatch->number,
                                           child->first_number + child->call_count);
    Edge *const edges =
        graph_terminate(graph, block, (Instruction){.opcode = OP_BR_IF}, &is_child, 1, 2);
    edges[0] = edge_to_stop(graph, block, child);
    dispatch->child = child->next_sibling;
    edges[1] = edge_to_rest(dispatch);
}

// Uses a `br_table` or comparisons, whichever is shorter. A table has an entry for every call below
// the stop, so tables alone would make deep nests quadratic.
void stops_dispatch(Stops stops, StopId stop, BlockInserter *inserter, BlockId block,
                    ValueId number) {
    const Stop *const parent = &stops.items[stop];
    Dispatch dispatch = {stops, inserter, number, block, parent->first_child};
    if (parent->child_count == 1) {
        graph_terminate_with_jump(inserter->graph, block, edge_to_rest(&dispatch));
    }
    const bool prefers_table =
        TABLE_SIZE + parent->call_count <= (uint64_t)COMPARISON_SIZE * parent->child_count;
    while (dispatch.child != NO_STOP) {
        const bool fits = stops.items[dispatch.child].call_count < ENGINE_MAX_BRANCH_TABLE;
        (prefers_table && fits ? add_table : add_comparison)(&dispatch);
    }
}
