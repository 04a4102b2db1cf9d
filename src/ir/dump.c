#include "ir/dump.h"

#include <inttypes.h>

#include "support/bits.h"

static void dump_type(Buffer *output, ValueType type) {
    static const char *const plain[] = {
        [TYPE_I32] = "i32", [TYPE_I64] = "i64",   [TYPE_F32] = "f32",
        [TYPE_F64] = "f64", [TYPE_V128] = "v128", [TYPE_TUPLE] = "tuple"};
    if (!type_is_reference(type)) {
        buffer_printf(output, "%s", plain[type]);
        return;
    }
    buffer_printf(output, "(ref %s", type_is_nullable(type) ? "null " : "");
    if (heap_is_defined(type_heap(type))) {
        buffer_printf(output, "%s%" PRIu32 ")", type_is_exact(type) ? "exact " : "",
                      type_heap(type));
    } else {
        buffer_printf(output, "%s)", heap_name(type_heap(type)));
    }
}

static void dump_instruction(Buffer *output, const Node *node) {
    const InstructionInfo *const info = &instruction_table[node->opcode];
    buffer_printf(output, "%s", info->text);
    switch (info->immediate) {
    case IMMEDIATE_INDEX:
        if (info->spaces[0] != SPACE_LABEL || node->opcode == OP_RETHROW) {
            buffer_printf(output, " #%" PRIu32, node->index);
        }
        break;
    case IMMEDIATE_INDICES:
        buffer_printf(output, " #%" PRIu32 " #%" PRIu64, node->index, node->second);
        break;
    case IMMEDIATE_ACCESS_LANE:
    case IMMEDIATE_LANE:
        buffer_printf(output, " lane=%u offset=%" PRIu64, node->access.lane, node->offset);
        break;
    case IMMEDIATE_ACCESS:
        buffer_printf(output, " memory=%u offset=%" PRIu64, node->access.memory, node->offset);
        break;
    case IMMEDIATE_I64:
    case IMMEDIATE_F32:
    case IMMEDIATE_F64:
        buffer_printf(output, " 0x%" PRIx64, node->bits);
        break;
    case IMMEDIATE_V128:
    case IMMEDIATE_SHUFFLE:
        for (uint32_t i = 0; i < 16; i++) {
            buffer_printf(output, " %02x", node->bytes[i]);
        }
        break;
    case IMMEDIATE_LABEL_TABLE:
        for (uint32_t i = 0; i < node->index; i++) {
            buffer_printf(output, " #%" PRIu32, node->cases[i]);
        }
        break;
    case IMMEDIATE_NULLABLE_TYPE:
    case IMMEDIATE_NON_NULL_TYPE:
        buffer_append_byte(output, ' ');
        dump_type(output, node->named_type);
        break;
    default:
        break;
    }
}

static void dump_values(const Graph *graph, Buffer *output, const ValueId *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Node *const node = graph_node(graph, values[i]);
        buffer_printf(output, "%s", i != 0 ? ", " : "");
        if (node->opcode == OP_I32_CONST) {
            buffer_printf(output, "%" PRId64, (int64_t)sign_extend(node->bits, 32));
        } else if (node_is_constant(node)) {
            buffer_append_byte(output, '(');
            dump_instruction(output, node);
            buffer_append_byte(output, ')');
        } else {
            buffer_printf(output, "v%" PRIu32, values[i]);
        }
    }
}

static void dump_definition(const Graph *graph, Buffer *output, ValueId value) {
    buffer_printf(output, "v%" PRIu32 ": ", value);
    dump_type(output, graph_node(graph, value)->type);
}

static void dump_node(const Graph *graph, Buffer *output, ValueId value) {
    const Node *const node = graph_node(graph, value);
    buffer_printf(output, "\n    ");
    if (node->type != TYPE_NONE) {
        dump_definition(graph, output, value);
        buffer_printf(output, " = ");
    }
    dump_instruction(output, node);
    buffer_printf(output, "%s", node->operand_count != 0 ? " " : "");
    dump_values(graph, output, node->operands, node->operand_count);
}

static void dump_block(const Graph *graph, Buffer *output, BlockId id) {
    const Block *const block = graph_block(graph, id);
    buffer_printf(output, "b%" PRIu32 "(", id);
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        buffer_printf(output, "%s", i != 0 ? ", " : "");
        dump_definition(graph, output, block->parameters.items[i]);
    }
    buffer_printf(output, "):");
    if (block->scope != ROOT_SCOPE) {
        buffer_printf(output, " in scope #%" PRIu32, block->scope);
    }
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        dump_node(graph, output, block->nodes.items[i]);
    }
    dump_node(graph, output, block->terminator);
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const Edge *const edge = &block->edges[e];
        buffer_printf(output, "%s b%" PRIu32 "(", e != 0 ? "," : " ->", edge->to);
        dump_values(graph, output, edge->arguments, edge_argument_count(graph, edge));
        buffer_append_byte(output, ')');
    }
    buffer_append_byte(output, '\n');
}

void graph_dump(const Graph *graph, Buffer *output) {
    for (uint32_t i = 0; i < graph->order.count; i++) {
        dump_block(graph, output, graph->order.items[i]);
    }
}
