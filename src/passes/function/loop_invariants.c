// Computes a costly value before its loop, if it is pure, the same on every turn and needed on
// every turn. That takes a local, so it trades bytes for time. Cheap values move only with a costly
// user.
#include "ir/effects.h"
#include "ir/flow.h"
#include "passes/function/rewrite/match.h"
#include "passes/registry.h"

typedef enum State { VARIES, INVARIANT, WANTED } State;

static bool is_costly(const Node *node) {
    switch (narrow_form(node->opcode)) {
    case OP_I32_CLZ:
    case OP_I32_CTZ:
    case OP_I32_POPCNT:
    case OP_I32_ADD:
    case OP_I32_SUB:
    case OP_I32_WRAP_I64:
    case OP_I64_EXTEND_I32_S:
    case OP_I64_EXTEND_I32_U:
    case OP_SELECT:
    case OP_GLOBAL_GET:
        return false;
    default:
        return !opcode_is(node->opcode, FAMILY_COMPARISON | FAMILY_BITWISE);
    }
}

// The block that only jumps into the block's loop, if every turn runs the block; or NO_BLOCK.
static BlockId find_entrance(const Graph *graph, BlockId id) {
    const BlockId loop = graph_block(graph, id)->loop;
    if (loop == NO_BLOCK) {
        return NO_BLOCK;
    }
    const Block *const header = graph_block(graph, loop);
    const BlockId latch = header->incoming[header->incoming_count - 1]->from;
    return graph_block(graph, header->dominator)->edge_count == 1 &&
                   flow_dominates(graph, id, latch)
               ? header->dominator
               : NO_BLOCK;
}

static bool is_invariant(const Graph *graph, const Node *node, BlockId entrance,
                         const uint8_t *states) {
    if (node->type == TYPE_TUPLE || node->opcode == OP_PROJECTION ||
        node_effects(graph, node) != 0) {
        return false;
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Node *const operand = graph_node(graph, node->operands[i]);
        const bool moves_along =
            operand->block == node->block && states[node->operands[i]] != VARIES;
        if (!node_is_constant(operand) && !moves_along &&
            !flow_dominates(graph, operand->block, entrance)) {
            return false;
        }
    }
    return true;
}

static bool hoist_from(const PassRun *run, Graph *graph, BlockId id, BlockId entrance,
                       uint8_t *states) {
    ValueVector *const nodes = &graph_block(graph, id)->nodes;
    for (uint32_t i = 0; i < nodes->count; i++) {
        states[nodes->items[i]] =
            is_invariant(graph, graph_node(graph, nodes->items[i]), entrance, states);
    }
    for (uint32_t i = nodes->count; i-- > 0;) {
        const Node *const node = graph_node(graph, nodes->items[i]);
        if (states[nodes->items[i]] == INVARIANT && is_costly(node) && pass_may_rewrite(run)) {
            states[nodes->items[i]] = WANTED;
        }
        for (uint32_t o = 0; states[nodes->items[i]] == WANTED && o < node->operand_count; o++) {
            states[node->operands[o]] = WANTED;
        }
    }
    const uint32_t count = nodes->count;
    nodes->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ValueId value = nodes->items[i];
        Node *const node = graph_node(graph, value);
        node->block = states[value] == WANTED ? entrance : id;
        VECTOR_PUSH(graph->arena, graph_block(graph, node->block)->nodes, value);
    }
    return nodes->count != count;
}

static bool hoist_invariants(const PassRun *run, Graph *graph) {
    uint8_t *const states = ARENA_ZEROS(graph->temporary, uint8_t, graph->nodes.count);
    bool changed = false;
    for (uint32_t position = 0; !graph->is_thrifty && position < graph->order.count; position++) {
        const BlockId entrance = find_entrance(graph, graph->order.items[position]);
        changed |= entrance != NO_BLOCK &&
                   hoist_from(run, graph, graph->order.items[position], entrance, states);
    }
    return changed;
}

const Pass licm_pass = {
    .name = "licm",
    .summary = "Compute before a loop what is costly and the same on every turn",
    .run_function = hoist_invariants,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
