#include "analysis/frequency.h"

#include <math.h>

#include "ir/cfg.h"

enum { DEEPEST_NEST = 3 };

static const float TURNS_OF_LOOP = 6;
static const float SHARE_OF_SIDE = 0.8F;
static const float SHARE_OF_CASE = 0.5F;
static const float LEAST_SHARE = 1.0F / 16;

// A loop is no dead end, since the program may spend its life there and then exit.
static BitSet find_dead_ends(const Graph *graph, Arena *arena) {
    const BitSet dead_ends = bit_set_make(arena, graph->blocks.count);
    for (uint32_t position = graph->order.count; position-- > 0;) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        const Node *const terminator = graph_node(graph, block->terminator);
        bool is_dead_end =
            id != EXIT_BLOCK && !node_is_tail_call(terminator) && !node_opens_scope(terminator);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            is_dead_end &= bit_set_has(dead_ends, block->edges[e].to);
        }
        if (is_dead_end) {
            bit_set_add(dead_ends, id);
        }
    }
    return dead_ends;
}

// Whether a branch takes this edge when a global is still zero or null. That is how the languages
// with GC initialize on first use; in the others such a global is state like any other.
static bool finds_global_unset(const Graph *graph, const Block *block, uint32_t edge) {
    const Node *const branch = graph_node(graph, block->terminator);
    if (block->edge_count != 2 || branch->operand_count != 1 ||
        (graph->module->used_features & FEATURE_GC) == 0) {
        return false;
    }
    const Node *tested = graph_node(graph, branch->operands[0]);
    uint32_t when_unset = branch->opcode != OP_BR_ON_NULL;
    if (branch->opcode == OP_BR_IF) {
        while (tested->opcode == OP_I32_EQZ || tested->opcode == OP_REF_IS_NULL) {
            tested = graph_node(graph, tested->operands[0]);
            when_unset = !when_unset;
        }
    } else if (branch->opcode != OP_BR_ON_NULL && branch->opcode != OP_BR_ON_NON_NULL) {
        return false;
    }
    return edge == when_unset && tested->opcode == OP_GLOBAL_GET &&
           graph->module->globals.items[tested->index].is_mutable;
}

static bool is_cold_edge(const Graph *graph, BitSet dead_ends, BlockId from, uint32_t edge) {
    const Block *const block = graph_block(graph, from);
    const BlockId to = block->edges[edge].to;
    if (bit_set_has(dead_ends, to)) {
        return !bit_set_has(dead_ends, from);
    }
    return cfg_is_handler(graph, to) || (finds_global_unset(graph, block, edge) &&
                                         !bit_set_has(dead_ends, block->edges[!edge].to));
}

// Gives the block's successors their part of its `shares`, which leave loops out of account.
static void pass_on(const Graph *graph, BitSet dead_ends, BlockId id, float *shares) {
    const Block *const block = graph_block(graph, id);
    uint32_t sides = 0;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        sides += !is_cold_edge(graph, dead_ends, id, e) &&
                 loop_contains(graph, block->loop, block->edges[e].to);
    }
    const float part = sides > 2 ? SHARE_OF_CASE : sides == 2 ? SHARE_OF_SIDE : 1;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        if (!is_cold_edge(graph, dead_ends, id, e) && !cfg_is_back_edge(graph, &block->edges[e])) {
            shares[block->edges[e].to] += fmaxf(shares[id] * part, LEAST_SHARE);
        }
    }
}

// By loop: how often its header runs for each time that the outermost one is entered.
static const float *weigh_loops(const Graph *graph, Arena *arena) {
    float *const weights = ARENA_ARRAY(arena, float, graph->loops.count);
    uint32_t *const depths = ARENA_ZEROS(arena, uint32_t, graph->loops.count);
    weights[NO_LOOP] = 1;
    for (LoopId id = NO_LOOP + 1; id < graph->loops.count; id++) {
        const LoopId parent = graph_loop(graph, id)->parent;
        depths[id] = depths[parent] + 1;
        weights[id] = weights[parent] * (depths[id] <= DEEPEST_NEST ? TURNS_OF_LOOP : 1);
    }
    return weights;
}

Frequencies frequencies_estimate(const Graph *graph, Arena *arena) {
    const BitSet dead_ends = find_dead_ends(graph, arena);
    const float *const weights = weigh_loops(graph, arena);
    float *const shares = ARENA_ZEROS(arena, float, graph->blocks.count);
    float *const of_blocks = ARENA_ZEROS(arena, float, graph->blocks.count);
    shares[ENTRY_BLOCK] = 1;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        if (shares[id] != 0) {
            shares[id] = id == ENTRY_BLOCK ? 1 : fminf(shares[id], shares[block->dominator]);
            of_blocks[id] = shares[id] * weights[block->loop];
            pass_on(graph, dead_ends, id, shares);
        }
    }
    return (Frequencies){of_blocks, dead_ends};
}
