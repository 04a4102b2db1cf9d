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

// Finds the live values by counting their uses. A value that is live for its effect holds one extra
// count until the sweep.
typedef struct Marker {
    Graph *graph;
    uint32_t *counts;
    ValueId *pending; // Live values whose inputs are not counted yet.
    uint32_t pending_count;
} Marker;

static inline void count_use(Marker *marker, ValueId *use) {
    const ValueId value = *use = graph_resolve(marker->graph, *use);
    marker->pending[marker->pending_count] = value;
    marker->pending_count += marker->counts[value]++ == 0;
}

static void count_inputs(Marker *marker, const Node *node) {
    for (uint32_t i = 0; i < node->operand_count; i++) {
        count_use(marker, &node->operands[i]);
    }
    if (node->opcode != OP_PARAMETER) {
        return;
    }
    const Block *const block = graph_block(marker->graph, node->block);
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        if (block->incoming[i]->arguments != NULL) {
            count_use(marker, &block->incoming[i]->arguments[node->index]);
        }
    }
}

static bool is_removable_call(const Graph *graph, ValueId value) {
    const Node *const node = graph_node(graph, value);
    return graph->drops_removable_calls && node_is_call(node) &&
           call_is_removable(graph->module, node->opcode == OP_CALL ? node->index : NO_INDEX,
                             graph_origin(graph, value));
}

static void mark_block(Marker *marker, const Block *block, ValueVector *roots) {
    Graph *const graph = marker->graph;
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        const Node *const node = graph_node(graph, block->nodes.items[i]);
        if (!node_is_removable(graph, node) && !is_removable_call(graph, block->nodes.items[i])) {
            roots->items[roots->count++] = block->nodes.items[i];
            count_use(marker, &block->nodes.items[i]);
        }
    }
    count_inputs(marker, graph_node(graph, block->terminator));
    while (marker->pending_count != 0) {
        count_inputs(marker, graph_node(graph, marker->pending[--marker->pending_count]));
    }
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
    Marker marker = {graph, counts, ARENA_ARRAY(graph->temporary, ValueId, node_count + 1), 0};
    ValueVector roots = {.items = ARENA_ARRAY(graph->temporary, ValueId, node_count)};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        mark_block(&marker, graph_block_at(graph, i), &roots);
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Block *const block = graph_block_at(graph, i);
        ValueId *const nodes = block->nodes.items;
        block->nodes.count = keep_live(nodes, nodes, block->nodes.count, counts);
        if (block->kind == BLOCK_PLAIN) {
            sweep_parameters(graph, block, counts);
        }
    }
    for (uint32_t i = 0; i < roots.count; i++) {
        counts[roots.items[i]]--;
    }
    arena_release(graph->temporary, mark);
}
