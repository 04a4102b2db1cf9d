// For the passes that copy a function's frame to memory. They get the graph with every local still
// a variable (see `keeps_locals`), since the back end has already shared those among the values
// that need one. Only what the input left on the operand stack is an SSA value.
#ifndef IR_VARIABLES_H
#define IR_VARIABLES_H

#include "ir/graph.h"

static inline VariableId variable_add(Graph *graph, ValueType type) {
    VECTOR_PUSH(graph->arena, graph->variables, type);
    return graph->variables.count - 1;
}

// These two list a node last in the block.
static inline ValueId variable_read(Graph *graph, BlockId block, VariableId variable) {
    return graph_append(graph, block, (Instruction){.opcode = OP_LOCAL_GET, .index = variable},
                        graph->variables.items[variable], NULL, 0);
}

static inline void variable_write(Graph *graph, BlockId block, VariableId variable, ValueId value) {
    graph_append(graph, block, (Instruction){.opcode = OP_LOCAL_SET, .index = variable}, TYPE_NONE,
                 &value, 1);
}

// Empties a block of its nodes and returns them, for the caller to list again among new ones.
static inline ValueVector take_nodes(const Graph *graph, BlockId block) {
    const ValueVector nodes = graph_block(graph, block)->nodes;
    graph_block(graph, block)->nodes = (ValueVector){0};
    VECTOR_RESERVE(graph->arena, graph_block(graph, block)->nodes, nodes.count);
    return nodes;
}

static inline void relist_node(const Graph *graph, BlockId block, ValueId value) {
    VECTOR_PUSH(graph->arena, graph_block(graph, block)->nodes, value);
}

static inline bool node_is_returning_call(const Node *node) {
    return node_is_call(node) && !node_is_tail_call(node);
}

// Afterwards no SSA value is live on entry to one of the marked blocks: it is computed again at its
// use, or else passes through a variable. A marked block that defines such a value ends in a `br`
// to a block of its own, where the variable is written. The CFG must be fresh, and stays so.
void variables_carry_into_blocks(Graph *graph, const bool *is_marked);

// Likewise, afterwards no SSA value of this type is live across a call.
void variables_carry_over_calls(Graph *graph, ValueType type);

// Both tables are in the graph's temporary arena.
typedef struct Liveness {
    bool *is_live;         // By variable: on entry to any of the blocks.
    bool *holds_exception; // For each of the blocks: whether an `exnref` is known to be live there.
} Liveness;

// The CFG must be fresh. Past a budget, a variable that is ever read counts as live.
Liveness variables_find_live(const Graph *graph, BlockVector blocks);

#endif
