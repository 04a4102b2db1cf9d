// Going backwards, every value is seen after its uses, so it has a *gate* by then: one fact that
// holds if the value matters. Most values take over the gate of their only user, and leave no
// clause behind.
#include "code/expression.h"
#include "ir/cfg.h"
#include "ir/effects.h"
#include "ir/lift.h"
#include "passes/gc/slots/slots.h"

// The gate of a value that nothing has used yet.
#define NEVER NO_INDEX

typedef struct Surveyor {
    const Slots *slots;
    Arena *arena;
    Survey survey;
    const Graph *graph; // The rest is only for a body.
    Interface own;
    uint32_t pinned_count; // Of its parameters.
    Fact *gates;
    Fact *loop_gates; // By value, for the parameters that a back edge has been seen to supply.
} Surveyor;

// Facts

static void imply(Surveyor *surveyor, Fact given, Fact also, Fact then) {
    if (given != NEVER && then != ALWAYS) {
        VECTOR_PUSH(surveyor->arena, surveyor->survey.clauses, (Clause){given, also, then});
    }
}

static Fact new_fact(Surveyor *surveyor) {
    return surveyor->slots->count * ASPECT_COUNT + surveyor->survey.private_fact_count++;
}

static Fact both(Surveyor *surveyor, Fact gate, Fact also) {
    if (gate == ALWAYS || gate == NEVER) {
        return gate == ALWAYS ? also : NEVER;
    }
    const Fact fact = new_fact(surveyor);
    imply(surveyor, gate, also, fact);
    return fact;
}

static Fact either(Surveyor *surveyor, Fact a, Fact b) {
    if (a == NEVER || b == ALWAYS || a == b) {
        return b;
    }
    if (b == NEVER || a == ALWAYS) {
        return a;
    }
    const Fact fact = new_fact(surveyor);
    imply(surveyor, a, ALWAYS, fact);
    imply(surveyor, b, ALWAYS, fact);
    return fact;
}

static void read_slot(Surveyor *surveyor, Fact gate, SlotId slot) {
    imply(surveyor, gate, ALWAYS, fact_about(slot, READ));
}

// Supplies

static void supply(Surveyor *surveyor, SlotId slot, Contents contents, bool is_store) {
    const Supply supplied = {contents, slot, is_store};
    if (slot != NO_SLOT && surveyor->graph == NULL) { // No other worker is running.
        slots_add_supply(surveyor->slots, supplied);
    } else if (slot != NO_SLOT) {
        VECTOR_PUSH(surveyor->arena, surveyor->survey.supplies, supplied);
    }
}

static Contents contents_of(const Slots *slots, Instruction instruction, ValueType type) {
    if (instruction.opcode == OP_REF_NULL || instruction.opcode == OP_REF_FUNC ||
        opcode_is(instruction.opcode, FAMILY_NUMBER)) {
        return contents_constant(&slots->hierarchy, &instruction);
    }
    const Contents any = contents_of_type(&slots->hierarchy, type);
    return instruction.opcode == OP_GLOBAL_GET && any.kind != CONTENTS_LITERAL &&
                   !slots->old->globals.items[instruction.index].is_mutable
               ? contents_global(&slots->hierarchy, instruction.index, any, false)
               : any;
}

// A packed field is constant only if it reads back the same with either extension.
static Contents as_stored(Contents contents, ValueType field) {
    const bool fits = contents.kind == CONTENTS_LITERAL && contents.value.low <= INT8_MAX;
    return type_unpacked(field) == field || fits ? contents : MANY_CONTENTS;
}

static void supply_defaults(Surveyor *surveyor, TypeId type) {
    VECTOR_PUSH(surveyor->arena, surveyor->survey.cleared, type);
}

static uint32_t field_operand_count(const Slots *slots, Opcode opcode, TypeId type) {
    return opcode_lists_fields(opcode) ? slots->old->types.items[type].fields.count : 0;
}

// Returns the gate of the field's value.
static Fact supply_field(Surveyor *surveyor, Fact gate, TypeId type, uint32_t field,
                         Contents contents) {
    const SlotId slot = field_slot(surveyor->slots, type, field);
    supply(surveyor, slot,
           as_stored(contents, surveyor->slots->old->types.items[type].fields.items[field]), false);
    return both(surveyor, gate, fact_about(slot, KEPT));
}

// Initializers

static void survey_term(Surveyor *surveyor, Expression expression, Fact *gates, uint32_t index) {
    const Slots *const slots = surveyor->slots;
    const Term *const term = &expression.items[index];
    const Instruction instruction = term->instruction;
    for (uint32_t i = 0; i < term->operand_count; i++) {
        const Term *const operand = &expression.items[term->operands[i]];
        gates[term->operands[i]] =
            i >= field_operand_count(slots, instruction.opcode, instruction.index)
                ? gates[index]
                : supply_field(surveyor, gates[index], instruction.index, i,
                               contents_of(slots, operand->instruction, operand->type));
    }
    if (opcode_clears_fields(instruction.opcode)) {
        supply_defaults(surveyor, instruction.index);
    } else if (instruction.opcode == OP_REF_FUNC) {
        read_slot(surveyor, gates[index], slots->first_function + instruction.index);
    } else if (instruction.opcode == OP_GLOBAL_GET) {
        read_slot(surveyor, gates[index], slots->first_global + instruction.index);
    }
}

// So that no part of the expression goes.
static void keep_fields(Surveyor *surveyor, Expression expression) {
    for (uint32_t i = 0; i < expression.count; i++) {
        const Instruction made = expression.items[i].instruction;
        for (uint32_t field = field_operand_count(surveyor->slots, made.opcode, made.index);
             field-- > 0;) {
            imply(surveyor, ALWAYS, ALWAYS,
                  fact_about(field_slot(surveyor->slots, made.index, field), KEPT));
        }
    }
}

static void survey_expression(void *state, Code *code, GlobalId global) {
    Surveyor *const surveyor = state;
    const Slots *const slots = surveyor->slots;
    Arena *const temporary = &context_main_worker(slots->old->context)->temporary;
    const ArenaMark mark = arena_mark(temporary);
    const Expression expression = expression_decode(slots->old, code, temporary);
    const SlotId slot = global != NO_INDEX ? slots->first_global + global : NO_SLOT;
    const Term *const root = &VECTOR_LAST(expression);
    supply(surveyor, slot, contents_of(slots, root->instruction, root->type), false);
    Fact *const gates = ARENA_ARRAY(temporary, Fact, expression.count);
    gates[expression.count - 1] = fact_about(slot, KEPT);
    for (uint32_t i = expression.count; i-- > 0;) {
        survey_term(surveyor, expression, gates, i);
    }
    if (expression_may_trap(expression)) {
        keep_fields(surveyor, expression);
    }
    arena_release(temporary, mark);
}

void slots_survey_initializers(Slots *slots) {
    Surveyor surveyor = {.slots = slots, .arena = slots->arena, .survey = slots->outside};
    module_visit_expressions(slots->old, survey_expression, &surveyor);
    slots->outside = surveyor.survey;
}

// Nodes

static void use(Surveyor *surveyor, ValueId value, Fact gate) {
    const Node *const node = graph_node(surveyor->graph, value);
    if (node->opcode == OP_REF_FUNC) {
        read_slot(surveyor, gate, surveyor->slots->first_function + node->index);
    } else if (!node_is_constant(node)) {
        surveyor->gates[value] = either(surveyor, surveyor->gates[value], gate);
    }
}

static Contents contents_of_value(const Surveyor *surveyor, ValueId value) {
    const Node *const node = graph_node(surveyor->graph, value);
    return contents_of(surveyor->slots, node_instruction(node), node->type);
}

// The slot that a value comes straight from.
static SlotId source_of(const Surveyor *surveyor, const Node *node) {
    const Slots *const slots = surveyor->slots;
    if (opcode_is(node->opcode, FAMILY_FIELD_READ)) {
        return field_slot(slots, accessed_type(surveyor->graph, node), node->second);
    }
    if (node->opcode == OP_GLOBAL_GET) {
        return slots->first_global + node->index;
    }
    if (node->opcode == OP_PARAMETER) {
        return node->block == ENTRY_BLOCK ? surveyor->own.parameters + node->index : NO_SLOT;
    }
    return node_is_call(node) ? call_interface(slots, node).result : NO_SLOT;
}

// For a parameter or a global. What a parameter gets from itself adds nothing.
static void pass(Surveyor *surveyor, ValueId value, SlotId slot) {
    const Node *const node = graph_node(surveyor->graph, value);
    if (node->opcode != OP_PARAMETER || source_of(surveyor, node) != slot) {
        supply(surveyor, slot, contents_of_value(surveyor, value), false);
    }
    use(surveyor, value, fact_about(slot, KEPT));
}

// Both ends of a tail call keep their results, or neither does.
static void survey_tail_call(Surveyor *surveyor, const Node *call, SlotId result) {
    const Module *const module = surveyor->slots->old;
    const DefinedType *const type = node_is_direct_call(call)
                                        ? module_function_type(module, call->index)
                                        : &module->types.items[call->index];
    if (result != NO_SLOT) {
        const SlotId own = surveyor->own.result;
        supply(surveyor, own, contents_of_type(&surveyor->slots->hierarchy, *type->results.items),
               false);
        imply(surveyor, fact_about(own, KEPT), ALWAYS, fact_about(result, KEPT));
        imply(surveyor, fact_about(result, KEPT), ALWAYS, fact_about(own, KEPT));
    }
}

static void survey_call(Surveyor *surveyor, const Node *call) {
    const Slots *const slots = surveyor->slots;
    const Interface callee = call_interface(slots, call);
    for (uint32_t i = 0; i < callee.parameter_count; i++) {
        pass(surveyor, call->operands[i], callee.parameters + i);
    }
    if (!node_is_direct_call(call)) {
        use(surveyor, call->operands[callee.parameter_count], ALWAYS);
        imply(surveyor, ALWAYS, ALWAYS,
              fact_about(slots->of_type[slots_canonical(slots, call->index)], KEPT));
    } else if (!bit_set_has(slots->intrinsics, call->index)) {
        imply(surveyor, ALWAYS, ALWAYS, fact_about(slots->first_function + call->index, KEPT));
    } else {
        const Node *const target =
            graph_node(surveyor->graph, call->operands[callee.parameter_count - 1]);
        VECTOR_PUSH(surveyor->arena, surveyor->survey.exposed, type_heap(target->type));
    }
    if ((node_traits(call) & ENDS_FLOW) != 0) {
        survey_tail_call(surveyor, call, callee.result);
    }
}

// The store stays if any object that it may reach keeps the field, and then its type needs it too.
static void survey_store(Surveyor *surveyor, const Node *store) {
    const Graph *const graph = surveyor->graph;
    const TypeId type = accessed_type(graph, store);
    const SlotId slot = field_slot(surveyor->slots, type, store->second);
    const Fact stays = fact_about(slot, KEPT_BELOW);
    const bool checks_null =
        !graph->may_drop_traps && type_is_nullable(graph_node(graph, *store->operands)->type);
    supply(surveyor, slot,
           as_stored(contents_of_value(surveyor, store->operands[1]),
                     graph->module->types.items[type].fields.items[store->second]),
           true);
    imply(surveyor, stays, ALWAYS, fact_about(slot, KEPT));
    use(surveyor, store->operands[0], checks_null ? ALWAYS : stays);
    use(surveyor, store->operands[1], stays);
}

// A parameter that stays a variable must keep its index, so it and all before it are kept.
static void pin_variable(Surveyor *surveyor, VariableId variable) {
    while (variable < surveyor->own.parameter_count && surveyor->pinned_count <= variable) {
        const SlotId slot = surveyor->own.parameters + surveyor->pinned_count++;
        supply(surveyor, slot, MANY_CONTENTS, false);
        imply(surveyor, ALWAYS, ALWAYS, fact_about(slot, KEPT));
    }
}

static void note_check(Surveyor *surveyor, const Node *node, ValueType type, uint32_t size) {
    const Node *const checked = graph_node(surveyor->graph, node->operands[0]);
    const SlotId slot = source_of(surveyor, checked);
    if (slot != NO_SLOT) {
        VECTOR_PUSH(
            surveyor->arena, surveyor->survey.checks,
            (Check){slot, type != TYPE_NONE ? type : type_as_non_null(checked->type), size});
    }
}

// For the nodes whose operands, but for new fields, all matter if the node does.
static void note_effects(Surveyor *surveyor, const Node *node) {
    switch (node->opcode) {
    case OP_STRUCT_NEW_DEFAULT:
    case OP_STRUCT_NEW_DEFAULT_DESC:
        supply_defaults(surveyor, node->index);
        break;
    case OP_LOCAL_GET:
    case OP_LOCAL_SET:
        pin_variable(surveyor, node->index);
        break;
    case OP_REF_AS_NON_NULL:
        note_check(surveyor, node, TYPE_NONE, 1);
        break;
    case OP_REF_IS_NULL:
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
        note_check(surveyor, node, TYPE_NONE, 6);
        break;
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        note_check(surveyor, node, node->named_type, 4);
        break;
    default:
        if ((node_traits(node) & WRITES_HEAP) != 0 && instruction_names(node->opcode, SPACE_TYPE)) {
            supply(surveyor, field_slot(surveyor->slots, node->index, 0), MANY_CONTENTS, true);
        }
        break;
    }
}

static void survey_node(Surveyor *surveyor, ValueId value, bool runs) {
    const Node *const node = graph_node(surveyor->graph, value);
    read_slot(surveyor, surveyor->gates[value], source_of(surveyor, node));
    const Fact gate = runs ? ALWAYS : surveyor->gates[value];
    if (node_is_call(node)) {
        survey_call(surveyor, node);
    } else if (node->opcode == OP_STRUCT_SET) {
        survey_store(surveyor, node);
    } else if (node->opcode == OP_GLOBAL_SET) {
        pass(surveyor, node->operands[0], surveyor->slots->first_global + node->index);
    } else {
        note_effects(surveyor, node);
        const uint32_t field_count =
            field_operand_count(surveyor->slots, node->opcode, node->index);
        for (uint32_t i = 0; i < node->operand_count; i++) {
            use(surveyor, node->operands[i],
                i < field_count ? supply_field(surveyor, gate, node->index, i,
                                               contents_of_value(surveyor, node->operands[i]))
                                : gate);
        }
    }
}

// Blocks

static Fact gate_of_argument(Surveyor *surveyor, const Edge *edge, uint32_t index) {
    const ValueId parameter = graph_block(surveyor->graph, edge->to)->parameters.items[index];
    if (edge->to == EXIT_BLOCK) {
        supply(surveyor, surveyor->own.result, contents_of_value(surveyor, edge->arguments[index]),
               false);
        return fact_about(surveyor->own.result, KEPT);
    }
    if (!cfg_is_back_edge(surveyor->graph, edge)) {
        return surveyor->gates[parameter];
    }
    if (surveyor->loop_gates[parameter] == NEVER) {
        surveyor->loop_gates[parameter] = new_fact(surveyor);
    }
    return surveyor->loop_gates[parameter];
}

static void survey_block(Surveyor *surveyor, const Block *block) {
    const Graph *const graph = surveyor->graph;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const Edge *const edge = &block->edges[e];
        for (uint32_t i = 0; i < edge_argument_count(graph, edge); i++) {
            use(surveyor, edge->arguments[i], gate_of_argument(surveyor, edge, i));
        }
    }
    survey_node(surveyor, block->terminator, true);
    for (uint32_t i = block->nodes.count; i-- > 0;) {
        const ValueId value = block->nodes.items[i];
        survey_node(surveyor, value, !node_is_removable(graph, graph_node(graph, value)));
    }
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        const ValueId value = block->parameters.items[i];
        read_slot(surveyor, surveyor->gates[value], source_of(surveyor, graph_node(graph, value)));
        if (surveyor->loop_gates[value] != NEVER) {
            imply(surveyor, surveyor->gates[value], ALWAYS, surveyor->loop_gates[value]);
        }
    }
}

#define KEEP_ITEMS(arena, vector)                                                                  \
    ((vector).items = arena_copy(arena, (vector).items, (vector).count * sizeof *(vector).items))

void slots_survey_body(const Slots *slots, FunctionId function, Worker *worker, Arena *arena) {
    const Graph *const graph =
        graph_lift(slots->old, function, worker, pass_may_drop_traps(slots->options));
    Surveyor surveyor = {.slots = slots,
                         .arena = graph->temporary,
                         .graph = graph,
                         .own = function_interface(slots, function),
                         .gates = ARENA_ONES(graph->temporary, Fact, graph->nodes.count),
                         .loop_gates = ARENA_ONES(graph->temporary, Fact, graph->nodes.count)};
    for (uint32_t position = graph->order.count; position-- > 0;) {
        if (graph->order.items[position] != EXIT_BLOCK) {
            survey_block(&surveyor, graph_block_at(graph, position));
        }
    }
    KEEP_ITEMS(arena, surveyor.survey.clauses);
    KEEP_ITEMS(arena, surveyor.survey.supplies);
    KEEP_ITEMS(arena, surveyor.survey.checks);
    KEEP_ITEMS(arena, surveyor.survey.cleared);
    KEEP_ITEMS(arena, surveyor.survey.exposed);
    slots->bodies[function] = surveyor.survey;
}
