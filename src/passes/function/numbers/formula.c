#include "passes/function/numbers/formula.h"

#include "code/prices.h"
#include "ir/comparisons.h"
#include "wasm/numeric.h"

enum { DEEPEST_GUESS = 4 };

static bool is_comparison(const Node *node) {
    return opcode_is(node->opcode, FAMILY_COMPARISON) || compares_floats(node->opcode);
}

// From integers to an integer, with no trap.
static bool is_integer_operator(const Graph *graph, const Node *node) {
    if (opcode_is(node->opcode, FAMILY_CONVERSION)) {
        return is_integer(node->type) && is_integer(graph_node(graph, node->operands[0])->type);
    }
    return opcode_is(node->opcode, FAMILY_COMPARISON | FAMILY_ARITHMETIC | FAMILY_BITWISE) &&
           (node_traits(node) & TRAPS) == 0;
}

static bool may_be_arm(const Graph *graph, ValueId value) {
    const Node *const node = graph_node(graph, value);
    return node_is_constant(node) || is_comparison(node) || node->opcode == OP_SELECT;
}

// The comparison or the `select` at which a short descent through operators ends, or NO_VALUE.
static ValueId descend(const Graph *graph, ValueId value) {
    for (uint32_t i = 0; i < DEEPEST_GUESS; i++) {
        const Node *const node = graph_node(graph, value);
        if (is_comparison(node) || node->opcode == OP_SELECT) {
            return value;
        }
        if (!is_integer_operator(graph, node)) {
            break;
        }
        const ValueId last = node->operands[node->operand_count - 1];
        const bool takes_last = is_comparison(graph_node(graph, last)) ||
                                node_is_constant(graph_node(graph, node->operands[0]));
        value = takes_last ? last : node->operands[0];
    }
    return NO_VALUE;
}

bool is_made_of_tests(const Graph *graph, ValueId value) {
    const ValueId end = descend(graph, value);
    if (end == NO_VALUE) {
        return false;
    }
    const Node *const node = graph_node(graph, end);
    return node->opcode != OP_SELECT ||
           (may_be_arm(graph, node->operands[0]) && may_be_arm(graph, node->operands[1]));
}

// Whether an arm of a `select` looks like a further part of the formula.
static bool tests_subject(const Formula *formula, ValueId arm) {
    const Graph *const graph = formula->graph;
    const Node *const node = graph_node(graph, arm);
    if (node->opcode != OP_SELECT && !is_made_of_tests(graph, arm)) {
        return false;
    }
    const ValueId condition = node->opcode == OP_SELECT ? node->operands[2] : arm;
    const ValueId end = descend(graph, condition);
    return test_of_condition(graph, end != NO_VALUE ? end : condition).subject == formula->subject;
}

// Reading

static bool note_operands(Formula *formula, ValueId x, ValueId y) {
    if (formula->subject == NO_VALUE) {
        formula->subject = x;
        formula->other = y;
        formula->type = graph_node(formula->graph, x)->type;
    }
    return x != y && ((formula->subject == x && formula->other == y) ||
                      (formula->subject == y && formula->other == x));
}

static uint32_t operand_size(const Graph *graph, ValueId value) {
    const Node *const node = graph_node(graph, value);
    return node_is_constant(node) && is_integer(node->type) ? number_size(node->type, node->bits)
                                                            : PRICE_LOCAL_ACCESS;
}

// These two return the bytes that the term takes apart from other terms, or 0 if it does not fit.

static uint32_t read_leaf(Formula *formula, Term *term) {
    const Node *const node = graph_node(formula->graph, term->value);
    Test test;
    if (!is_comparison(node)) {
        test = test_of_condition(formula->graph, term->value);
    } else if (!test_read(formula->graph, term->value, &test)) {
        term->kind = TERM_COMPARISON;
        return note_operands(formula, node->operands[0], node->operands[1])
                   ? 1 + PRICE_LOCAL_ACCESS + operand_size(formula->graph, node->operands[1])
                   : 0;
    }
    term->kind = TERM_TEST;
    term->interval = test.interval;
    return note_operands(formula, test.subject, NO_VALUE) ? PRICE_LOCAL_ACCESS + test.size : 0;
}

// The operands are listed from the last, so that a condition names the subject before its arms are
// read.
static uint32_t read_operator(Formula *formula, Term *term, bool dies, uint32_t most_terms) {
    const Node *const node = graph_node(formula->graph, term->value);
    const bool selects = node->opcode == OP_SELECT;
    if (!(selects || is_integer_operator(formula->graph, node)) ||
        formula->count + node->operand_count > most_terms) {
        return 0;
    }
    term->kind = TERM_OPERATOR;
    term->first_operand = (uint8_t)formula->count;
    for (uint32_t i = node->operand_count; i-- > 0;) {
        formula->terms[formula->count++] = (Term){.value = node->operands[i],
                                                  .is_condition = selects && i == 2,
                                                  .is_arm = selects && i != 2 && term->is_arm,
                                                  .is_paid_for = dies};
    }
    return 1;
}

static bool is_leaf(const Graph *graph, const Term *term) {
    const Node *const node = graph_node(graph, term->value);
    if (is_comparison(node)) {
        return compares_floats(node->opcode) || !is_made_of_tests(graph, node->operands[0]);
    }
    return term->is_condition && !is_made_of_tests(graph, term->value);
}

bool formula_read(Formula *formula, const Graph *graph, ValueId root, uint32_t most_terms,
                  bool allows_opaque) {
    formula->graph = graph;
    formula->subject = NO_VALUE;
    formula->size = 0;
    formula->count = 1;
    formula->terms[0] = (Term){.value = root, .is_arm = allows_opaque, .is_paid_for = true};
    for (uint32_t i = 0; i < formula->count; i++) {
        Term *const term = &formula->terms[i];
        const Node *const node = graph_node(graph, term->value);
        const bool dies = term->is_paid_for && (i == 0 || graph_use_count(graph, term->value) == 1);
        uint32_t size = operand_size(graph, term->value);
        if (node_is_constant(node) && is_integer(node->type)) {
            term->kind = TERM_CONSTANT;
        } else if (i != 0 && term->is_arm && !(dies && tests_subject(formula, term->value))) {
            term->kind = TERM_OPAQUE;
        } else {
            const uint32_t own = is_leaf(graph, term)
                                     ? read_leaf(formula, term)
                                     : read_operator(formula, term, dies, most_terms);
            if (own == 0) {
                return false;
            }
            size = dies ? own : size;
        }
        formula->size += term->is_paid_for ? size : 0;
    }
    return formula->subject != NO_VALUE;
}

// Evaluating

uint64_t operator_evaluate(Opcode opcode, uint64_t a, uint64_t b) {
    Number result = {0, 0};
    numeric_evaluate(&(Instruction){.opcode = opcode}, (Number[]){{a, 0}, {b, 0}}, &result);
    return result.low;
}

// The operands are listed from the last.
static Yield evaluate_operator(const Node *node, const Yield *operands) {
    if (node->opcode == OP_SELECT) {
        return operands[operands[0].bits != 0 ? 2 : 1];
    }
    return (Yield){
        operator_evaluate(node->opcode, operands[node->operand_count - 1].bits, operands[0].bits) &
            all_ones(node->type),
        NO_VALUE};
}

Yield formula_evaluate(const Formula *formula, uint64_t subject, uint64_t other) {
    Yield yields[MOST_TERMS];
    Yield yield = {0, NO_VALUE};
    for (uint32_t i = formula->count; i-- > 0;) {
        const Term *const term = &formula->terms[i];
        const Node *const node = graph_node(formula->graph, term->value);
        yield = (Yield){0, NO_VALUE};
        switch (term->kind) {
        case TERM_CONSTANT:
            yield.bits = node->bits;
            break;
        case TERM_OPERATOR:
            yield = evaluate_operator(node, &yields[term->first_operand]);
            break;
        case TERM_TEST:
            yield.bits = interval_has(formula->type, term->interval, subject);
            break;
        case TERM_COMPARISON:
            yield.bits = node->operands[0] == formula->subject
                             ? operator_evaluate(node->opcode, subject, other)
                             : operator_evaluate(node->opcode, other, subject);
            break;
        default:
            yield.opaque = term->value;
        }
        yields[i] = yield;
    }
    return yield;
}

uint32_t formula_boundaries(const Formula *formula, uint64_t boundaries[MOST_BOUNDARIES]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < formula->count; i++) {
        const Term *const term = &formula->terms[i];
        if (term->kind == TERM_TEST) {
            boundaries[count++] = term->interval.first;
            boundaries[count++] = interval_complement(formula->type, term->interval).first;
        }
    }
    return count;
}
