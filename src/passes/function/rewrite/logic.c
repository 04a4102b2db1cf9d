// The algebra of comparisons: rules that make one of several.
#include "code/prices.h"
#include "ir/comparisons.h"
#include "passes/function/numbers/formula.h"
#include "passes/function/rewrite/match.h"
#include "support/sort.h"

// Longer ones shrink at each link, or are switches.
enum { LONGEST_FORMULA = 12 };

// Comparisons of the same operands

static ValueId become_test(Rewriter *rewriter, ValueId root, ValueId x, Comparison comparison) {
    const ValueType type = node_of(rewriter, x)->type;
    if (comparison.offset != 0) {
        x = build(rewriter, form_for(type, OP_I32_ADD), x,
                  number(rewriter, type, comparison.offset));
    }
    return become(rewriter, root, form_for(type, comparison.opcode), x,
                  comparison.opcode == OP_I32_EQZ ? NO_VALUE
                                                  : number(rewriter, type, comparison.constant));
}

// x > 20 | x == 20  =>  x >= 20, and x >= 48 & x < 58  =>  x - 48 < 10
static ValueId merge_tests(Rewriter *rewriter, ValueId root, const Formula *formula) {
    uint64_t boundaries[MOST_BOUNDARIES];
    const uint32_t count = formula_boundaries(formula, boundaries);
    sort_keys(boundaries, count);
    uint64_t changes[2] = {0, 0}; // By the result: where it last began.
    uint32_t change_count = 0;
    uint64_t previous = formula_evaluate(formula, boundaries[count - 1], 0).bits;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t result = formula_evaluate(formula, boundaries[i], 0).bits;
        if (result != previous) {
            if ((result | previous) != 1) {
                return NO_VALUE;
            }
            changes[result] = boundaries[i];
            change_count++;
        }
        previous = result;
    }
    const ValueType type = node_of(rewriter, root)->type;
    if (change_count == 0) {
        return number(rewriter, type, previous);
    }
    if (change_count != 2 || type != TYPE_I32) {
        return NO_VALUE;
    }
    const Comparison comparison = interval_comparison(
        formula->type, interval_between(formula->type, changes[1], changes[0] - 1));
    return PRICE_LOCAL_ACCESS + comparison.size < formula->size
               ? become_test(rewriter, root, formula->subject, comparison)
               : NO_VALUE;
}

enum { SAMPLE_COUNT = 5 };

// A pair for each way in which two numbers can stand to each other. For integers, all ones is below
// zero in one order and above it in the other. For floats it is a NaN.
static void take_sample(ValueType type, uint32_t index, uint64_t pair[2]) {
    const uint32_t width = type == TYPE_I32 || type == TYPE_F32 ? 32 : 64;
    const uint64_t numbers[] = {(uint64_t)1 << (width - 2), low_bits(width), 0};
    pair[index % 2] = numbers[index / 2];
    pair[1 - index % 2] = 0;
}

// A bit for each sample on which the comparison holds.
static uint32_t truth_table(ValueType type, Opcode opcode) {
    uint32_t table = 0;
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
        uint64_t pair[2];
        take_sample(type, i, pair);
        table |= (uint32_t)operator_evaluate(opcode, pair[0], pair[1]) << i;
    }
    return table;
}

// x < y | x == y  =>  x <= y, and (x > y) - (x < y) == 1  =>  x > y
static ValueId merge_orders(Rewriter *rewriter, ValueId root, const Formula *formula) {
    static const Opcode comparisons[][2] = {[TYPE_I32] = {OP_I32_EQ, OP_I32_GE_U},
                                            [TYPE_I64] = {OP_I64_EQ, OP_I64_GE_U},
                                            [TYPE_F32] = {OP_F32_EQ, OP_F32_GE},
                                            [TYPE_F64] = {OP_F64_EQ, OP_F64_GE}};
    const uint32_t always = (1U << SAMPLE_COUNT) - 1;
    const uint32_t size = 2 * PRICE_LOCAL_ACCESS + 1;
    uint32_t table = 0;
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
        uint64_t pair[2];
        take_sample(formula->type, i, pair);
        const uint64_t result = formula_evaluate(formula, pair[0], pair[1]).bits;
        if (result > 1) {
            return NO_VALUE;
        }
        table |= (uint32_t)result << i;
    }
    const ValueType type = node_of(rewriter, root)->type;
    if (table == 0 || table == always) {
        return number(rewriter, type, table != 0);
    }
    for (Opcode opcode = comparisons[formula->type][0];
         type == TYPE_I32 && opcode <= comparisons[formula->type][1]; opcode++) {
        const uint32_t own = truth_table(formula->type, opcode);
        if (own == table && size < formula->size) {
            return become(rewriter, root, opcode, formula->subject, formula->other);
        }
        if ((own ^ always) == table && opcode_negated(opcode) == OP_NOP &&
            size + 1 < formula->size) {
            return become(rewriter, root, OP_I32_EQZ,
                          build(rewriter, opcode, formula->subject, formula->other), NO_VALUE);
        }
    }
    return NO_VALUE;
}

// Only a shorter form is taken, so no other rule can undo this one.
ValueId merge_comparisons(Rewriter *rewriter, ValueId root) {
    Formula formula;
    if (!formula_read(&formula, rewriter->graph, root, LONGEST_FORMULA, false)) {
        return NO_VALUE;
    }
    return formula.other == NO_VALUE ? merge_tests(rewriter, root, &formula)
                                     : merge_orders(rewriter, root, &formula);
}

// Comparisons of different operands. The rules are written for `and`. By De Morgan's law they serve
// `or` too, with each comparison negated, the result included.

// A test that nothing else uses; `!!x` counts as one.
static bool match_test(const Rewriter *rewriter, ValueId value, bool is_negated, Test *test) {
    const ValueId *const negation = match_once(rewriter, value, OP_I32_EQZ);
    if (negation != NULL && match_once(rewriter, *negation, OP_I32_EQZ) != NULL) {
        value = *negation;
        is_negated = !is_negated;
    }
    if (!is_used_once(rewriter, value) || !test_read(rewriter->graph, value, test)) {
        return false;
    }
    test->interval = is_negated ? interval_complement(test->type, test->interval) : test->interval;
    return true;
}

static Comparison comparison_for(const Test *test, bool is_negated) {
    return interval_comparison(
        test->type, is_negated ? interval_complement(test->type, test->interval) : test->interval);
}

// x < 256 & y < 256  =>  (x | y) < 256, as both say that the high bits are zeros. That covers
// x == 0 and x >= 0. Where both say that they are ones, as x < 0 does, it takes x & y.
static ValueId test_high_bits_once(Rewriter *rewriter, ValueId root, const Test *a, const Test *b,
                                   bool is_negated) {
    const Interval interval = a->interval;
    const bool are_zeros = interval.first == 0;
    if (a->type != b->type || interval.first != b->interval.first ||
        interval.span != b->interval.span || !is_power_of_two(interval.span + 1) ||
        !(are_zeros || interval_last(a->type, interval) == all_ones(a->type))) {
        return NO_VALUE;
    }
    const ValueId both = build(rewriter, form_for(a->type, are_zeros ? OP_I32_OR : OP_I32_AND),
                               a->subject, b->subject);
    return become_test(rewriter, root, both, comparison_for(a, is_negated));
}

// x != 65 & x != 97  =>  (x | 32) != 97, if the two differ in one bit
static ValueId ignore_one_bit(Rewriter *rewriter, ValueId root, const Test *a, const Test *b,
                              bool is_negated) {
    const Interval first = interval_complement(a->type, a->interval);
    const Interval second = interval_complement(b->type, b->interval);
    const uint64_t bit = first.first ^ second.first;
    if (a->subject != b->subject || first.span != 0 || second.span != 0 || !is_power_of_two(bit) ||
        number_size(a->type, bit) > min_u32(a->size, b->size)) {
        return NO_VALUE;
    }
    const ValueId blurred =
        build(rewriter, form_for(a->type, OP_I32_OR), a->subject, number(rewriter, a->type, bit));
    return become_test(
        rewriter, root, blurred,
        (Comparison){.opcode = is_negated ? OP_I32_EQ : OP_I32_NE, .constant = first.first | bit});
}

// x >= 0 & x < n  =>  x <u n, if n is not negative
static ValueId check_bounds_once(Rewriter *rewriter, ValueId root, const Test *sign, ValueId other,
                                 bool is_negated) {
    const Node *const node = node_of(rewriter, other);
    const Opcode opcode = narrow_form(node->opcode);
    if (sign->interval.first != 0 || sign->interval.span != sign_bit(sign->type) - 1 ||
        !compares_integers(opcode) || !is_signed_order(opcode) || !is_used_once(rewriter, other)) {
        return NO_VALUE;
    }
    const uint32_t side = ((outcomes_of(opcode) & BELOW) != 0) == is_negated; // Of the lesser.
    if (node->operands[side] != sign->subject ||
        possible_ones(rewriter, node->operands[!side]) >= sign_bit(sign->type)) {
        return NO_VALUE;
    }
    return become(rewriter, root, node->opcode + (OP_I32_LT_U - OP_I32_LT_S), node->operands[0],
                  node->operands[1]);
}

// !a & !b  =>  !(a | b), for truth values
static ValueId negate_once(Rewriter *rewriter, const Binary *logic) {
    const ValueId *const x = match_once(rewriter, logic->x, OP_I32_EQZ);
    const ValueId *const y = match_once(rewriter, logic->y, OP_I32_EQZ);
    if (x == NULL || y == NULL || node_of(rewriter, *x)->type != TYPE_I32 ||
        node_of(rewriter, *y)->type != TYPE_I32 || !is_boolean(rewriter, *x) ||
        !is_boolean(rewriter, *y)) {
        return NO_VALUE;
    }
    const ValueId dual = build(rewriter, OP_I32_AND + OP_I32_OR - logic->opcode, *x, *y);
    return become(rewriter, logic->root, OP_I32_EQZ, dual, NO_VALUE);
}

ValueId rewrite_connective(Rewriter *rewriter, ValueId root) {
    const Binary logic = binary_of(rewriter, root);
    const bool is_negated = logic.opcode == OP_I32_OR;
    Test a;
    Test b;
    const bool has_a = match_test(rewriter, logic.x, is_negated, &a);
    const bool has_b = match_test(rewriter, logic.y, is_negated, &b);
    ValueId result = NO_VALUE;
    if (has_a && has_b) {
        result = test_high_bits_once(rewriter, root, &a, &b, is_negated);
        result = result != NO_VALUE ? result : ignore_one_bit(rewriter, root, &a, &b, is_negated);
    } else if (has_a || has_b) {
        result = check_bounds_once(rewriter, root, has_a ? &a : &b, has_a ? logic.y : logic.x,
                                   is_negated);
    }
    return result != NO_VALUE ? result : negate_once(rewriter, &logic);
}
