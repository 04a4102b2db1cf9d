#include "analysis/contents/collector.h"
#include "ir/cfg.h"
#include "support/budget.h"
#include "wasm/subtyping.h"

static Cell *operand(const Collector *collector, const Node *node, uint32_t index) {
    return collector_cell_of(collector, node->operands[index]);
}

// A new cell that a rule fills.
static Cell *derive(const Collector *collector, ValueType type, Rule rule) {
    rule.target = collector_add_cell(collector, type);
    collector_add_rule(collector, rule);
    return rule.target;
}

static Cell *default_cell(const Collector *collector, ValueType type) {
    Cell *const cell = collector_add_cell(collector, type);
    cell->contents = contents_default(&collector->network->hierarchy, type);
    cell->is_fixed = true;
    return cell;
}

// The cells of the first `count` operands, after `leading` times the cell `many`.
static Cell **list_operands(const Collector *collector, const Node *node, uint32_t leading,
                            uint32_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    Cell **const cells = ARENA_ARRAY(collector->arena, Cell *, leading + count);
    for (uint32_t i = 0; i < leading + count; i++) {
        cells[i] = i < leading ? collector_many(collector) : operand(collector, node, i - leading);
    }
    return cells;
}

void collector_spread(const Collector *collector, const Node *node, uint32_t count, Cell *targets,
                      uint32_t flag_count) {
    collector_add_rule(collector,
                       (Rule){.kind = RULE_SPREAD,
                              .source = collector_many(collector),
                              .target = targets,
                              .sources = list_operands(collector, node, flag_count, count),
                              .index = flag_count + count});
}

// Operators

bool node_is_computable(const Node *node) {
    const InstructionInfo *const info = &instruction_table[node->opcode];
    return info->result >= TYPE_I32 && info->result <= TYPE_F64 && info->operand_count - 1U < 2 &&
           (info->traits & EFFECTS & ~(Traits)TRAPS) == 0 && info->features != FEATURE_RELAXED_SIMD;
}

static Cell *collect_operator(const Collector *collector, const Node *node) {
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Cell *const cell = collector->values[node->operands[i]].cell;
        if (cell != NULL && cell_is_many(cell)) {
            return collector_many(collector);
        }
    }
    Rule rule = {.kind = RULE_FOLD,
                 .source = operand(collector, node, 0),
                 .target = collector_add_cell(collector, node->type),
                 .other = node->operand_count == 2 ? operand(collector, node, 1) : NULL,
                 .index = node->index,
                 .opcode = node->opcode};
    collector_add_rule(collector, rule);
    if (rule.other != NULL && !rule.other->is_fixed) {
        Cell *const first = rule.source;
        rule.source = rule.other;
        rule.other = first;
        rule.is_swapped = true;
        collector_add_rule(collector, rule);
    }
    return rule.target;
}

static Cell *collect_select(Collector *collector, const Node *node) {
    Cell *const arms[] = {operand(collector, node, 0), operand(collector, node, 1)};
    Cell *const condition = operand(collector, node, 2);
    if (cell_is_many(condition) && (cell_is_many(arms[0]) || cell_is_many(arms[1]))) {
        return collector_many(collector);
    }
    Cell *const cell = collector_add_cell(collector, node->type);
    Region *const outside = collector->region;
    for (uint32_t i = 0; i < 2; i++) {
        collector->region =
            collector_add_region(collector, condition, i ? GATE_ZERO : GATE_NONZERO);
        collector_copy(collector, arms[i], cell);
        collector->region = outside;
    }
    return cell;
}

// A variable holds all that is ever written to it, and what it starts as.
static Cell *cell_of_variable(const Collector *collector, VariableId variable) {
    const Graph *const graph = collector->graph;
    if (collector->variables[variable] == NULL) {
        const ValueType type = graph->variables.items[variable];
        Collector at_entry = *collector;
        at_entry.region = &collector->summary->entry;
        Cell *const initial =
            variable < graph_block(graph, ENTRY_BLOCK)->parameters.count
                ? &network_parameters(collector->network, graph->function)[variable]
                : default_cell(collector, type);
        collector->variables[variable] =
            derive(&at_entry, type, (Rule){.kind = RULE_COPY, .source = initial});
    }
    return collector->variables[variable];
}

// Checks

static bool is_sure_to_run_on_entry(const Collector *collector) {
    return collector->network->assumptions.traps_never_happen &&
           collector->stretch == FIRST_STRETCH;
}

// The node traps unless its first operand has the type. If traps never happen, and nothing can keep
// the function from getting here, no caller passes anything else for that parameter.
static void demand(const Collector *collector, const Node *node, ValueType type) {
    const Node *const checked = graph_node(collector->graph, node->operands[0]);
    if (!is_sure_to_run_on_entry(collector) || checked->opcode != OP_PARAMETER) {
        return;
    }
    const Hierarchy *const hierarchy = &collector->network->hierarchy;
    Cell *const cell =
        &network_parameters(collector->network, collector->graph->function)[checked->index];
    const Contents passing =
        contents_filter(hierarchy, contents_of_type(hierarchy, cell->type), type);
    if (passing.kind == CONTENTS_NONE) {
        collector->summary->traps_on_entry = true;
    } else {
        cell->type = passing.type;
    }
}

static Cell *dereferenced(const Collector *collector, const Node *node) {
    demand(collector, node,
           type_as_non_null(graph_node(collector->graph, node->operands[0])->type));
    return operand(collector, node, 0);
}

static void refine(const Collector *collector, ValueId value, Cell *cell) {
    if (!node_is_constant(graph_node(collector->graph, value))) {
        collector->values[value].refined = cell;
        collector->values[value].checked = collector->block;
    }
}

static Cell *collect_cast(const Collector *collector, const Node *node) {
    Cell *const cell = derive(collector, node->type,
                              (Rule){.kind = RULE_COPY, .source = operand(collector, node, 0)});
    demand(collector, node, node->type);
    refine(collector, node->operands[0], cell);
    return cell;
}

static Cell *collect_test(const Collector *collector, const Node *node) {
    const ValueType given = graph_node(collector->graph, node->operands[0])->type;
    const ValueType type =
        node->opcode == OP_REF_IS_NULL
            ? type_reference(heap_bottom(collector->network->module, type_heap(given)), true)
            : node->named_type;
    return derive(collector, TYPE_I32,
                  (Rule){.kind = RULE_TEST, .source = operand(collector, node, 0), .index = type});
}

// A conversion counts as a trip through the outside.
static Cell *collect_conversion(const Collector *collector, const Node *node) {
    if (node->opcode == OP_EXTERN_CONVERT_ANY && !collector->network->assumptions.closed_world) {
        collector_add_rule(
            collector,
            (Rule){.kind = RULE_ESCAPE, .source = operand(collector, node, 0), .index = true});
    }
    return derive(collector, node->type,
                  (Rule){.kind = RULE_TAKE_IN, .source = operand(collector, node, 0)});
}

// Objects

static Cell *read_member(const Collector *collector, Cell *object, ValueType type, uint64_t field) {
    return derive(collector, type,
                  (Rule){.kind = RULE_READ, .source = object, .index = (uint32_t)field});
}

static Cell *collect_read(const Collector *collector, const Node *node) {
    Cell *const stored =
        read_member(collector, dereferenced(collector, node), node->type, node->second);
    if (node->opcode != OP_STRUCT_GET_S && node->opcode != OP_ARRAY_GET_S) {
        return stored;
    }
    const TypeList fields = collector->network->module->types.items[node->index].fields;
    const Opcode extension =
        fields.items[node->second] == TYPE_I8 ? OP_I32_EXTEND8_S : OP_I32_EXTEND16_S;
    return derive(collector, TYPE_I32,
                  (Rule){.kind = RULE_FOLD, .source = stored, .opcode = (uint16_t)extension});
}

static void write_member(const Collector *collector, const Node *node, uint64_t field,
                         Cell *value) {
    collector_add_rule(collector, (Rule){.kind = RULE_WRITE,
                                         .source = dereferenced(collector, node),
                                         .other = value,
                                         .index = (uint32_t)field});
}

static Cell *collect_allocation(const Collector *collector, const Node *node) {
    const Network *const network = collector->network;
    Cell *const cells = network_heap(network, node->index);
    Cell *const members = cells + HEAP_MEMBERS;
    switch (node->opcode) {
    case OP_STRUCT_NEW:
    case OP_STRUCT_NEW_DESC:
        collector_spread(collector, node, network->module->types.items[node->index].fields.count,
                         members, 0);
        break;
    case OP_ARRAY_NEW:
        collector_copy(collector, operand(collector, node, 0), members);
        break;
    case OP_ARRAY_NEW_FIXED:
        for (uint32_t i = 0; i < node->operand_count; i++) {
            collector_copy(collector, operand(collector, node, i), members);
        }
        break;
    case OP_ARRAY_NEW_DATA:
        collector_copy(collector, collector_many(collector), members);
        break;
    case OP_ARRAY_NEW_ELEM:
        collector_copy(collector, &network->elements[node->second], members);
        break;
    default:
        collector_add_rule(
            collector,
            (Rule){.kind = RULE_CLEAR, .source = collector_many(collector), .index = node->index});
        break;
    }
    return &cells[HEAP_INSTANCE];
}

// Calls

// Each argument of an indirect call has a rule that looks at all of them, which is quadratic.
enum { MOST_ADMITTED_ARGUMENTS = BUDGET(32, 1) };

static bool may_narrow(const Collector *collector, ValueId argument, const Cell *cell) {
    return type_is_reference(graph_node(collector->graph, argument)->type) && !cell->is_fixed;
}

// An argument has the type that its callee demands on entry: after the call, and also from its
// definition onwards if nothing in between can keep the call from happening.
static void narrow(const Collector *collector, ValueId argument, Cell *narrowed) {
    const Node *const node = graph_node(collector->graph, argument);
    ValueState *const state = &collector->values[argument];
    refine(collector, argument, narrowed);
    // A loop's parameter keeps its cell, into which the back edges have yet to flow.
    const bool is_carried =
        node->opcode == OP_PARAMETER && cfg_is_loop_header(collector->graph, node->block);
    if (state->stretch == collector->stretch && !is_carried) {
        state->cell = narrowed;
    }
}

static void narrow_to_callee(const Collector *collector, const Node *node) {
    Cell *const parameters = network_parameters(collector->network, node->index);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const ValueId argument = node->operands[i];
        const Rule rule = {
            .kind = RULE_NARROW, .source = operand(collector, node, i), .other = &parameters[i]};
        if (may_narrow(collector, argument, rule.source)) {
            narrow(collector, argument,
                   derive(collector, graph_node(collector->graph, argument)->type, rule));
        }
    }
}

// Gives each argument that can be refined a cell in `admitted`. The others' cells have no type.
static void narrow_to_targets(const Collector *collector, const Node *node, Call *call) {
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const ValueId argument = node->operands[i];
        if (!may_narrow(collector, argument, call->arguments[i])) {
            continue;
        }
        if (call->admitted == NULL) {
            call->admitted = ARENA_ZEROS(collector->arena, Cell, call->argument_count);
            collector_add_rule(collector,
                               (Rule){.kind = RULE_ADMIT, .source = &call->targets, .call = call});
        }
        call->admitted[i].type = graph_node(collector->graph, argument)->type;
        collector_add_rule(collector,
                           (Rule){.kind = RULE_ADMIT, .source = call->arguments[i], .call = call});
        narrow(collector, argument, &call->admitted[i]);
    }
}

static bool is_tail_call(const Node *node) {
    return (node_traits(node) & ENDS_FLOW) != 0;
}

static Cell *collect_direct_call(const Collector *collector, const Node *node) {
    const Network *const network = collector->network;
    Cell *const results = network_results(network, node->index);
    collector_spread(collector, node, node->operand_count,
                     &network->functions[node->index][FUNCTION_REACHED], 1);
    if (network->assumptions.traps_never_happen) {
        narrow_to_callee(collector, node);
    }
    const uint32_t count = module_function_type(network->module, node->index)->results.count;
    for (uint32_t i = 0; is_tail_call(node) && i < count; i++) {
        collector_copy(collector, &results[i],
                       &network_results(network, collector->graph->function)[i]);
    }
    return results;
}

// The callee is the last operand.
static Call *add_call(const Collector *collector, ValueId value, TypeList results, Cell *callee) {
    const Node *const node = graph_node(collector->graph, value);
    const uint32_t argument_count = node->operand_count - 1U;
    Call *const call = ARENA_ARRAY(collector->arena, Call, 1);
    *call = (Call){.callee = callee,
                   .arguments = list_operands(collector, node, 0, argument_count),
                   .results = network_results(collector->network, collector->graph->function),
                   .argument_count = argument_count,
                   .result_count = results.count,
                   .value = value,
                   .intrinsic = NO_INDEX};
    if (!is_tail_call(node)) {
        call->results = ARENA_ZEROS(collector->arena, Cell, results.count);
        for (uint32_t i = 0; i < results.count; i++) {
            call->results[i].type = type_canonical(collector->network->module, results.items[i]);
        }
    }
    collector_add_rule(collector, (Rule){.kind = RULE_CALL, .source = callee, .call = call});
    return call;
}

static Cell *collect_indirect_call(Collector *collector, ValueId value) {
    const Network *const network = collector->network;
    const Node *const node = graph_node(collector->graph, value);
    const DefinedType *const type = &network->module->types.items[node->index];
    Cell *const last = operand(collector, node, node->operand_count - 1U);
    Call *call;
    if (node->opcode == OP_CALL_REF || node->opcode == OP_RETURN_CALL_REF) {
        call = add_call(collector, value, type->results, last);
    } else {
        const TableId table = (TableId)node->second;
        const Rule fetch = network->table_images[table] != NULL
                               ? (Rule){.kind = RULE_PICK, .source = last, .index = table}
                               : (Rule){.kind = RULE_COPY, .source = &network->tables[table]};
        call = add_call(collector, value, type->results,
                        derive(collector, type_reference(type->canonical, false), fetch));
        call->position = last;
        call->table = table;
    }
    if (network->assumptions.traps_never_happen &&
        call->argument_count <= MOST_ADMITTED_ARGUMENTS) {
        narrow_to_targets(collector, node, call);
    }
    VECTOR_PUSH(collector->graph->temporary, collector->calls, call);
    return call->results;
}

static Cell *collect_call(Collector *collector, ValueId value) {
    const Node *const node = graph_node(collector->graph, value);
    if (node->opcode != OP_CALL && node->opcode != OP_RETURN_CALL) {
        return collect_indirect_call(collector, value);
    }
    if (!bit_set_has(collector->network->intrinsics, node->index)) {
        return collect_direct_call(collector, node);
    }
    Call *const call = add_call(
        collector, value, module_function_type(collector->network->module, node->index)->results,
        operand(collector, node, node->operand_count - 1U));
    call->intrinsic = node->index;
    return call->results;
}

// All instructions

static void collect_write(const Collector *collector, const Node *node) {
    const Network *const network = collector->network;
    switch (node->opcode) {
    case OP_LOCAL_SET:
        collector_copy(collector, operand(collector, node, 0),
                       cell_of_variable(collector, node->index));
        break;
    case OP_GLOBAL_SET:
        collector_copy(collector, operand(collector, node, 0), &network->globals[node->index]);
        break;
    case OP_TABLE_SET:
    case OP_TABLE_FILL:
    case OP_TABLE_GROW:
        collector_copy(collector, operand(collector, node, node->opcode != OP_TABLE_GROW),
                       &network->tables[node->index]);
        break;
    case OP_TABLE_COPY:
        collector_copy(collector, &network->tables[node->second], &network->tables[node->index]);
        break;
    case OP_TABLE_INIT:
        collector_copy(collector, &network->elements[node->index], &network->tables[node->second]);
        break;
    case OP_STRUCT_SET:
        write_member(collector, node, node->second, operand(collector, node, 1));
        break;
    case OP_ARRAY_SET:
    case OP_ARRAY_FILL:
        write_member(collector, node, 0, operand(collector, node, 2));
        break;
    case OP_ARRAY_COPY:
        write_member(collector, node, 0,
                     read_member(collector, operand(collector, node, 2), TYPE_NONE, 0));
        break;
    case OP_ARRAY_INIT_DATA:
        write_member(collector, node, 0, collector_many(collector));
        break;
    case OP_ARRAY_INIT_ELEM:
        write_member(collector, node, 0, &network->elements[node->second]);
        break;
    case OP_STRING_ENCODE_WTF16:
    case OP_STRING_ENCODE_UTF8:
        collector_add_rule(collector, (Rule){.kind = RULE_WRITE,
                                             .source = operand(collector, node, 1),
                                             .other = collector_many(collector)});
        break;
    case OP_THROW:
        collector_spread(collector, node, node->operand_count,
                         &network->tags[node->index][TAG_THROWN], 1);
        break;
    case OP_UNREACHABLE:
        collector->summary->traps_on_entry |= is_sure_to_run_on_entry(collector);
        break;
    default:
        break;
    }
}

static Cell *collect_derived(Collector *collector, ValueId value) {
    const Network *const network = collector->network;
    const Node *const node = graph_node(collector->graph, value);
    if (instruction_table[node->opcode].features == FEATURE_STACK_SWITCHING) {
        return collect_switching(collector, value);
    }
    if (node_is_call(node)) {
        Cell *const results = collect_call(collector, value);
        return node->type != TYPE_NONE ? results : collector_many(collector);
    }
    if ((node_traits(node) & ALLOCATES) != 0) {
        return collect_allocation(collector, node);
    }
    if (opcode_is(node->opcode, FAMILIES_MEMBER_READ)) {
        return collect_read(collector, node);
    }
    switch (node->opcode) {
    case OP_LOCAL_GET:
        return cell_of_variable(collector, node->index);
    case OP_GLOBAL_GET:
        return &network->globals[node->index];
    case OP_TABLE_GET:
        return &network->tables[node->index];
    case OP_SELECT:
        return collect_select(collector, node);
    case OP_PROJECTION: {
        Cell *const first = operand(collector, node, 0);
        return first == collector_many(collector) ? first : first + node->index;
    }
    case OP_REF_AS_NON_NULL:
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
    case OP_REF_CAST_DESC_EQ:
    case OP_REF_CAST_DESC_EQ_NULL:
        return collect_cast(collector, node);
    case OP_REF_GET_DESC:
        return derive(collector, node->type,
                      (Rule){.kind = RULE_DESCRIBE,
                             .source = dereferenced(collector, node),
                             .index = node->index});
    case OP_REF_IS_NULL:
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        return collect_test(collector, node);
    case OP_REF_EQ:
        return collect_operator(collector, node);
    case OP_ANY_CONVERT_EXTERN:
    case OP_EXTERN_CONVERT_ANY:
        return collect_conversion(collector, node);
    case OP_REF_I31:
        return &network_heap(network, HEAP_I31)[HEAP_INSTANCE];
    default:
        collect_write(collector, node);
        return collector_many(collector);
    }
}

void collect_node(Collector *collector, ValueId value) {
    const Node *const node = graph_node(collector->graph, value);
    ValueState *const state = &collector->values[value];
    if (node->opcode == OP_PROJECTION || instruction_table[node->opcode].result == TYPE_DERIVED) {
        state->cell = collect_derived(collector, value);
    } else if (state->is_wanted && node_is_computable(node)) {
        state->cell = collect_operator(collector, node);
    } else {
        state->cell = collector_many(collector);
    }
    // A call may never return, and a wait may never end.
    collector->stretch += (node_traits(node) & (THROWS | SYNCHRONISES)) != 0;
    state->stretch = collector->stretch;
}
