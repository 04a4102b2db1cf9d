#include "passes/interprocedural/hot_calls/fast_path.h"

#include "ir/cfg.h"
#include "ir/effects.h"

bool fast_path_is_possible(const Graph *callee) {
    bool is_possible = callee->scopes.count == 1 && callee->resume_clauses.count == 0;
    for (uint32_t position = 0; is_possible && position < callee->order.count; position++) {
        const Block *const block = graph_block_at(callee, position);
        is_possible = !node_is_tail_call(graph_node(callee, block->terminator));
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            const Node *const node = graph_node(callee, block->nodes.items[i]);
            is_possible &= !instruction_names(node->opcode, SPACE_LOCAL);
        }
    }
    return is_possible;
}

// Whether running the node a second time does no harm, and gives the same result. An engine need
// not pick the same NaN twice.
static bool is_repeatable(const Graph *graph, const Node *node) {
    const bool may_pick_nan =
        (node->type == TYPE_F32 || node->type == TYPE_F64 || node->type == TYPE_V128) &&
        !opcode_is(node->opcode, FAMILY_LOAD | FAMILIES_MEMBER_READ);
    return !may_pick_nan && (node_traits(node) & SYNCHRONISES) == 0 && !node_is_call(node) &&
           (node_effects(graph, node) & (WRITES_STORE | THROWS)) == 0;
}

// About in proportion to its bytes.
static uint32_t weigh_block(const Graph *graph, const Block *block) {
    uint32_t weight = 1 + graph_node(graph, block->terminator)->operand_count;
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        weight += 1 + graph_node(graph, block->nodes.items[i])->operand_count;
    }
    return weight;
}

static FastPath find(const Graph *graph, Frequencies frequencies, bool may_restart, Arena *arena) {
    uint8_t *const treatments = ARENA_ZEROS(arena, uint8_t, graph->blocks.count);
    const BitSet after_effect = bit_set_make(arena, graph->blocks.count);
    FastPath path = {.treatments = treatments};
    uint64_t whole = 1; // For the `end`.
    uint64_t copied = 1;
    treatments[ENTRY_BLOCK] = COPIED;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        const uint32_t weight = weigh_block(graph, block);
        whole += weight;
        if (treatments[id] == LEFT_OUT || id == EXIT_BLOCK) {
            continue;
        }
        bool has_effect = bit_set_has(after_effect, id);
        if (may_restart && !has_effect && block_is_cold(frequencies, id)) {
            treatments[id] = RESTARTS;
            path.restarts = true;
            path.restart_returns |= !bit_set_has(frequencies.dead_ends, id);
            continue;
        }
        copied += weight;
        has_effect |= cfg_is_loop_header(graph, id);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            has_effect |= !is_repeatable(graph, graph_node(graph, block->nodes.items[i]));
        }
        for (uint32_t e = 0; e < block->edge_count; e++) {
            treatments[block->edges[e].to] = COPIED;
            if (has_effect) {
                bit_set_add(after_effect, block->edges[e].to);
            }
        }
    }
    copied += path.restarts ? 2 + graph_block(graph, ENTRY_BLOCK)->parameters.count : 0;
    path.size = (uint32_t)(graph->input_size * copied / whole);
    return path;
}

FastPath fast_path_find(const Graph *callee, Frequencies frequencies, Arena *arena) {
    const FastPath whole = find(callee, frequencies, false, arena);
    if (callee->module->functions.items[callee->function].never_split) {
        return whole;
    }
    const FastPath part = find(callee, frequencies, true, arena);
    return part.size < whole.size ? part : whole;
}
