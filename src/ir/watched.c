#include "ir/watched.h"

#include "ir/cfg.h"
#include "ir/edit.h"
#include "ir/tidy.h"

static bool accesses_watched(const Graph *graph, const Node *node, Opcode opcode) {
    return node->opcode == opcode && trace_watches(&graph->trace, node->index);
}

static const uint32_t *count_writes(const Graph *graph) {
    uint32_t *const counts = ARENA_ZEROS(graph->temporary, uint32_t, graph->trace.local_count);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const ValueVector nodes = graph_block_at(graph, i)->nodes;
        for (uint32_t n = 0; n < nodes.count; n++) {
            const Node *const node = graph_node(graph, nodes.items[n]);
            if (accesses_watched(graph, node, OP_LOCAL_SET)) {
                counts[node->index]++;
            }
        }
    }
    return counts;
}

static ValueId add_read(Graph *graph, BlockId block, VariableId variable, ValueVector *nodes) {
    const ValueId read =
        graph_add_node(graph, block, (Instruction){.opcode = OP_LOCAL_GET, .index = variable},
                       graph->variables.items[variable], NULL, 0);
    VECTOR_PUSH(graph->temporary, *nodes, read);
    return read;
}

// The shared read is at the entry or just after the write. No path from there to a use that it
// dominates can pass the write again without passing the read.
void graph_share_watched_reads(Graph *graph) {
    const ArenaMark mark = arena_mark(graph->temporary);
    const uint32_t *const write_counts = count_writes(graph);
    ValueId *const shared = ARENA_ONES(graph->temporary, ValueId, graph->trace.local_count);
    ValueVector nodes = {0};
    for (VariableId id = 0; id < graph->trace.local_count; id++) {
        if (trace_watches(&graph->trace, id) && write_counts[id] == 0 &&
            id < graph_block(graph, ENTRY_BLOCK)->parameters.count) {
            shared[id] = add_read(graph, ENTRY_BLOCK, id, &nodes);
        }
    }
    for (uint32_t i = 0; i < graph->order.count; i++, nodes.count = 0) {
        const BlockId block = graph->order.items[i];
        const ValueVector old = graph_block(graph, block)->nodes;
        for (uint32_t n = 0; n < old.count; n++) {
            const Node node = *graph_node(graph, old.items[n]);
            VECTOR_PUSH(graph->temporary, nodes, old.items[n]);
            if (accesses_watched(graph, &node, OP_LOCAL_SET) && write_counts[node.index] == 1) {
                shared[node.index] = add_read(graph, block, node.index, &nodes);
            } else if (accesses_watched(graph, &node, OP_LOCAL_GET) &&
                       shared[node.index] != NO_VALUE &&
                       cfg_dominates(graph, graph_node(graph, shared[node.index])->block, block)) {
                graph_forward(graph, old.items[n], shared[node.index]);
                graph_set_origin(graph, shared[node.index], NO_ORIGIN);
            }
        }
        graph_set_nodes(graph, block, nodes);
    }
    graph->trace.shared_reads = ARENA_COPY(graph->arena, ValueId, shared, graph->trace.local_count);
    arena_release(graph->temporary, mark);
    graph_tidy(graph);
}

static void read_afresh(Graph *graph, BlockId block, ValueId *uses, uint32_t count,
                        ValueVector *nodes) {
    for (uint32_t i = 0; i < count; i++) {
        const Node *const node = graph_node(graph, uses[i]);
        if (accesses_watched(graph, node, OP_LOCAL_GET) &&
            graph->trace.shared_reads[node->index] == uses[i]) {
            uses[i] = add_read(graph, block, node->index, nodes);
        }
    }
}

void graph_split_watched_reads(Graph *graph) {
    const ArenaMark mark = arena_mark(graph->temporary);
    ValueVector nodes = {0};
    for (uint32_t i = 0; i < graph->order.count; i++, nodes.count = 0) {
        const BlockId id = graph->order.items[i];
        const Block *const block = graph_block(graph, id);
        if (id == EXIT_BLOCK) {
            continue;
        }
        for (uint32_t n = 0; n < block->nodes.count; n++) {
            const Node *const node = graph_node(graph, block->nodes.items[n]);
            read_afresh(graph, id, node->operands, node->operand_count, &nodes);
            VECTOR_PUSH(graph->temporary, nodes, block->nodes.items[n]);
        }
        for (const Edge *edge = block->edges; edge != block->edges + block->edge_count; edge++) {
            read_afresh(graph, id, edge->arguments,
                        edge->arguments != NULL ? graph_block(graph, edge->to)->parameters.count
                                                : 0,
                        &nodes);
        }
        const Node *const terminator = graph_terminator(graph, id);
        read_afresh(graph, id, terminator->operands, terminator->operand_count, &nodes);
        graph_set_nodes(graph, id, nodes);
    }
    arena_release(graph->temporary, mark);
    graph_tidy(graph);
}
