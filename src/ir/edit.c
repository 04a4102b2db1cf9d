#include "ir/edit.h"

#include "ir/comparisons.h"
#include "wasm/subtyping.h"

void node_mirror(Node *node) {
    const ValueId first = node->operands[0];
    node->opcode = (uint16_t)opcode_mirrored(node->opcode);
    node->operands[0] = node->operands[1];
    node->operands[1] = first;
}

static void append_nodes(Graph *graph, ValueVector *list, ValueVector nodes) {
    VECTOR_RESERVE(graph->arena, *list, nodes.count);
    for (uint32_t i = 0; i < nodes.count; i++) {
        list->items[list->count++] = nodes.items[i];
    }
}

void graph_set_nodes(Graph *graph, BlockId block, ValueVector nodes) {
    graph_block(graph, block)->nodes.count = 0;
    append_nodes(graph, &graph_block(graph, block)->nodes, nodes);
}

void graph_prepend(Graph *graph, ValueId value) {
    ValueVector *const nodes = &graph_block(graph, graph_node(graph, value)->block)->nodes;
    VECTOR_RESERVE(graph->arena, *nodes, 1);
    memmove(nodes->items + 1, nodes->items, nodes->count++ * sizeof(ValueId));
    nodes->items[0] = value;
}

void graph_move_nodes(Graph *graph, BlockId from, BlockId to) {
    ValueVector *const nodes = &graph_block(graph, from)->nodes;
    for (uint32_t i = 0; i < nodes->count; i++) {
        graph_node(graph, nodes->items[i])->block = to;
    }
    append_nodes(graph, &graph_block(graph, to)->nodes, *nodes);
    nodes->count = 0;
}

bool graph_decide_branch(Graph *graph, BlockId block, uint32_t taken) {
    const Block *const source = graph_block(graph, block);
    Edge *const edge = &source->edges[taken];
    Block *const target = graph_block(graph, edge->to);
    if (target->kind == BLOCK_LANDING) {
        const ValueId *const reference = graph_node(graph, source->terminator)->operands;
        if (target->parameters.count != 0 &&
            !type_is_subtype(graph->module, graph_node(graph, *reference)->type,
                             graph_node(graph, target->parameters.items[0])->type)) {
            return false;
        }
        target->kind = BLOCK_PLAIN;
        edge->arguments = ARENA_COPY(graph->arena, ValueId, reference, 1);
    }
    for (uint32_t e = 0; e < source->edge_count; e++) {
        if (e != taken) {
            source->edges[e].to = NO_BLOCK;
        }
    }
    graph_terminate_with_jump(graph, block, *edge);
    return true;
}

void call_make_direct(Node *call, FunctionId target) {
    call->opcode = (node_traits(call) & ENDS_FLOW) != 0 ? OP_RETURN_CALL : OP_CALL;
    call->index = target;
    call->second = 0;
    call->operand_count--;
}

void graph_keep_null_check(Graph *graph, ValueId access) {
    Node *const node = graph_node(graph, access);
    *node = (Node){.opcode = OP_REF_AS_NON_NULL,
                   .operand_count = 1,
                   .operands = node->operands,
                   .type = type_as_non_null(graph_node(graph, *node->operands)->type),
                   .block = node->block};
}
