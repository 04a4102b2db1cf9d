// Pruned SSA, for 64 variables at a time so that a set of them is one word. A block needs a
// parameter for a variable that is live there and is written, or merged, on the dominator-tree path
// between its own dominator and one of its predecessors. Path compression makes that near-linear,
// where dominance frontiers can be quadratic.
#include "ir/promote.h"

#include "ir/cfg.h"
#include "support/bits.h"
#include "support/budget.h"

enum { BATCH_SIZE = 64, WORK_PER_NODE = BUDGET(48, 1), FREE_WORK = BUDGET(1 << 16, 0) };
// Every later step pays for each argument, so those have a tighter budget of their own.
enum { ARGUMENTS_PER_NODE = 1, ARGUMENTS_PER_VARIABLE = 8, FREE_ARGUMENTS = 1 << 17 };
// Past the budget, a variable is still promoted if it is live in so few blocks for each access.
enum { SHORT_LIFE = 16 };

typedef uint64_t VariableSet;

// A write, or a read that no write in the same block precedes.
typedef struct Access {
    VariableId variable;
    uint32_t position : 31; // Of the block.
    uint32_t is_write : 1;
    uint32_t next; // In the same batch.
} Access;

// What one batch knows of the block at some position.
typedef struct BlockSets {
    VariableSet read;
    VariableSet written;
    VariableSet live;    // On entry.
    VariableSet changed; // On the tree path from here up to, and not including, `ancestor`.
    VariableSet merged;  // Those that need a parameter here.
    uint32_t ancestor;   // NO_INDEX until the block is linked to its dominator.
} BlockSets;

typedef enum Fate { FATE_LOCAL, FATE_CROSSES_BLOCKS, FATE_STAYS } Fate;

typedef struct Promotion {
    Graph *graph;
    uint8_t *fates; // By variable.
    uint8_t *bits;  // By variable: its place in its batch.
    IndexVector crossing;
    VECTOR(Access) accesses;
    BlockSets *sets;
    bool holds_stamps;  // The budget is spent, and `sets` serves one variable at a time.
    BlockVector merges; // The blocks that need parameters for this batch.
    uint32_t *path;
    uint32_t *old_parameter_counts; // By position.
    int64_t work_left;
    uint64_t arguments_left;
} Promotion;

static uint32_t position_of(const Graph *graph, BlockId block) {
    return graph_block(graph, block)->position;
}

static void collect_accesses(Promotion *promotion) {
    const Graph *const graph = promotion->graph;
    Arena *const arena = graph->temporary;
    uint32_t *const last_written = ARENA_ONES(arena, uint32_t, graph->variables.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        promotion->old_parameter_counts[position] = block->parameters.count;
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            const Node *const node = graph_node(graph, block->nodes.items[i]);
            const bool is_write = node->opcode == OP_LOCAL_SET;
            if ((!is_write && node->opcode != OP_LOCAL_GET) ||
                last_written[node->index] == position) {
                continue;
            }
            if (is_write) {
                last_written[node->index] = position;
            } else if (promotion->fates[node->index] == FATE_LOCAL) {
                promotion->fates[node->index] = FATE_CROSSES_BLOCKS;
                VECTOR_PUSH(arena, promotion->crossing, node->index);
            }
            VECTOR_PUSH(arena, promotion->accesses,
                        (Access){node->index, position & INT32_MAX, is_write, NO_INDEX});
        }
    }
}

// Returns the first access of each batch.
static uint32_t *split_into_batches(Promotion *promotion, uint32_t batch_count) {
    Arena *const arena = promotion->graph->temporary;
    uint32_t *const batches = ARENA_ARRAY(arena, uint32_t, promotion->graph->variables.count);
    for (uint32_t i = 0; i < promotion->crossing.count; i++) {
        batches[promotion->crossing.items[i]] = i / BATCH_SIZE;
        promotion->bits[promotion->crossing.items[i]] = i % BATCH_SIZE;
    }
    uint32_t *const firsts = ARENA_ONES(arena, uint32_t, batch_count);
    for (uint32_t i = 0; i < promotion->accesses.count; i++) {
        Access *const access = &promotion->accesses.items[i];
        if (promotion->fates[access->variable] == FATE_CROSSES_BLOCKS) {
            access->next = firsts[batches[access->variable]];
            firsts[batches[access->variable]] = i;
        }
    }
    return firsts;
}

// Returns false if the budget ran out.
static bool find_live_variables(Promotion *promotion) {
    const Graph *const graph = promotion->graph;
    BlockSets *const sets = promotion->sets;
    for (bool again = true; again;) {
        if (promotion->work_left < 0) {
            return false;
        }
        again = false;
        for (uint32_t position = graph->order.count; position-- > 0;) {
            const Block *const block = graph_block_at(graph, position);
            VariableSet live = 0;
            for (uint32_t e = 0; e < block->edge_count; e++) {
                live |= sets[position_of(graph, block->edges[e].to)].live;
            }
            live = (live & ~sets[position].written) | sets[position].read;
            again |= live != sets[position].live &&
                     cfg_is_loop_header(graph, graph->order.items[position]);
            sets[position].live = live;
            promotion->work_left -= 1 + block->edge_count;
        }
    }
    return true;
}

// Those written in a `try` and live in one of its handlers. The others that are live there have the
// value from before the `try`, which is what the handler's edge gives them.
static VariableSet find_variables_seen_by_handlers(Promotion *promotion) {
    const Graph *const graph = promotion->graph;
    const ArenaMark mark = arena_mark(graph->temporary);
    VariableSet *const watched = ARENA_ZEROS(graph->temporary, VariableSet, graph->scopes.count);
    VariableSet seen = 0;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        seen |= promotion->sets[position].written & watched[block->scope];
        if (!node_opens_scope(graph_node(graph, block->terminator))) {
            continue;
        }
        VariableSet live = watched[block->scope];
        for (uint32_t e = 1; e < block->edge_count; e++) {
            const Block *const handler = graph_block(graph, block->edges[e].to);
            live |= promotion->sets[handler->position].live;
            watched[handler->scope] = watched[block->scope];
        }
        watched[graph_block(graph, block->edges[0].to)->scope] = live;
    }
    arena_release(graph->temporary, mark);
    return seen;
}

// What changes on the path from a block up to the highest block linked above it, inclusive.
static VariableSet changed_on_path(const Promotion *promotion, uint32_t position) {
    BlockSets *const sets = promotion->sets;
    uint32_t length = 0;
    for (; sets[position].ancestor != NO_INDEX; position = sets[position].ancestor) {
        promotion->path[length++] = position;
    }
    VariableSet changed = 0;
    while (length-- > 0) {
        BlockSets *const step = &sets[promotion->path[length]];
        changed |= step->changed;
        step->changed = changed;
        step->ancestor = position;
    }
    return changed | sets[position].changed;
}

static void find_merged(Promotion *promotion, BlockId id, VariableSet promoted) {
    const Graph *const graph = promotion->graph;
    const Block *const block = graph_block(graph, id);
    BlockSets *const sets = &promotion->sets[block->position];
    VariableSet merged = 0;
    for (uint32_t i = 0; block->incoming_count > 1 && i < block->incoming_count; i++) {
        const BlockId source = block->incoming[i]->from;
        if (source != block->dominator) {
            merged |= changed_on_path(promotion, position_of(graph, source));
        }
    }
    sets->merged = merged & sets->live & promoted;
    sets->changed |= sets->merged;
    if (sets->merged != 0) {
        VECTOR_PUSH(graph->temporary, promotion->merges, id);
    }
}

// Goes up the dominator tree. The children of a block are handled in order, since one may lead to a
// later one, and only then are they linked to their parent.
static void find_merges(Promotion *promotion, VariableSet promoted) {
    const Graph *const graph = promotion->graph;
    promotion->merges.count = 0;
    for (uint32_t rank = graph->order.count; rank-- > 0;) {
        const Block *const parent = graph_block(graph, graph->preorder.items[rank]);
        const uint32_t end = rank + parent->tree_size;
        for (uint32_t child = rank + 1; child < end;
             child += graph_block(graph, graph->preorder.items[child])->tree_size) {
            find_merged(promotion, graph->preorder.items[child], promoted);
        }
        for (uint32_t child = rank + 1; child < end;
             child += graph_block(graph, graph->preorder.items[child])->tree_size) {
            promotion->sets[position_of(graph, graph->preorder.items[child])].ancestor =
                parent->position;
        }
    }
}

// If the budget of block arguments is too small for all: the variables that take more than their
// share of it.
static VariableSet find_costly_variables(const Promotion *promotion) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < promotion->merges.count; i++) {
        const Block *const block = graph_block(promotion->graph, promotion->merges.items[i]);
        total +=
            (uint64_t)count_ones(promotion->sets[block->position].merged) * block->incoming_count;
    }
    if (total <= promotion->arguments_left) {
        return 0;
    }
    const uint64_t share = ARGUMENTS_PER_VARIABLE + promotion->arguments_left / BATCH_SIZE;
    uint64_t costs[BATCH_SIZE] = {0};
    VariableSet costly = 0;
    for (uint32_t i = 0; i < promotion->merges.count; i++) {
        const Block *const block = graph_block(promotion->graph, promotion->merges.items[i]);
        for (VariableSet left = promotion->sets[block->position].merged & ~costly; left != 0;
             left &= left - 1) {
            const uint32_t bit = count_trailing_zeros(left);
            costs[bit] += block->incoming_count;
            costly |= (VariableSet)(costs[bit] > share) << bit;
        }
    }
    return costly;
}

static void add_parameter(Promotion *promotion, BlockId id, VariableId variable) {
    Graph *const graph = promotion->graph;
    const ValueId parameter = graph_add_parameter(graph, id, graph->variables.items[variable]);
    graph_node(graph, parameter)->second = variable;
    graph_note_variable(graph, parameter, variable);
    const uint32_t cost = graph_block(graph, id)->incoming_count;
    promotion->arguments_left -=
        cost < promotion->arguments_left ? cost : promotion->arguments_left;
}

static void place_parameters(Promotion *promotion, const VariableId *batch, VariableSet promoted) {
    const Graph *const graph = promotion->graph;
    for (uint32_t i = 0; i < promotion->merges.count; i++) {
        const BlockId id = promotion->merges.items[i];
        for (VariableSet left = promotion->sets[position_of(graph, id)].merged & promoted;
             left != 0; left &= left - 1) {
            add_parameter(promotion, id, batch[count_trailing_zeros(left)]);
        }
    }
}

// Walks back from the reads of one variable to its writes, and lists in `path` where it is live on
// entry. Returns how many places those are, or NO_INDEX if it lives long or a handler reads it.
static uint32_t find_short_life(const Promotion *promotion, VariableId variable, uint32_t first) {
    const Graph *const graph = promotion->graph;
    BlockSets *const sets = promotion->sets;
    const VariableSet stamp = (VariableSet)variable + 1; // It stands in for a set.
    uint32_t count = 0;
    int64_t work_left = 0;
    for (uint32_t i = first; i != NO_INDEX; i = promotion->accesses.items[i].next) {
        const Access access = promotion->accesses.items[i];
        if (access.variable != variable) {
            continue;
        }
        work_left += SHORT_LIFE;
        if (access.is_write) {
            sets[access.position].written = stamp;
        } else if (sets[access.position].live != stamp) {
            sets[access.position].live = stamp;
            promotion->path[count++] = access.position;
        }
    }
    for (uint32_t next = 0; next < count; next++) {
        const BlockId id = graph->order.items[promotion->path[next]];
        const Block *const block = graph_block(graph, id);
        work_left -= block->incoming_count;
        if (work_left < 0 || cfg_is_handler(graph, id)) {
            return NO_INDEX;
        }
        for (uint32_t i = 0; i < block->incoming_count; i++) {
            const uint32_t source = position_of(graph, block->incoming[i]->from);
            if (sets[source].written != stamp && sets[source].live != stamp) {
                sets[source].live = stamp;
                promotion->path[count++] = source;
            }
        }
    }
    return count;
}

// For a batch that the budget does not reach, in time that does not depend on the size of the
// graph. A variable gets a parameter at every merge where it is live, and tidying removes those to
// spare.
static VariableSet promote_short_lived(Promotion *promotion, const VariableId *batch, uint32_t size,
                                       uint32_t first) {
    const Graph *const graph = promotion->graph;
    if (!promotion->holds_stamps) {
        memset(promotion->sets, 0, graph->order.count * sizeof(BlockSets));
        promotion->holds_stamps = true;
    }
    VariableSet promoted = 0;
    for (uint32_t bit = 0; bit < size; bit++) {
        const uint32_t count = find_short_life(promotion, batch[bit], first);
        promoted |= (VariableSet)(count != NO_INDEX) << bit;
        for (uint32_t i = 0; count != NO_INDEX && i < count; i++) {
            if (graph_block_at(graph, promotion->path[i])->incoming_count > 1) {
                add_parameter(promotion, graph->order.items[promotion->path[i]], batch[bit]);
            }
        }
    }
    return promoted;
}

// Returns the variables of the batch that are promoted.
static VariableSet promote_batch(Promotion *promotion, const VariableId *batch, uint32_t size,
                                 uint32_t first) {
    const Graph *const graph = promotion->graph;
    if (promotion->work_left < 0) {
        return promote_short_lived(promotion, batch, size, first);
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        promotion->sets[i] = (BlockSets){.ancestor = NO_INDEX};
    }
    for (uint32_t i = first; i != NO_INDEX; i = promotion->accesses.items[i].next) {
        const Access access = promotion->accesses.items[i];
        const VariableSet bit = (VariableSet)1 << promotion->bits[access.variable];
        BlockSets *const sets = &promotion->sets[access.position];
        *(access.is_write ? &sets->written : &sets->read) |= bit;
        sets->changed = sets->written;
    }
    if (!find_live_variables(promotion)) {
        return promote_short_lived(promotion, batch, size, first);
    }
    VariableSet promoted =
        graph->scopes.count > 1 ? ~find_variables_seen_by_handlers(promotion) : UINT64_MAX;
    find_merges(promotion, promoted);
    promoted &= ~find_costly_variables(promotion);
    place_parameters(promotion, batch, promoted);
    promotion->work_left -= 2 * (int64_t)graph->order.count;
    return promoted;
}

typedef struct Shadowed {
    VariableId variable;
    ValueId value;
    uint32_t until; // The tree rank at which the variable has this value again.
} Shadowed;

typedef struct Renamer {
    Promotion *promotion;
    ValueId *values; // By variable; NO_VALUE while it has its initial zero.
    VECTOR(Shadowed) shadowed;
} Renamer;

static ValueId current_value(const Renamer *renamer, VariableId variable) {
    Graph *const graph = renamer->promotion->graph;
    const ValueId value = renamer->values[variable];
    return value != NO_VALUE ? value : graph_default_value(graph, graph->variables.items[variable]);
}

static void assign(Renamer *renamer, const Block *block, VariableId variable, ValueId value) {
    if (renamer->promotion->fates[variable] != FATE_LOCAL) {
        VECTOR_PUSH(
            renamer->promotion->graph->temporary, renamer->shadowed,
            (Shadowed){variable, renamer->values[variable], block->tree_rank + block->tree_size});
    }
    renamer->values[variable] = value;
}

static void extend_arguments(const Renamer *renamer, Edge *edge) {
    Graph *const graph = renamer->promotion->graph;
    const Block *const target = graph_block(graph, edge->to);
    const uint32_t old_count = renamer->promotion->old_parameter_counts[target->position];
    if (old_count == target->parameters.count) {
        return;
    }
    ValueId *const arguments = ARENA_ARRAY(graph->arena, ValueId, target->parameters.count);
    memcpy(arguments, edge->arguments, old_count * sizeof(ValueId));
    for (uint32_t i = old_count; i < target->parameters.count; i++) {
        const Node *const parameter = graph_node(graph, target->parameters.items[i]);
        arguments[i] = current_value(renamer, (VariableId)parameter->second);
    }
    edge->arguments = arguments;
}

static void rename_block(Renamer *renamer, Block *block) {
    const Promotion *const promotion = renamer->promotion;
    Graph *const graph = promotion->graph;
    for (uint32_t i = promotion->old_parameter_counts[block->position]; i < block->parameters.count;
         i++) {
        const ValueId parameter = block->parameters.items[i];
        assign(renamer, block, (VariableId)graph_node(graph, parameter)->second, parameter);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        const ValueId value = block->nodes.items[i];
        const Node *const node = graph_node(graph, value);
        const bool is_access = node->opcode == OP_LOCAL_GET || node->opcode == OP_LOCAL_SET;
        if (!is_access || promotion->fates[node->index] == FATE_STAYS) {
            block->nodes.items[kept++] = value;
        } else if (node->opcode == OP_LOCAL_SET) {
            assign(renamer, block, node->index, graph_resolve(graph, node->operands[0]));
        } else {
            graph_forward(graph, value, current_value(renamer, node->index));
        }
    }
    block->nodes.count = kept;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        extend_arguments(renamer, &block->edges[e]);
    }
}

static void rename_variables(Promotion *promotion) {
    const Graph *const graph = promotion->graph;
    Renamer renamer = {.promotion = promotion,
                       .values = ARENA_ONES(graph->temporary, ValueId, graph->variables.count)};
    const ValueVector parameters = graph_block(graph, ENTRY_BLOCK)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        renamer.values[i] = parameters.items[i];
    }
    for (uint32_t rank = 0; rank < graph->order.count; rank++) {
        while (renamer.shadowed.count != 0 && VECTOR_LAST(renamer.shadowed).until <= rank) {
            const Shadowed shadowed = VECTOR_POP(renamer.shadowed);
            renamer.values[shadowed.variable] = shadowed.value;
        }
        rename_block(&renamer, graph_block(graph, graph->preorder.items[rank]));
    }
}

void graph_promote_variables(Graph *graph) {
    cfg_analyze(graph);
    Arena *const arena = graph->temporary;
    const ArenaMark mark = arena_mark(arena);
    Promotion promotion = {
        .graph = graph,
        .fates = ARENA_ZEROS(arena, uint8_t, graph->variables.count),
        .bits = ARENA_ARRAY(arena, uint8_t, graph->variables.count),
        .sets = ARENA_ARRAY(arena, BlockSets, graph->order.count),
        .path = ARENA_ARRAY(arena, uint32_t, graph->order.count),
        .old_parameter_counts = ARENA_ARRAY(arena, uint32_t, graph->order.count),
        .work_left = FREE_WORK + WORK_PER_NODE * (int64_t)graph->nodes.count,
        .arguments_left = FREE_ARGUMENTS + ARGUMENTS_PER_NODE * (uint64_t)graph->nodes.count,
    };
    for (VariableId id = 0; graph->trace.is_watched != NULL && id < graph->variables.count; id++) {
        promotion.fates[id] = trace_watches(&graph->trace, id) ? FATE_STAYS : FATE_LOCAL;
    }
    collect_accesses(&promotion);

    const uint32_t batch_count = (promotion.crossing.count + BATCH_SIZE - 1) / BATCH_SIZE;
    const uint32_t *const firsts = split_into_batches(&promotion, batch_count);
    for (uint32_t batch = 0; batch < batch_count; batch++) {
        const VariableId *const members = promotion.crossing.items + (size_t)batch * BATCH_SIZE;
        const uint32_t size = min_u32(BATCH_SIZE, promotion.crossing.count - batch * BATCH_SIZE);
        VariableSet staying =
            ~promote_batch(&promotion, members, size, firsts[batch]) & low_bits(size);
        for (; staying != 0; staying &= staying - 1) {
            promotion.fates[members[count_trailing_zeros(staying)]] = FATE_STAYS;
        }
    }
    rename_variables(&promotion);
    arena_release(arena, mark);
}
