// Expands a `memory.copy` or `memory.fill` of a small constant size into loads and stores.
//
//     memory.copy(d, s, 12)  =>  a = load64(s); b = load64(s + 4); store64(d + 4, b); store64(d, a)
//
// A baseline compiler calls its runtime for either, however short. All the loads come first and the
// highest store leads, so the ranges may overlap, and nothing is written if any byte is out of
// bounds.
#include "ir/variables.h"
#include "passes/function/rewrite/demand.h"
#include "passes/registry.h"
#include "support/bits.h"

// Past these the call is quicker.
enum { MOST_PIECES = 2, MOST_VECTORS_IN_LOOP = 8, VECTOR_SIZE = 16 };

// The last piece ends with the range, and so may overlap the one before it.
typedef struct Pieces {
    uint32_t total;
    uint32_t size;
    uint32_t count; // Zero if the instruction is to stay.
    ValueType type;
} Pieces;

static Pieces cut_into_pieces(const Graph *graph, const Node *node) {
    const bool copies = node->opcode == OP_MEMORY_COPY;
    const Node *const length = graph_node(graph, node->operands[2]);
    if (!node_is_constant(length) || length->bits == 0 ||
        length->bits > (uint64_t)MOST_VECTORS_IN_LOOP * VECTOR_SIZE ||
        (!copies && !node_is_constant(graph_node(graph, node->operands[1])))) {
        return (Pieces){0};
    }
    const uint32_t total = (uint32_t)length->bits;
    const bool has_vectors = copies && module_uses(graph->module, FEATURE_SIMD);
    const uint32_t size = min_u32(1U << (bit_length(total) - 1), has_vectors ? VECTOR_SIZE : 8);
    const uint32_t count = (total + size - 1) / size;
    const bool is_hot = has_vectors && graph_block(graph, node->block)->loop != NO_LOOP;
    const ValueType scalar = size == 8 ? TYPE_I64 : TYPE_I32;
    return (Pieces){total, size, is_hot || count <= MOST_PIECES ? count : 0,
                    size == VECTOR_SIZE ? TYPE_V128 : scalar};
}

static Instruction access_piece(Opcode opcode, MemoryId memory, Pieces pieces, uint32_t index) {
    return (Instruction){.opcode = opcode,
                         .access.memory = (uint16_t)memory,
                         .offset = min_u32(index * pieces.size, pieces.total - pieces.size)};
}

static ValueId make_piece(Graph *graph, const Node *node, Pieces pieces, uint32_t index) {
    if (node->opcode == OP_MEMORY_FILL) {
        const uint8_t byte = (uint8_t)graph_node(graph, node->operands[1])->bits;
        return graph_number(graph, pieces.type, byte * (UINT64_MAX / UINT8_MAX));
    }
    const Opcode load =
        pieces.type == TYPE_V128 ? OP_V128_LOAD : integer_load(pieces.type, pieces.size, false);
    return graph_append(graph, node->block,
                        access_piece(load, (MemoryId)node->second, pieces, index), pieces.type,
                        &node->operands[1], 1);
}

static void expand(Graph *graph, Node node, Pieces pieces) {
    const Opcode store =
        pieces.type == TYPE_V128 ? OP_V128_STORE : integer_store(pieces.type, pieces.size);
    ValueId values[MOST_VECTORS_IN_LOOP];
    for (uint32_t i = 0; i < pieces.count; i++) {
        values[i] = make_piece(graph, &node, pieces, i);
    }
    for (uint32_t i = pieces.count; i-- > 0;) {
        graph_append(graph, node.block, access_piece(store, node.index, pieces, i), TYPE_NONE,
                     (ValueId[]){node.operands[0], values[i]}, 2);
    }
}

static bool expand_copies(const PassRun *run, Graph *graph) {
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId block = graph->order.items[position];
        const ValueVector nodes = take_nodes(graph, block);
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            const bool is_bulk = node->opcode == OP_MEMORY_COPY || node->opcode == OP_MEMORY_FILL;
            const Pieces pieces = is_bulk ? cut_into_pieces(graph, node) : (Pieces){0};
            if (pieces.count == 0 || (pieces.count > 1 && graph->is_thrifty) ||
                !pass_may_rewrite(run)) {
                relist_node(graph, block, nodes.items[i]);
                continue;
            }
            const ValueId first = graph->nodes.count;
            expand(graph, *node, pieces);
            graph_attribute(graph, first, graph_origin(graph, nodes.items[i]));
            changed = true;
        }
    }
    return changed;
}

const Pass expand_copies_pass = {
    .name = "expand-copies",
    .summary = "Turn a memory.copy or memory.fill of a small constant size into loads and stores",
    .run_function = expand_copies,
    .spares_unchanged = true,
};
