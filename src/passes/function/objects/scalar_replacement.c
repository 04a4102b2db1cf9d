// Scalar replacement of aggregates (SROA): turns an object into a variable for each field, if it
// does not escape: every use only reads or writes a known field of it, or compares it.
//
//     p = new Point(a, b); p.x += 1; return p.x;  =>  x = a; x += 1; return x;
//
// No parameter of a block ever holds such a reference, so each use is of the newest object that the
// allocation has made, and one set of variables serves them all.
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/promote.h"
#include "ir/tidy.h"
#include "passes/function/rewrite/rewriter.h"
#include "passes/registry.h"
#include "wasm/subtyping.h"

// Without operands, a few bytes could ask for any number of variables.
enum { LONGEST_ARRAY = 16, MOST_DEFAULT_FIELDS = 64 };

typedef struct Replacer {
    Graph *graph;
    uint32_t *plain_uses; // By value.
    VariableId *firsts;   // By value: the variable of its first field, or NO_INDEX if it stays.
    BlockId block;
    ValueVector listed;
} Replacer;

// How many fields or elements the node makes; NO_INDEX unless it is an allocation that could go.
static uint32_t member_count(const Graph *graph, const Node *node) {
    switch (node->opcode) {
    case OP_STRUCT_NEW_DEFAULT:
    case OP_STRUCT_NEW_DEFAULT_DESC: {
        const uint32_t count = graph->module->types.items[node->index].fields.count;
        return count <= MOST_DEFAULT_FIELDS && node_is_removable(graph, node) ? count : NO_INDEX;
    }
    case OP_STRUCT_NEW_DESC:
        return node_is_removable(graph, node) ? node->operand_count - 1U : NO_INDEX;
    case OP_STRUCT_NEW:
    case OP_ARRAY_NEW_FIXED:
        return node->operand_count;
    case OP_ARRAY_NEW:
    case OP_ARRAY_NEW_DEFAULT: {
        const Node *const length = graph_node(graph, node->operands[node->operand_count - 1]);
        return node_is_constant(length) && length->bits <= LONGEST_ARRAY ? (uint32_t)length->bits
                                                                         : NO_INDEX;
    }
    default:
        return NO_INDEX;
    }
}

// The member of its first operand that the node reads or writes, or NO_INDEX.
static uint32_t accessed_member(const Graph *graph, const Node *node) {
    if (opcode_is(node->opcode, FAMILIES_FIELD_ACCESS)) {
        return (uint32_t)node->second;
    }
    if (!opcode_is(node->opcode, FAMILIES_ELEMENT_ACCESS)) {
        return NO_INDEX;
    }
    const Node *const index = graph_node(graph, node->operands[1]);
    return node_is_constant(index) ? (uint32_t)index->bits : NO_INDEX;
}

static void count_plain_uses(const Replacer *replacer, const Node *node) {
    const Graph *const graph = replacer->graph;
    const uint32_t member = accessed_member(graph, node);
    if (node->opcode == OP_REF_EQ) {
        replacer->plain_uses[node->operands[0]]++;
        replacer->plain_uses[node->operands[1]]++;
    } else if (member != NO_INDEX) {
        replacer->plain_uses[node->operands[0]] +=
            member < member_count(graph, graph_node(graph, node->operands[0]));
    }
}

static ValueType member_type(const Graph *graph, const Node *allocation, uint32_t member) {
    const DefinedType *const type = &graph->module->types.items[allocation->index];
    return type_canonical(graph->module,
                          type->fields.items[type->kind == KIND_STRUCT ? member : 0]);
}

// Gives variables to the objects that can go. Returns whether there are any.
static bool choose_objects(const PassRun *run, const Replacer *replacer) {
    Graph *const graph = replacer->graph;
    ValueVector objects = {0};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const ValueVector nodes = graph_block_at(graph, position)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            count_plain_uses(replacer, node);
            if (member_count(graph, node) != NO_INDEX) {
                VECTOR_PUSH(graph->temporary, objects, nodes.items[i]);
            }
        }
    }
    bool has_any = false;
    for (uint32_t i = 0; i < objects.count; i++) {
        const ValueId object = objects.items[i];
        if (replacer->plain_uses[object] != graph_use_count(graph, object) ||
            !pass_may_rewrite(run)) {
            continue;
        }
        const Node *const node = graph_node(graph, object);
        replacer->firsts[object] = graph->variables.count;
        for (uint32_t member = 0; member < member_count(graph, node); member++) {
            VECTOR_PUSH(graph->arena, graph->variables,
                        type_unpacked(member_type(graph, node, member)));
        }
        has_any = true;
    }
    return has_any;
}

static ValueId emit(Replacer *replacer, Opcode opcode, uint32_t index, ValueType type,
                    const ValueId *operands, uint32_t count) {
    const ValueId value =
        graph_add_node(replacer->graph, replacer->block,
                       (Instruction){.opcode = opcode, .index = index}, type, operands, count);
    VECTOR_PUSH(replacer->graph->temporary, replacer->listed, value);
    return value;
}

static void initialize(Replacer *replacer, ValueId object) {
    Graph *const graph = replacer->graph;
    const Node node = *graph_node(graph, object);
    const bool has_values =
        !opcode_clears_fields(node.opcode) && node.opcode != OP_ARRAY_NEW_DEFAULT;
    for (uint32_t member = 0; member < member_count(graph, &node); member++) {
        const VariableId variable = replacer->firsts[object] + member;
        const ValueId value = has_values
                                  ? node.operands[node.opcode == OP_ARRAY_NEW ? 0 : member]
                                  : graph_default_value(graph, graph->variables.items[variable]);
        emit(replacer, OP_LOCAL_SET, variable, TYPE_NONE, &value, 1);
    }
}

static ValueId emit_with_constant(Replacer *replacer, Opcode opcode, ValueId value, uint32_t bits) {
    const ValueId operands[] = {value, graph_number(replacer->graph, TYPE_I32, bits)};
    return emit(replacer, opcode, 0, TYPE_I32, operands, 2);
}

// A variable keeps all the bits that were written, so packing is done on each read.
static ValueId read_member(Replacer *replacer, const Node *read, uint32_t member) {
    Graph *const graph = replacer->graph;
    const VariableId variable = replacer->firsts[read->operands[0]] + member;
    const ValueType type = member_type(graph, graph_node(graph, read->operands[0]), member);
    const ValueId value = emit(replacer, OP_LOCAL_GET, variable, type_unpacked(type), NULL, 0);
    if (type == type_unpacked(type)) {
        return value;
    }
    const uint32_t spare = type == TYPE_I8 ? 24 : 16;
    if (read->opcode == OP_STRUCT_GET_U || read->opcode == OP_ARRAY_GET_U) {
        return emit_with_constant(replacer, OP_I32_AND, value, UINT32_MAX >> spare);
    }
    return emit_with_constant(replacer, OP_I32_SHR_S,
                              emit_with_constant(replacer, OP_I32_SHL, value, spare), spare);
}

static void replace_node(Replacer *replacer, ValueId value) {
    Graph *const graph = replacer->graph;
    const Node node = *graph_node(graph, value);
    const VariableId *const firsts = replacer->firsts;
    const uint32_t member = accessed_member(graph, &node);
    if (firsts[value] != NO_INDEX) {
        initialize(replacer, value);
    } else if (node.opcode == OP_REF_EQ &&
               (firsts[node.operands[0]] != NO_INDEX || firsts[node.operands[1]] != NO_INDEX)) {
        graph_forward(graph, value,
                      graph_number(graph, TYPE_I32, node.operands[0] == node.operands[1]));
    } else if (member == NO_INDEX || firsts[node.operands[0]] == NO_INDEX) {
        VECTOR_PUSH(graph->temporary, replacer->listed, value);
    } else if (node.type == TYPE_NONE) {
        emit(replacer, OP_LOCAL_SET, firsts[node.operands[0]] + member, TYPE_NONE,
             &node.operands[node.operand_count - 1], 1);
    } else {
        graph_forward(graph, value, read_member(replacer, &node, member));
    }
}

static bool replace_once(const PassRun *run, Graph *graph) {
    Replacer replacer = {.graph = graph,
                         .plain_uses = ARENA_ZEROS(graph->temporary, uint32_t, graph->nodes.count),
                         .firsts = ARENA_ONES(graph->temporary, VariableId, graph->nodes.count)};
    if (!choose_objects(run, &replacer)) {
        return false;
    }
    for (uint32_t position = 0; position < graph->order.count; position++) {
        replacer.block = graph->order.items[position];
        replacer.listed.count = 0;
        const ValueVector nodes = graph_block(graph, replacer.block)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            replace_node(&replacer, nodes.items[i]);
        }
        graph_set_nodes(graph, replacer.block, replacer.listed);
    }
    graph_promote_variables(graph);
    return true;
}

// An object that only another one held is free once that has gone, and its casts are folded.
static bool replace_objects(const PassRun *run, Graph *graph) {
    enum { DEEPEST_NESTING = 4 };
    uint32_t rounds = 0;
    for (; !graph->is_thrifty && rounds < DEEPEST_NESTING && replace_once(run, graph); rounds++) {
        graph_tidy(graph);
        if (rewrite_graph(run, graph)) {
            graph_tidy(graph);
        }
    }
    return rounds != 0;
}

const Pass heap2local_pass = {
    .name = "heap2local",
    .summary = "Keep the fields of objects that do not escape in locals",
    .run_function = replace_objects,
};
