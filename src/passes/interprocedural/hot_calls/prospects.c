#include "passes/interprocedural/hot_calls/prospects.h"

#include "ir/alias.h"
#include "passes/interprocedural/hot_calls/fast_path.h"
#include "wasm/subtyping.h"

// In instructions.
enum { CALL_SAVING = 4, OPERATION_SAVING = 2, CHECK_SAVING = 3, ALLOCATION_SAVING = 8 };

enum { MOST_COUNTED_USES = 4 };

static Knowledge knowledge_of(const Graph *graph, ValueId argument, ValueType parameter) {
    const Node *const node = graph_node(graph, argument);
    if (opcode_makes_struct(node->opcode) || node->opcode == OP_ARRAY_NEW_FIXED) {
        return KNOWN_OBJECT;
    }
    if (node_is_constant(node) ||
        (node->opcode == OP_GLOBAL_GET && !graph->module->globals.items[node->index].is_mutable)) {
        return KNOWN_CONSTANT;
    }
    return type_is_subtype(graph->module, type_as_non_null(parameter), node->type) ||
                   !type_is_reference(parameter)
               ? KNOWN_NOTHING
               : KNOWN_TYPE;
}

static Site site_of(const Graph *graph, ValueId call, float frequency) {
    const Node *const node = graph_node(graph, call);
    const TypeList parameters = module_function_type(graph->module, node->index)->parameters;
    Site site = {call, node->index, frequency, {0}};
    for (uint32_t i = 0; i < parameters.count && i < JUDGED_PARAMETERS; i++) {
        site.arguments[i] = (uint8_t)knowledge_of(graph, node->operands[i], parameters.items[i]);
    }
    return site;
}

static void count_uses(const Graph *graph, const Node *user, ParameterUses *uses) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const Node *const operand = graph_node(graph, uncast(graph, user->operands[i]));
        if (operand->opcode != OP_PARAMETER || operand->block != ENTRY_BLOCK ||
            operand->index >= JUDGED_PARAMETERS) {
            continue;
        }
        uint8_t *count = NULL;
        if (opcode_is(user->opcode, FAMILY_CAST | FAMILY_TYPE_TEST | FAMILY_REFERENCE_BRANCH) ||
            user->opcode == OP_REF_IS_NULL) {
            count = &uses[operand->index].checks;
        } else if (i == 0 && opcode_is(user->opcode, FAMILIES_FIELD_ACCESS)) {
            count = &uses[operand->index].accesses;
        } else if (opcode_is(user->opcode, FAMILY_COMPARISON) || opcode_divides(user->opcode) ||
                   user->opcode == OP_BR_IF || user->opcode == OP_BR_TABLE) {
            count = &uses[operand->index].operations;
        }
        if (count != NULL && *count < MOST_COUNTED_USES) {
            ++*count;
        }
    }
}

static uint32_t count_result_fields(const Graph *graph, const Block *block) {
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const Edge *const edge = &block->edges[e];
        if (edge->to == EXIT_BLOCK && edge_argument_count(graph, edge) == 1 &&
            opcode_makes_struct(graph_node(graph, edge->arguments[0])->opcode)) {
            return 1 + graph_node(graph, edge->arguments[0])->operand_count;
        }
    }
    return 0;
}

static void judge_as_callee(const Graph *graph, Frequencies frequencies, Prospects *prospects) {
    if (graph->module->functions.items[graph->function].never_inline ||
        bit_set_has(frequencies.dead_ends, ENTRY_BLOCK) || !fast_path_is_possible(graph)) {
        return;
    }
    const FastPath path = fast_path_find(graph, frequencies, graph->temporary);
    prospects->may_be_inlined = true;
    prospects->restarts = path.restarts;
    prospects->size = path.size;
    prospects->frame_words = graph->frame.own.words - FRAME_HEADER_WORDS;
    prospects->parameter_count = graph_block(graph, ENTRY_BLOCK)->parameters.count;
}

Prospects prospects_survey(const Graph *graph, Frequencies frequencies, Arena *arena) {
    Prospects prospects = {0};
    judge_as_callee(graph, frequencies, &prospects);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        if (block_is_cold(frequencies, id)) {
            continue;
        }
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            const Node *const node = graph_node(graph, block->nodes.items[i]);
            if (node->opcode == OP_CALL) {
                VECTOR_PUSH(arena, prospects.sites,
                            site_of(graph, block->nodes.items[i], frequencies.of_blocks[id]));
            }
            if (prospects.may_be_inlined) {
                count_uses(graph, node, prospects.uses);
            }
        }
        count_uses(graph, graph_node(graph, block->terminator), prospects.uses);
        prospects.result_fields =
            max_u32(prospects.result_fields, count_result_fields(graph, block));
    }
    return prospects;
}

uint32_t prospects_saving(const Site *site, const Prospects *callee) {
    uint32_t saving = CALL_SAVING + callee->parameter_count;
    saving += callee->result_fields != 0 ? ALLOCATION_SAVING + callee->result_fields : 0;
    for (uint32_t i = 0; i < JUDGED_PARAMETERS; i++) {
        const ParameterUses uses = callee->uses[i];
        const Knowledge known = site->arguments[i];
        saving += known >= KNOWN_TYPE ? CHECK_SAVING * uses.checks : 0;
        saving +=
            known >= KNOWN_CONSTANT ? OPERATION_SAVING * (0U + uses.operations + uses.accesses) : 0;
        saving += known == KNOWN_OBJECT && uses.accesses != 0 ? ALLOCATION_SAVING : 0;
    }
    return saving;
}
