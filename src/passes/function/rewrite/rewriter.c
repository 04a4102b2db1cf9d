#include "ir/alias.h"
#include "ir/cfg.h"
#include "ir/comparisons.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/fold.h"
#include "passes/function/rewrite/match.h"
#include "passes/function/rewrite/memory_dependence.h"
#include "passes/function/rewrite/refinement.h"
#include "wasm/subtyping.h"

enum { NODES_PER_RULE = 16 };

// Makes room for what one rule may add.
static void reserve_more(Rewriter *rewriter) {
    Graph *const graph = rewriter->graph;
    const uint32_t room = 3 * NODES_PER_RULE;
    const uint32_t more = graph->nodes.count + room - rewriter->facts.count;
    graph_reserve_nodes(graph, room);
    VECTOR_RESERVE(graph->temporary, rewriter->facts, more);
    memset(rewriter->facts.items + rewriter->facts.count, 0, more * sizeof(Facts));
    rewriter->facts.count += more;
}

static inline void reserve(Rewriter *rewriter) {
    if (rewriter->facts.count < rewriter->graph->nodes.count + NODES_PER_RULE) {
        reserve_more(rewriter);
    }
}

// Value numbering

// An equal value that dominates this one, or else this one, which is then remembered. A node that
// may trap can be equal too: had it trapped, the walk would not be here.
static ValueId number_value(Rewriter *rewriter, ValueId value) {
    const Graph *const graph = rewriter->graph;
    const Node *const node = graph_node(graph, value);
    const uint32_t last_write = rewriter->facts.items[value].last_write;
    uint64_t operands = last_write;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const uint64_t place = node->operand_count > 2 ? i : 0; // Two may commute.
        operands += hash_mix(place << 48 | node->opcode, (uint64_t)node->operands[i] << 16);
    }
    HashProbe probe =
        hash_table_probe(&rewriter->numbers, hash_mix(operands + node->index, node->bits));
    for (ValueId known; hash_probe_next(&probe, &known);) {
        if (nodes_are_equal(graph_node(graph, known), node) &&
            rewriter->facts.items[known].last_write == last_write) {
            if (cfg_dominates(graph, graph_node(graph, known)->block, rewriter->block)) {
                return known;
            }
            hash_probe_replace(&probe, value);
            return value;
        }
    }
    hash_probe_insert(&probe, value);
    return value;
}

// Building

static void release_operands(const Rewriter *rewriter, const Node *node) {
    for (uint32_t i = 0; i < node->operand_count; i++) {
        rewriter->graph->use_counts.items[node->operands[i]]--;
    }
}

static void hold_operands(const Rewriter *rewriter, const Node *node) {
    for (uint32_t i = 0; i < node->operand_count; i++) {
        rewriter->graph->use_counts.items[node->operands[i]]++;
    }
}

// Returns whether the node is an integer that is known to be zero.
static inline bool list(Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    VECTOR_PUSH(rewriter->graph->temporary, rewriter->listed, value);
    if (!is_integer(node->type)) {
        return false;
    }
    const uint64_t zeros = rewriter->facts.items[value].zeros = derive_zeros(rewriter, node);
    return (~zeros & all_ones(node->type)) == 0;
}

static ValueId build_node(Rewriter *rewriter, Opcode opcode, ValueType type,
                          const ValueId *operands, uint32_t count) {
    Graph *const graph = rewriter->graph;
    const ValueId value = graph_add_node(graph, rewriter->block, (Instruction){.opcode = opcode},
                                         type, operands, count);
    ValueId result = fold_node(graph, graph_node(graph, value), operands);
    if (result == NO_VALUE) {
        result = graph->is_thrifty ? value : number_value(rewriter, value);
    }
    if (result == value) {
        hold_operands(rewriter, graph_node(graph, value));
        list(rewriter, value);
    }
    return result;
}

ValueId build(Rewriter *rewriter, Opcode opcode, ValueId a, ValueId b) {
    return build_node(rewriter, opcode, instruction_table[opcode].result, (ValueId[]){a, b},
                      b == NO_VALUE ? 1 : 2);
}

ValueId build_select(Rewriter *rewriter, ValueId a, ValueId b, ValueId condition) {
    return build_node(rewriter, OP_SELECT, node_of(rewriter, a)->type, (ValueId[]){a, b, condition},
                      3);
}

static ValueId become_node(Rewriter *rewriter, ValueId root, Opcode opcode, const ValueId *operands,
                           uint16_t count) {
    Node *const node = node_of(rewriter, root);
    release_operands(rewriter, node);
    *node = (Node){.opcode = (uint16_t)opcode,
                   .operand_count = count,
                   .operands = ARENA_COPY(rewriter->graph->arena, ValueId, operands, count),
                   .type = node->type,
                   .block = node->block};
    hold_operands(rewriter, node);
    return root;
}

ValueId become(Rewriter *rewriter, ValueId root, Opcode opcode, ValueId a, ValueId b) {
    return become_node(rewriter, root, opcode, (ValueId[]){a, b}, b == NO_VALUE ? 1 : 2);
}

ValueId become_select(Rewriter *rewriter, ValueId root, ValueId a, ValueId b, ValueId condition) {
    return become_node(rewriter, root, OP_SELECT, (ValueId[]){a, b, condition}, 3);
}

ValueId replace_operand(Rewriter *rewriter, ValueId root, uint32_t index, ValueId operand) {
    ValueId *const slot = &node_of(rewriter, root)->operands[index];
    rewriter->graph->use_counts.items[*slot]--;
    rewriter->graph->use_counts.items[operand]++;
    *slot = operand;
    return root;
}

// Nodes

// c op x  =>  x op' c
static bool move_constant_right(const Rewriter *rewriter, Node *node) {
    if (node->operand_count != 2 || !node_is_constant(node_of(rewriter, node->operands[0])) ||
        node_is_constant(node_of(rewriter, node->operands[1])) ||
        opcode_mirrored(node->opcode) == OP_NOP) {
        return false;
    }
    node_mirror(node);
    return true;
}

static ValueId apply_rules(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    if (move_constant_right(rewriter, node)) {
        return root;
    }
    switch (instruction_table[node->opcode].family) {
    case FAMILY_LOAD:
    case FAMILY_STORE:
        return rewrite_access(rewriter, root);
    case FAMILY_COMPARISON:
        return rewrite_comparison(rewriter, root);
    case FAMILY_ARITHMETIC:
        return rewrite_arithmetic(rewriter, root);
    case FAMILY_BITWISE:
        return rewrite_bitwise(rewriter, root);
    case FAMILY_FLOAT:
        return rewrite_float(rewriter, root);
    case FAMILY_CONVERSION:
        return rewrite_conversion(rewriter, root);
    default:
        if (compares_floats(node->opcode)) {
            return rewrite_float_comparison(rewriter, root);
        }
        return node->opcode == OP_SELECT ? rewrite_select(rewriter, root)
                                         : rewrite_reference(rewriter, root);
    }
}

// One step for a node: the result is as a rule's.
static ValueId improve(Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    const ValueId folded = fold_node(rewriter->graph, node, node->operands);
    if (folded != NO_VALUE) {
        return folded;
    }
    const ValueId rewritten = apply_rules(rewriter, value);
    if (rewritten != NO_VALUE) {
        return rewritten;
    }
    // A shared tuple could end up with two projections of one result. Any shared value takes a
    // local.
    if (node->operand_count == 0 || node->type == TYPE_TUPLE || rewriter->graph->is_thrifty) {
        return NO_VALUE;
    }
    if (alias_knows_read(rewriter->graph, node)) {
        const ValueId stored = dependence_forward(rewriter, value);
        if (stored != NO_VALUE) {
            return stored;
        }
    } else if ((node_effects(rewriter->graph, node) & ~(Effects)TRAPS) != 0) {
        return NO_VALUE;
    }
    const ValueId equal = number_value(rewriter, value);
    return equal != value ? equal : NO_VALUE;
}

// Counts a rewrite after it is made, since a rule cannot tell beforehand whether it will fit.
static void note_rewrite(Rewriter *rewriter) {
    rewriter->changed = true;
    pass_may_rewrite(rewriter->run);
}

static bool is_past_limit(const Rewriter *rewriter) {
    return rewriter->run->rewrites_left != NULL && *rewriter->run->rewrites_left == 0;
}

static void visit_node(Rewriter *rewriter, ValueId value) {
    Graph *const graph = rewriter->graph;
    graph_resolve_operands(graph, graph_node(graph, value));
    for (;;) {
        reserve(rewriter);
        const ValueId first_new = graph->nodes.count;
        const ValueId result = is_past_limit(rewriter) ? NO_VALUE : improve(rewriter, value);
        if (result == NO_VALUE) {
            break;
        }
        graph_attribute(graph, first_new, graph_origin(graph, value));
        note_rewrite(rewriter);
        if (result != value) {
            release_operands(rewriter, graph_node(graph, value));
            graph_forward(graph, value, result);
            return;
        }
    }
    const Node *const node = graph_node(graph, value);
    if (node->type == TYPE_NONE && dependence_repeats(rewriter, value) &&
        pass_may_rewrite(rewriter->run)) {
        rewriter->changed = true;
        return;
    }
    if (list(rewriter, value) && node_is_removable(graph, node) &&
        pass_may_rewrite(rewriter->run)) {
        rewriter->changed = true;
        graph_forward(graph, value, number(rewriter, node->type, 0));
    }
    if ((node_traits(node) & (WRITES_MEMORY | WRITES_HEAP | ALLOCATES)) != 0) {
        dependence_record(rewriter, value);
    }
    if (rewriter->refines) {
        refine_after_node(rewriter, value);
    }
}

// Blocks

// Outside a loop header, every edge has been seen.
static void visit_parameter(Rewriter *rewriter, const Block *block, uint32_t index) {
    Graph *const graph = rewriter->graph;
    const ValueId parameter = block->parameters.items[index];
    ValueId only = NO_VALUE;
    uint32_t distinct = 0;
    uint64_t ones = 0;
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        if (is_live_edge(rewriter, block->incoming[i])) {
            const ValueId argument = graph_resolve(graph, block->incoming[i]->arguments[index]);
            distinct += argument != only;
            only = argument;
            ones |= possible_ones(rewriter, argument);
        }
    }
    rewriter->facts.items[parameter].zeros = ~ones;
    if (distinct == 1) {
        graph_forward(graph, parameter, only);
        rewriter->changed = true;
    }
}

// A parameter needs no wider type than its arguments have. Those from further on in a loop can only
// become narrower still.
static void refine_parameter(Rewriter *rewriter, const Block *block, uint32_t index) {
    Graph *const graph = rewriter->graph;
    const ValueId value = block->parameters.items[index];
    Node *const parameter = graph_node(graph, value);
    if (parameter->opcode != OP_PARAMETER || !type_is_reference(parameter->type)) {
        return;
    }
    ValueType type = TYPE_BOTTOM;
    for (uint32_t i = 0; i < block->incoming_count && type != parameter->type; i++) {
        const Edge *const edge = block->incoming[i];
        if (edge->to != NO_BLOCK && graph_resolve(graph, edge->arguments[index]) != value) {
            const Node *const argument =
                graph_node(graph, graph_resolve(graph, edge->arguments[index]));
            type = type_join(graph->module, type, argument->type);
        }
    }
    if (type != parameter->type && type != TYPE_BOTTOM && pass_may_rewrite(rewriter->run)) {
        parameter->type = type;
        rewriter->changed = true;
    }
}

static void learn_from_branch(Rewriter *rewriter, const Block *block) {
    const Graph *const graph = rewriter->graph;
    const Block *const source = graph_block(graph, block->incoming[0]->from);
    const Node *const branch = graph_node(graph, source->terminator);
    if (branch->opcode == OP_BR_IF && !node_is_constant(graph_node(graph, branch->operands[0]))) {
        note_tested(rewriter, branch->operands[0], source->edges[0].to == rewriter->block);
    }
    if (rewriter->refines) {
        refine_on_entry(rewriter);
    }
}

static void visit_terminator(Rewriter *rewriter) {
    Graph *const graph = rewriter->graph;
    const ValueId terminator = graph_block(graph, rewriter->block)->terminator;
    reserve(rewriter);
    const Node *const node = graph_node(graph, terminator);
    graph_resolve_operands(graph, node);
    if (node->operand_count == 0 || is_past_limit(rewriter)) {
        return;
    }
    if (node->opcode == OP_BR_IF) {
        bool is_negated = false;
        const ValueId condition = simplify_condition(rewriter, node->operands[0], &is_negated);
        if (condition != node->operands[0]) {
            replace_operand(rewriter, terminator, 0, condition);
            note_rewrite(rewriter);
        }
        if (is_negated) {
            graph_swap_edges(graph, rewriter->block);
        }
    }
    const uint32_t taken = fold_branch(graph, node, node->operands[0]);
    if ((taken != NO_INDEX && graph_decide_branch(graph, rewriter->block, taken)) ||
        (rewriter->refines && node_branches_on_type(node) && decide_reference_branch(rewriter))) {
        note_rewrite(rewriter);
    }
}

static void visit_block(Rewriter *rewriter) {
    Graph *const graph = rewriter->graph;
    Block *const block = graph_block(graph, rewriter->block);
    reserve(rewriter);
    if (block->kind == BLOCK_PLAIN && !cfg_is_loop_header(graph, rewriter->block)) {
        for (uint32_t i = 0; i < block->parameters.count; i++) {
            if (graph_node(graph, block->parameters.items[i])->opcode == OP_PARAMETER) {
                visit_parameter(rewriter, block, i);
            }
        }
    }
    for (uint32_t i = 0;
         rewriter->refines && block->kind == BLOCK_PLAIN && i < block->parameters.count; i++) {
        refine_parameter(rewriter, block, i);
    }
    if (block->incoming_count == 1) {
        learn_from_branch(rewriter, block);
    }
    dependence_enter_block(rewriter);
    rewriter->listed.count = 0;
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        visit_node(rewriter, block->nodes.items[i]);
    }
    visit_terminator(rewriter);
    rewriter->last_writes[rewriter->block] = rewriter->last_write;
    graph_set_nodes(graph, rewriter->block, rewriter->listed);
    for (uint32_t e = 0; e < block->edge_count; e++) {
        rewriter->is_reached[block->edges[e].to] = true;
    }
}

bool rewrite_graph(const PassRun *run, Graph *graph) {
    Rewriter rewriter = {
        .run = run,
        .graph = graph,
        .refines = (graph->module->used_features & FEATURE_GC) != 0,
        .numbers = hash_table_make(graph->temporary, graph->nodes.count / 4),
        .is_reached = ARENA_ZEROS(graph->temporary, bool, graph->blocks.count),
        .last_writes = ARENA_ARRAY(graph->temporary, uint32_t, graph->blocks.count),
    };
    rewriter.is_reached[ENTRY_BLOCK] = true;
    VECTOR_RESERVE(graph->temporary, rewriter.facts,
                   graph->nodes.count + graph->nodes.count / 4 + 128);
    VECTOR_RESERVE(graph->temporary, rewriter.writes, graph->nodes.count / 4);
    VECTOR_RESERVE(graph->temporary, rewriter.listed, 128);
    for (uint32_t rank = 0; rank < graph->order.count; rank++) {
        rewriter.block = graph->preorder.items[rank];
        if (rewriter.is_reached[rewriter.block]) {
            visit_block(&rewriter);
        }
    }
    return rewriter.changed;
}
