#include "ir/demands.h"

#include "wasm/signature.h"
#include "wasm/subtyping.h"

ValueType operand_demand(const Graph *graph, const Node *user, uint32_t index) {
    const Module *const module = graph->module;
    const ValueType own = graph_node(graph, user->operands[index])->type;
    const Instruction instruction = node_instruction(user);
    switch (user->opcode) {
    case OP_LOCAL_SET:
        return graph->variables.items[user->index];
    case OP_SELECT:
        return user->type;
    case OP_REF_IS_NULL:
        return type_reference(heap_top(module, type_heap(own)), true);
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        return index == 0 ? instruction.cast.source
                          : descriptor_operand(module, instruction.cast.target);
    case OP_REF_GET_DESC:
        return type_canonical(module,
                              type_reference(user->index, true) | (user->type & TYPE_EXACT));
    case OP_REF_AS_NON_NULL:
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
        return own | TYPE_NULLABLE;
    case OP_ANY_CONVERT_EXTERN:
    case OP_EXTERN_CONVERT_ANY:
        return type_reference(heap_top(module, type_heap(own)), type_is_nullable(user->type));
    case OP_RETURN:
        return own;
    default: {
        Signature signature;
        instruction_signature(module, &instruction, own, &signature);
        return type_canonical(module, signature_operand(&signature, index));
    }
    }
}

ValueType demands_combine(const Module *module, ValueType a, ValueType b) {
    return a == b || a == TYPE_NONE || b == TYPE_NONE ? a | b : type_meet(module, a, b);
}

void demands_add_operands(const Graph *graph, const Node *user, ValueType *demands) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const ValueId operand = user->operands[i];
        const Node *const node = graph_node(graph, operand);
        if (type_is_reference(node->type) && !node_is_constant(node)) {
            demands[operand] =
                demands_combine(graph->module, demands[operand], operand_demand(graph, user, i));
        }
    }
}

void demands_add_arguments(const Graph *graph, const Block *block, ValueType *demands) {
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const Edge *const edge = &block->edges[e];
        for (uint32_t i = edge_argument_count(graph, edge); i-- > 0;) {
            const ValueType type =
                graph_node(graph, graph_block(graph, edge->to)->parameters.items[i])->type;
            if (type_is_reference(type)) {
                ValueType *const demand = &demands[edge->arguments[i]];
                *demand = demands_combine(graph->module, *demand, type);
            }
        }
    }
}

ValueType *graph_demands(const Graph *graph, Arena *arena) {
    ValueType *const demands = ARENA_ZEROS(arena, ValueType, graph->nodes.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            demands_add_operands(graph, graph_node(graph, block->nodes.items[i]), demands);
        }
        demands_add_operands(graph, graph_node(graph, block->terminator), demands);
        demands_add_arguments(graph, block, demands);
    }
    return demands;
}

bool operand_is_dereferenced(const Node *user, uint32_t index) {
    const Opcode opcode = user->opcode;
    if (opcode == OP_CALL_REF || opcode == OP_RETURN_CALL_REF) {
        return index + 1 == user->operand_count;
    }
    const bool is_access =
        opcode == OP_ARRAY_LEN || opcode == OP_REF_GET_DESC ||
        opcode_is(opcode, FAMILIES_FIELD_ACCESS | FAMILIES_ELEMENT_ACCESS | FAMILY_ARRAY_BULK);
    const bool needs_object = is_access || opcode == OP_I31_GET_S || opcode == OP_I31_GET_U ||
                              opcode == OP_REF_AS_NON_NULL || opcode == OP_REF_CAST;
    return (needs_object && index == 0) || (opcode == OP_ARRAY_COPY && index == 2);
}
