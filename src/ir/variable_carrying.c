// Takes values off the operand stack. The graph's order is still that of the input, where such a
// value is live only between its definition and its use, so one walk finds those that cross a
// barrier.
#include "ir/cfg.h"
#include "ir/effects.h"
#include "ir/variables.h"

enum { LONGEST_RECOMPUTATION = 4, MOST_TRIED = 256 };

#define FOREVER UINT32_MAX

typedef struct Definition {
    uint32_t time;
    VariableId carrier; // NO_INDEX unless it has one.
} Definition;

typedef struct Carrier {
    Graph *graph;
    const bool *is_marked; // NULL if the barriers are the calls, and then only for this type:
    ValueType type;
    uint32_t value_count;    // Before any were added.
    Definition *definitions; // By such a value.
    uint32_t *last_writes;   // By variable of the input.
    VariableId first_carrier;
    IndexVector last_reads; // Of each carrier.
    uint32_t time;
    uint32_t last_barrier;
} Carrier;

// The one operand that is not a constant; NO_VALUE if there are none or several.
static ValueId only_varying_operand(const Graph *graph, const Node *node) {
    ValueId only = NO_VALUE;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (!node_is_constant(graph_node(graph, node->operands[i]))) {
            if (only != NO_VALUE) {
                return NO_VALUE;
            }
            only = node->operands[i];
        }
    }
    return only;
}

// Copies a short pure computation on one variable that has not changed since. Returns NO_VALUE if
// the value is anything else.
static ValueId recompute(const Carrier *carrier, BlockId block, ValueId value) {
    Graph *const graph = carrier->graph;
    ValueId chain[LONGEST_RECOMPUTATION];
    uint32_t length = 0;
    while (graph_node(graph, value)->opcode != OP_LOCAL_GET) {
        const Node *const node = graph_node(graph, value);
        if (length == LONGEST_RECOMPUTATION || node->opcode == OP_PROJECTION ||
            node_effects(graph, node) != 0 || only_varying_operand(graph, node) == NO_VALUE) {
            return NO_VALUE;
        }
        chain[length++] = value;
        value = only_varying_operand(graph, node);
    }
    const VariableId variable = graph_node(graph, value)->index;
    if (value >= carrier->value_count ||
        carrier->last_writes[variable] > carrier->definitions[value].time) {
        return NO_VALUE;
    }
    ValueId copy = variable_read(graph, block, variable);
    while (length-- > 0) {
        const Node node = *graph_node(graph, chain[length]);
        const ValueId operand = copy;
        copy = graph_append(graph, block, node_instruction(&node), node.type, node.operands,
                            node.operand_count);
        for (uint32_t i = 0; i < node.operand_count; i++) {
            if (!node_is_constant(graph_node(graph, node.operands[i]))) {
                graph_node(graph, copy)->operands[i] = operand;
            }
        }
    }
    return copy;
}

static VariableId choose_carrier(Carrier *carrier, ValueId value, uint32_t last_read) {
    Graph *const graph = carrier->graph;
    const ValueType type = graph_node(graph, value)->type;
    for (uint32_t i = 0; i < carrier->last_reads.count && i < MOST_TRIED; i++) {
        if (carrier->last_reads.items[i] <= carrier->definitions[value].time &&
            graph->variables.items[carrier->first_carrier + i] == type) {
            carrier->last_reads.items[i] = last_read;
            return carrier->first_carrier + i;
        }
    }
    VECTOR_PUSH(graph->temporary, carrier->last_reads, last_read);
    return variable_add(graph, type);
}

static void carry_use(Carrier *carrier, BlockId block, ValueId *use) {
    Graph *const graph = carrier->graph;
    const Node *const node = graph_node(graph, *use);
    if (node_is_constant(node) || node->type == TYPE_TUPLE ||
        (carrier->is_marked == NULL && node->type != carrier->type)) {
        return;
    }
    // It was the parameter of a loop, and is used again on each iteration.
    const bool recurs = !loop_contains(graph, graph_block(graph, block)->loop, node->block);
    Definition *const definition = &carrier->definitions[*use];
    if (!recurs && definition->time >= carrier->last_barrier) {
        return;
    }
    const bool is_last_use = !recurs && graph_use_count(graph, *use) == 1;
    const ValueId copy = is_last_use ? recompute(carrier, block, *use) : NO_VALUE;
    if (copy == NO_VALUE && definition->carrier == NO_INDEX) {
        definition->carrier = choose_carrier(carrier, *use, is_last_use ? carrier->time : FOREVER);
    }
    *use = copy != NO_VALUE ? copy : variable_read(graph, block, definition->carrier);
    graph->use_counts.items[*use] = 1;
}

static void carry_uses(Carrier *carrier, BlockId block, ValueId *uses, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        carry_use(carrier, block, &uses[i]);
    }
}

static void add_reads(Carrier *carrier, BlockId id) {
    Graph *const graph = carrier->graph;
    const Block block = *graph_block(graph, id);
    carrier->time++;
    if (carrier->is_marked != NULL && carrier->is_marked[id]) {
        carrier->last_barrier = carrier->time;
    }
    for (uint32_t i = 0; i < block.parameters.count; i++) {
        carrier->definitions[block.parameters.items[i]].time = carrier->time;
    }
    const ValueVector nodes = take_nodes(graph, id);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const Node node = *graph_node(graph, nodes.items[i]);
        carrier->definitions[nodes.items[i]].time = ++carrier->time;
        carry_uses(carrier, id, node.operands, node.operand_count);
        relist_node(graph, id, nodes.items[i]);
        if (node.opcode == OP_LOCAL_SET) {
            carrier->last_writes[node.index] = carrier->time;
        } else if (carrier->is_marked == NULL && node_is_returning_call(&node)) {
            carrier->last_barrier = carrier->time;
        }
    }
    carrier->time++;
    for (uint32_t e = 0; e < block.edge_count; e++) {
        carry_uses(carrier, id, block.edges[e].arguments,
                   edge_argument_count(graph, &block.edges[e]));
    }
    const Node terminator = *graph_node(graph, block.terminator);
    carry_uses(carrier, id, terminator.operands, terminator.operand_count);
}

// The last first, which is how they come off the stack.
static void write_carried(const Carrier *carrier, BlockId block, ValueVector values) {
    for (uint32_t i = values.count; i-- > 0;) {
        const ValueId value = values.items[i];
        if (value < carrier->value_count && carrier->definitions[value].carrier != NO_INDEX) {
            variable_write(carrier->graph, block, carrier->definitions[value].carrier, value);
        }
    }
}

static void add_writes(const Carrier *carrier) {
    const Graph *const graph = carrier->graph;
    Block owed = {0};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        if (carrier->is_marked != NULL && carrier->is_marked[id]) {
            owed = *graph_block(graph, id);
            continue;
        }
        const ValueVector nodes = take_nodes(graph, id);
        write_carried(carrier, id, owed.nodes);
        write_carried(carrier, id, owed.parameters);
        write_carried(carrier, id, graph_block(graph, id)->parameters);
        owed = (Block){0};
        for (uint32_t i = 0; i < nodes.count; i++) {
            relist_node(graph, id, nodes.items[i]);
            write_carried(carrier, id, (ValueVector){&nodes.items[i], 1, 1});
        }
    }
}

static void carry(Graph *graph, const bool *is_marked, ValueType type) {
    const ArenaMark mark = arena_mark(graph->temporary);
    Carrier carrier = {graph,
                       is_marked,
                       type,
                       graph->nodes.count,
                       ARENA_ONES(graph->temporary, Definition, graph->nodes.count),
                       ARENA_ZEROS(graph->temporary, uint32_t, graph->variables.count),
                       .first_carrier = graph->variables.count};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        add_reads(&carrier, graph->order.items[position]);
    }
    if (carrier.last_reads.count != 0) {
        add_writes(&carrier);
    }
    arena_release(graph->temporary, mark);
}

void variables_carry_into_blocks(Graph *graph, const bool *is_marked) {
    carry(graph, is_marked, TYPE_NONE);
}

void variables_carry_over_calls(Graph *graph, ValueType type) {
    carry(graph, NULL, type);
}
