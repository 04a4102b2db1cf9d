// Decides how values cross edges: on the operand stack, as the result of a construct, or in a
// local.
#include "backend/lowering.h"
#include "ir/cfg.h"
#include "support/bits.h"

static bool is_entered_by_table(const Graph *graph, const Block *block) {
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        if (graph_terminator(graph, block->incoming[i]->from)->opcode == OP_BR_TABLE) {
            return true;
        }
    }
    return false;
}

// A `br_table` gives all its targets the same values, so ours carry none. One that returns some
// goes through a block of its own.
static void split_table_returns(Graph *graph) {
    const Block exit = *graph_block(graph, EXIT_BLOCK);
    if (exit.parameters.count == 0 || exit.position == NO_INDEX) {
        return;
    }
    for (uint32_t i = 0; i < exit.incoming_count; i++) {
        Edge *const edge = exit.incoming[i];
        if (graph_terminator(graph, edge->from)->opcode == OP_BR_TABLE) {
            const BlockId block =
                graph_add_block(graph, BLOCK_PLAIN, graph_block(graph, edge->from)->scope);
            graph_terminate_with_jump(graph, block, *edge);
            edge->to = block;
            VECTOR_LAST(graph->order) = block;
            VECTOR_PUSH(graph->arena, graph->order, EXIT_BLOCK);
        }
    }
    cfg_analyze(graph);
}

// Whether a landing block that is named by a label does nothing but pass its parameter on.
static bool only_passes_on(const Graph *graph, const Edge *edge) {
    const Block *const block = graph_block(graph, edge->from);
    if (block->kind != BLOCK_LANDING || block->nodes.count != 0 ||
        graph_node(graph, block->terminator)->opcode != OP_BR ||
        block->parameters.count != graph_block(graph, edge->to)->parameters.count ||
        (block->parameters.count != 0 && edge->arguments[0] != block->parameters.items[0])) {
        return false;
    }
    const Edge *const arrival = block->incoming[0];
    const Block *const source = graph_block(graph, arrival->from);
    const Opcode opcode = graph_node(graph, source->terminator)->opcode;
    // The label of a `resume` must name the type of its continuation: `contref` will not do.
    const ValueVector taken = graph_block(graph, edge->to)->parameters;
    if (opcode_resumes(opcode) && taken.count != 0 &&
        !type_names_id(graph_node(graph, taken.items[0])->type)) {
        return false;
    }
    return opcode != OP_TRY &&
           arrival != &source->edges[opcode == OP_TRY_TABLE ? 0 : source->edge_count - 1];
}

// Lets a `br_on_*` or a clause name its final target. That then takes its one parameter on
// the stack, from every edge.
static void bypass_landings(Lowering *lowering) {
    Graph *const graph = lowering->graph;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        const Block *const block = graph_block(graph, id);
        const uint32_t count = block->parameters.count;
        if (count > 1 ||
            (count == 1 && (cfg_is_loop_header(graph, id) || is_entered_by_table(graph, block)))) {
            continue;
        }
        for (uint32_t e = 0; block->kind != BLOCK_LANDING && e < block->incoming_count; e++) {
            const Edge *const edge = block->incoming[e];
            if (only_passes_on(graph, edge)) {
                graph_block(graph, edge->from)->incoming[0]->to = id;
                lowering->placements[id].stacked_count = count;
                graph->cfg_is_stale = true;
            }
        }
    }
    cfg_analyze(graph);
}

// Where a value is used, by the positions of blocks.
typedef struct Usage {
    uint32_t last;
    uint32_t first_as_operand; // NO_INDEX if it is only ever an argument.
} Usage;

static void note_operands(const Node *node, Usage *usages, uint32_t position) {
    for (uint32_t i = 0; i < node->operand_count; i++) {
        Usage *const usage = &usages[node->operands[i]];
        usage->last = position;
        usage->first_as_operand = min_u32(usage->first_as_operand, position);
    }
}

static Usage *find_usages(const Graph *graph) {
    Usage *const usages = ARENA_ONES(graph->temporary, Usage, graph->nodes.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            note_operands(graph_node(graph, block->nodes.items[i]), usages, position);
        }
        note_operands(graph_node(graph, block->terminator), usages, position);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            const Edge *const edge = &block->edges[e];
            const Node returned = {.operands = edge->arguments,
                                   .operand_count = (uint16_t)edge_argument_count(graph, edge)};
            if (edge->to == EXIT_BLOCK) {
                note_operands(&returned, usages, position);
                continue;
            }
            for (uint32_t i = edge_argument_count(graph, edge); i-- > 0;) {
                usages[edge->arguments[i]].last = position;
            }
        }
    }
    return usages;
}

// The bytes saved on one edge if a parameter travels on the stack. An access to a local takes two.
static int32_t saving_on_edge(const Lowering *lowering, const Usage *usages, Edge *const *incoming,
                              uint32_t index) {
    const Graph *const graph = lowering->graph;
    const Edge *const edge = *incoming;
    const Block *const source = graph_block(graph, edge->from);
    const Block *const target = graph_block(graph, edge->to);
    const ValueId argument = edge->arguments[index];
    const Node *const node = graph_node(graph, argument);

    // A conditional edge needs an `else` or a `drop`; if it makes copies too, a whole `if`.
    int32_t saving = 0;
    if (source->edge_count > 1) {
        saving = target->parameters.count == 1 || edge->from == target->dominator ? -1 : -3;
    }
    if (node_is_constant(node)) {
        // The local probably holds this constant already: from the previous edge or, for a zero
        // outside loops, from the start.
        const bool is_free =
            (constant_is_default(node) && source->loop == NO_LOOP) ||
            (incoming != target->incoming && incoming[-1]->arguments[index] == argument);
        return saving + (is_free ? -2 : 2);
    }
    if (graph_use_count(graph, argument) == 1 && node->block == edge->from &&
        (node->opcode != OP_PARAMETER ||
         parameter_is_stacked(&lowering->placements[edge->from], node->index))) {
        return saving + 2;
    }
    // An argument that outlives the edge cannot share the parameter's local, so it needs a copy.
    return saving + (usages[argument].last >= target->position ? 2 : -2);
}

static int32_t saving_at_target(const Graph *graph, const Usage *usages, const Block *block,
                                ValueId parameter) {
    const Usage usage = usages[parameter];
    if (graph_use_count(graph, parameter) == 1 && usage.last == block->position) {
        return usage.first_as_operand == block->position ? 2 : 0;
    }
    return usage.first_as_operand == block->position ? 0 : -2;
}

static void choose_result(Lowering *lowering, const Usage *usages, BlockId id) {
    const Graph *const graph = lowering->graph;
    const Block *const block = graph_block(graph, id);
    int32_t best = 0;
    for (uint32_t index = 0; index < block->parameters.count; index++) {
        int32_t saving = saving_at_target(graph, usages, block, block->parameters.items[index]);
        for (uint32_t e = 0; e < block->incoming_count; e++) {
            saving += saving_on_edge(lowering, usages, &block->incoming[e], index);
        }
        if (saving > best) {
            best = saving;
            lowering->placements[id].first_stacked = index;
            lowering->placements[id].stacked_count = 1;
        }
    }
}

static ValueId *find_operand_from(const Graph *graph, const Node *user, BlockId source) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const Node *const operand = graph_node(graph, user->operands[i]);
        if (operand->block == source && operand->type != TYPE_TUPLE &&
            graph_use_count(graph, user->operands[i]) == 1) {
            return &user->operands[i];
        }
    }
    return NULL;
}

// A block that is the one way out of a `try` has no parameters, yet a value can only stay on the
// stack there as the result of that `try`. So the first such value becomes a parameter.
static void pass_result_out_of_scope(Lowering *lowering, BlockId id) {
    Graph *const graph = lowering->graph;
    const Block *const block = graph_block(graph, id);
    Edge *const edge = block->incoming[0];
    const Block *const source = graph_block(graph, edge->from);
    if (source->scope == block->scope || source->edge_count != 1) {
        return;
    }
    ValueId *use = NULL;
    for (uint32_t i = 0; use == NULL && i <= block->nodes.count; i++) {
        const ValueId user = i < block->nodes.count ? block->nodes.items[i] : block->terminator;
        use = find_operand_from(graph, graph_node(graph, user), edge->from);
    }
    if (use != NULL) {
        edge->arguments = ARENA_COPY(graph->arena, ValueId, use, 1);
        *use = graph_add_parameter(graph, id, graph_node(graph, *use)->type);
        graph->use_counts.items[*use] = 1;
        lowering->placements[id].stacked_count = 1;
    }
}

void lowering_prepare(Lowering *lowering) {
    Graph *const graph = lowering->graph;
    split_table_returns(graph);
    lowering->placements = ARENA_ZEROS(lowering->arena, Placement, graph->blocks.count);
    bypass_landings(lowering);
    lowering->placements[EXIT_BLOCK].stacked_count =
        graph_block(graph, EXIT_BLOCK)->parameters.count;

    const ArenaMark mark = arena_mark(graph->temporary);
    const Usage *usages = NULL;
    for (uint32_t i = 1; i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        const Block *const block = graph_block(graph, id);
        if (block->kind != BLOCK_PLAIN) {
            lowering->placements[id].stacked_count = block->parameters.count;
        } else if (block->parameters.count == 0) {
            if (block->incoming_count == 1) {
                pass_result_out_of_scope(lowering, id);
            }
        } else if (lowering->placements[id].stacked_count == 0 && !cfg_is_loop_header(graph, id) &&
                   !is_entered_by_table(graph, block)) {
            usages = usages != NULL ? usages : find_usages(graph);
            choose_result(lowering, usages, id);
        }
    }
    arena_release(graph->temporary, mark);
}
