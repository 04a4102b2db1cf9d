// Code sinking: moves a pure value that has one use down to the block of that use, where it needs
// no local. It then runs no more often than before, and perhaps less.
//
//     t = x * y; if (c) f(t);  =>  if (c) f(x * y);
//
// Its operands must not lose more than it gains: each is a constant, lives in a local anyway, or
// moves along with it.
#include "ir/edit.h"
#include "ir/effects.h"
#include "passes/registry.h"

typedef struct Pusher {
    Graph *graph;
    BlockId *user_blocks; // By value: where its use is, or NO_BLOCK if that is on a branching edge.
    bool *is_mobile;      // By value.
    uint32_t *arrivals;   // By block: the first of the nodes that move there, linked by `next`.
    uint32_t *next;
} Pusher;

static bool is_mobile(const Pusher *pusher, ValueId value) {
    const Graph *const graph = pusher->graph;
    const Node *const node = graph_node(graph, value);
    if (graph_use_count(graph, value) != 1 || node->type == TYPE_TUPLE ||
        node->opcode == OP_PROJECTION || node_effects(graph, node) != 0) {
        return false;
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const ValueId id = node->operands[i];
        const Node *const operand = graph_node(graph, id);
        if (operand->block == node->block && operand->opcode != OP_PARAMETER &&
            graph_use_count(graph, id) == 1 && !pusher->is_mobile[id]) {
            return false;
        }
    }
    return true;
}

static void note_uses(const Pusher *pusher, const ValueId *values, uint32_t count, BlockId block) {
    for (uint32_t i = 0; i < count; i++) {
        pusher->user_blocks[values[i]] = block;
    }
}

// From the last node to the first, so that a value's use has found its place already.
static bool push_from(const Pusher *pusher, const PassRun *run, BlockId id) {
    Graph *const graph = pusher->graph;
    Block *const block = graph_block(graph, id);
    const Node *const terminator = graph_node(graph, block->terminator);
    note_uses(pusher, terminator->operands, terminator->operand_count, id);
    for (uint32_t e = 0; e < block->edge_count; e++) {
        note_uses(pusher, block->edges[e].arguments, edge_argument_count(graph, &block->edges[e]),
                  block->edge_count == 1 ? id : NO_BLOCK);
    }
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        pusher->is_mobile[block->nodes.items[i]] = is_mobile(pusher, block->nodes.items[i]);
    }
    bool changed = false;
    for (uint32_t i = block->nodes.count; i-- > 0;) {
        const ValueId value = block->nodes.items[i];
        Node *const node = graph_node(graph, value);
        const BlockId target = pusher->is_mobile[value] ? pusher->user_blocks[value] : NO_BLOCK;
        if (target != NO_BLOCK && target != id && graph_block(graph, target)->loop == block->loop &&
            pass_may_rewrite(run)) {
            node->block = target;
            pusher->next[value] = pusher->arrivals[target];
            pusher->arrivals[target] = value;
            changed = true;
        }
        note_uses(pusher, node->operands, node->operand_count, node->block);
    }
    return changed;
}

static void relist(const Pusher *pusher, BlockId id, ValueVector *nodes) {
    Graph *const graph = pusher->graph;
    const ValueVector old = graph_block(graph, id)->nodes;
    nodes->count = 0;
    for (ValueId value = pusher->arrivals[id]; value != NO_VALUE; value = pusher->next[value]) {
        VECTOR_PUSH(graph->temporary, *nodes, value);
    }
    for (uint32_t i = 0; i < old.count; i++) {
        if (graph_node(graph, old.items[i])->block == id) {
            VECTOR_PUSH(graph->temporary, *nodes, old.items[i]);
        }
    }
    graph_set_nodes(graph, id, *nodes);
}

static bool push_code(const PassRun *run, Graph *graph) {
    Arena *const arena = graph->temporary;
    if (graph->order.count <= 2) {
        return false;
    }
    const Pusher pusher = {graph, ARENA_ARRAY(arena, BlockId, graph->nodes.count),
                           ARENA_ARRAY(arena, bool, graph->nodes.count),
                           ARENA_ONES(arena, uint32_t, graph->blocks.count),
                           ARENA_ARRAY(arena, uint32_t, graph->nodes.count)};
    bool changed = false;
    for (uint32_t i = graph->order.count; i-- > 0;) {
        changed |= push_from(&pusher, run, graph->order.items[i]);
    }
    ValueVector nodes = {0};
    for (uint32_t i = 0; changed && i < graph->order.count; i++) {
        relist(&pusher, graph->order.items[i], &nodes);
    }
    return changed;
}

const Pass code_pushing_pass = {
    .name = "code-pushing",
    .summary = "Move pure values down to the block that uses them",
    .run_function = push_code,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
