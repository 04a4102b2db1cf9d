// Switches without a branch: formulas on one subject.
//
//     x == 0 ? 10 : x == 1 ? 11 : x == 2 ? 12 : y  =>  x < 3 ? x + 10 : y
//     x == 1 | x == 4 | x == 6 | x == 9            =>  x < 10 & rotr(0b1001010010, x)
#include "code/prices.h"
#include "ir/edit.h"
#include "ir/tidy.h"
#include "passes/function/control/control.h"
#include "passes/function/numbers/formula.h"
#include "passes/function/switches/switch.h"
#include "support/sort.h"

typedef struct Selection {
    Switch choice;
    BlockId block;
    Yield yields[MOST_BOUNDARIES]; // By outcome.
} Selection;

static OutcomeId find_outcome(Selection *selection, Yield yield) {
    Switch *const choice = &selection->choice;
    for (OutcomeId id = 0; id < choice->outcomes.count; id++) {
        if (selection->yields[id].bits == yield.bits &&
            selection->yields[id].opaque == yield.opaque) {
            return id;
        }
    }
    const bool is_number = yield.opaque == NO_VALUE;
    choice->is_boolean &= is_number && yield.bits <= 1;
    selection->yields[choice->outcomes.count] = yield;
    VECTOR_PUSH(choice->graph->temporary, choice->outcomes,
                (Outcome){.size = is_number ? number_size(choice->number_type, yield.bits)
                                            : PRICE_LOCAL_ACCESS,
                          .is_number = is_number,
                          .number = yield.bits});
    return choice->outcomes.count - 1;
}

static void read_selection(Selection *selection, Graph *graph, const Formula *formula) {
    const Node *const root = graph_node(graph, formula->terms[0].value);
    selection->block = root->block;
    selection->choice = (Switch){.graph = graph,
                                 .subject = formula->subject,
                                 .type = formula->type,
                                 .number_type = root->type,
                                 .is_boolean = root->type == TYPE_I32,
                                 .most_decisions = MOST_DECISIONS};
    uint64_t boundaries[MOST_BOUNDARIES];
    const uint32_t count = formula_boundaries(formula, boundaries);
    sort_keys(boundaries, count);
    for (uint32_t i = 0; i < count; i++) {
        switch_add_piece(&selection->choice, boundaries[i],
                         find_outcome(selection, formula_evaluate(formula, boundaries[i], 0)));
    }
}

static ValueId append_outcome(const Selection *selection, const SwitchPlan *plan, OutcomeId id) {
    if (id == LOOKED_UP) {
        return switch_append_lookup(&selection->choice, selection->block, &plan->lookup);
    }
    const Yield yield = selection->yields[id];
    return yield.opaque != NO_VALUE
               ? yield.opaque
               : graph_number(selection->choice.graph, selection->choice.number_type, yield.bits);
}

// t ? 1 : rest is `rest | t`, and t ? 0 : rest is `rest & !t`.
static ValueId append_logic(const Selection *selection, const SwitchPlan *plan) {
    ValueId rest = NO_VALUE;
    for (uint32_t i = plan->decision_count; i-- > 0;) {
        const bool is_true = selection->yields[plan->decisions[i].outcome].bits != 0;
        const ValueId test =
            switch_append_test(&selection->choice, selection->block, &plan->decisions[i], !is_true);
        rest = rest == NO_VALUE ? test
                                : switch_append(&selection->choice, selection->block,
                                                is_true ? OP_I32_OR : OP_I32_AND, rest, test);
    }
    return rest;
}

static ValueId append_selects(const Selection *selection, const SwitchPlan *plan) {
    const Switch *const choice = &selection->choice;
    ValueId rest = append_outcome(selection, plan, plan->otherwise);
    ValueId condition = NO_VALUE;
    for (uint32_t i = plan->decision_count; i-- > 0;) {
        const Decision *const decision = &plan->decisions[i];
        const ValueId test = switch_append_test(choice, selection->block, decision, false);
        condition = condition == NO_VALUE
                        ? test
                        : switch_append(choice, selection->block, OP_I32_OR, condition, test);
        if (i == 0 || decision[-1].outcome != decision->outcome) {
            const ValueId operands[] = {append_outcome(selection, plan, decision->outcome), rest,
                                        condition};
            rest = graph_append(choice->graph, selection->block, (Instruction){.opcode = OP_SELECT},
                                choice->number_type, operands, 3);
            condition = NO_VALUE;
        }
    }
    return rest;
}

// The new nodes go where the root was, at `index`.
static void replace_root(const Selection *selection, const SwitchPlan *plan, uint32_t index) {
    Graph *const graph = selection->choice.graph;
    ValueVector *const nodes = &graph_block(graph, selection->block)->nodes;
    const ValueId root = nodes->items[index];
    const uint32_t later_count = nodes->count - index;
    const ValueId *const later =
        ARENA_COPY(graph->temporary, ValueId, nodes->items + index, later_count);
    const ValueId first_new = graph->nodes.count;
    nodes->count = index;
    const ValueId result = selection->choice.is_boolean && plan->decision_count != 0
                               ? append_logic(selection, plan)
                               : append_selects(selection, plan);
    for (uint32_t i = 0; i < later_count; i++) {
        VECTOR_PUSH(graph->arena, *nodes, later[i]);
    }
    graph_attribute(graph, first_new, graph_origin(graph, root));
    graph_forward(graph, root, result);
}

// Two tests, at least, lie just below it.
static bool may_be_root(const Graph *graph, const Node *node) {
    if (node->opcode == OP_SELECT) {
        return is_integer(node->type) || node->type == TYPE_F32 || node->type == TYPE_F64;
    }
    return (node->opcode == OP_I32_OR || node->opcode == OP_I32_AND) &&
           is_made_of_tests(graph, node->operands[1]) && is_made_of_tests(graph, node->operands[0]);
}

static uint32_t count_tests(const Formula *formula) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < formula->count; i++) {
        count += formula->terms[i].kind == TERM_TEST;
    }
    return count;
}

// Marks the terms, so that a formula is read just once and not again from each of its parts.
static bool improve_formula(const PassRun *run, Graph *graph, ValueId root, uint32_t index,
                            BitSet is_read) {
    Formula formula;
    if (!formula_read(&formula, graph, root, MOST_TERMS, true) || count_tests(&formula) < 2) {
        return false;
    }
    for (uint32_t i = 0; i < formula.count; i++) {
        if (formula.terms[i].kind == TERM_OPERATOR && formula.terms[i].is_paid_for &&
            graph_use_count(graph, formula.terms[i].value) == 1) {
            bit_set_add(is_read, formula.terms[i].value);
        }
    }
    Selection selection;
    read_selection(&selection, graph, &formula);
    const SwitchPlan plan = switch_plan(&selection.choice);
    if (plan.size >= formula.size || !pass_may_rewrite(run)) {
        return false;
    }
    replace_root(&selection, &plan, index);
    return true;
}

// From the last node to the first, so that the largest formula comes first and no formula meets a
// value that has been replaced.
bool simplify_selecting_switches(const PassRun *run, Graph *graph) {
    enum { MOST_IN_BLOCK = 64 }; // Each moves the rest of its block.
    if (!pass_is_thorough(run->options) || graph->trace.is_watched != NULL) {
        return false;
    }
    const BitSet is_read = bit_set_make(graph->temporary, graph->nodes.count);
    bool changed = false;
    for (uint32_t position = graph->order.count; position-- > 0;) {
        const Block *const block = graph_block_at(graph, position);
        uint32_t replaced = 0;
        for (uint32_t i = block->nodes.count; i-- > 0 && replaced < MOST_IN_BLOCK;) {
            const ValueId value = block->nodes.items[i];
            if (may_be_root(graph, graph_node(graph, value)) && !bit_set_has(is_read, value)) {
                replaced += improve_formula(run, graph, value, i, is_read);
            }
        }
        changed |= replaced != 0;
    }
    if (changed) {
        graph_tidy(graph);
    }
    return changed;
}
