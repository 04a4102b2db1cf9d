#include "passes/function/numbers/interval.h"

Interval interval_join(ValueType type, Interval a, Interval b) {
    const Interval candidates[] = {a, b, interval_between(type, a.first, b.first + b.span),
                                   interval_between(type, b.first, a.first + a.span)};
    Interval best = interval_full(type);
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i].span < best.span && interval_contains(type, candidates[i], a) &&
            interval_contains(type, candidates[i], b)) {
            best = candidates[i];
        }
    }
    return best;
}

// Counted from the first of `a`, only `b` can wrap around.
bool interval_meet(ValueType type, Interval *a, Interval b) {
    if (interval_contains(type, b, *a)) {
        return true;
    }
    const uint64_t start = (b.first - a->first) & all_ones(type);
    const uint64_t end = (start + b.span) & all_ones(type);
    const bool wraps = end < start;
    if (!wraps && start > a->span) {
        return false;
    }
    if (wraps && start <= a->span) { // It overlaps each end of `a`.
        *a = b.span < a->span ? b : *a;
    } else {
        *a = interval_between(type, wraps ? a->first : b.first,
                              a->first + (end < a->span ? end : a->span));
    }
    return true;
}

Interval interval_where(Opcode narrow, ValueType type, uint64_t c) {
    const uint64_t origin = origin_of(type, narrow);
    const uint32_t outcomes = outcomes_of(narrow);
    uint64_t first = (outcomes & EQUAL) != 0 ? c : c + 1;
    uint64_t last = (outcomes & EQUAL) != 0 ? c : c - 1;
    if (!is_equality(narrow)) {
        first = (outcomes & BELOW) != 0 ? origin : first;
        last = (outcomes & ABOVE) != 0 ? origin - 1 : last;
    }
    return interval_between(type, first, last);
}

// From code

static void take_in_offset(const Graph *graph, Test *test) {
    uint64_t offset;
    if (graph_use_count(graph, test->subject) == 1 &&
        read_offset(graph, test->subject, &test->subject, &offset)) {
        test->interval = interval_shifted(test->type, test->interval, -offset);
        test->size +=
            1 + min_u32(number_size(test->type, offset), number_size(test->type, -offset));
    }
}

bool test_read(const Graph *graph, ValueId value, Test *test) {
    const Node *const node = graph_node(graph, value);
    if (!opcode_is(node->opcode, FAMILY_COMPARISON)) {
        return false;
    }
    const ValueType type = graph_node(graph, node->operands[0])->type;
    *test = (Test){node->operands[0], type, {0, 0}, 1};
    if (node->operand_count == 2) {
        const Node *const constant = graph_node(graph, node->operands[1]);
        if (!node_is_constant(constant)) {
            return false;
        }
        test->interval = interval_where(narrow_form(node->opcode), type, constant->bits);
        test->size += number_size(type, constant->bits);
    }
    take_in_offset(graph, test);
    return !interval_is_full(type, test->interval);
}

Test test_of_condition(const Graph *graph, ValueId condition) {
    Test test;
    if (!test_read(graph, condition, &test)) {
        test = (Test){condition, TYPE_I32, interval_where(OP_I32_NE, TYPE_I32, 0), 0};
        take_in_offset(graph, &test);
    }
    return test;
}

// To code

static void consider(Comparison *best, ValueType type, uint64_t offset, Opcode opcode,
                     uint64_t constant) {
    Comparison candidate = {offset & all_ones(type), opcode, constant & all_ones(type),
                            1 + number_size(type, constant)};
    if (candidate.offset != 0) {
        candidate.size += 1 + min_u32(number_size(type, offset), number_size(type, -offset));
    }
    if (candidate.size < best->size) {
        *best = candidate;
    }
}

Comparison interval_comparison(ValueType type, Interval interval) {
    const uint64_t first = interval.first;
    const uint64_t end = (first + interval.span + 1) & all_ones(type);
    if (first == 0 && end == 1) {
        return (Comparison){.opcode = OP_I32_EQZ, .size = 1};
    }
    if (first == 1 && end == 0) { // The rewriter spells it with two of those.
        return (Comparison){.opcode = OP_I32_NE, .size = 2};
    }
    Comparison best = {.size = UINT32_MAX};
    if (interval.span == 0) {
        consider(&best, type, 0, OP_I32_EQ, first);
    } else if (interval.span == all_ones(type) - 1) {
        consider(&best, type, 0, OP_I32_NE, end);
    }
    for (uint32_t is_unsigned = 0; is_unsigned < 2; is_unsigned++) {
        const uint64_t origin = is_unsigned ? 0 : sign_bit(type);
        if (first == origin) {
            consider(&best, type, 0, OP_I32_LT_S + is_unsigned, end);
            consider(&best, type, 0, OP_I32_LE_S + is_unsigned, end - 1);
        } else if (end == origin) {
            consider(&best, type, 0, OP_I32_GE_S + is_unsigned, first);
            consider(&best, type, 0, OP_I32_GT_S + is_unsigned, first - 1);
        }
    }
    // Compilers subtract the first of the smaller side, so that form is the familiar one.
    if (best.size == UINT32_MAX && interval.span < sign_bit(type)) {
        consider(&best, type, -first, OP_I32_LT_U, end - first);
    } else if (best.size == UINT32_MAX) {
        consider(&best, type, -end, OP_I32_GE_U, first - end);
    }
    return best;
}
