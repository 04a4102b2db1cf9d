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

static Effects null_check(const Graph *graph, const Node *node) {
    return type_is_nullable(graph_node(graph, node->operands[0])->type) ? TRAPS : 0;
}

static Effects field_read(const Graph *graph, TypeId type, uint64_t field) {
    return graph->module->types.items[type].is_mutable[field] ? READS_HEAP : 0;
}

Effects refine_effects(const Graph *graph, const Node *node, Effects effects) {
    const Module *const module = graph->module;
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
    case OP_GLOBAL_GET:
        return module->globals.items[node->index].is_mutable ? effects : 0;
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_S:
    case OP_STRUCT_GET_U:
        return field_read(graph, node->index, node->second) | null_check(graph, node);
    case OP_ARRAY_GET:
    case OP_ARRAY_GET_S:
    case OP_ARRAY_GET_U:
        return field_read(graph, node->index, 0) | TRAPS;
    case OP_STRUCT_SET:
        return WRITES_HEAP | null_check(graph, node);
    case OP_REF_AS_NON_NULL:
    case OP_ARRAY_LEN:
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        return null_check(graph, node);
    case OP_MEMORY_SIZE:
        return module->memories.items[node->index].is_shared ? effects | WRITES_MEMORY : effects;
    default:
        break;
    }
    // `volatile` compiles to a plain access, so a load from shared memory counts as a write: that
    // keeps it from being merged, removed or moved past another.
    const Immediate shape = instruction_table[node->opcode].immediate;
    const bool is_access = shape == IMMEDIATE_ACCESS || shape == IMMEDIATE_ACCESS_LANE;
    return is_access && module->memories.items[node->access.memory].is_shared
               ? effects | WRITES_MEMORY
               : effects;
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
