// If-conversion, branch simplification and block merging. Branches are visited from the last to the
// first, so that an inner `if` is a `select` by the time the outer one is looked at. Blocks are
// then merged in order.
#include "ir/cfg.h"
#include "ir/comparisons.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/fold.h"
#include "passes/function/control/control.h"

// A `select` computes both arms, so they must be short.
enum { MOST_SPECULATED_NODES = 2, MOST_SPECULATED_FOR_SIZE = 6 };

// Tables

// Drops the last cases where the default serves, and edges that repeat another or are left unused.
static bool compact_table(Graph *graph, Block *block, uint32_t *edge_to_block) {
    Node *const table = graph_node(graph, block->terminator);
    const ArenaMark mark = arena_mark(graph->temporary);
    uint32_t *const renumbered = ARENA_ARRAY(graph->temporary, uint32_t, block->edge_count);
    uint32_t kept = 0;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        uint32_t *const known = &edge_to_block[block->edges[e].to];
        if (*known >= kept || !edges_are_equal(graph, &block->edges[*known], &block->edges[e])) {
            *known = kept;
            block->edges[kept++] = block->edges[e];
        }
        renumbered[e] = *known;
    }
    const uint32_t old_size = table->index + block->edge_count;
    for (uint32_t i = 0; i < table->index; i++) {
        table->cases[i] = renumbered[table->cases[i]];
    }
    while (table->index > 1 && table->cases[table->index - 2] == table->cases[table->index - 1]) {
        table->index--;
    }
    graph->cfg_is_stale |= kept != block->edge_count;
    block->edge_count = kept;
    arena_release(graph->temporary, mark);
    return table->index + kept != old_size;
}

static bool simplify_table(Graph *graph, BlockId id, uint32_t *edge_to_block) {
    Block *const block = graph_block(graph, id);
    const bool changed = compact_table(graph, block, edge_to_block);
    if (block->edge_count == 1) {
        graph_terminate_with_jump(graph, id, block->edges[0]);
        return true;
    }
    return changed;
}

// Selects

// Whether the edge leads to a block that only computes a few values, safely and quickly, and ends
// with `terminator`.
static inline bool leads_to_speculable_arm(const Graph *graph, const Edge *edge,
                                           uint32_t most_nodes, Opcode terminator) {
    const Block *const arm = graph_block(graph, edge->to);
    // A speculated node also runs on the other path, where watched locals would contradict its
    // source location.
    most_nodes = graph->trace.is_watched != NULL ? 0 : most_nodes;
    if (arm->kind != BLOCK_PLAIN || arm->incoming_count != 1 || arm->parameters.count != 0 ||
        arm->nodes.count > most_nodes || graph_node(graph, arm->terminator)->opcode != terminator) {
        return false;
    }
    for (uint32_t i = 0; i < arm->nodes.count; i++) {
        const Node *const node = graph_node(graph, arm->nodes.items[i]);
        if ((node_effects(graph, node) & ~(Effects)READS_GLOBAL) != 0 ||
            (node_traits(node) & (TRAPS | SLOW)) != 0) {
            return false;
        }
    }
    return true;
}

// A diamond or a triangle whose sides differ in at most one argument.
static bool branch_to_select(const PassRun *run, Graph *graph, BlockId id) {
    const uint32_t most_nodes =
        run->options->shrink_level != 0 ? MOST_SPECULATED_FOR_SIZE : MOST_SPECULATED_NODES;
    const Edge *const edges = graph_block(graph, id)->edges;
    const Edge *sides[2];
    for (uint32_t e = 0; e < 2; e++) {
        sides[e] = leads_to_speculable_arm(graph, &edges[e], most_nodes, OP_BR)
                       ? graph_block(graph, edges[e].to)->edges
                       : &edges[e];
    }
    if (sides[0]->to != sides[1]->to) {
        return false;
    }
    const ValueVector parameters = graph_block(graph, sides[0]->to)->parameters;
    uint32_t differing = NO_INDEX;
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (sides[0]->arguments[i] != sides[1]->arguments[i]) {
            if (differing != NO_INDEX) {
                return false;
            }
            differing = i;
        }
    }
    for (uint32_t e = 0; e < 2; e++) {
        if (sides[e] != &edges[e]) {
            graph_move_nodes(graph, edges[e].to, id);
        }
    }
    if (differing != NO_INDEX) {
        const ValueId operands[] = {sides[0]->arguments[differing], sides[1]->arguments[differing],
                                    graph_terminator(graph, id)->operands[0]};
        const ValueType type = graph_node(graph, parameters.items[differing])->type;
        sides[0]->arguments[differing] =
            graph_append(graph, id, (Instruction){.opcode = OP_SELECT}, type, operands, 3);
        graph_set_origin(graph, sides[0]->arguments[differing],
                         graph_origin(graph, graph_block(graph, id)->terminator) &
                             ~ORIGIN_INVERTED);
    }
    graph_terminate_with_jump(graph, id, *sides[0]);
    return true;
}

// Conditions

// Whether the branch takes this edge on a true condition, or could do so at no cost.
static bool may_aim_at(const Graph *graph, BlockId id, uint32_t edge) {
    const ValueId condition = graph_terminator(graph, id)->operands[0];
    return edge == 0 || (graph_use_count(graph, condition) == 1 &&
                         opcode_negated(graph_node(graph, condition)->opcode) != OP_NOP);
}

static ValueId aim_at(Graph *graph, BlockId id, uint32_t edge) {
    const ValueId condition = graph_terminator(graph, id)->operands[0];
    Node *const node = graph_node(graph, condition);
    node->opcode = edge == 0 ? node->opcode : (uint16_t)opcode_negated(node->opcode);
    return condition;
}

// br_if l (a); br_if l (b)  =>  br_if l (a | b), which is a byte shorter and always computes b
static bool join_conditions(const PassRun *run, Graph *graph, BlockId id) {
    if (run->options->shrink_level < 2 || run->options->goal == GOAL_DOWNLOAD) {
        return false;
    }
    const Block *const block = graph_block(graph, id);
    const uint32_t most_nodes =
        block->loop != NO_LOOP ? MOST_SPECULATED_NODES : MOST_SPECULATED_FOR_SIZE;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t first = i / 2;
        const uint32_t second = i % 2;
        const BlockId next = block->edges[!first].to;
        const Block *const later = graph_block(graph, next);
        if (later->edge_count != 2 || later->edges[second].to != block->edges[first].to ||
            later->scope != block->scope ||
            !leads_to_speculable_arm(graph, &block->edges[!first], most_nodes, OP_BR_IF) ||
            !edges_are_equal(graph, &block->edges[first], &later->edges[second]) ||
            !may_aim_at(graph, id, first) || !may_aim_at(graph, next, second)) {
            continue;
        }
        const ValueId operands[] = {aim_at(graph, id, first), aim_at(graph, next, second)};
        const Edge edges[] = {block->edges[first],
                              {id, later->edges[!second].to, later->edges[!second].arguments}};
        graph_move_nodes(graph, next, id);
        const ValueId either =
            graph_append(graph, id, (Instruction){.opcode = OP_I32_OR}, TYPE_I32, operands, 2);
        graph_set_origin(graph, either, graph_origin(graph, block->terminator) & ~ORIGIN_INVERTED);
        memcpy(graph_terminate(graph, id, (Instruction){.opcode = OP_BR_IF}, &either, 1, 2), edges,
               sizeof edges);
        return true;
    }
    return false;
}

// Traps

static bool only_traps(const Graph *graph, BlockId id) {
    const Block *const block = graph_block(graph, id);
    return block->nodes.count == 0 &&
           graph_node(graph, block->terminator)->opcode == OP_UNREACHABLE;
}

// If traps never happen, neither does a branch to one.
static bool avoid_trap(Graph *graph, BlockId id) {
    const Edge *const edges = graph_block(graph, id)->edges;
    for (uint32_t e = 0; e < 2; e++) {
        if (only_traps(graph, edges[e].to)) {
            graph_terminate_with_jump(graph, id, edges[!e]);
            return true;
        }
    }
    return false;
}

// Chains

// Takes in the target of the block's jump, if nothing else leads there.
static bool absorb_successor(Graph *graph, BlockId id) {
    Block *const block = graph_block(graph, id);
    if (graph_node(graph, block->terminator)->opcode != OP_BR) {
        return false;
    }
    const Edge jump = block->edges[0];
    Block *const next = graph_block(graph, jump.to);
    if (next->kind != BLOCK_PLAIN || next->incoming_count != 1 || next->scope != block->scope) {
        return false;
    }
    for (uint32_t i = 0; i < next->parameters.count; i++) {
        graph_forward(graph, next->parameters.items[i], jump.arguments[i]);
    }
    graph_move_nodes(graph, jump.to, id);
    block->terminator = next->terminator;
    block->edges = next->edges;
    block->edge_count = next->edge_count;
    graph_node(graph, block->terminator)->block = id;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        block->edges[e].from = id;
    }
    next->position = NO_INDEX;
    graph->cfg_is_stale = true;
    return true;
}

bool simplify_branches(const PassRun *run, Graph *graph) {
    uint32_t *const edge_to_block = ARENA_ONES(graph->temporary, uint32_t, graph->blocks.count);
    bool changed = false;
    for (uint32_t i = graph->order.count; i-- > 0;) {
        const BlockId id = graph->order.items[i];
        const Node *const branch = graph_terminator(graph, id);
        if ((branch->opcode != OP_BR_IF && branch->opcode != OP_BR_TABLE) ||
            !pass_may_rewrite(run)) {
            continue;
        }
        const uint32_t taken = fold_branch(graph, branch, branch->operands[0]);
        if (taken != NO_INDEX) {
            changed |= graph_decide_branch(graph, id, taken);
        } else if (branch->opcode == OP_BR_TABLE) {
            changed |= simplify_table(graph, id, edge_to_block);
        } else {
            changed |= branch_to_select(run, graph, id) ||
                       (run->options->traps_never_happen && avoid_trap(graph, id)) ||
                       join_conditions(run, graph, id);
        }
    }
    cfg_analyze(graph);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        while (graph_block(graph, id)->position != NO_INDEX && absorb_successor(graph, id)) {
            changed = true;
        }
    }
    return changed;
}
