#include "ir/graph.h"

#include "code/constants.h"
#include "wasm/subtyping.h"

static void add_parameters(Graph *graph, BlockId block, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        graph_add_parameter(graph, block, type_canonical(graph->module, types.items[i]));
    }
}

Graph *graph_create(const Module *module, FunctionId function, uint32_t size, Arena *arena,
                    Arena *temporary) {
    // Room that goes unused is never touched, while growing leaves a copy behind. Real code has a
    // node for about every three bytes, and a block for every twenty.
    Graph *const graph = ARENA_ARRAY(arena, Graph, 1);
    *graph = (Graph){.module = module,
                     .function = function,
                     .arena = arena,
                     .temporary = temporary,
                     .constants = hash_table_make(arena, 15 + size / 64),
                     .cfg_is_stale = true};
    graph_reserve_nodes(graph, 128 + size - size / 4);
    VECTOR_RESERVE(arena, graph->blocks, 8 + size / 5);
    VECTOR_RESERVE(arena, graph->order, 8 + size / 5);
    VECTOR_PUSH(arena, graph->scopes, (Scope){.kind = SCOPE_FUNCTION});

    const DefinedType *const type = module_function_type(module, function);
    add_parameters(graph, graph_add_block(graph, BLOCK_ENTRY, ROOT_SCOPE), type->parameters);
    add_parameters(graph, graph_add_block(graph, BLOCK_EXIT, ROOT_SCOPE), type->results);
    const ValueVector results = graph_block(graph, EXIT_BLOCK)->parameters;
    graph_terminate(graph, EXIT_BLOCK, (Instruction){.opcode = OP_RETURN}, results.items,
                    results.count, 0);
    return graph;
}

ValueId graph_append(Graph *graph, BlockId block, Instruction instruction, ValueType type,
                     const ValueId *operands, uint32_t count) {
    const ValueId value = graph_add_node(graph, block, instruction, type, operands, count);
    VECTOR_PUSH(graph->arena, graph_block(graph, block)->nodes, value);
    return value;
}

bool constant_is_default(const Node *node) {
    static const uint8_t zeros[16];
    switch (node->opcode) {
    case OP_V128_CONST:
        return memcmp(node->bytes, zeros, sizeof zeros) == 0;
    case OP_REF_FUNC:
        return false;
    default:
        return node->bits == 0;
    }
}

static ValueType type_of_constant(const Module *module, Instruction instruction) {
    if (instruction.opcode == OP_REF_NULL) {
        return instruction.named_type;
    }
    return instruction.opcode == OP_REF_FUNC
               ? type_canonical(module, module_function_reference(module, instruction.index))
               : instruction_table[instruction.opcode].result;
}

ValueId graph_constant(Graph *graph, Instruction instruction) {
    const Module *const module = graph->module;
    if (instruction.opcode == OP_REF_NULL && (module->used_features & FEATURE_GC) != 0) {
        const HeapType bottom = heap_bottom(module, type_heap(instruction.named_type));
        instruction.named_type = type_reference(bottom, true);
    }
    const bool is_vector = instruction.opcode == OP_V128_CONST;
    const uint64_t seed = (uint64_t)instruction.index << 32 | (uint64_t)instruction.opcode << 20;
    const uint64_t hash = is_vector ? hash_bytes(0, (Bytes){instruction.bytes, 16})
                                    : hash_mix(seed, instruction.bits);
    HashProbe probe = hash_table_probe(&graph->constants, hash);
    for (ValueId known; hash_probe_next(&probe, &known);) {
        const Node *const node = graph_node(graph, known);
        if (node->opcode == instruction.opcode && node->index == instruction.index &&
            (is_vector ? memcmp(node->bytes, instruction.bytes, 16) == 0
                       : node->bits == instruction.bits)) {
            return known;
        }
    }
    if (is_vector) {
        instruction.bytes = ARENA_COPY(graph->arena, uint8_t, instruction.bytes, 16);
    }
    const ValueId value = graph_add_node(graph, NO_BLOCK, instruction,
                                         type_of_constant(module, instruction), NULL, 0);
    hash_probe_insert(&probe, value);
    return value;
}

ValueId graph_number(Graph *graph, ValueType type, uint64_t bits) {
    const bool is_narrow = type == TYPE_I32 || type == TYPE_F32;
    return graph_constant(graph, (Instruction){.opcode = number_opcode(type),
                                               .bits = is_narrow ? (uint32_t)bits : bits});
}

ValueId graph_default_value(Graph *graph, ValueType type) {
    return graph_constant(graph, default_instruction(type));
}

BlockId graph_add_block(Graph *graph, BlockKind kind, ScopeId scope) {
    VECTOR_PUSH(graph->arena, graph->blocks,
                (Block){.terminator = NO_VALUE, .scope = scope, .kind = kind});
    graph->cfg_is_stale = true;
    return graph->blocks.count - 1;
}

ValueId graph_add_parameter(Graph *graph, BlockId block, ValueType type) {
    ValueVector *const parameters = &graph_block(graph, block)->parameters;
    const Instruction instruction = {.opcode = OP_PARAMETER, .index = parameters->count};
    const ValueId value = graph_add_node(graph, block, instruction, type, NULL, 0);
    VECTOR_PUSH(graph->arena, *parameters, value);
    return value;
}

Edge *graph_terminate(Graph *graph, BlockId block, Instruction instruction, const ValueId *operands,
                      uint32_t operand_count, uint32_t edge_count) {
    Edge *const edges = ARENA_ARRAY(graph->arena, Edge, edge_count);
    for (uint32_t i = 0; i < edge_count; i++) {
        edges[i] = (Edge){.from = block, .to = NO_BLOCK};
    }
    Block *const ended = graph_block(graph, block);
    ended->terminator =
        graph_add_node(graph, block, instruction, TYPE_NONE, operands, operand_count);
    ended->edges = edges;
    ended->edge_count = edge_count;
    graph->cfg_is_stale = true;
    return edges;
}

void graph_terminate_with_jump(Graph *graph, BlockId block, Edge edge) {
    const Origin origin = graph_origin(graph, graph_block(graph, block)->terminator);
    edge.from = block;
    *graph_terminate(graph, block, (Instruction){.opcode = OP_BR}, NULL, 0, 1) = edge;
    graph_set_origin(graph, graph_block(graph, block)->terminator, origin & ~ORIGIN_INVERTED);
}

void graph_swap_edges(Graph *graph, BlockId block) {
    // The old pair stays as it is, for the stale lists of incoming edges that point to it.
    const Edge *const edges = graph_block(graph, block)->edges;
    const Edge swapped[] = {edges[1], edges[0]};
    graph_block(graph, block)->edges = ARENA_COPY(graph->arena, Edge, swapped, 2);
    const ValueId branch = graph_block(graph, block)->terminator;
    graph_set_origin(graph, branch, origin_inverse(graph_origin(graph, branch)));
    graph->cfg_is_stale = true;
}

ValueId graph_follow_forwards(Graph *graph, ValueId value) {
    ValueId end = value;
    while (graph_node(graph, end)->opcode == OP_FORWARD) {
        end = graph_node(graph, end)->index;
    }
    while (value != end) {
        Node *const node = graph_node(graph, value);
        value = node->index;
        node->index = end;
    }
    return end;
}
