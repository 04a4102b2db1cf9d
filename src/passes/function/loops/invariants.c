// Loop-invariant code motion (LICM): computes a costly value in the loop's preheader, if every
// iteration computes it alike.
//
//     do { f(x / 7); } while (c);  =>  t = x / 7; do { f(t); } while (c);
//
// That takes a local, so it trades bytes for time. Cheap values move only with a costly user.
//
// A read moves if nothing in the loop may write to its place. What may trap, such as a load or a
// cast, moves only from the start of the header, where the first iteration would have trapped
// before doing anything else.
#include "ir/alias.h"
#include "ir/cfg.h"
#include "ir/effects.h"
#include "passes/function/rewrite/match.h"
#include "passes/registry.h"
#include "support/bits.h"

enum { MOST_WRITES = 32 }; // In a loop that reads may leave.

typedef enum State { VARIES, INVARIANT, WANTED } State;

typedef struct Hoister {
    const PassRun *run;
    Graph *graph;
    uint8_t *states;         // By value.
    ValueVector writes;      // All of the graph's, in order.
    uint32_t *writes_before; // By position, and one more: how many are in earlier blocks.
} Hoister;

static void list_writes(Hoister *hoister) {
    const Graph *const graph = hoister->graph;
    hoister->writes_before = ARENA_ZEROS(graph->temporary, uint32_t, graph->order.count + 1);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; block->loop != NO_LOOP && i < block->nodes.count; i++) {
            if ((node_effects(graph, graph_node(graph, block->nodes.items[i])) & WRITES_STORE) !=
                0) {
                VECTOR_PUSH(graph->temporary, hoister->writes, block->nodes.items[i]);
            }
        }
        hoister->writes_before[position + 1] = hoister->writes.count;
    }
}

static bool loop_spares_read(const Hoister *hoister, const Node *read) {
    const Graph *const graph = hoister->graph;
    const Loop *const loop = graph_loop(graph, graph_block(graph, read->block)->loop);
    const uint32_t first = hoister->writes_before[graph_block(graph, loop->header)->position];
    const uint32_t end = hoister->writes_before[loop->end + 1];
    bool is_spared = end - first <= MOST_WRITES;
    for (uint32_t i = first; is_spared && i < min_u32(end, hoister->writes.count); i++) {
        is_spared = alias_of_write(graph, read, hoister->writes.items[i]) == OVERLAP_NONE;
    }
    return is_spared;
}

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

static bool has_invariant_operands(const Hoister *hoister, const Node *node, BlockId preheader) {
    const Graph *const graph = hoister->graph;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Node *const operand = graph_node(graph, node->operands[i]);
        const bool moves_along =
            operand->block == node->block && hoister->states[node->operands[i]] != VARIES;
        if (!node_is_constant(operand) && !moves_along &&
            !cfg_dominates(graph, operand->block, preheader)) {
            return false;
        }
    }
    return true;
}

static void find_invariants(const Hoister *hoister, BlockId id, BlockId preheader) {
    const Graph *const graph = hoister->graph;
    const ValueVector nodes = graph_block(graph, id)->nodes;
    bool may_trap = cfg_is_loop_header(graph, id);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const Node *const node = graph_node(graph, nodes.items[i]);
        const Effects effects = node_effects(graph, node);
        const Effects others =
            may_trap && !node_is_call(node) ? effects & ~(Effects)TRAPS : effects;
        hoister->states[nodes.items[i]] =
            node->type != TYPE_TUPLE && node->opcode != OP_PROJECTION &&
            has_invariant_operands(hoister, node, preheader) &&
            (others == 0 || ((others & TRAPS) == 0 && alias_knows_read(graph, node) &&
                             loop_spares_read(hoister, node)));
        may_trap &= (effects & (WRITES_STORE | THROWS)) == 0 && !node_is_call(node);
    }
}

static bool hoist_from(const Hoister *hoister, BlockId id, BlockId preheader) {
    Graph *const graph = hoister->graph;
    uint8_t *const states = hoister->states;
    ValueVector *const nodes = &graph_block(graph, id)->nodes;
    find_invariants(hoister, id, preheader);
    for (uint32_t i = nodes->count; i-- > 0;) {
        const Node *const node = graph_node(graph, nodes->items[i]);
        if (states[nodes->items[i]] == INVARIANT && is_costly(node) &&
            pass_may_rewrite(hoister->run)) {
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
    if (graph->loops.count == 1 || graph->is_thrifty) {
        return false;
    }
    Hoister hoister = {run, graph,
                       .states = ARENA_ZEROS(graph->temporary, uint8_t, graph->nodes.count)};
    list_writes(&hoister);
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId preheader = find_preheader(graph, graph->order.items[position]);
        changed |=
            preheader != NO_BLOCK && hoist_from(&hoister, graph->order.items[position], preheader);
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
