// Loop rotation: moves the test at the top of a loop to its bottom, and puts a copy before the
// loop.
//
//     while (i < n) f(i++);  =>  if (i < n) do f(i++); while (i < n);
//
// Each turn then takes one branch instead of two, and the body has a preheader that runs only if it
// does. The values of a test pass through variables, and promoting those repairs SSA form.
#include "ir/cfg.h"
#include "ir/promote.h"
#include "ir/variables.h"
#include "passes/registry.h"

enum { LONGEST_TEST = 6 }; // In nodes.

typedef struct Rotator {
    Graph *graph;
    uint32_t loop_count;
    bool *is_test;         // By block.
    VariableId *variables; // By value of a test.
    ValueId *copies;       // By value of a test.
} Rotator;

static const Edge *edge_into_body(const Graph *graph, const Block *test) {
    return &test->edges[!loop_contains(graph, test->loop, test->edges[0].to)];
}

static bool is_copyable(const Graph *graph, ValueVector nodes) {
    bool is_plain = nodes.count <= LONGEST_TEST;
    for (uint32_t i = 0; is_plain && i < nodes.count; i++) {
        const Node *const node = graph_node(graph, nodes.items[i]);
        is_plain = node->type != TYPE_TUPLE && (node_traits(node) & THROWS) == 0;
    }
    return is_plain;
}

// Only the innermost loops turn often enough to pay for the copy. In such a loop with no `try`,
// the test can move to the end of the order.
static bool is_worth_rotating(const Graph *graph, LoopId id) {
    const Loop *const loop = graph_loop(graph, id);
    const Block *const test = graph_block(graph, loop->header);
    const Block *const latch = graph_block(graph, loop_latch(graph, id));
    if ((id + 1 < graph->loops.count && graph_loop(graph, id + 1)->parent == id) ||
        graph_node(graph, test->terminator)->opcode != OP_BR_IF || latch->edge_count != 1 ||
        !cfg_is_back_edge(graph, test->incoming[1]) || !is_copyable(graph, test->nodes)) {
        return false;
    }
    const Edge *const inward = edge_into_body(graph, test);
    const Edge *const outward = &test->edges[inward == test->edges];
    bool is_simple = graph_block(graph, inward->to)->position == test->position + 1 &&
                     graph_block(graph, inward->to)->incoming_count == 1 &&
                     graph_block(graph, outward->to)->position > loop->end;
    for (uint32_t position = test->position; is_simple && position <= loop->end; position++) {
        is_simple = graph_block_at(graph, position)->scope == test->scope;
    }
    return is_simple;
}

// Variables

static void demote_values(const Rotator *rotator, BlockId test, ValueVector values) {
    Graph *const graph = rotator->graph;
    for (uint32_t i = 0; i < values.count; i++) {
        const ValueType type = graph_node(graph, values.items[i])->type;
        if (type != TYPE_NONE) {
            rotator->variables[values.items[i]] = variable_add(graph, type);
            variable_write(graph, test, rotator->variables[values.items[i]], values.items[i]);
        }
    }
}

static void read_demoted(const Rotator *rotator, BlockId block, ValueId *uses, uint32_t count) {
    Graph *const graph = rotator->graph;
    for (uint32_t i = 0; i < count; i++) {
        const BlockId home = graph_node(graph, uses[i])->block;
        if (home != block && home != NO_BLOCK && rotator->is_test[home]) {
            uses[i] = variable_read(graph, block, rotator->variables[uses[i]]);
        }
    }
}

static void read_demoted_in_block(const Rotator *rotator, BlockId id) {
    Graph *const graph = rotator->graph;
    const ValueVector nodes = take_nodes(graph, id);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const Node node = *graph_node(graph, nodes.items[i]);
        read_demoted(rotator, id, node.operands, node.operand_count);
        relist_node(graph, id, nodes.items[i]);
    }
    const Node terminator = *graph_terminator(graph, id);
    read_demoted(rotator, id, terminator.operands, terminator.operand_count);
    const Block *const block = graph_block(graph, id);
    for (uint32_t e = 0; e < block->edge_count; e++) {
        read_demoted(rotator, id, block->edges[e].arguments,
                     edge_argument_count(graph, &block->edges[e]));
    }
}

// Copies

static ValueId *copy_uses(const Rotator *rotator, BlockId test, const ValueId *uses,
                          uint32_t count) {
    const Graph *const graph = rotator->graph;
    ValueId *const copies = ARENA_ARRAY(graph->arena, ValueId, count);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = graph_node(graph, uses[i])->block == test ? rotator->copies[uses[i]] : uses[i];
    }
    return copies;
}

// The copy takes the edge from outside the loop.
static BlockId copy_test(const Rotator *rotator, BlockId id, Edge *entry) {
    Graph *const graph = rotator->graph;
    const Block test = *graph_block(graph, id);
    const BlockId copy = entry->to = graph_add_block(graph, BLOCK_PLAIN, test.scope);
    for (uint32_t i = 0; i < test.parameters.count; i++) {
        const ValueId value = test.parameters.items[i];
        rotator->copies[value] = graph_add_parameter(graph, copy, graph_node(graph, value)->type);
    }
    for (uint32_t i = 0; i < test.nodes.count; i++) {
        const ValueId value = test.nodes.items[i];
        const Node node = *graph_node(graph, value);
        rotator->copies[value] = graph_append(
            graph, copy, node_instruction(&node), node.type,
            copy_uses(rotator, id, node.operands, node.operand_count), node.operand_count);
        graph_set_origin(graph, rotator->copies[value], graph_origin(graph, value));
    }
    Edge *const edges =
        graph_terminate(graph, copy, (Instruction){.opcode = OP_BR_IF},
                        copy_uses(rotator, id, graph_terminator(graph, id)->operands, 1), 1, 2);
    graph_set_origin(graph, graph_block(graph, copy)->terminator,
                     graph_origin(graph, test.terminator));
    for (uint32_t e = 0; e < 2; e++) {
        edges[e].to = test.edges[e].to;
        edges[e].arguments = copy_uses(rotator, id, test.edges[e].arguments,
                                       edge_argument_count(graph, &test.edges[e]));
    }
    return copy;
}

// Gives the copy's edge into the body a block of its own.
static BlockId add_preheader(Graph *graph, BlockId copy, BlockId body) {
    const BlockId preheader = graph_add_block(graph, BLOCK_PLAIN, graph_block(graph, copy)->scope);
    Edge *const edges = graph_block(graph, copy)->edges;
    Edge *const inward = &edges[edges[1].to == body];
    graph_terminate_with_jump(graph, preheader, *inward);
    inward->to = preheader;
    return preheader;
}

// From the last loop to the first, since the test of one may lead straight to the next.
static void rotate_marked(Rotator *rotator) {
    Graph *const graph = rotator->graph;
    const BlockVector old = graph->order;
    const uint32_t count = old.count + 2 * rotator->loop_count;
    BlockId *first = ARENA_ARRAY(graph->arena, BlockId, count) + count;
    rotator->copies = ARENA_ARRAY(graph->temporary, ValueId, graph->nodes.count);
    for (uint32_t position = old.count; position-- > 0;) {
        const BlockId id = old.items[position];
        const Loop *const loop = graph_loop(graph, graph_block(graph, id)->loop);
        if (position == loop->end && rotator->is_test[loop->header]) {
            *--first = loop->header;
        }
        if (rotator->is_test[id]) {
            const BlockId copy = copy_test(rotator, id, graph_block(graph, id)->incoming[0]);
            *--first = add_preheader(graph, copy, old.items[position + 1]);
            *--first = copy;
        } else {
            *--first = id;
        }
    }
    graph->order = (BlockVector){first, count, count};
}

static bool rotate_loops(const PassRun *run, Graph *graph) {
    if (graph->loops.count == 1 || graph->trace.is_watched != NULL) {
        return false;
    }
    Rotator rotator = {.graph = graph,
                       .is_test = ARENA_ZEROS(graph->temporary, bool, graph->blocks.count),
                       .variables = ARENA_ARRAY(graph->temporary, VariableId, graph->nodes.count)};
    for (LoopId id = NO_LOOP + 1; id < graph->loops.count; id++) {
        if (is_worth_rotating(graph, id) && pass_may_rewrite(run)) {
            const BlockId test = graph_loop(graph, id)->header;
            demote_values(&rotator, test, graph_block(graph, test)->nodes);
            demote_values(&rotator, test, graph_block(graph, test)->parameters);
            rotator.is_test[test] = true;
            rotator.loop_count++;
        }
    }
    if (rotator.loop_count == 0) {
        return false;
    }
    for (uint32_t position = 0; position < graph->order.count; position++) {
        read_demoted_in_block(&rotator, graph->order.items[position]);
    }
    rotate_marked(&rotator);
    graph_promote_variables(graph);
    return true;
}

const Pass rotate_loops_pass = {
    .name = "rotate-loops",
    .summary = "Move the test at the top of an innermost loop to its bottom",
    .run_function = rotate_loops,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
