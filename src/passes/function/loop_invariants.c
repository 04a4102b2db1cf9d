// Loop-invariant code motion (LICM): computes a costly value in the loop's preheader, if it is pure
// and every iteration computes it alike.
//
//     do { f(x / 7); } while (c);  =>  t = x / 7; do { f(t); } while (c);
//
// That takes a local, so it trades bytes for time. Cheap values move only with a costly user.
#include "ir/cfg.h"
#include "ir/effects.h"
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

// The preheader of the block's loop, if every iteration runs the block; or NO_BLOCK.
static BlockId find_preheader(const Graph *graph, BlockId id) {
    const LoopId loop = graph_block(graph, id)->loop;
    return loop != NO_LOOP && cfg_dominates(graph, id, loop_latch(graph, loop))
               ? loop_preheader(graph, loop)
               : NO_BLOCK;
}

static bool is_invariant(const Graph *graph, const Node *node, BlockId preheader,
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
            !cfg_dominates(graph, operand->block, preheader)) {
            return false;
        }
    }
    return true;
}

static bool hoist_from(const PassRun *run, Graph *graph, BlockId id, BlockId preheader,
                       uint8_t *states) {
    ValueVector *const nodes = &graph_block(graph, id)->nodes;
    for (uint32_t i = 0; i < nodes->count; i++) {
        states[nodes->items[i]] =
            is_invariant(graph, graph_node(graph, nodes->items[i]), preheader, states);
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
        node->block = states[value] == WANTED ? preheader : id;
        VECTOR_PUSH(graph->arena, graph_block(graph, node->block)->nodes, value);
    }
    return nodes->count != count;
}

static bool hoist_invariants(const PassRun *run, Graph *graph) {
    uint8_t *const states = ARENA_ZEROS(graph->temporary, uint8_t, graph->nodes.count);
    bool changed = false;
    for (uint32_t position = 0; !graph->is_thrifty && position < graph->order.count; position++) {
        const BlockId preheader = find_preheader(graph, graph->order.items[position]);
        changed |= preheader != NO_BLOCK &&
                   hoist_from(run, graph, graph->order.items[position], preheader, states);
    }
    return changed;
}

const Pass licm_pass = {
    .name = "licm",
    .summary = "Compute before a loop what is costly and the same on every iteration",
    .run_function = hoist_invariants,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
