// Makes code fit the new slots. It removes only the values that go into a dropped slot. The reads
// of that slot are then unused, and `graph_tidy` removes them.
#include "analysis/contents/spell.h"
#include "code/expression.h"
#include "ir/edit.h"
#include "passes/gc/slots/slots.h"
#include "wasm/subtyping.h"

// Returns the new count. Values and terms are both numbers.
static uint32_t arrange_fields(const Slots *slots, TypeId type, uint32_t *operands, Arena *arena) {
    const uint32_t count = slots->old->types.items[type].fields.count;
    const DefinedType *const reshaped = &slots->module->types.items[type];
    const uint32_t *const given = ARENA_COPY(arena, uint32_t, operands, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t position = slots->items[field_slot(slots, type, i)].position;
        if (position != NO_INDEX) {
            operands[position] = given[i];
        }
    }
    if (reshaped->descriptor == TYPE_NONE) {
        return reshaped->fields.count;
    }
    operands[reshaped->fields.count] = operands[count];
    return reshaped->fields.count + 1;
}

Code slots_rewrite_expression(const Slots *slots, const Code *code, Arena *scratch) {
    const Expression expression = expression_decode(slots->old, code, scratch);
    for (uint32_t i = 0; i < expression.count; i++) {
        Term *const term = &expression.items[i];
        if (opcode_lists_fields(term->instruction.opcode)) {
            term->operand_count =
                arrange_fields(slots, term->instruction.index, term->operands, scratch);
        }
    }
    return expression_encode(slots->module, expression, scratch, slots->module->arena);
}

// Bodies

typedef struct Rewrite {
    const Slots *slots;
    Graph *graph;
    BlockId block;
    ValueVector listed;   // The nodes of that block so far.
    ValueVector replaced; // Values that are forwarded at the end, to the following.
    ValueVector replacements;
} Rewrite;

static void list(Rewrite *rewrite, ValueId value) {
    VECTOR_PUSH(rewrite->graph->temporary, rewrite->listed, value);
}

static void replace_later(Rewrite *rewrite, ValueId value, ValueId replacement) {
    VECTOR_PUSH(rewrite->graph->temporary, rewrite->replaced, value);
    VECTOR_PUSH(rewrite->graph->temporary, rewrite->replacements, replacement);
}

// Returns whether the uses of the value are to get a constant. If nothing reads the slot, the
// constant may name what has gone, but is unused too.
static bool read_constant(Rewrite *rewrite, ValueId value, SlotId slot) {
    if (!slot_is_constant(rewrite->slots, slot)) {
        return false;
    }
    const ValueId constant =
        contents_spell(rewrite->graph, rewrite->slots->items[slot].contents, rewrite->block);
    if (!node_is_constant(graph_node(rewrite->graph, constant))) {
        list(rewrite, constant);
    }
    replace_later(rewrite, value, constant);
    return true;
}

// Lists a copy of the node, which has its effect and none of its uses.
static ValueId list_copy(Rewrite *rewrite, ValueId value) {
    Graph *const graph = rewrite->graph;
    const Node node = *graph_node(graph, value);
    const ValueId copy = graph_add_node(graph, node.block, node_instruction(&node), node.type,
                                        node.operands, node.operand_count);
    graph_attribute(graph, copy, graph_origin(graph, value));
    list(rewrite, copy);
    return copy;
}

// The access keeps the type that it names, if that serves as well as the type of its reference.
static void rewrite_access(Rewrite *rewrite, ValueId value, TypeId holder) {
    const Slots *const slots = rewrite->slots;
    const DefinedType *const types = slots->module->types.items;
    Node *node = graph_node(rewrite->graph, value);
    const SlotId slot = field_slot(slots, holder, node->second);
    const bool is_store = node->opcode == OP_STRUCT_SET;
    if (!is_store && read_constant(rewrite, value, slot)) {
        graph_keep_null_check(rewrite->graph, list_copy(rewrite, value));
        return;
    }
    list(rewrite, value);
    if (!slot_is_kept(slots, slot)) {
        graph_keep_null_check(rewrite->graph, value);
        return;
    }
    node = graph_node(rewrite->graph, value);
    const uint32_t position = slots->items[slot].position;
    const ValueType type = types[holder].fields.items[position];
    if (!slot_is_kept(slots, field_slot(slots, node->index, node->second)) ||
        types[node->index].fields.items[position] != type) {
        node->index = holder;
    }
    node->second = position;
    node->type = is_store ? TYPE_NONE : type_unpacked(type_canonical(slots->module, type));
}

static void rewrite_call(Rewrite *rewrite, ValueId value) {
    const Slots *const slots = rewrite->slots;
    Node *node = graph_node(rewrite->graph, value);
    const Interface callee = call_interface(slots, node);
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        node->operands[count] = node->operands[i];
        count += i == callee.parameter_count || slot_is_kept(slots, callee.parameters + i);
    }
    node->operand_count = (uint16_t)count;
    if ((node_traits(node) & ENDS_FLOW) != 0) {
        return;
    }
    // A value that is to become a constant keeps its type, by which its users are judged.
    ValueId call = value;
    if (slot_is_constant(slots, callee.result)) {
        call = list_copy(rewrite, value);
        read_constant(rewrite, value, callee.result);
    } else {
        list(rewrite, value);
    }
    if (callee.result != NO_SLOT) {
        node = graph_node(rewrite->graph, call);
        const TypeList results = node_is_direct_call(node)
                                     ? module_function_type(slots->module, node->index)->results
                                     : slots->module->types.items[node->index].results;
        node->type = results.count != 0 ? type_canonical(slots->module, *results.items) : TYPE_NONE;
    }
}

static void rewrite_global_access(Rewrite *rewrite, ValueId value) {
    Node *const node = graph_node(rewrite->graph, value);
    const Global *const global = &rewrite->slots->module->globals.items[node->index];
    const SlotId slot = rewrite->slots->first_global + node->index;
    if (node->opcode == OP_GLOBAL_SET) {
        if (slot_is_kept(rewrite->slots, slot)) {
            list(rewrite, value);
        }
        return;
    }
    node->type = type_canonical(rewrite->slots->module, global->type);
    if (!global->is_mutable || !read_constant(rewrite, value, slot)) {
        list(rewrite, value);
    }
}

static void rewrite_node(Rewrite *rewrite, ValueId value, const TypeId *holders) {
    Graph *const graph = rewrite->graph;
    Node *const node = graph_node(graph, value);
    if (node_is_call(node)) {
        rewrite_call(rewrite, value);
    } else if (holders[value] != NO_INDEX) {
        rewrite_access(rewrite, value, holders[value]);
    } else if (node->opcode == OP_GLOBAL_GET || node->opcode == OP_GLOBAL_SET) {
        rewrite_global_access(rewrite, value);
    } else {
        if (opcode_lists_fields(node->opcode)) {
            node->operand_count = (uint16_t)arrange_fields(rewrite->slots, node->index,
                                                           node->operands, graph->temporary);
        }
        list(rewrite, value);
    }
}

static void rewrite_interface(Rewrite *rewrite) {
    const Slots *const slots = rewrite->slots;
    Graph *const graph = rewrite->graph;
    const Interface own = function_interface(slots, graph->function);
    const DefinedType *const type = module_function_type(slots->module, graph->function);
    const ValueVector old = graph_block(graph, ENTRY_BLOCK)->parameters;
    graph_block(graph, ENTRY_BLOCK)->parameters = (ValueVector){0};
    for (uint32_t i = 0, count = 0; i < old.count; i++) {
        const bool is_constant = read_constant(rewrite, old.items[i], own.parameters + i);
        if (slot_is_kept(slots, own.parameters + i)) {
            const ValueType declared =
                type_canonical(slots->module, type->parameters.items[count++]);
            const ValueId parameter = graph_add_parameter(graph, ENTRY_BLOCK, declared);
            if (!is_constant) {
                replace_later(rewrite, old.items[i], parameter);
            }
        }
    }
    Block *const exit = graph_block(graph, EXIT_BLOCK);
    exit->parameters.count = type->results.count;
    graph_node(graph, exit->terminator)->operand_count = (uint16_t)type->results.count;
    if (type->results.count == 1) {
        graph_node(graph, *exit->parameters.items)->type =
            type_canonical(slots->module, *type->results.items);
    }
    if (graph->trace.local_names.count != 0) {
        graph->trace.local_names = slots->module->functions.items[graph->function].local_names;
    }
}

// By value: the type that each access to a field was surveyed for, before any type changes.
static const TypeId *find_holders(const Graph *graph) {
    TypeId *const holders = ARENA_ONES(graph->temporary, TypeId, graph->nodes.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const ValueVector nodes = graph_block_at(graph, position)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            if (opcode_is(node->opcode, FAMILIES_FIELD_ACCESS)) {
                holders[nodes.items[i]] = accessed_type(graph, node);
            }
        }
    }
    return holders;
}

void slots_rewrite_body(const Slots *slots, Graph *graph) {
    const TypeId *const holders = find_holders(graph);
    graph->module = slots->module;
    Rewrite rewrite = {.slots = slots, .graph = graph, .block = ENTRY_BLOCK};
    rewrite_interface(&rewrite);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        rewrite.block = graph->order.items[position];
        const Block *const block = graph_block(graph, rewrite.block);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            rewrite_node(&rewrite, block->nodes.items[i], holders);
        }
        if (node_is_call(graph_node(graph, block->terminator))) {
            rewrite_call(&rewrite, block->terminator);
        }
        graph_set_nodes(graph, rewrite.block, rewrite.listed);
        rewrite.listed.count = 0;
    }
    for (uint32_t i = 0; i < rewrite.replaced.count; i++) {
        graph_forward(graph, rewrite.replaced.items[i], rewrite.replacements.items[i]);
    }
}
