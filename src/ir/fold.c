#include "ir/fold.h"

#include "ir/static_value.h"
#include "support/bits.h"
#include "wasm/numeric.h"
#include "wasm/subtyping.h"

static bool read_numbers(const Graph *graph, const ValueId *operands, uint32_t count,
                         Number *numbers) {
    for (uint32_t i = 0; i < count; i++) {
        const Node *const operand = graph_node(graph, operands[i]);
        if (!node_is_constant(operand)) {
            return false;
        }
        numbers[i] = operand->opcode == OP_V128_CONST ? number_from_bytes(operand->bytes)
                                                      : (Number){operand->bits, 0};
    }
    return true;
}

// An operator that traps on these operands stays, to trap. The engine picks the result of a relaxed
// one.
static ValueId fold_operator(Graph *graph, const Node *node, const ValueId *operands,
                             uint32_t result, ValueType type) {
    Number numbers[4];
    Number results[2];
    if (node->operand_count > COUNT_OF(numbers) ||
        !read_numbers(graph, operands, node->operand_count, numbers) ||
        instruction_table[node->opcode].features == FEATURE_RELAXED_SIMD) {
        return NO_VALUE;
    }
    const Instruction instruction = node_instruction(node);
    if (numeric_evaluate(&instruction, numbers, results) != NUMERIC_OK) {
        return NO_VALUE;
    }
    if (type != TYPE_V128) {
        return graph_number(graph, type, results[result].low);
    }
    uint8_t bytes[16];
    number_to_bytes(results[result], bytes);
    return graph_constant(graph, (Instruction){.opcode = OP_V128_CONST, .bytes = bytes});
}

static bool is_allocation(const Node *node) {
    return (node_traits(node) & ALLOCATES) != 0;
}

static bool is_null(const Node *node) {
    return type_is_nullable(node->type) && heap_is_empty(type_heap(node->type));
}

Verdict test_null(const Node *reference) {
    if (!type_is_nullable(reference->type) || reference->opcode == OP_REF_FUNC) {
        return VERDICT_NO;
    }
    return is_null(reference) ? VERDICT_YES : VERDICT_UNKNOWN;
}

// Each type has one supertype, so two types share an object only if one is below the other. A new
// object has exactly its type.
Verdict test_type(const Graph *graph, const Node *reference, ValueType type) {
    const Module *const module = graph->module;
    if (type_is_subtype(module, reference->type, type)) {
        return VERDICT_YES;
    }
    const ValueType known = is_allocation(reference) && type_names_id(reference->type)
                                ? reference->type | TYPE_EXACT
                                : reference->type;
    const ValueType shared = type_meet(module, known, type);
    return type_is_nullable(shared) || !heap_is_empty(type_heap(shared)) ? VERDICT_UNKNOWN
                                                                         : VERDICT_NO;
}

static const Node *i31_operand(const Graph *graph, const Node *reference) {
    if (reference->opcode != OP_REF_I31) {
        return NULL;
    }
    const Node *const number = graph_node(graph, reference->operands[0]);
    return node_is_constant(number) ? number : NULL;
}

// One allocation in a loop yields many objects, but one value never stands for two of them.
static Verdict test_identity(const Graph *graph, ValueId left, ValueId right) {
    const Node *const a = graph_node(graph, left);
    const Node *const b = graph_node(graph, right);
    if (left == right) {
        return VERDICT_YES;
    }
    if (is_null(a) || is_null(b)) {
        return test_null(is_null(a) ? b : a);
    }
    if (i31_operand(graph, a) != NULL && i31_operand(graph, b) != NULL) {
        return ((i31_operand(graph, a)->bits ^ i31_operand(graph, b)->bits) & low_bits(31)) == 0;
    }
    return (is_allocation(a) && is_allocation(b)) || (test_type(graph, a, b->type) == VERDICT_NO)
               ? VERDICT_NO
               : VERDICT_UNKNOWN;
}

static ValueId from_verdict(Graph *graph, Verdict verdict) {
    return verdict == VERDICT_UNKNOWN ? NO_VALUE : graph_number(graph, TYPE_I32, verdict);
}

ValueId read_back(Graph *graph, ValueId stored, ValueType field, bool is_signed) {
    if (stored == NO_VALUE) {
        return graph_default_value(graph, type_unpacked(field));
    }
    if (field != TYPE_I8 && field != TYPE_I16) {
        return stored;
    }
    const Node *const node = graph_node(graph, stored);
    if (!node_is_constant(node)) {
        return NO_VALUE;
    }
    const uint32_t width = field == TYPE_I8 ? 8 : 16;
    return graph_number(graph, TYPE_I32,
                        is_signed ? sign_extend(node->bits, width) : node->bits & low_bits(width));
}

static ValueId fold_field(Graph *graph, const Node *read, const Node *object) {
    if (!opcode_makes_struct(object->opcode)) {
        return NO_VALUE;
    }
    const DefinedType *const type = &graph->module->types.items[object->index];
    if (type->is_mutable[read->second]) {
        return NO_VALUE;
    }
    return read_back(
        graph, opcode_lists_fields(object->opcode) ? object->operands[read->second] : NO_VALUE,
        type->fields.items[read->second], read->opcode == OP_STRUCT_GET_S);
}

static ValueId fold_descriptor(const Graph *graph, const Node *read, const Node *object) {
    if (!opcode_makes_struct(object->opcode)) {
        return NO_VALUE;
    }
    const ValueId descriptor = object->operands[object->operand_count - 1];
    return type_is_subtype(graph->module, graph_node(graph, descriptor)->type, read->type)
               ? descriptor
               : NO_VALUE;
}

// A cast of a new object by the descriptor that it was made with.
static ValueId fold_descriptor_cast(const Graph *graph, const Node *cast, const ValueId *operands) {
    const Node *const object = graph_node(graph, operands[0]);
    const bool passes = opcode_makes_struct(object->opcode) &&
                        opcode_takes_descriptor(object->opcode) &&
                        object->operands[object->operand_count - 1] == operands[1];
    return passes && type_is_subtype(graph->module, object->type, cast->type) ? operands[0]
                                                                              : NO_VALUE;
}

static ValueId fold_length(Graph *graph, const Node *array) {
    if (array->opcode == OP_ARRAY_NEW_FIXED) {
        return graph_number(graph, TYPE_I32, array->operand_count);
    }
    return is_allocation(array) ? array->operands[array->operand_count - 1] : NO_VALUE;
}

static ValueId fold_element(Graph *graph, const Node *read, const Node *array, const Node *index) {
    const bool is_listed = array->opcode == OP_ARRAY_NEW_FIXED;
    const bool is_filled = array->opcode == OP_ARRAY_NEW || array->opcode == OP_ARRAY_NEW_DEFAULT;
    if (!(is_listed || is_filled) || !node_is_constant(index)) {
        return NO_VALUE;
    }
    const DefinedType *const type = &graph->module->types.items[array->index];
    const Node *const length =
        is_listed ? NULL : graph_node(graph, array->operands[array->operand_count - 1]);
    const bool is_within = is_listed ? index->bits < array->operand_count
                                     : node_is_constant(length) && index->bits < length->bits;
    if (type->is_mutable[0] || !is_within) {
        return NO_VALUE;
    }
    const ValueId stored = array->opcode == OP_ARRAY_NEW_DEFAULT
                               ? NO_VALUE
                               : array->operands[is_listed ? index->bits : 0];
    return read_back(graph, stored, type->fields.items[0], read->opcode == OP_ARRAY_GET_S);
}

static ValueId fold_i31(Graph *graph, const Node *read, const Node *number) {
    if (number == NULL) {
        return NO_VALUE;
    }
    return graph_number(graph, TYPE_I32,
                        read->opcode == OP_I31_GET_S ? sign_extend(number->bits, 31)
                                                     : number->bits & low_bits(31));
}

// The data in immutable globals

static bool find_static(const Graph *graph, ValueId value, StaticValue *found) {
    const Node *const node = graph_node(graph, value);
    return static_value_find(graph, node, node->operands, found);
}

static ValueId fold_static_read(Graph *graph, const Node *read, const ValueId *operands) {
    StaticValue value;
    const ValueId stored = static_value_find(graph, read, operands, &value)
                               ? static_value_constant(graph, &value)
                               : NO_VALUE;
    if (stored == NO_VALUE || read->opcode == OP_GLOBAL_GET) {
        return stored;
    }
    return read_back(graph, stored,
                     graph->module->types.items[read->index].fields.items[read->second],
                     read->opcode == OP_STRUCT_GET_S || read->opcode == OP_ARRAY_GET_S);
}

static ValueId static_operand(Graph *graph, StaticValue value, uint32_t index) {
    return static_value_enter(graph, &value, index) ? static_value_constant(graph, &value)
                                                    : NO_VALUE;
}

// For an instruction that asks something of the object or `i31` that is its first operand.
static ValueId fold_static_query(Graph *graph, const Node *node, const ValueId *operands) {
    StaticValue value;
    if (!find_static(graph, operands[0], &value)) {
        return NO_VALUE;
    }
    const Opcode maker = value.root.opcode;
    if (maker == OP_REF_I31 && (node->opcode == OP_I31_GET_S || node->opcode == OP_I31_GET_U)) {
        const Node read = *node;
        const ValueId number = static_operand(graph, value, 0);
        return number == NO_VALUE ? NO_VALUE : fold_i31(graph, &read, graph_node(graph, number));
    }
    if (!static_value_is_object(&value)) {
        return NO_VALUE;
    }
    StaticValue other;
    switch (node->opcode) {
    case OP_REF_IS_NULL:
        return from_verdict(graph, VERDICT_NO);
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        return from_verdict(graph, type_is_subtype(graph->module, type_exactly(value.root.index),
                                                   node->named_type));
    case OP_REF_EQ:
        return find_static(graph, operands[1], &other) && static_value_is_object(&other)
                   ? from_verdict(graph, value.global == other.global &&
                                             value.code.data == other.code.data &&
                                             value.code.size == other.code.size)
                   : NO_VALUE;
    case OP_ARRAY_LEN:
        if (maker == OP_ARRAY_NEW_FIXED) {
            return graph_number(graph, TYPE_I32, value.root.second);
        }
        return maker == OP_ARRAY_NEW || maker == OP_ARRAY_NEW_DEFAULT
                   ? static_operand(graph, value, maker == OP_ARRAY_NEW)
                   : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

static ValueId fold_static(Graph *graph, const Node *node, const ValueId *operands) {
    if (node->opcode == OP_GLOBAL_GET || opcode_is(node->opcode, FAMILIES_MEMBER_READ)) {
        return fold_static_read(graph, node, operands);
    }
    switch (node->opcode) {
    case OP_REF_IS_NULL:
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
    case OP_REF_EQ:
    case OP_ARRAY_LEN:
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        return fold_static_query(graph, node, operands);
    default:
        return NO_VALUE;
    }
}

// All instructions

static ValueId fold_derived(Graph *graph, const Node *node, const ValueId *operands) {
    if (node->operand_count == 0) {
        return NO_VALUE;
    }
    const Node *const first = graph_node(graph, operands[0]);
    switch (node->opcode) {
    case OP_SELECT: {
        const Node *const condition = graph_node(graph, operands[2]);
        return node_is_constant(condition) ? operands[condition->bits == 0] : NO_VALUE;
    }
    case OP_PROJECTION:
        return (node_traits(first) & EFFECTS) == 0
                   ? fold_operator(graph, first, first->operands, node->index, node->type)
                   : NO_VALUE;
    case OP_REF_IS_NULL:
        return from_verdict(graph, test_null(first));
    case OP_REF_AS_NON_NULL:
        return test_null(first) == VERDICT_NO ? operands[0] : NO_VALUE;
    case OP_REF_EQ:
        return from_verdict(graph, test_identity(graph, operands[0], operands[1]));
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        return from_verdict(graph, test_type(graph, first, node->named_type));
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        return test_type(graph, first, node->named_type) == VERDICT_YES ? operands[0] : NO_VALUE;
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        return fold_i31(graph, node, i31_operand(graph, first));
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_S:
    case OP_STRUCT_GET_U:
        return fold_field(graph, node, first);
    case OP_ARRAY_GET:
    case OP_ARRAY_GET_S:
    case OP_ARRAY_GET_U:
        return fold_element(graph, node, first, graph_node(graph, operands[1]));
    case OP_ARRAY_LEN:
        return fold_length(graph, first);
    case OP_REF_GET_DESC:
        return fold_descriptor(graph, node, first);
    case OP_REF_CAST_DESC_EQ:
    case OP_REF_CAST_DESC_EQ_NULL:
        return fold_descriptor_cast(graph, node, operands);
    default:
        return NO_VALUE;
    }
}

ValueId fold_node(Graph *graph, const Node *node, const ValueId *operands) {
    const InstructionInfo *const info = &instruction_table[node->opcode];
    if (info->result == TYPE_DERIVED) {
        const ValueId result = fold_derived(graph, node, operands);
        return result != NO_VALUE ? result : fold_static(graph, node, operands);
    }
    if (info->operand_count == 0 || !node_is_constant(graph_node(graph, operands[0])) ||
        (info->traits & (READS_STORE | WRITES_STORE)) != 0) {
        return NO_VALUE;
    }
    return fold_operator(graph, node, operands, 0, node->type);
}

uint32_t fold_reference_branch(const Graph *graph, const Node *branch, const Node *reference) {
    const bool tests_null = branch->opcode == OP_BR_ON_NULL || branch->opcode == OP_BR_ON_NON_NULL;
    const Verdict verdict = tests_null
                                ? test_null(reference)
                                : test_type(graph, reference, node_instruction(branch).cast.target);
    const bool branches_if = branch->opcode == OP_BR_ON_NULL || branch->opcode == OP_BR_ON_CAST;
    return verdict == VERDICT_UNKNOWN ? NO_INDEX : (verdict == VERDICT_YES) != branches_if;
}

uint32_t fold_branch(const Graph *graph, const Node *terminator, ValueId operand) {
    const Node *const node = graph_node(graph, operand);
    if (node_branches_on_type(terminator)) {
        return fold_reference_branch(graph, terminator, node);
    }
    if (node_is_constant(node) && terminator->opcode == OP_BR_TABLE) {
        return terminator->cases[min_u32((uint32_t)node->bits, terminator->index - 1)];
    }
    return node_is_constant(node) && terminator->opcode == OP_BR_IF ? node->bits == 0 : NO_INDEX;
}
