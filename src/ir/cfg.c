#include "ir/cfg.h"

#include "support/bits.h"

// In the graph's order a reachable block comes after one of its predecessors, so one walk finds
// all.
static uint32_t keep_reachable_blocks(Graph *graph) {
    for (uint32_t i = 0; i < graph->order.count; i++) {
        graph_block_at(graph, i)->incoming_count = 0;
    }
    uint32_t kept = 0;
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        Block *const block = graph_block(graph, id);
        if (block->incoming_count == 0 && id != ENTRY_BLOCK) {
            block->position = NO_INDEX;
            continue;
        }
        block->position = kept;
        graph->order.items[kept++] = id;
        edge_count += block->edge_count;
        for (uint32_t e = 0; e < block->edge_count; e++) {
            graph_block(graph, block->edges[e].to)->incoming_count++;
        }
    }
    graph->order.count = kept;
    return edge_count;
}

// NOLINTBEGIN(bugprone-sizeof-expression): an array of pointers
static void list_incoming_edges(Graph *graph, uint32_t edge_count) {
    VECTOR_RESERVE(graph->arena, graph->incoming, edge_count + 1); // Never a null array.
    Edge **room = graph->incoming.items;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Block *const block = graph_block_at(graph, i);
        block->incoming = room;
        room += block->incoming_count;
        block->incoming_count = 0;
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Block *const block = graph_block_at(graph, i);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            Block *const target = graph_block(graph, block->edges[e].to);
            target->incoming[target->incoming_count++] = &block->edges[e];
        }
    }
}
// NOLINTEND(bugprone-sizeof-expression)

// Shortcuts depend only on depth, so two blocks of one depth climb in step.
BlockId cfg_common_dominator(const Graph *graph, BlockId a, BlockId b) {
    const Block *const blocks = graph->blocks.items;
    if (blocks[a].depth < blocks[b].depth) {
        const BlockId deeper = b;
        b = a;
        a = deeper;
    }
    const uint32_t depth = blocks[b].depth;
    while (blocks[a].depth > depth) {
        a = blocks[blocks[a].shortcut].depth >= depth ? blocks[a].shortcut : blocks[a].dominator;
    }
    while (a != b) {
        const bool may_leap = blocks[a].shortcut != blocks[b].shortcut;
        a = may_leap ? blocks[a].shortcut : blocks[a].dominator;
        b = may_leap ? blocks[b].shortcut : blocks[b].dominator;
    }
    return a;
}

// The lengths of the shortcuts follow the skew-binary numbers (Myers, 1983).
static void attach_to_tree(Block *blocks, BlockId id, BlockId dominator) {
    const Block *const parent = &blocks[dominator];
    const Block *const above = &blocks[parent->shortcut];
    const bool doubles =
        parent->depth - above->depth == above->depth - blocks[above->shortcut].depth;
    blocks[id].dominator = dominator;
    blocks[id].shortcut = doubles ? above->shortcut : dominator;
    blocks[id].depth = parent->depth + 1;
}

static uint32_t last_source_position(const Block *blocks, BlockId id) {
    return blocks[blocks[id].incoming[blocks[id].incoming_count - 1]->from].position;
}

// The graph is reducible, so back edges tell nothing about dominators.
static void find_dominators(Graph *graph) {
    Block *const blocks = graph->blocks.items;
    Block *const entry = &blocks[ENTRY_BLOCK];
    entry->dominator = NO_BLOCK;
    entry->shortcut = ENTRY_BLOCK;
    entry->depth = 0;
    entry->tree_size = 1;
    for (uint32_t position = 1; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        Block *const block = &blocks[id];
        BlockId dominator = block->incoming[0]->from;
        for (uint32_t i = 1; i < block->incoming_count; i++) {
            const BlockId source = block->incoming[i]->from;
            if (blocks[source].position < position) {
                dominator = cfg_common_dominator(graph, dominator, source);
            }
        }
        attach_to_tree(blocks, id, dominator);
        block->tree_size = 1;
        if (block->kind == BLOCK_LANDING && block->scope != blocks[dominator].scope) {
            graph->scopes.items[block->scope].owner = dominator;
        }
    }
}

// By scope: the position of the last block in it, or in a scope inside it.
static const uint32_t *find_scope_ends(const Graph *graph) {
    uint32_t *const ends = ARENA_ZEROS(graph->temporary, uint32_t, graph->scopes.count);
    for (uint32_t i = 0; graph->scopes.count > 1 && i < graph->order.count; i++) {
        ends[graph_block_at(graph, i)->scope] = i;
    }
    for (ScopeId id = graph->scopes.count; id-- > 1;) {
        const ScopeId parent = graph->scopes.items[id].parent;
        ends[parent] = max_u32(ends[parent], ends[id]);
    }
    return ends;
}

// Any block in the body of a `try` may lead to a handler, so a loop that holds the handler holds
// the whole body, even where that comes after the last back edge.
static void find_loops(Graph *graph) {
    Block *const blocks = graph->blocks.items;
    const uint32_t *const scope_ends = find_scope_ends(graph);
    graph->loops.count = 0;
    VECTOR_PUSH(graph->arena, graph->loops, (Loop){NO_BLOCK, graph->order.count, NO_LOOP});
    LoopId open = blocks[ENTRY_BLOCK].loop = NO_LOOP;
    for (uint32_t position = 1; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        while (graph->loops.items[open].end < position) {
            graph->loops.items[open].end = position - 1; // An inner loop may have kept it open.
            open = graph->loops.items[open].parent;
        }
        const uint32_t last_source = last_source_position(blocks, id);
        if (last_source >= position) {
            VECTOR_PUSH(graph->arena, graph->loops, (Loop){id, last_source, open});
            open = graph->loops.count - 1;
        } else if (open != NO_LOOP && cfg_is_handler(graph, id)) {
            const ScopeId body = graph_terminator(graph, blocks[id].dominator)->index;
            graph->loops.items[open].end = max_u32(graph->loops.items[open].end, scope_ends[body]);
        }
        blocks[id].loop = open;
    }
    for (; open != NO_LOOP; open = graph->loops.items[open].parent) {
        graph->loops.items[open].end = graph->order.count - 1;
    }
}

static void rank_tree(Graph *graph) {
    Block *const blocks = graph->blocks.items;
    const BlockVector order = graph->order;
    for (uint32_t i = order.count; i-- > 1;) {
        const Block *const block = &blocks[order.items[i]];
        blocks[block->dominator].tree_size += block->tree_size;
    }
    uint32_t *const next_rank = ARENA_ARRAY(graph->temporary, uint32_t, order.count);
    graph->preorder.count = 0;
    VECTOR_RESERVE(graph->arena, graph->preorder, order.count);
    graph->preorder.count = order.count;
    graph->preorder.items[0] = ENTRY_BLOCK;
    blocks[ENTRY_BLOCK].tree_rank = 0;
    next_rank[0] = 1;
    for (uint32_t i = 1; i < order.count; i++) {
        Block *const block = &blocks[order.items[i]];
        uint32_t *const rank = &next_rank[blocks[block->dominator].position];
        block->tree_rank = *rank;
        *rank += block->tree_size;
        next_rank[i] = block->tree_rank + 1;
        graph->preorder.items[block->tree_rank] = order.items[i];
    }
}

void cfg_analyze(Graph *graph) {
    if (!graph->cfg_is_stale) {
        return;
    }
    const ArenaMark mark = arena_mark(graph->temporary);
    list_incoming_edges(graph, keep_reachable_blocks(graph));
    find_dominators(graph);
    find_loops(graph);
    rank_tree(graph);
    graph->cfg_is_stale = false;
    arena_release(graph->temporary, mark);
}
