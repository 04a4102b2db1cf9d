#include "ir/static_value.h"

#include "binary/decode.h"
#include "code/constants.h"
#include "code/expression.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

// Each question decodes initializers again, so these bound what one can cost.
enum { LARGEST_INITIALIZER = 1024, MOST_STEPS = 8 };

static uint32_t operand_count(const Graph *graph, const Instruction *instruction) {
    Signature signature;
    instruction_signature(graph->module, instruction, TYPE_NONE, &signature);
    return signature_operand_count(&signature);
}

static bool open_global(const Graph *graph, GlobalId id, StaticValue *value) {
    const Global *const global = &graph->module->globals.items[id];
    const Bytes code = global->initializer.bytes;
    if (global->is_mutable || global->entity.imported || code.size > LARGEST_INITIALIZER) {
        return false;
    }
    value->global = id;
    value->code = (Bytes){code.data, code.size - 1};
    return true;
}

// Finds the root of the code, going through the globals that merely name others.
static bool settle(const Graph *graph, StaticValue *value) {
    value->holder = NO_INDEX;
    for (uint32_t step = 0; step < MOST_STEPS; step++) {
        Reader reader = reader_make(value->code, graph->arena->failure);
        while (!reader_at_end(&reader)) {
            decode_instruction(&reader, &value->root);
        }
        if (value->root.opcode != OP_GLOBAL_GET) {
            return true;
        }
        value->holder = step == 0 ? value->root.index : value->holder;
        if (!open_global(graph, value->root.index, value)) {
            return false;
        }
    }
    return false;
}

// Runs the height of the stack through the code. Operand `index` starts where the height is last
// `index`, and ends where it is last one more.
bool static_value_enter(const Graph *graph, StaticValue *value, uint32_t index) {
    Reader reader = reader_make(value->code, graph->arena->failure);
    const uint8_t *start = reader.next;
    const uint8_t *end = reader.next;
    for (uint32_t height = 0;;) {
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        if (reader_at_end(&reader)) {
            break;
        }
        height += 1 - operand_count(graph, &instruction);
        start = height == index ? reader.next : start;
        end = height == index + 1 ? reader.next : end;
    }
    value->code = (Bytes){start, (size_t)(end - start)};
    return settle(graph, value);
}

static void become_default(StaticValue *value, ValueType type) {
    static const uint8_t zeros[16];
    value->code.size = 0;
    if (type_is_reference(type)) {
        value->root = (Instruction){.opcode = OP_REF_NULL, .named_type = type};
    } else if (type == TYPE_V128) {
        value->root = (Instruction){.opcode = OP_V128_CONST, .bytes = zeros};
    } else {
        value->root = (Instruction){.opcode = number_opcode(type_unpacked(type))};
    }
}

static bool is_within_array(const Graph *graph, StaticValue array, uint64_t index) {
    if (array.root.opcode == OP_ARRAY_NEW_FIXED) {
        return index < array.root.second;
    }
    return static_value_enter(graph, &array, array.root.opcode == OP_ARRAY_NEW) &&
           array.root.opcode == OP_I32_CONST && index < array.root.bits;
}

// Moves from an object to what a `struct.get`, `array.get` or `ref.get_desc` reads from it.
static bool read_member(const Graph *graph, const Node *read, const ValueId *operands,
                        StaticValue *value) {
    if (!static_value_is_object(value)) {
        return false;
    }
    if (read->opcode == OP_REF_GET_DESC) {
        return static_value_enter(graph, value, operand_count(graph, &value->root) - 1);
    }
    const DefinedType *const type = &graph->module->types.items[value->root.index];
    uint64_t index = read->second;
    if (type->kind == KIND_ARRAY) {
        const Node *const position = graph_node(graph, operands[1]);
        if (position->opcode != OP_I32_CONST || !is_within_array(graph, *value, position->bits)) {
            return false;
        }
        index = value->root.opcode == OP_ARRAY_NEW_FIXED ? position->bits : 0;
    }
    if (opcode_clears_fields(value->root.opcode) || value->root.opcode == OP_ARRAY_NEW_DEFAULT) {
        become_default(value, type->fields.items[index]);
        return true;
    }
    return static_value_enter(graph, value, (uint32_t)index);
}

static bool reads_immutable_member(const Graph *graph, const Node *node) {
    const bool is_read = opcode_is(node->opcode, FAMILIES_MEMBER_READ);
    return node->opcode == OP_REF_GET_DESC ||
           (is_read && !graph->module->types.items[node->index].is_mutable[node->second]);
}

bool static_value_find(const Graph *graph, const Node *node, const ValueId *operands,
                       StaticValue *found) {
    const Node *path[MOST_STEPS];
    uint32_t length = 0;
    while (node->opcode != OP_GLOBAL_GET) {
        if (length == MOST_STEPS || !(node_is_cast(node) || reads_immutable_member(graph, node))) {
            return false;
        }
        path[length++] = node;
        node = graph_node(graph, length == 1 ? operands[0] : node->operands[0]);
    }
    bool is_static = open_global(graph, node->index, found) && settle(graph, found);
    while (is_static && length-- > 0) {
        // Casts are passed over: if one would fail, the object also lacks the type that the next
        // read needs.
        const Node *const step = path[length];
        is_static = node_is_cast(step) ||
                    (static_value_is_object(found) &&
                     heap_is_subtype(graph->module, found->root.index, step->index) &&
                     read_member(graph, step, length == 0 ? operands : step->operands, found));
    }
    return is_static;
}

GlobalId static_value_holder(const Graph *graph, const Node *read) {
    const Node *const object = graph_node(graph, read->operands[0]);
    const bool reads_length = read->opcode == OP_ARRAY_LEN;
    StaticValue value = {0};
    if (!(reads_length || reads_immutable_member(graph, read)) ||
        !static_value_find(graph, object, object->operands, &value) ||
        !static_value_is_object(&value)) {
        return NO_INDEX;
    }
    // These two fail on reaching an import, which has been noted by then.
    const Opcode maker = value.root.opcode;
    value.holder = NO_INDEX;
    if (reads_length && (maker == OP_ARRAY_NEW || maker == OP_ARRAY_NEW_DEFAULT)) {
        static_value_enter(graph, &value, maker == OP_ARRAY_NEW);
    } else if (!reads_length && heap_is_subtype(graph->module, value.root.index, read->index)) {
        read_member(graph, read, read->operands, &value);
    }
    return value.holder;
}

ValueId static_value_constant(Graph *graph, const StaticValue *value) {
    const InstructionInfo *const info = &instruction_table[value->root.opcode];
    if (info->result == TYPE_DERIVED) {
        return value->root.opcode == OP_REF_NULL || value->root.opcode == OP_REF_FUNC
                   ? graph_constant(graph, value->root)
                   : NO_VALUE;
    }
    if (info->operand_count == 0) {
        return graph_constant(graph, value->root);
    }
    uint64_t bits;
    return instructions_give_integer(graph->module, value->code, &bits, graph->arena->failure)
               ? graph_number(graph, info->result, bits)
               : NO_VALUE;
}
