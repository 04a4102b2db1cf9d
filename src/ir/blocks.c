#include "ir/blocks.h"

#include "ir/cfg.h"

BlockId blocks_insert(BlockInserter *inserter, BlockId previous, BlockKind kind, ScopeId scope) {
    Graph *const graph = inserter->graph;
    const BlockId block = graph_add_block(graph, kind, scope);
    while (inserter->followers.count <= block) {
        VECTOR_PUSH(graph->temporary, inserter->followers, NO_BLOCK);
    }
    inserter->followers.items[block] = inserter->followers.items[previous];
    inserter->followers.items[previous] = block;
    return block;
}

BlockId blocks_split(BlockInserter *inserter, BlockId block, uint32_t index) {
    Graph *const graph = inserter->graph;
    const BlockId id =
        blocks_insert(inserter, block, BLOCK_PLAIN, graph_block(graph, block)->scope);
    Block *const head = graph_block(graph, block);
    Block *const tail = graph_block(graph, id);
    VECTOR_RESERVE(graph->arena, tail->nodes, head->nodes.count - index);
    for (uint32_t i = index; i < head->nodes.count; i++) {
        tail->nodes.items[tail->nodes.count++] = head->nodes.items[i];
        graph_node(graph, head->nodes.items[i])->block = id;
    }
    head->nodes.count = index;

    tail->terminator = head->terminator;
    tail->edges = head->edges;
    tail->edge_count = head->edge_count;
    graph_terminator(graph, id)->block = id;
    for (uint32_t e = 0; e < tail->edge_count; e++) {
        tail->edges[e].from = id;
    }
    *graph_terminate(graph, block, (Instruction){.opcode = OP_BR}, NULL, 0, 1) =
        edge_between(graph, block, id);
    return id;
}

void blocks_finish(BlockInserter *inserter) {
    Graph *const graph = inserter->graph;
    const BlockVector followers = inserter->followers;
    const BlockVector old = graph->order;
    graph->order = (BlockVector){0};
    VECTOR_RESERVE(graph->arena, graph->order, graph->blocks.count);
    for (uint32_t i = 0; i < old.count; i++) {
        for (BlockId id = old.items[i]; id != NO_BLOCK;
             id = id < followers.count ? followers.items[id] : NO_BLOCK) {
            graph->order.items[graph->order.count++] = id;
        }
    }
    inserter->followers.count = 0;
    cfg_analyze(graph);
}
