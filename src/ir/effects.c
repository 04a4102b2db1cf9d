#include "ir/effects.h"

static Effects division_effects(const Graph *graph, const Node *node) {
    const Node *const divisor = graph_node(graph, node->operands[1]);
    if (!node_is_constant(divisor) || divisor->bits == 0) {
        return TRAPS;
    }
    const bool may_overflow = (node->opcode == OP_I32_DIV_S && divisor->bits == UINT32_MAX) ||
                              (node->opcode == OP_I64_DIV_S && divisor->bits == UINT64_MAX);
    return may_overflow ? TRAPS : 0;
}

static Effects null_check(const Graph *graph, ValueId reference) {
    return type_is_nullable(graph_node(graph, reference)->type) ? TRAPS : 0;
}

Effects instruction_effects(const Module *module, const Instruction *instruction, Effects listed) {
    const Opcode opcode = instruction->opcode;
    if (opcode == OP_GLOBAL_GET) {
        return module->globals.items[instruction->index].is_mutable ? listed : 0;
    }
    if (opcode_is(opcode, FAMILIES_MEMBER_READ)) {
        return module->types.items[instruction->index].is_mutable[instruction->second] ? listed
                                                                                       : TRAPS;
    }
    // `volatile` compiles to a plain access, so a load from shared memory counts as a write: that
    // keeps it from being merged, removed or moved past another.
    const Immediate shape = instruction_table[opcode].immediate;
    if (shape != IMMEDIATE_ACCESS && shape != IMMEDIATE_ACCESS_LANE && opcode != OP_MEMORY_SIZE) {
        return listed;
    }
    const MemoryId memory =
        opcode == OP_MEMORY_SIZE ? instruction->index : instruction->access.memory;
    return module->memories.items[memory].is_shared ? listed | WRITES_MEMORY : listed;
}

Effects refine_effects(const Graph *graph, const Node *node, Effects effects) {
    const Instruction instruction = node_instruction(node);
    switch (node->opcode) {
    case OP_I32_DIV_S:
    case OP_I32_DIV_U:
    case OP_I32_REM_S:
    case OP_I32_REM_U:
    case OP_I64_DIV_S:
    case OP_I64_DIV_U:
    case OP_I64_REM_S:
    case OP_I64_REM_U:
        return division_effects(graph, node);
    case OP_CALL:
        return graph->callee_effects != NULL ? graph->callee_effects[node->index] : effects;
    case OP_CONT_NEW:
    case OP_STRUCT_NEW_DESC:
    case OP_STRUCT_NEW_DEFAULT_DESC:
        return ALLOCATES | null_check(graph, node->operands[node->operand_count - 1]);
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_S:
    case OP_STRUCT_GET_U:
    case OP_STRUCT_SET:
    case OP_REF_AS_NON_NULL:
    case OP_REF_GET_DESC:
    case OP_ARRAY_LEN:
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        return (instruction_effects(graph->module, &instruction, effects) & ~(Effects)TRAPS) |
               null_check(graph, node->operands[0]);
    default:
        return instruction_effects(graph->module, &instruction, effects);
    }
}

// Whether something that `a` does must stay on its side of something that `b` does.
static bool is_ordered_by(Effects a, Effects b) {
    const Effects writes = a & (WRITES_STORE | WRITES_LOCAL);
    if (((writes | writes >> 1) & b) != 0) {
        return true;
    }
    // The host can see the store after a trap, and a handler can see the variables too.
    return ((a & TRAPS) != 0 && (b & (WRITES_STORE | THROWS)) != 0) ||
           ((a & THROWS) != 0 && (b & (WRITES_STORE | WRITES_LOCAL | THROWS)) != 0);
}

static bool touch_different_cells(const Graph *graph, const Node *a, const Node *b) {
    const Space space = instruction_table[a->opcode].spaces[0];
    if (space != instruction_table[b->opcode].spaces[0] || a->index == b->index) {
        return false;
    }
    // Two imports may be one global.
    const Global *const globals = graph->module->globals.items;
    return space == SPACE_LOCAL || (space == SPACE_GLOBAL && !(globals[a->index].entity.imported &&
                                                               globals[b->index].entity.imported));
}

bool nodes_may_swap(const Graph *graph, const Node *a, const Node *b) {
    const Effects first = node_effects(graph, a);
    const Effects second = node_effects(graph, b);
    return (!is_ordered_by(first, second) && !is_ordered_by(second, first)) ||
           touch_different_cells(graph, a, b);
}
