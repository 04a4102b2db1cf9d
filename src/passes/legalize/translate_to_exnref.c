// Translates legacy exception handling to `try_table` and `throw_ref`. In the graph the two differ
// little: the body of a catch leaves its scope, and takes the exception if it is thrown again.
//
//     try { f() } catch_all { rethrow }  =>  e = try_table catch_all_ref { f() }; throw_ref e
#include "ir/blocks.h"
#include "passes/registry.h"

static Preparation prepare(const PassRun *run, Module *module) {
    uint8_t *const needs = ARENA_ARRAY(&run->worker->scratch, uint8_t, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const bool is_legacy =
            module->uses_legacy_exceptions && module->functions.items[id].body.has_try;
        needs[id] = is_legacy ? NEED_RUN : NEED_NOTHING;
    }
    if (module->uses_legacy_exceptions) {
        // A `catch_ref` gives its label the payload and the exception together.
        module->allowed_features |= FEATURE_MULTIVALUE | FEATURE_REFERENCE_TYPES;
        module->uses_legacy_exceptions = false;
        module->uses_exnref = true;
    }
    return (Preparation){.needs = needs};
}

static void throw_again(Graph *graph, BlockId block, ValueId exception) {
    const Origin origin = graph_origin(graph, graph_block(graph, block)->terminator);
    graph_terminate(graph, block, (Instruction){.opcode = OP_THROW_REF}, &exception, 1, 0);
    graph_set_origin(graph, graph_block(graph, block)->terminator, origin);
}

// What the clause of a catch body is, and where it lands.
typedef struct Handler {
    CatchClause *clause;
    BlockId landing;
} Handler;

static void translate_rethrow(Graph *graph, BlockId block, Handler handler) {
    if (!catch_has_reference(handler.clause->kind)) {
        handler.clause->kind = catch_has_tag(handler.clause->kind) ? CATCH_TAG_REF : CATCH_ALL_REF;
        graph_add_parameter(graph, handler.landing, caught_exception_type(graph->module));
    }
    throw_again(graph, block, VECTOR_LAST(graph_block(graph, handler.landing)->parameters));
}

// Catches everything, and throws it again from the scope that it was delegated to.
static void translate_delegate(BlockInserter *inserter, BlockId owner, Scope *scope) {
    Graph *const graph = inserter->graph;
    const BlockId landing = blocks_insert(inserter, owner, BLOCK_LANDING, scope->parent);
    const BlockId thrower = blocks_insert(inserter, landing, BLOCK_PLAIN, scope->unwinds_to);
    graph_terminate_with_jump(graph, landing, edge_between(graph, landing, thrower));
    throw_again(graph, thrower,
                graph_add_parameter(graph, landing, caught_exception_type(graph->module)));

    const Edge edges[] = {graph_block(graph, owner)->edges[0], {owner, landing, NULL}};
    graph_block(graph, owner)->edges = ARENA_COPY(graph->arena, Edge, edges, 2);
    graph_block(graph, owner)->edge_count = 2;
    scope->clauses =
        ARENA_COPY(graph->arena, CatchClause, &(CatchClause){.kind = CATCH_ALL_REF}, 1);
}

static void translate_try(BlockInserter *inserter, BlockId id, Handler *handlers) {
    const Graph *const graph = inserter->graph;
    const Block *const block = graph_block(graph, id);
    Node *const node = graph_terminator(graph, id);
    Scope *const scope = &graph->scopes.items[node->index];
    node->opcode = OP_TRY_TABLE;
    for (uint32_t e = 1; e < block->edge_count; e++) {
        const BlockId landing = block->edges[e].to;
        handlers[graph_block(graph, landing)->scope] = (Handler){&scope->clauses[e - 1], landing};
    }
    if (scope->unwinds_to != scope->parent) {
        translate_delegate(inserter, id, scope);
    }
    scope->unwinds_to = scope->parent;
    scope->delegates = false;
}

// The scope that takes the place of this one. Its parent has been dealt with.
static ScopeId outside_catches(const Graph *graph, ScopeId id) {
    return graph->scopes.items[id].kind == SCOPE_CATCH ? graph->scopes.items[id].parent : id;
}

static bool translate(const PassRun *run, Graph *graph) {
    (void)run;
    for (ScopeId id = 1; id < graph->scopes.count; id++) {
        graph->scopes.items[id].parent = outside_catches(graph, graph->scopes.items[id].parent);
    }
    Handler *const handlers = ARENA_ARRAY(graph->temporary, Handler, graph->scopes.count);
    BlockInserter inserter = {.graph = graph};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        graph_block(graph, id)->scope = outside_catches(graph, graph_block(graph, id)->scope);
        const Node *const terminator = graph_terminator(graph, id);
        if (terminator->opcode == OP_TRY) {
            translate_try(&inserter, id, handlers);
        } else if (terminator->opcode == OP_RETHROW) {
            translate_rethrow(graph, id, handlers[terminator->index]);
        }
    }
    graph->cfg_is_stale = true;
    blocks_finish(&inserter);
    return true;
}

const Pass translate_to_exnref_pass = {
    .name = "translate-to-exnref",
    .summary = "Rewrite try, catch, delegate and rethrow as try_table and throw_ref",
    .prepare = prepare,
    .run_function = translate,
    .is_required = true,
    .spares_unchanged = true,
};
