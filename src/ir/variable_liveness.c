// Backward data flow, for 64 variables at a time so that a set of them is one word.
#include "ir/variables.h"
#include "support/bits.h"
#include "support/budget.h"

enum { BATCH_SIZE = 64, WORK_PER_NODE = BUDGET(256, 1), FREE_WORK = BUDGET(1 << 20, 0) };

typedef uint64_t VariableSet;

// What the block at some position does with the variables of one batch.
typedef struct Usage {
    uint32_t position;
    uint32_t next;    // Of the same batch.
    VariableSet read; // Before any write.
    VariableSet written;
} Usage;

typedef struct Solver {
    const Graph *graph;
    VECTOR(Usage) usages;
    uint32_t *last_usages; // By batch.
    VariableSet *live;     // By position, as is the next.
    VariableSet *written;
    VariableSet *caught; // By scope: what is live in a handler that may catch what it throws.
    int64_t work_left;
} Solver;

static void note_access(Solver *solver, uint32_t position, const Node *node) {
    uint32_t *const last = &solver->last_usages[node->index / BATCH_SIZE];
    if (*last == NO_INDEX || solver->usages.items[*last].position != position) {
        VECTOR_PUSH(solver->graph->temporary, solver->usages, (Usage){position, *last, 0, 0});
        *last = solver->usages.count - 1;
    }
    Usage *const usage = &solver->usages.items[*last];
    const VariableSet bit = (VariableSet)1 << (node->index % BATCH_SIZE);
    if (node->opcode == OP_LOCAL_SET) {
        usage->written |= bit;
    } else {
        usage->read |= bit & ~usage->written;
    }
}

static void collect_usages(Solver *solver) {
    const Graph *const graph = solver->graph;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const ValueVector nodes = graph_block_at(graph, position)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            if (node->opcode == OP_LOCAL_GET || node->opcode == OP_LOCAL_SET) {
                note_access(solver, position, node);
            }
        }
    }
}

static VariableSet live_after(const Solver *solver, const Block *block, uint32_t first_edge) {
    VariableSet live = 0;
    for (uint32_t e = first_edge; e < block->edge_count; e++) {
        live |= solver->live[graph_block(solver->graph, block->edges[e].to)->position];
    }
    return live;
}

// Returns whether any set grew.
static bool propagate(Solver *solver) {
    const Graph *const graph = solver->graph;
    VariableSet growth = 0;
    for (uint32_t position = graph->order.count; position-- > 0;) {
        const Block *const block = graph_block_at(graph, position);
        const VariableSet live = (live_after(solver, block, 0) & ~solver->written[position]) |
                                 solver->caught[block->scope];
        growth |= live & ~solver->live[position];
        solver->live[position] |= live;
        solver->work_left -= 1 + block->edge_count;
    }
    for (uint32_t i = 0; graph->scopes.count > 1 && i < graph->order.count; i++) {
        const Block *const block = graph_block_at(graph, i);
        if (block->kind != BLOCK_LANDING ||
            block->scope == graph_block(graph, block->dominator)->scope) {
            continue;
        }
        const Scope *const scope = &graph->scopes.items[block->scope];
        const VariableSet caught =
            solver->caught[scope->unwinds_to] |
            (scope->kind == SCOPE_TRY ? live_after(solver, graph_block(graph, scope->owner), 1)
                                      : 0);
        growth |= caught ^ solver->caught[block->scope];
        solver->caught[block->scope] = caught;
    }
    return growth != 0;
}

// The variables of the batch that some block reads before it writes them.
static VariableSet find_crossing(const Solver *solver, uint32_t batch) {
    VariableSet read = 0;
    for (uint32_t i = solver->last_usages[batch]; i != NO_INDEX; i = solver->usages.items[i].next) {
        read |= solver->usages.items[i].read;
    }
    return read;
}

// Returns false if the budget runs out.
static bool solve_batch(Solver *solver, uint32_t batch) {
    const Graph *const graph = solver->graph;
    const Usage *const usages = solver->usages.items;
    if (solver->work_left < 0) {
        return false;
    }
    memset(solver->live, 0, graph->order.count * sizeof(VariableSet));
    memset(solver->written, 0, graph->order.count * sizeof(VariableSet));
    memset(solver->caught, 0, graph->scopes.count * sizeof(VariableSet));
    for (uint32_t i = solver->last_usages[batch]; i != NO_INDEX; i = usages[i].next) {
        solver->live[usages[i].position] = usages[i].read;
        solver->written[usages[i].position] = usages[i].written;
    }
    while (propagate(solver)) {
        if (solver->work_left < 0) {
            return false;
        }
    }
    return true;
}

static void report_batch(Solver *solver, uint32_t batch, BlockVector blocks, Liveness liveness) {
    const Graph *const graph = solver->graph;
    const VariableId first = batch * BATCH_SIZE;
    const uint32_t size = min_u32(BATCH_SIZE, graph->variables.count - first);
    VariableSet exceptions = 0;
    for (uint32_t i = 0; i < size; i++) {
        const ValueType type = graph->variables.items[first + i];
        exceptions |= (VariableSet)((type | TYPE_NULLABLE) == TYPE_EXNREF) << i;
    }
    const VariableSet crossing = find_crossing(solver, batch);
    const bool is_solved = crossing != 0 && solve_batch(solver, batch);
    VariableSet anywhere = is_solved || blocks.count == 0 ? 0 : crossing;
    for (uint32_t i = 0; is_solved && i < blocks.count; i++) {
        const VariableSet live = solver->live[graph_block(graph, blocks.items[i])->position];
        liveness.holds_exception[i] |= (live & exceptions) != 0;
        anywhere |= live;
    }
    for (uint32_t i = 0; i < size; i++) {
        liveness.is_live[first + i] = (anywhere >> i & 1) != 0;
    }
}

Liveness variables_find_live(const Graph *graph, BlockVector blocks) {
    Arena *const arena = graph->temporary;
    const Liveness liveness = {ARENA_ZEROS(arena, bool, graph->variables.count),
                               ARENA_ZEROS(arena, bool, blocks.count)};
    const ArenaMark mark = arena_mark(arena);
    const uint32_t batch_count = (graph->variables.count + BATCH_SIZE - 1) / BATCH_SIZE;
    Solver solver = {.graph = graph,
                     .last_usages = ARENA_ONES(arena, uint32_t, batch_count),
                     .live = ARENA_ARRAY(arena, VariableSet, graph->order.count),
                     .written = ARENA_ARRAY(arena, VariableSet, graph->order.count),
                     .caught = ARENA_ARRAY(arena, VariableSet, graph->scopes.count),
                     .work_left = FREE_WORK + WORK_PER_NODE * (int64_t)graph->nodes.count};
    VECTOR_RESERVE(arena, solver.usages, graph->order.count);
    collect_usages(&solver);
    for (uint32_t batch = 0; batch < batch_count; batch++) {
        report_batch(&solver, batch, blocks, liveness);
    }
    arena_release(arena, mark);
    return liveness;
}
