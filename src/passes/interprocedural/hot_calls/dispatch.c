#include "passes/interprocedural/hot_calls/dispatch.h"

#include "analysis/contents/spell.h"
#include "ir/alias.h"
#include "ir/blocks.h"
#include "ir/effects.h"
#include "ir/static_value.h"
#include "wasm/subtyping.h"

// Whether the node's value, or its trap, depends on its first operand alone.
static bool is_lookup_step(const Graph *graph, const Node *node) {
    if (node->operand_count == 2 && !node_is_constant(graph_node(graph, node->operands[1]))) {
        return false;
    }
    return (node->opcode == OP_I32_ADD || node->opcode == OP_STRUCT_GET ||
            node->opcode == OP_ARRAY_GET || (node_is_cast(node) && node->operand_count == 1)) &&
           (node_effects(graph, node) & ~(Effects)TRAPS) == 0;
}

bool virtual_call_match(const Graph *graph, ValueId value, VirtualCall *found) {
    const Node *const call = graph_node(graph, value);
    if ((call->opcode != OP_CALL_REF && call->opcode != OP_CALL_INDIRECT) ||
        call->operand_count < 2) {
        return false;
    }
    const ValueId receiver = uncast(graph, call->operands[0]);
    *found = (VirtualCall){.call = value, .key = call->operands[call->operand_count - 1]};
    for (;;) {
        const Node *const step = graph_node(graph, found->key);
        if (!is_lookup_step(graph, step)) {
            return false;
        }
        if (step->opcode == OP_STRUCT_GET && uncast(graph, step->operands[0]) == receiver) {
            return step->type == TYPE_I32 ||
                   type_is_subtype(graph->module, step->type, type_reference(HEAP_EQ, true));
        }
        if (found->lookup_length == LONGEST_LOOKUP) {
            return false;
        }
        found->lookup[found->lookup_length++] = found->key;
        found->key = step->operands[0];
    }
}

uint64_t virtual_call_selector(const Graph *graph, const VirtualCall *call) {
    uint64_t hash = graph_node(graph, call->call)->index;
    for (uint32_t i = 0; i < call->lookup_length; i++) {
        const Node *const step = graph_node(graph, call->lookup[i]);
        const Node *const place =
            step->operand_count == 2 ? graph_node(graph, step->operands[1]) : step;
        hash = hash_mix(hash_mix(hash, step->index), place->bits);
    }
    return hash;
}

static FunctionId resolve_in_table(const Graph *graph, const VirtualCall *call, Contents key,
                                   const TableImage *image) {
    if (image == NULL || key.kind != CONTENTS_LITERAL || key.type != TYPE_I32) {
        return NO_INDEX;
    }
    uint32_t index = (uint32_t)key.value.low;
    for (uint32_t i = 0; i < call->lookup_length; i++) {
        index += (uint32_t)graph_node(graph, graph_node(graph, call->lookup[i])->operands[1])->bits;
    }
    const FunctionId slot = table_image_slot(image, index);
    return slot_holds_function(slot) &&
                   heap_is_subtype(graph->module, graph->module->functions.items[slot].type,
                                   graph_node(graph, call->call)->index)
               ? slot
               : NO_INDEX;
}

static bool passes_cast(const Graph *graph, const StaticValue *value, const Node *cast) {
    const Module *const module = graph->module;
    if (value->root.opcode == OP_REF_FUNC) {
        return type_is_subtype(module, module_function_reference(module, value->root.index),
                               cast->type);
    }
    return static_value_is_object(value) &&
           type_is_subtype(module, type_exactly(value->root.index), cast->type);
}

// Repeats the lookup on the global.
static FunctionId resolve_in_vtable(Graph *graph, const VirtualCall *call, Contents key) {
    if (key.kind != CONTENTS_GLOBAL) {
        return NO_INDEX;
    }
    StaticValue value = {0};
    ValueId last = contents_spell(graph, key, ENTRY_BLOCK);
    if (!type_is_subtype(graph->module, graph_node(graph, last)->type,
                         type_reference(HEAP_EQ, true))) {
        return NO_INDEX;
    }
    for (uint32_t i = call->lookup_length; i-- > 0;) {
        const Node step = *graph_node(graph, call->lookup[i]);
        ValueId *const operands =
            ARENA_COPY(graph->temporary, ValueId, step.operands, step.operand_count);
        operands[0] = last;
        if (!static_value_find(graph, &step, operands, &value) ||
            (node_is_cast(&step) && !passes_cast(graph, &value, &step))) {
            return NO_INDEX;
        }
        last = graph_add_node(graph, ENTRY_BLOCK, node_instruction(&step), step.type, operands,
                              step.operand_count);
    }
    return call->lookup_length != 0 && value.root.opcode == OP_REF_FUNC ? value.root.index
                                                                        : NO_INDEX;
}

FunctionId virtual_call_resolve(Graph *graph, const VirtualCall *call, Contents key,
                                const TableImage *const *images) {
    const Node *const node = graph_node(graph, call->call);
    if (node->opcode == OP_CALL_REF) {
        return resolve_in_vtable(graph, call, key);
    }
    return graph_node(graph, call->key)->type == TYPE_I32
               ? resolve_in_table(graph, call, key, images[node->second])
               : NO_INDEX;
}

ValueId guess_append_test(Graph *graph, BlockId block, ValueId key, const Guess *guess) {
    const ValueId operands[] = {key, contents_spell(graph, guess->key, block)};
    const bool is_global = guess->key.kind == CONTENTS_GLOBAL;
    if (is_global) {
        VECTOR_PUSH(graph->arena, graph_block(graph, block)->nodes, operands[1]);
    }
    return graph_append(graph, block, (Instruction){.opcode = is_global ? OP_REF_EQ : OP_I32_EQ},
                        TYPE_I32, operands, 2);
}

void branch_between(Graph *graph, BlockId block, ValueId condition, BlockId yes, BlockId no) {
    Edge *const edges =
        graph_terminate(graph, block, (Instruction){.opcode = OP_BR_IF}, &condition, 1, 2);
    edges[0] = edge_between(graph, block, yes);
    edges[1] = edge_between(graph, block, no);
}
