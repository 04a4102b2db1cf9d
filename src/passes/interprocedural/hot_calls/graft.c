#include "passes/interprocedural/hot_calls/graft.h"

#include "passes/interprocedural/hot_calls/copy.h"
#include "wasm/subtyping.h"

static TypeList results_of(const Module *module, const Node *call) {
    return call->opcode == OP_CALL ? module_function_type(module, call->index)->results
                                   : module->types.items[call->index].results;
}

Gap gap_open(BlockInserter *inserter, BlockId block, uint32_t index) {
    Graph *const graph = inserter->graph;
    const ValueVector nodes = graph_block(graph, block)->nodes;
    const ValueId call = nodes.items[index];
    uint32_t end = index + 1;
    while (end < nodes.count && graph_node(graph, nodes.items[end])->opcode == OP_PROJECTION) {
        end++;
    }
    const Gap gap = {*graph_node(graph, call), graph_origin(graph, call), block,
                     blocks_split(inserter, block, end)};
    graph_block(graph, block)->nodes.count = index;

    const TypeList types = results_of(graph->module, &gap.call);
    for (uint32_t i = 0; i < types.count; i++) {
        graph_add_parameter(graph, gap.after, type_canonical(graph->module, types.items[i]));
    }
    const ValueId *const results = graph_block(graph, gap.after)->parameters.items;
    if (types.count == 1) {
        graph_forward(graph, call, results[0]);
    }
    for (uint32_t i = index + 1; i < end; i++) {
        graph_forward(graph, nodes.items[i], results[graph_node(graph, nodes.items[i])->index]);
    }
    return gap;
}

static void terminate(Graph *graph, const Gap *gap, BlockId block, BlockId to, ValueId *arguments) {
    graph_terminate_with_jump(graph, block, (Edge){block, to, arguments});
    graph_set_origin(graph, graph_block(graph, block)->terminator, gap->origin);
}

void gap_bridge(Graph *graph, const Gap *gap, BlockId block, const Node *call) {
    const ValueId first = graph_append(graph, block, node_instruction(call), call->type,
                                       call->operands, call->operand_count);
    const ValueVector parameters = graph_block(graph, gap->after)->parameters;
    ValueId *const results = ARENA_ARRAY(graph->arena, ValueId, parameters.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Instruction projection = {.opcode = OP_PROJECTION, .index = i};
        const ValueType type = graph_node(graph, parameters.items[i])->type;
        results[i] =
            parameters.count == 1 ? first : graph_append(graph, block, projection, type, &first, 1);
    }
    graph_attribute(graph, first, gap->origin);
    terminate(graph, gap, block, gap->after, results);
}

static BlockId add_restart(const Copier *copier, const Gap *gap, bool returns) {
    Graph *const graph = copier->inserter->graph;
    const BlockId block = blocks_insert(copier->inserter, copier->last, BLOCK_PLAIN, copier->scope);
    gap_bridge(graph, gap, block, &gap->call);
    if (!returns) {
        graph_terminate(graph, block, (Instruction){.opcode = OP_UNREACHABLE}, NULL, 0, 0);
        graph_set_origin(graph, graph_block(graph, block)->terminator, gap->origin);
    }
    return block;
}

void gap_inline(BlockInserter *inserter, const Gap *gap, const Graph *callee, FastPath path) {
    Graph *const graph = inserter->graph;
    Copier copier = {callee, inserter, graph_block(graph, gap->before)->scope, .last = gap->before};
    copier_equate_blocks(&copier, EXIT_BLOCK, gap->after);
    BlockId *const copies = ARENA_ONES(graph->temporary, BlockId, callee->order.count);
    for (uint32_t position = 0; position < callee->order.count; position++) {
        const BlockId id = callee->order.items[position];
        if (id != EXIT_BLOCK && path.treatments[id] != LEFT_OUT) {
            copies[position] = copier_open_block(&copier, id);
        }
    }
    const BlockId restart =
        path.restarts ? add_restart(&copier, gap, path.restart_returns) : NO_BLOCK;
    for (uint32_t position = 0; position < callee->order.count; position++) {
        const BlockId id = callee->order.items[position];
        if (path.treatments[id] == RESTARTS) {
            terminate(graph, gap, copies[position], restart, ARENA_ARRAY(graph->arena, ValueId, 0));
        } else if (copies[position] != NO_BLOCK) {
            copier_fill_block(&copier, id);
        }
    }
    terminate(graph, gap, gap->before, copies[0], gap->call.operands);
    graph->input_size += path.size;
}
