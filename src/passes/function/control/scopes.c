#include "ir/effects.h"
#include "passes/function/control/control.h"

static bool may_throw(const Graph *graph, const Block *block) {
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        if ((node_effects(graph, graph_node(graph, block->nodes.items[i])) & THROWS) != 0) {
            return true;
        }
    }
    // A tail call has left the frame before its callee runs.
    return (node_traits(graph_node(graph, block->terminator)) & (THROWS | WRITES_STORE)) == THROWS;
}

// By scope: whether an exception may come out of its code. It passes on to the next `try` unless a
// clause catches everything. A scope's id is higher than that of any around it.
static bool *find_throwing_scopes(const Graph *graph) {
    bool *const throws = ARENA_ZEROS(graph->temporary, bool, graph->scopes.count);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Block *const block = graph_block_at(graph, i);
        if (block->scope != ROOT_SCOPE && !throws[block->scope]) {
            throws[block->scope] = may_throw(graph, block);
        }
    }
    for (ScopeId id = graph->scopes.count; id-- > 1;) {
        const Scope *const scope = &graph->scopes.items[id];
        bool escapes = throws[id];
        for (uint32_t e = 1; escapes && scope->kind == SCOPE_TRY &&
                             e < graph_block(graph, scope->owner)->edge_count;
             e++) {
            escapes = catch_has_tag(scope->clauses[e - 1].kind);
        }
        throws[scope->unwinds_to] |= escapes;
    }
    return throws;
}

// Moves the blocks of dissolved scopes, and the links to them, to the scopes around them.
static void relink(const Graph *graph, const bool *is_dissolved) {
    Scope *const scopes = graph->scopes.items;
    for (ScopeId id = 1; id < graph->scopes.count; id++) {
        Scope *const scope = &scopes[id];
        if (is_dissolved[scope->parent]) {
            scope->parent = scopes[scope->parent].parent;
        }
        if (is_dissolved[scope->unwinds_to]) {
            scope->unwinds_to = scopes[scope->unwinds_to].unwinds_to;
        }
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Block *const block = graph_block_at(graph, i);
        if (is_dissolved[block->scope]) {
            block->scope = scopes[block->scope].parent;
        }
    }
}

bool dissolve_idle_scopes(const PassRun *run, Graph *graph) {
    if (graph->scopes.count == 1) {
        return false;
    }
    const bool *const throws = find_throwing_scopes(graph);
    bool *const is_dissolved = ARENA_ZEROS(graph->temporary, bool, graph->scopes.count);
    bool changed = false;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Block *const block = graph_block_at(graph, i);
        const Node *const terminator = graph_node(graph, block->terminator);
        if (!node_opens_scope(terminator)) {
            continue;
        }
        const ScopeId scope = terminator->index;
        const bool acts = block->edge_count > 1 || graph->scopes.items[scope].delegates;
        if ((throws[scope] && acts) || !pass_may_rewrite(run)) {
            continue;
        }
        is_dissolved[scope] = changed = true;
        const Edge body = {.to = block->edges[0].to,
                           .arguments = ARENA_ARRAY(graph->arena, ValueId, 0)};
        graph_block(graph, body.to)->kind = BLOCK_PLAIN;
        graph_terminate_with_jump(graph, graph->order.items[i], body);
    }
    if (changed) {
        relink(graph, is_dissolved);
    }
    return changed;
}
