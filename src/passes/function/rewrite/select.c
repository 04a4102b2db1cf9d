// Rules for `select`. None makes a branch of it.
#include "ir/fold.h"
#include "passes/function/numbers/interval.h"
#include "passes/function/rewrite/match.h"

// `condition ? x : y`, as a rule sees it.
typedef struct Choice {
    ValueId root;
    ValueType type;
    ValueId x;
    ValueId y;
    ValueId condition;
} Choice;

// A `select` of truth values is logic.
static ValueId rewrite_boolean_select(Rewriter *rewriter, const Choice *choice) {
    const ValueId root = choice->root;
    const ValueId x = choice->x;
    const ValueId y = choice->y;
    const ValueId condition = choice->condition;
    // c ? 0 : 1  =>  !c, and c ? 1 : 0  =>  !!c
    if (node_is_constant(node_of(rewriter, x)) && node_is_constant(node_of(rewriter, y))) {
        ValueId result = condition;
        if (is_number(rewriter, x, 0) || !is_boolean(rewriter, condition)) {
            result = build_negation(rewriter, condition);
            if (is_number(rewriter, x, 1)) {
                result = build(rewriter, OP_I32_EQZ, result, NO_VALUE);
            }
        }
        return choice->type == TYPE_I32
                   ? result
                   : become(rewriter, root, OP_I64_EXTEND_I32_U, result, NO_VALUE);
    }
    if (choice->type != TYPE_I32) {
        return NO_VALUE;
    }
    // c ? 0 : y  =>  y & !c, and c ? x : 1  =>  x | !c
    if (is_number(rewriter, x, 0)) {
        return become(rewriter, root, OP_I32_AND, y, build_negation(rewriter, condition));
    }
    if (is_number(rewriter, y, 1)) {
        return become(rewriter, root, OP_I32_OR, x, build_negation(rewriter, condition));
    }
    // c ? x : 0  =>  x & c, and c ? 1 : y  =>  y | c
    if (is_number(rewriter, y, 0) && is_boolean(rewriter, condition)) {
        return become(rewriter, root, OP_I32_AND, x, condition);
    }
    if (is_number(rewriter, x, 1) && is_boolean(rewriter, condition)) {
        return become(rewriter, root, OP_I32_OR, y, condition);
    }
    return merge_comparisons(rewriter, root);
}

// x == y ? x : y  =>  y, and x != y ? x : y  =>  x. Equal integers are the same, unlike floats.
static ValueId rewrite_select_of_equals(const Rewriter *rewriter, const Choice *choice) {
    const Node *const test = node_of(rewriter, choice->condition);
    const Opcode opcode = narrow_form(test->opcode);
    ValueId a = choice->condition;
    ValueId b = NO_VALUE; // That stands for zero.
    if (opcode == OP_I32_EQ || opcode == OP_I32_NE || opcode == OP_I32_EQZ) {
        a = test->operands[0];
        b = opcode == OP_I32_EQZ ? NO_VALUE : test->operands[1];
    }
    const ValueId other = choice->x == a ? choice->y : choice->x;
    if ((choice->x != a && choice->y != a) ||
        !(b == NO_VALUE ? is_number(rewriter, other, 0) : other == b)) {
        return NO_VALUE;
    }
    return opcode == OP_I32_EQ || opcode == OP_I32_EQZ ? choice->y : choice->x;
}

// Whether `upper` is known to be `lower + step`, and would go with the `select`.
static bool find_step(const Rewriter *rewriter, ValueId upper, ValueId lower, uint64_t *step) {
    ValueId base = NO_VALUE;
    uint64_t c;
    if (match_constant(rewriter, upper, step) && match_constant(rewriter, lower, &c)) {
        *step = (*step - c) & all_ones(node_of(rewriter, upper)->type);
        return true;
    }
    return match_offset(rewriter, upper, &base, step) && base == lower;
}

// With c as 0 or 1:  c ? y + 1 : y  =>  y + c,  c ? y - 1 : y  =>  y - c,  c ? 8 : 0  =>  c << 3.
// With the arms exchanged, it takes !c.
static ValueId rewrite_select_as_arithmetic(Rewriter *rewriter, const Choice *choice) {
    for (uint32_t side = is_boolean(rewriter, choice->condition) ? 0 : 1; side < 2; side++) {
        const ValueId lower = side == 0 ? choice->y : choice->x;
        uint64_t step;
        if (!find_step(rewriter, side == 0 ? choice->x : choice->y, lower, &step)) {
            continue;
        }
        const bool shifts = is_number(rewriter, lower, 0) && is_power_of_two(step);
        if (!shifts && step != 1 && step != all_ones(choice->type)) {
            continue;
        }
        ValueId bit = side == 0 ? choice->condition : build_negation(rewriter, choice->condition);
        bit = choice->type == TYPE_I32 ? bit : build(rewriter, OP_I64_EXTEND_I32_U, bit, NO_VALUE);
        if (shifts) {
            return become(rewriter, choice->root, form_for(choice->type, OP_I32_SHL), bit,
                          number(rewriter, choice->type, count_trailing_zeros(step)));
        }
        return become(rewriter, choice->root,
                      form_for(choice->type, step == 1 ? OP_I32_ADD : OP_I32_SUB), lower, bit);
    }
    return NO_VALUE;
}

// c ? (c ? a : b) : y  =>  c ? a : y, and c ? (d ? a : y) : y  =>  c & d ? a : y; likewise for the
// second arm, with `or`
static ValueId flatten_select(Rewriter *rewriter, const Choice *choice, uint32_t arm) {
    const ValueId nested = arm == 0 ? choice->x : choice->y;
    const ValueId *const inner = match(rewriter, nested, OP_SELECT);
    if (inner == NULL) {
        return NO_VALUE;
    }
    if (inner[2] == choice->condition) {
        return replace_operand(rewriter, choice->root, arm, inner[arm]);
    }
    const bool combines =
        arm == 1 || (is_boolean(rewriter, inner[2]) && is_boolean(rewriter, choice->condition));
    if (!combines || !is_used_once(rewriter, nested) ||
        inner[!arm] != (arm == 0 ? choice->y : choice->x)) {
        return NO_VALUE;
    }
    replace_operand(
        rewriter, choice->root, 2,
        build(rewriter, arm == 0 ? OP_I32_AND : OP_I32_OR, inner[2], choice->condition));
    return replace_operand(rewriter, choice->root, arm, inner[arm]);
}

// c ? f(a, z) : f(b, z)  =>  f(c ? a : b, z), for an operator that cannot trap
static ValueId share_operator(Rewriter *rewriter, const Choice *choice) {
    const Node *const x = node_of(rewriter, choice->x);
    const Node *const y = node_of(rewriter, choice->y);
    if (x->opcode != y->opcode || (node_traits(x) & EFFECTS) != 0 ||
        !opcode_is(x->opcode, FAMILY_COMPARISON | FAMILY_ARITHMETIC | FAMILY_BITWISE |
                                  FAMILY_FLOAT | FAMILY_CONVERSION) ||
        !is_used_once(rewriter, choice->x) || !is_used_once(rewriter, choice->y)) {
        return NO_VALUE;
    }
    ValueId operands[] = {x->operands[0], x->operand_count == 2 ? x->operands[1] : NO_VALUE};
    const uint32_t differing = x->operand_count == 2 && operands[1] != y->operands[1];
    if (differing == 1 && operands[0] != y->operands[0]) {
        return NO_VALUE;
    }
    operands[differing] =
        build_select(rewriter, operands[differing], y->operands[differing], choice->condition);
    return become(rewriter, choice->root, x->opcode, operands[0], operands[1]);
}

// x < 2 ? 1 : x  =>  x + !x, the unsigned maximum with 1
static ValueId rewrite_at_least_one(Rewriter *rewriter, const Choice *choice) {
    const bool one_is_first = is_number(rewriter, choice->x, 1);
    const ValueId x = one_is_first ? choice->y : choice->x;
    Test test;
    if (choice->type != TYPE_I32 || !(one_is_first || is_number(rewriter, choice->y, 1)) ||
        !is_used_once(rewriter, choice->condition) ||
        !test_read(rewriter->graph, choice->condition, &test) || test.subject != x) {
        return NO_VALUE;
    }
    const Interval raised =
        one_is_first ? test.interval : interval_complement(TYPE_I32, test.interval);
    return raised.first == 0 && raised.span <= 1 ? become(rewriter, choice->root, OP_I32_ADD, x,
                                                          build(rewriter, OP_I32_EQZ, x, NO_VALUE))
                                                 : NO_VALUE;
}

static ValueId rewrite_integer_select(Rewriter *rewriter, const Choice *choice) {
    ValueId result = rewrite_select_of_equals(rewriter, choice);
    result = result != NO_VALUE ? result : rewrite_at_least_one(rewriter, choice);
    if (result != NO_VALUE) {
        return result;
    }
    return is_boolean(rewriter, choice->x) && is_boolean(rewriter, choice->y)
               ? rewrite_boolean_select(rewriter, choice)
               : rewrite_select_as_arithmetic(rewriter, choice);
}

ValueId rewrite_select(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const Choice choice = {root, node->type, node->operands[0], node->operands[1],
                           node->operands[2]};
    if (choice.x == choice.y) {
        return choice.x;
    }
    bool is_negated = false;
    const ValueId condition = simplify_condition(rewriter, choice.condition, &is_negated);
    if (condition != choice.condition) {
        node->operands[0] = is_negated ? choice.y : choice.x;
        node->operands[1] = is_negated ? choice.x : choice.y;
        return replace_operand(rewriter, root, 2, condition);
    }
    ValueId result = is_integer(choice.type) ? rewrite_integer_select(rewriter, &choice) : NO_VALUE;
    for (uint32_t arm = 0; arm < 2 && result == NO_VALUE; arm++) {
        result = flatten_select(rewriter, &choice, arm);
    }
    return result != NO_VALUE ? result : share_operator(rewriter, &choice);
}

// (c ? a : b) op k  =>  c ? a op k : b op k, where all three are constants
ValueId fold_into_select(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    const ValueId select = node->operands[0];
    if (!is_used_once(rewriter, select)) {
        return NO_VALUE;
    }
    const ValueId *const old = node_of(rewriter, select)->operands;
    ValueId arms[2];
    int32_t growth = -1 - (int32_t)number_size(node_of(rewriter, select)->type,
                                               node_of(rewriter, node->operands[1])->bits);
    for (uint32_t i = 0; i < 2; i++) {
        arms[i] = fold_node(rewriter->graph, node, (ValueId[]){old[i], node->operands[1]});
        if (arms[i] == NO_VALUE) {
            return NO_VALUE;
        }
        const Node *const arm = node_of(rewriter, old[i]);
        growth += (int32_t)number_size(node->type, node_of(rewriter, arms[i])->bits) -
                  (int32_t)number_size(arm->type, arm->bits);
    }
    return growth < 0 ? become_select(rewriter, root, arms[0], arms[1], old[2]) : NO_VALUE;
}
