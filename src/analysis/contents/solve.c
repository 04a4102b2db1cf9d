// Runs the rules until no cell changes. Every rule is monotone and the lattice has a finite height,
// so this ends. It runs on one thread and nothing in it depends on an address.
#include "analysis/contents/network.h"

static Contents truth(bool holds) {
    return contents_number(TYPE_I32, (Number){holds, 0});
}

// Operators

static bool is_nan(ValueType type, uint64_t bits) {
    return type == TYPE_F32 ? (bits & low_bits(31)) > 0x7F800000U
                            : type == TYPE_F64 && (bits & low_bits(63)) > 0x7FF0000000000000U;
}

// Whether an operator gives one result for all equal operands.
static bool cancels(Opcode opcode) {
    return (opcode_is(opcode, FAMILY_COMPARISON) && instruction_table[opcode].operand_count == 2) ||
           opcode == OP_I32_SUB || opcode == OP_I64_SUB || opcode == OP_I32_XOR ||
           opcode == OP_I64_XOR;
}

// The engine picks the bits of a NaN, and the instruction may stay in the code, so a NaN is many.
static Contents compute(const Rule *rule, Contents a, Contents b) {
    const bool are_literals = a.kind == CONTENTS_LITERAL && b.kind == CONTENTS_LITERAL;
    if (!are_literals &&
        !(a.kind == CONTENTS_GLOBAL && contents_equal(a, b) && cancels(rule->opcode))) {
        return MANY_CONTENTS;
    }
    const Instruction instruction = {.opcode = rule->opcode, .index = rule->index};
    const ValueType type = instruction_table[rule->opcode].result;
    Number result;
    switch (numeric_evaluate(&instruction, (Number[]){a.value, b.value}, &result)) {
    case NUMERIC_OK:
        return is_nan(type, result.low) ? MANY_CONTENTS
                                        : contents_number(type, (Number){result.low, 0});
    case NUMERIC_NOT_AN_OPERATOR:
        return MANY_CONTENTS;
    default:
        return NO_CONTENTS;
    }
}

static Contents compare_references(const Hierarchy *hierarchy, Contents a, Contents b) {
    if (!contents_overlap(hierarchy, a, b)) {
        return truth(false);
    }
    const bool are_same = (!contents_have_objects(a) && !contents_have_objects(b)) ||
                          contents_are_single(contents_join(hierarchy, a, b));
    return are_same ? truth(true) : MANY_CONTENTS;
}

static Contents fold(const Hierarchy *hierarchy, const Rule *rule) {
    const Contents own = rule->source->contents;
    const Contents other = rule->other != NULL ? rule->other->contents : own;
    if (other.kind == CONTENTS_NONE) {
        return NO_CONTENTS;
    }
    if (rule->opcode == OP_REF_EQ) {
        return compare_references(hierarchy, own, other);
    }
    return rule->is_swapped ? compute(rule, other, own) : compute(rule, own, other);
}

static Contents test(const Hierarchy *hierarchy, Contents contents, ValueType type) {
    if (contents_have_type(hierarchy, contents, type)) {
        return truth(true);
    }
    const Contents passing = contents_of_type(hierarchy, type);
    return contents_overlap(hierarchy, passing, contents) ? MANY_CONTENTS : truth(false);
}

// A cone has no holes, so its objects go only if they all have the type.
static Contents exclude(const Hierarchy *hierarchy, Contents contents, ValueType type) {
    if (!contents_have_type(hierarchy, contents, type | TYPE_NULLABLE)) {
        return contents;
    }
    return type_is_nullable(type) ? NO_CONTENTS : contents_default(hierarchy, contents.type);
}

// Objects

// Descriptors form a hierarchy just like that of the types which they describe.
static Contents describe(const Hierarchy *hierarchy, Contents contents, TypeId type) {
    const Contents objects = contents_filter(hierarchy, contents, type_reference(type, false));
    return contents_have_objects(objects)
               ? contents_cone(hierarchy,
                               hierarchy->module->types.items[type_heap(objects.type)].descriptor,
                               objects.depth)
               : NO_CONTENTS;
}

static void read_field(Network *network, Rule *rule) {
    const Contents objects = rule->source->contents;
    const DefinedType *const type = &network->module->types.items[type_heap(objects.type)];
    if (objects.kind == CONTENTS_GLOBAL && network->global_fields[objects.value.low] != NULL &&
        !type->is_mutable[rule->index]) {
        network_pour(network, rule->target,
                     contents_filter(&network->hierarchy,
                                     network->global_fields[objects.value.low][rule->index],
                                     type->fields.items[rule->index]));
        return;
    }
    Cell *const hub = network_hub(network, objects, HEAP_MEMBERS + rule->index, false);
    if (hub != rule->other) {
        rule->other = hub;
        network_connect(network, hub, rule->target);
    }
}

static void write_field(Network *network, Rule *rule) {
    Cell *const hub =
        network_hub(network, rule->source->contents, HEAP_MEMBERS + rule->index, true);
    if (hub != rule->target) {
        rule->target = hub;
        network_connect(network, rule->other, hub);
    }
}

// Calls

static void pick_entry(Network *network, const Rule *rule) {
    const Contents position = rule->source->contents;
    const FunctionId slot =
        table_image_slot(network->table_images[rule->index], position.value.low);
    if (position.kind != CONTENTS_LITERAL) {
        network_connect(network, &network->tables[rule->index], rule->target);
    } else if (slot_holds_function(slot)) {
        Cell *const function = network->functions[slot];
        network_connect(network, &function[FUNCTION_REFERENCE], rule->target);
    }
}

static void call_function(Network *network, const Call *call, FunctionId function) {
    network_pour(network, &network->functions[function][FUNCTION_REACHED], MANY_CONTENTS);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        network_connect(network, call->arguments[i], &network_parameters(network, function)[i]);
    }
    for (uint32_t i = 0; i < call->result_count; i++) {
        network_connect(network, &network_results(network, function)[i], &call->results[i]);
    }
}

static void call_cone(Network *network, Call *call, Contents cone) {
    network_pour(network, network_hub(network, cone, HEAP_CALLED, true), MANY_CONTENTS);
    network_connect(network, network_hub(network, cone, HEAP_INSTANCE, false), &call->targets);
    uint32_t slot = HEAP_MEMBERS;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        network_connect(network, call->arguments[i], network_hub(network, cone, slot++, true));
    }
    for (uint32_t i = 0; i < call->result_count; i++) {
        network_connect(network, network_hub(network, cone, slot++, false), &call->results[i]);
    }
}

// Validation does not check that the target of `call.without.effects` fits.
static bool fits_call(const Network *network, const Call *call, HeapType heap) {
    if (!heap_is_defined(heap)) {
        return false;
    }
    const DefinedType *const type = &network->module->types.items[heap];
    return type->parameters.count == call->argument_count &&
           type->results.count == call->result_count;
}

static void call_value(Network *network, Call *call) {
    const Contents callee = call->callee->contents;
    if (!fits_call(network, call, type_heap(callee.type))) {
        call_function(network, call, call->intrinsic);
        network_connect(network, call->callee,
                        &network_parameters(network, call->intrinsic)[call->argument_count]);
    } else if (contents_are_function(callee)) {
        network_pour(network, &call->targets, callee);
        call_function(network, call, (FunctionId)callee.value.low);
    } else {
        call_cone(network, call, callee);
    }
}

static void join_signature(Network *network, FunctionId function) {
    const DefinedType *const type = module_function_type(network->module, function);
    Cell *const own = network->functions[function];
    Cell *const shared = network_heap(network, type->canonical);
    network_connect(network, &own[FUNCTION_REFERENCE], &shared[HEAP_INSTANCE]);
    network_connect(network, &shared[HEAP_CALLED], &own[FUNCTION_REACHED]);
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        network_connect(network, &shared[HEAP_MEMBERS + i], &own[FUNCTION_PARAMETERS + i]);
    }
    for (uint32_t i = 0; i < type->results.count; i++) {
        const uint32_t place = type->parameters.count + i;
        network_connect(network, &own[FUNCTION_PARAMETERS + place], &shared[HEAP_MEMBERS + place]);
    }
}

// The work list

static void open_region(Network *network, const Rule *rule) {
    const Contents contents = rule->source->contents;
    const bool passes = rule->index == GATE_ANY || contents.kind != CONTENTS_LITERAL ||
                        (contents.value.low == 0) == (rule->index == GATE_ZERO);
    if (passes && !rule->region->is_open) {
        rule->region->is_open = true;
        VECTOR_PUSH(network->arena, network->fresh, rule->region->rules);
    }
}

// For the rules that go through a reference, and so do nothing on null.
static void dereference(Network *network, Rule *rule) {
    if (!contents_have_objects(rule->source->contents)) {
        return;
    }
    if (rule->kind == RULE_READ) {
        read_field(network, rule);
    } else if (rule->kind == RULE_WRITE) {
        write_field(network, rule);
    } else {
        call_value(network, rule->call);
    }
}

static void run_rule(Network *network, Rule *rule) {
    const Hierarchy *const hierarchy = &network->hierarchy;
    const Contents contents = rule->source->contents;
    switch (rule->kind) {
    case RULE_COPY:
        network_pour(network, rule->target, contents);
        break;
    case RULE_SPREAD:
        for (uint32_t i = 0; i < rule->index; i++) {
            network_connect(network, rule->sources[i], &rule->target[i]);
        }
        break;
    case RULE_OPEN:
        open_region(network, rule);
        break;
    case RULE_FOLD:
        network_pour(network, rule->target, fold(hierarchy, rule));
        break;
    case RULE_TEST:
        network_pour(network, rule->target, test(hierarchy, contents, rule->index));
        break;
    case RULE_EXCLUDE:
        network_pour(network, rule->target, exclude(hierarchy, contents, rule->index));
        break;
    case RULE_DESCRIBE:
        network_pour(network, rule->target, describe(hierarchy, contents, rule->index));
        break;
    case RULE_NARROW:
        network_pour(network, rule->target,
                     contents_filter(hierarchy, contents, rule->other->type));
        break;
    case RULE_READ:
    case RULE_WRITE:
    case RULE_CALL:
        dereference(network, rule);
        break;
    case RULE_ADMIT:
        targets_admit(network, rule->call);
        break;
    case RULE_CLEAR:
        network_clear(network, rule->index);
        break;
    case RULE_PICK:
        pick_entry(network, rule);
        break;
    case RULE_BLUR:
        join_signature(network, rule->index);
        break;
    case RULE_GATHER:
        network_gather(network, rule->index);
        break;
    default:
        boundary_run_rule(network, rule);
        break;
    }
}

static void start_fresh_rules(Network *network) {
    while (network->fresh.count != 0) {
        Rule *next = VECTOR_POP(network->fresh);
        while (next != NULL) {
            Rule *const rule = next;
            Cell *const source = rule->source;
            next = rule->next;
            if (!cell_is_final(source)) {
                rule->next = source->watchers;
                source->watchers = rule;
            }
            if (source->contents.kind != CONTENTS_NONE) {
                run_rule(network, rule);
            }
        }
    }
}

void solve(Network *network) {
    const Module *const module = network->module;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            network_add_rule(network, (Rule){.kind = RULE_OPEN,
                                             .source = &network->functions[id][FUNCTION_REACHED],
                                             .region = &network->summaries[id].entry,
                                             .index = GATE_ANY});
        }
    }
    start_fresh_rules(network);
    // First in, first out: a cell gathers what it can before it passes anything on.
    for (uint32_t i = 0; i < network->changed.count; i++) {
        Cell *const cell = network->changed.items[i];
        cell->is_queued = false;
        for (Rule *rule = cell->watchers; rule != NULL; rule = rule->next) {
            run_rule(network, rule);
        }
        start_fresh_rules(network);
    }
}
