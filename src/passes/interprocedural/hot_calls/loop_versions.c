#include "passes/interprocedural/hot_calls/loop_versions.h"

#include "ir/alias.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "ir/promote.h"
#include "ir/tidy.h"
#include "passes/interprocedural/hot_calls/copy.h"

enum { MOST_NODES = 200, BYTES_PER_NODE = 2 };

static bool is_copied(const Graph *graph, LoopId loop, BlockId block) {
    return block != NO_BLOCK && block != EXIT_BLOCK && loop_contains(graph, loop, block) &&
           cfg_dominates(graph, graph_loop(graph, loop)->header, block);
}

static uint32_t first_position(const Graph *graph, LoopId loop) {
    return graph_block(graph, graph_loop(graph, loop)->header)->position;
}

// A landing block has one source, so it must be copied along with that.
static bool may_copy_block(const Graph *graph, LoopId loop, const Block *block) {
    const Node *const terminator = graph_node(graph, block->terminator);
    bool may_copy = block->loop == loop && !node_opens_scope(terminator) &&
                    block->scope == graph_block(graph, graph_loop(graph, loop)->header)->scope;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const BlockId target = block->edges[e].to;
        may_copy &=
            graph_block(graph, target)->kind != BLOCK_LANDING || is_copied(graph, loop, target);
    }
    return may_copy;
}

static ValueId receiver_of(const Graph *graph, const VirtualCall *call) {
    return uncast(graph, graph_node(graph, call->key)->operands[0]);
}

uint32_t loop_version_size(const Graph *graph, const VirtualCall *call) {
    const BlockId home = graph_node(graph, call->call)->block;
    const LoopId loop = graph_block(graph, home)->loop;
    const BlockId source = graph_node(graph, receiver_of(graph, call))->block;
    if (loop == NO_LOOP || graph->resume_clauses.count != 0 || !is_copied(graph, loop, home) ||
        source == NO_BLOCK || is_copied(graph, loop, source)) {
        return 0;
    }
    uint32_t size = 0;
    for (uint32_t i = first_position(graph, loop); i <= graph_loop(graph, loop)->end; i++) {
        const Block *const block = graph_block_at(graph, i);
        size += 1 + block->parameters.count + block->nodes.count + block->edge_count;
        if (size > MOST_NODES || !may_copy_block(graph, loop, block)) {
            return 0;
        }
    }
    return size * BYTES_PER_NODE;
}

// The values that leave the loop

typedef struct Leavers {
    Graph *graph;
    LoopId loop;
    VariableId *variables; // By value, or NO_INDEX.
    ValueVector reads;     // For the start of the block at hand.
} Leavers;

static void read_through_variables(Leavers *leavers, BlockId block, ValueId *uses, uint32_t count) {
    Graph *const graph = leavers->graph;
    for (uint32_t i = 0; i < count; i++) {
        const Node node = *graph_node(graph, uses[i]);
        if (!is_copied(graph, leavers->loop, node.block)) {
            continue;
        }
        VariableId *const variable = &leavers->variables[uses[i]];
        if (*variable == NO_INDEX) {
            *variable = graph->variables.count;
            VECTOR_PUSH(graph->arena, graph->variables, node.type);
            graph_append(graph, node.block,
                         (Instruction){.opcode = OP_LOCAL_SET, .index = *variable}, TYPE_NONE,
                         &uses[i], 1);
        }
        uses[i] =
            graph_add_node(graph, block, (Instruction){.opcode = OP_LOCAL_GET, .index = *variable},
                           node.type, NULL, 0);
        VECTOR_PUSH(graph->temporary, leavers->reads, uses[i]);
    }
}

// Either version may supply them, so they go through variables, for SSA construction to merge.
static void demote_leavers(Graph *graph, LoopId loop) {
    Leavers leavers = {graph, loop,
                       .variables = ARENA_ONES(graph->temporary, VariableId, graph->nodes.count)};
    for (uint32_t i = first_position(graph, loop); i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        const Block *const block = graph_block(graph, id);
        if (is_copied(graph, loop, id)) {
            continue;
        }
        leavers.reads.count = 0;
        for (uint32_t n = 0; n <= block->nodes.count; n++) {
            const Node *const user = graph_node(
                graph, n < block->nodes.count ? block->nodes.items[n] : block->terminator);
            read_through_variables(&leavers, id, user->operands, user->operand_count);
        }
        for (uint32_t e = 0; e < block->edge_count; e++) {
            read_through_variables(&leavers, id, block->edges[e].arguments,
                                   edge_argument_count(graph, &block->edges[e]));
        }
        for (uint32_t n = 0; n < block->nodes.count; n++) {
            VECTOR_PUSH(graph->temporary, leavers.reads, block->nodes.items[n]);
        }
        graph_set_nodes(graph, id, leavers.reads);
    }
}

// The two versions

// Goes on in a new block if the condition holds.
static void require(Copier *copier, ValueId condition, BlockId otherwise) {
    const BlockId block = copier->last;
    copier->last = blocks_insert(copier->inserter, block, BLOCK_PLAIN, copier->scope);
    branch_between(copier->inserter->graph, block, condition, copier->last, otherwise);
}

// None of this can trap. Repeats of it, for other calls on one receiver, are folded later.
static void test_guess(Copier *copier, const VirtualCall *call, const Guess *guess,
                       BlockId otherwise) {
    Graph *const graph = copier->inserter->graph;
    const ValueId first = graph->nodes.count;
    const ValueId receiver = receiver_of(graph, call);
    const Instruction test = {.opcode = OP_REF_TEST, .named_type = guess->receiver};
    require(copier, graph_append(graph, copier->last, test, TYPE_I32, &receiver, 1), otherwise);

    const Instruction cast = {.opcode = OP_REF_CAST, .named_type = guess->receiver};
    const ValueId object = graph_append(graph, copier->last, cast, guess->receiver, &receiver, 1);
    const Node read = *graph_node(graph, call->key);
    const ValueId key =
        graph_append(graph, copier->last, node_instruction(&read), read.type, &object, 1);
    require(copier, guess_append_test(graph, copier->last, key, guess), otherwise);
    graph_attribute(graph, first, graph_origin(graph, call->call));
}

static void copy_loop(Copier *copier, LoopId loop) {
    const Graph *const graph = copier->from;
    const uint32_t end = graph_loop(graph, loop)->end;
    BlockVector blocks = {0};
    for (uint32_t i = first_position(graph, loop); i <= end; i++) {
        if (is_copied(graph, loop, graph->order.items[i])) {
            VECTOR_PUSH(graph->temporary, blocks, graph->order.items[i]);
            copier_open_block(copier, graph->order.items[i]);
        }
    }
    for (uint32_t i = 0; i < blocks.count; i++) {
        copier_fill_block(copier, blocks.items[i]);
    }
}

static void jump_with_parameters(Graph *graph, BlockId from, BlockId to, BlockId owner) {
    const ValueVector parameters = graph_block(graph, owner)->parameters;
    ValueId *const arguments =
        ARENA_COPY(graph->arena, ValueId, parameters.items, parameters.count);
    graph_terminate_with_jump(graph, from, (Edge){from, to, arguments});
}

void loop_add_version(Graph *graph, GuessedCalls invariant, GuessedCalls others) {
    const LoopId loop = graph_block(graph, graph_node(graph, invariant.items[0].call)->block)->loop;
    const BlockId id = graph_loop(graph, loop)->header;
    const Block header = *graph_block(graph, id);
    demote_leavers(graph, loop);

    BlockInserter inserter = {.graph = graph};
    Copier copier = {graph, &inserter, header.scope,
                     .last = graph->order.items[header.position - 1]};
    const BlockId fork = copier_open_block(&copier, id);
    const BlockId otherwise = blocks_insert(&inserter, fork, BLOCK_PLAIN, header.scope);
    jump_with_parameters(graph, otherwise, id, fork);
    for (uint32_t i = 0; i < header.incoming_count; i++) {
        if (!cfg_is_back_edge(graph, header.incoming[i])) {
            header.incoming[i]->to = fork;
        }
    }
    for (uint32_t i = 0; i < invariant.count; i++) {
        VirtualCall call;
        virtual_call_match(graph, invariant.items[i].call, &call);
        test_guess(&copier, &call, &invariant.items[i].guess, otherwise);
    }
    const BlockId preheader = copier.last;
    copy_loop(&copier, loop);
    jump_with_parameters(graph, preheader, copier_block(&copier, id), fork);
    for (uint32_t i = 0; i < invariant.count; i++) {
        call_make_direct(graph_node(graph, copier_value(&copier, invariant.items[i].call)),
                         invariant.items[i].guess.target);
    }
    for (uint32_t i = 0; i < others.count; i++) {
        others.items[i].call = copier_value(&copier, others.items[i].call);
    }
    blocks_finish(&inserter);
    graph_promote_variables(graph);
    graph_tidy(graph);
}
