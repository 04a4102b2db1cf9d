#include "passes/interprocedural/hot_calls/copy.h"

void copier_equate(Copier *copier, ValueId value, ValueId copy) {
    *trace_entry(&copier->values, value, copier->inserter->graph->temporary) = copy + 1;
}

void copier_equate_blocks(Copier *copier, BlockId block, BlockId copy) {
    *trace_entry(&copier->blocks, block, copier->inserter->graph->temporary) = copy + 1;
}

static uint32_t look_up(const IndexVector *copies, uint32_t id) {
    const uint32_t entry = trace_lookup(copies, id);
    return entry != 0 ? entry - 1 : id;
}

ValueId copier_value(const Copier *copier, ValueId value) {
    const Node *const node = graph_node(copier->from, value);
    return node_is_constant(node) ? graph_constant(copier->inserter->graph, node_instruction(node))
                                  : look_up(&copier->values, value);
}

BlockId copier_block(const Copier *copier, BlockId block) {
    return look_up(&copier->blocks, block);
}

static ValueId *copy_values(const Copier *copier, const ValueId *values, uint32_t count) {
    ValueId *const copies = ARENA_ARRAY(copier->inserter->graph->arena, ValueId, count);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = copier_value(copier, values[i]);
    }
    return copies;
}

BlockId copier_open_block(Copier *copier, BlockId block) {
    const Block original = *graph_block(copier->from, block);
    const BlockKind kind = original.kind == BLOCK_LANDING ? BLOCK_LANDING : BLOCK_PLAIN;
    copier->last = blocks_insert(copier->inserter, copier->last, kind, copier->scope);
    copier_equate_blocks(copier, block, copier->last);
    for (uint32_t i = 0; i < original.parameters.count; i++) {
        const ValueId parameter = original.parameters.items[i];
        copier_equate(copier, parameter,
                      graph_add_parameter(copier->inserter->graph, copier->last,
                                          graph_node(copier->from, parameter)->type));
    }
    return copier->last;
}

ValueId copier_copy_node(Copier *copier, ValueId value, BlockId block) {
    Graph *const graph = copier->inserter->graph;
    const Node node = *graph_node(copier->from, value);
    const ValueId *const operands = copy_values(copier, node.operands, node.operand_count);
    const ValueId copy = graph_append(graph, block, node_instruction(&node), node.type, operands,
                                      node.operand_count);
    graph_set_origin(graph, copy, graph_origin(copier->from, value));
    copier_equate(copier, value, copy);
    return copy;
}

static void copy_terminator(const Copier *copier, const Block *original, BlockId block) {
    Graph *const graph = copier->inserter->graph;
    Node node = *graph_node(copier->from, original->terminator);
    if (node.opcode == OP_BR_TABLE) {
        node.cases = ARENA_COPY(graph->arena, uint32_t, node.cases, node.index);
    }
    const ValueId *const operands = copy_values(copier, node.operands, node.operand_count);
    Edge *const edges = graph_terminate(graph, block, node_instruction(&node), operands,
                                        node.operand_count, original->edge_count);
    graph_set_origin(graph, graph_block(graph, block)->terminator,
                     graph_origin(copier->from, original->terminator));
    for (uint32_t e = 0; e < original->edge_count; e++) {
        const Edge *const edge = &original->edges[e];
        edges[e].to = copier_block(copier, edge->to);
        if (edge->arguments != NULL) {
            edges[e].arguments =
                copy_values(copier, edge->arguments, edge_argument_count(copier->from, edge));
        }
    }
}

void copier_fill_block(Copier *copier, BlockId block) {
    const Block original = *graph_block(copier->from, block);
    const BlockId copy = copier_block(copier, block);
    for (uint32_t i = 0; i < original.nodes.count; i++) {
        if (trace_lookup(&copier->values, original.nodes.items[i]) == 0) {
            copier_copy_node(copier, original.nodes.items[i], copy);
        }
    }
    copy_terminator(copier, &original, copy);
}
