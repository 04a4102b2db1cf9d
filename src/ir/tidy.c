#include "ir/tidy.h"

#include "binary/hints.h"
#include "ir/cfg.h"
#include "ir/effects.h"

// The one value other than itself that a parameter receives, or NO_VALUE.
static ValueId only_argument(Graph *graph, const Block *block, uint32_t index) {
    const ValueId parameter = block->parameters.items[index];
    ValueId only = NO_VALUE;
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        const ValueId argument = graph_resolve(graph, block->incoming[i]->arguments[index]);
        if (argument != parameter && argument != only) {
            if (only != NO_VALUE) {
                return NO_VALUE;
            }
            only = argument;
        }
    }
    return only;
}

static void forward_trivial_parameters(Graph *graph) {
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Block *const block = graph_block_at(graph, i);
        for (uint32_t p = 0; block->kind == BLOCK_PLAIN && p < block->parameters.count; p++) {
            const ValueId parameter = block->parameters.items[p];
            if (graph_node(graph, parameter)->opcode != OP_FORWARD) {
                const ValueId only = only_argument(graph, block, p);
                if (only != NO_VALUE) {
                    graph_forward(graph, parameter, only);
                }
            }
        }
    }
}

// Finds the live values by counting their uses, in one sweep from the last node to the first. That
// meets every use before its definition, but for those on back edges.
typedef struct Marker {
    Graph *graph;
    uint32_t *counts;
    ValueVector roots;   // Live for their effects alone. Each holds an extra count until the end.
    ValueVector pending; // Live values behind the sweep, whose inputs are not counted yet.
} Marker;

static inline void count_operands(const Marker *marker, const Node *node) {
    ValueId *const operands = node->operands;
    for (uint32_t i = 0, count = node->operand_count; i < count; i++) {
        operands[i] = graph_resolve(marker->graph, operands[i]);
        marker->counts[operands[i]]++;
    }
}

static inline void count_late_use(Marker *marker, ValueId *use, uint32_t position) {
    const Graph *const graph = marker->graph;
    const ValueId value = *use = graph_resolve(marker->graph, *use);
    const BlockId block = graph_node(graph, value)->block;
    if (marker->counts[value]++ == 0 && block != NO_BLOCK &&
        graph_block(graph, block)->position >= position) {
        marker->pending.items[marker->pending.count++] = value;
    }
}

// The sweep has passed the blocks from `position` on.
static void count_pending_inputs(Marker *marker, uint32_t position) {
    while (marker->pending.count != 0) {
        const Node *const node = graph_node(marker->graph, VECTOR_POP(marker->pending));
        const Block *const block = graph_block(marker->graph, node->block);
        for (uint32_t i = 0; i < node->operand_count; i++) {
            count_late_use(marker, &node->operands[i], position);
        }
        for (uint32_t i = 0; node->opcode == OP_PARAMETER && i < block->incoming_count; i++) {
            if (block->incoming[i]->arguments != NULL) {
                count_late_use(marker, &block->incoming[i]->arguments[node->index], position);
            }
        }
    }
}

static bool is_removable_call(const Graph *graph, ValueId value) {
    const Node *const node = graph_node(graph, value);
    return graph->drops_removable_calls && node_is_call(node) &&
           call_is_removable(graph->module, node->opcode == OP_CALL ? node->index : NO_INDEX,
                             graph_origin(graph, value));
}

// Returns whether the block may hold something dead.
static bool mark_block(Marker *marker, const Block *block) {
    const Graph *const graph = marker->graph;
    bool has_unused = false;
    count_operands(marker, graph_node(graph, block->terminator));
    for (uint32_t i = block->nodes.count; i-- > 0;) {
        const ValueId value = block->nodes.items[i];
        const Node *const node = graph_node(graph, value);
        if (marker->counts[value] == 0) {
            if (node_is_removable(graph, node) || is_removable_call(graph, value)) {
                has_unused = true;
                continue;
            }
            marker->roots.items[marker->roots.count++] = value;
            marker->counts[value] = 1;
        }
        count_operands(marker, node);
    }
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        const bool is_used = marker->counts[block->parameters.items[i]] != 0;
        marker->pending.items[marker->pending.count] = block->parameters.items[i];
        marker->pending.count += is_used;
        has_unused |= !is_used;
    }
    count_pending_inputs(marker, block->position);
    return has_unused;
}

static uint32_t keep_live(ValueId *values, const ValueId *deciders, uint32_t count,
                          const uint32_t *counts) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_live = counts[deciders[i]] != 0;
        values[kept] = values[i];
        kept += is_live;
    }
    return kept;
}

static void sweep_parameters(const Graph *graph, Block *block, const uint32_t *counts) {
    ValueVector *const parameters = &block->parameters;
    uint32_t first_dead = 0;
    while (first_dead < parameters->count && counts[parameters->items[first_dead]] != 0) {
        first_dead++;
    }
    if (first_dead == parameters->count) {
        return;
    }
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        keep_live(block->incoming[i]->arguments, parameters->items, parameters->count, counts);
    }
    parameters->count = keep_live(parameters->items, parameters->items, parameters->count, counts);
    for (uint32_t i = first_dead; i < parameters->count; i++) {
        graph_node(graph, parameters->items[i])->index = i;
    }
}

void graph_tidy(Graph *graph) {
    cfg_analyze(graph);
    forward_trivial_parameters(graph);

    const ArenaMark mark = arena_mark(graph->temporary);
    const uint32_t node_count = graph->nodes.count;
    uint32_t *const counts = memset(graph->use_counts.items, 0, node_count * sizeof(uint32_t));
    Marker marker = {graph,
                     counts,
                     {.items = ARENA_ARRAY(graph->temporary, ValueId, node_count)},
                     {.items = ARENA_ARRAY(graph->temporary, ValueId, node_count)}};
    BlockVector untidy = {.items = ARENA_ARRAY(graph->temporary, BlockId, graph->order.count)};
    for (uint32_t i = graph->order.count; i-- > 0;) {
        untidy.items[untidy.count] = graph->order.items[i];
        untidy.count += mark_block(&marker, graph_block_at(graph, i));
    }
    for (uint32_t i = 0; i < untidy.count; i++) {
        Block *const block = graph_block(graph, untidy.items[i]);
        ValueId *const nodes = block->nodes.items;
        block->nodes.count = keep_live(nodes, nodes, block->nodes.count, counts);
        if (block->kind == BLOCK_PLAIN) {
            sweep_parameters(graph, block, counts);
        }
    }
    for (uint32_t i = 0; i < marker.roots.count; i++) {
        counts[marker.roots.items[i]]--;
    }
    arena_release(graph->temporary, mark);
}
