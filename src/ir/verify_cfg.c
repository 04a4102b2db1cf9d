// Checks what `cfg_analyze` derives, by other means than it uses, and with the edges that the
// graph leaves out: from every block in the body of a `try` to its handlers.
#include "ir/cfg.h"
#include "ir/verifier.h"
#include "support/bits.h"

static void require_of(Verifier *verifier, bool holds, BlockId block, const char *complaint) {
    verifier->block = block;
    verifier_require(verifier, holds, graph_block(verifier->graph, block)->terminator, complaint);
}

static bool is_listed(const Graph *graph, BlockId id) {
    return id < graph->blocks.count && graph_block(graph, id)->position < graph->order.count &&
           graph->order.items[graph_block(graph, id)->position] == id;
}

static void check_incoming_edges(Verifier *verifier) {
    const Graph *const graph = verifier->graph;
    uint32_t *const counts = ARENA_ZEROS(graph->temporary, uint32_t, graph->blocks.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        require_of(verifier, block->position == position, id, "is in a block that is misplaced");
        require_of(verifier, (counts[id] != 0) == (id != ENTRY_BLOCK), id,
                   "is in a block that no earlier one leads to");
        for (const Edge *edge = block->edges; edge != block->edges + block->edge_count; edge++) {
            require_of(verifier, is_listed(graph, edge->to), id, "leads out of the graph");
            const Block *const target = graph_block(graph, edge->to);
            const uint32_t index = counts[edge->to]++;
            require_of(verifier, index < target->incoming_count && target->incoming[index] == edge,
                       id, "has an edge that its target does not list");
        }
    }
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        require_of(verifier, counts[id] == graph_block(graph, id)->incoming_count, id,
                   "is in a block that lists an edge which is gone");
    }
}

// The ranks must number the tree that the dominators claim to form.
static void check_dominator_tree(Verifier *verifier) {
    const Graph *const graph = verifier->graph;
    BlockVector path = {0};
    for (uint32_t rank = 0; rank < graph->order.count; rank++) {
        const BlockId id = graph->preorder.items[rank];
        const Block *const block = graph_block(graph, id);
        while (path.count != 0 && !cfg_dominates(graph, VECTOR_LAST(path), id)) {
            path.count--;
        }
        require_of(verifier,
                   is_listed(graph, id) && block->tree_rank == rank && block->depth == path.count &&
                       block->dominator == (rank != 0 ? VECTOR_LAST(path) : NO_BLOCK) &&
                       cfg_dominates(graph, block->shortcut, id),
                   id, "is in a block that is misplaced in the dominator tree");
        VECTOR_PUSH(graph->temporary, path, id);
    }
}

// If the earlier blocks are right, the immediate dominator is where the paths up from the first and
// the last predecessor, by rank, meet. Exceptions add nothing, given `check_scope`.
static void check_dominator(Verifier *verifier, BlockId id) {
    const Graph *const graph = verifier->graph;
    const Block *const block = graph_block(graph, id);
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        if (!cfg_is_back_edge(graph, block->incoming[i])) {
            const uint32_t rank = graph_block(graph, block->incoming[i]->from)->tree_rank;
            first = min_u32(first, rank);
            last = max_u32(last, rank);
        }
    }
    const BlockId *const preorder = graph->preorder.items;
    require_of(verifier,
               block->dominator == cfg_common_dominator(graph, preorder[first], preorder[last]), id,
               "is in a block with the wrong dominator");
}

static void check_scope(Verifier *verifier, BlockId id) {
    const Graph *const graph = verifier->graph;
    const ScopeId scope_id = graph_block(graph, id)->scope;
    const Scope *const scope = &graph->scopes.items[scope_id];
    require_of(verifier,
               scope_id == ROOT_SCOPE ||
                   (is_listed(graph, scope->owner) && cfg_dominates(graph, scope->owner, id) &&
                    node_opens_scope(graph_terminator(graph, scope->owner)) &&
                    graph_block(graph, scope->owner)->scope == scope->parent &&
                    scope->parent < scope_id),
               id, "is in a scope that its `try` does not open");
}

// Finds the natural loops, inner ones first, by walking back from their latches (Havlak, 1997).
typedef struct LoopFinder {
    const Graph *graph;
    BlockId *members;      // By scope: the first of its blocks, or NO_BLOCK once a loop has them.
    BlockId *next_members; // By block.
    BlockId *headers;      // By block: towards the header of the outermost loop found around it.
    BlockVector pending;
} LoopFinder;

static BlockId outermost_header(const LoopFinder *finder, BlockId id) {
    BlockId *const headers = finder->headers;
    while (headers[id] != id) {
        id = headers[id] = headers[headers[id]];
    }
    return id;
}

// A `try` within the body comes with its own blocks, whatever its handlers do.
static void add_throwing_blocks(LoopFinder *finder, BlockId handler) {
    const Graph *const graph = finder->graph;
    IndexVector scopes = {0};
    VECTOR_PUSH(graph->temporary, scopes,
                graph_terminator(graph, graph_block(graph, handler)->dominator)->index);
    while (scopes.count != 0) {
        BlockId *const list = &finder->members[VECTOR_POP(scopes)];
        for (; *list != NO_BLOCK; *list = finder->next_members[*list]) {
            const Block *const block = graph_block(graph, *list);
            VECTOR_PUSH(graph->temporary, finder->pending, *list);
            for (uint32_t e = 0; e < block->edge_count; e++) {
                const Block *const target = graph_block(graph, block->edges[e].to);
                if (target->kind == BLOCK_LANDING && target->scope != block->scope) {
                    VECTOR_PUSH(graph->temporary, scopes, target->scope);
                }
            }
        }
    }
}

// A block may be counted in a loop that it is not part of, but never in one further out.
static void check_loop(Verifier *verifier, LoopFinder *finder, BlockId header) {
    const Graph *const graph = finder->graph;
    const Block *const top = graph_block(graph, header);
    for (uint32_t i = 0; i < top->incoming_count; i++) {
        if (cfg_is_back_edge(graph, top->incoming[i])) {
            VECTOR_PUSH(graph->temporary, finder->pending, top->incoming[i]->from);
        }
    }
    require_of(verifier, cfg_is_loop_header(graph, header) == (finder->pending.count != 0), header,
               "is in a block that is wrong about heading a loop");
    while (finder->pending.count != 0) {
        const BlockId id = outermost_header(finder, VECTOR_POP(finder->pending));
        if (id == header) {
            continue;
        }
        const Block *const block = graph_block(graph, id);
        require_of(verifier, loop_contains(graph, top->loop, id) && block->loop >= top->loop, id,
                   "is in a block that is left out of its loop");
        finder->headers[id] = header;
        for (uint32_t i = 0; i < block->incoming_count; i++) {
            VECTOR_PUSH(graph->temporary, finder->pending, block->incoming[i]->from);
        }
        if (cfg_is_handler(graph, id)) {
            add_throwing_blocks(finder, id);
        }
    }
}

static void check_loops(Verifier *verifier) {
    const Graph *const graph = verifier->graph;
    LoopFinder finder = {graph, ARENA_ONES(graph->temporary, BlockId, graph->scopes.count),
                         ARENA_ARRAY(graph->temporary, BlockId, graph->blocks.count),
                         .headers = ARENA_ARRAY(graph->temporary, BlockId, graph->blocks.count)};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        BlockId *const list = &finder.members[graph_block_at(graph, position)->scope];
        finder.headers[id] = id;
        finder.next_members[id] = *list;
        *list = id;
    }
    for (uint32_t position = graph->order.count; position-- > 0;) {
        check_loop(verifier, &finder, graph->order.items[position]);
    }
}

void verify_cfg(Verifier *verifier) {
    const Graph *const graph = verifier->graph;
    verifier_require(verifier, !graph->cfg_is_stale, 0, "is in a graph whose CFG is stale");
    check_incoming_edges(verifier);
    check_dominator_tree(verifier);
    for (uint32_t position = 1; position < graph->order.count; position++) {
        check_dominator(verifier, graph->order.items[position]);
        check_scope(verifier, graph->order.items[position]);
    }
    check_loops(verifier);
}
