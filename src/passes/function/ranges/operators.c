// The range of an instruction's result, if it does not trap.
#include "ir/alias.h"
#include "passes/function/ranges/ranges.h"
#include "passes/function/rewrite/demand.h"

static uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static Interval of_width(ValueType type, uint32_t width, bool is_signed) {
    return (Interval){is_signed ? sign_extend((uint64_t)1 << (width - 1), width) & all_ones(type)
                                : 0,
                      low_bits(width)};
}

Interval range_beside(Opcode narrow, ValueType type, Interval other) {
    if (narrow == OP_I32_EQ) {
        return other;
    }
    if (narrow == OP_I32_NE) {
        return other.span == 0 ? interval_complement(type, other) : interval_full(type);
    }
    const uint64_t origin = origin_of(type, narrow);
    const Extremes extremes = interval_extremes(type, other, origin);
    return interval_where(narrow, type,
                          ((outcomes_of(narrow) & BELOW) != 0 ? extremes.most : extremes.least) ^
                              origin);
}

// The numbers that the low `width` bits of x stand for.
static Interval extended(ValueType type, Interval x, uint32_t width, bool is_signed) {
    const Interval whole = of_width(type, width, is_signed);
    const uint64_t start = (x.first - whole.first) & whole.span;
    return x.span <= whole.span - start
               ? interval_shifted(type, (Interval){start, x.span}, whole.first)
               : whole;
}

static Interval sum(ValueType type, Interval x, Interval y) {
    return x.span <= all_ones(type) - y.span
               ? interval_shifted(type, (Interval){x.first, x.span + y.span}, y.first)
               : interval_full(type);
}

static Interval negation(ValueType type, Interval x) {
    return interval_between(type, -interval_last(type, x), -x.first);
}

static Interval scaled(ValueType type, Interval x, uint64_t factor) {
    if (factor > sign_bit(type)) {
        x = negation(type, x);
        factor = -factor & all_ones(type);
    }
    return factor == 0 || x.span <= all_ones(type) / factor
               ? (Interval){x.first * factor & all_ones(type), x.span * factor}
               : interval_full(type);
}

static Interval product(ValueType type, Interval x, Interval y) {
    if (y.span == 0) {
        return scaled(type, x, y.first);
    }
    const Extremes a = interval_extremes(type, x, 0);
    const Extremes b = interval_extremes(type, y, 0);
    return a.most <= all_ones(type) / b.most
               ? interval_between(type, a.least * b.least, a.most * b.most)
               : interval_full(type);
}

static Interval shifted(Opcode narrow, ValueType type, Interval x, Interval count) {
    const uint32_t width = width_of(type);
    const uint32_t by = (uint32_t)(count.first % width);
    if (count.span != 0) {
        return narrow == OP_I32_SHR_U ? (Interval){0, interval_extremes(type, x, 0).most}
                                      : interval_full(type);
    }
    if (narrow == OP_I32_SHL) {
        return scaled(type, x, (uint64_t)1 << by);
    }
    const uint64_t origin = narrow == OP_I32_SHR_S ? sign_bit(type) : 0;
    const Extremes a = interval_extremes(type, x, origin);
    return interval_between(type, (a.least >> by) - (origin >> by),
                            (a.most >> by) - (origin >> by));
}

static Interval divided(Opcode narrow, ValueType type, Interval x, Interval y) {
    const Extremes a = interval_extremes(type, x, 0);
    const Extremes b = interval_extremes(type, y, 0);
    const bool is_signed = narrow == OP_I32_DIV_S || narrow == OP_I32_REM_S;
    if (b.most == 0 || (is_signed && b.most >= sign_bit(type))) {
        return interval_full(type);
    }
    if (is_signed && a.most >= sign_bit(type)) {
        return narrow == OP_I32_REM_S ? interval_between(type, 1 - b.most, b.most - 1)
                                      : interval_full(type);
    }
    return narrow >= OP_I32_REM_S
               ? (Interval){0, min_u64(a.most, b.most - 1)}
               : interval_between(type, a.least / b.most, a.most / (b.least != 0 ? b.least : 1));
}

static Interval combined(Opcode narrow, ValueType type, Interval x, Interval y) {
    const Extremes a = interval_extremes(type, x, 0);
    const Extremes b = interval_extremes(type, y, 0);
    if (narrow == OP_I32_AND) {
        return (Interval){0, min_u64(a.most, b.most)};
    }
    const uint64_t least = a.least > b.least ? a.least : b.least;
    return interval_between(type, narrow == OP_I32_OR ? least : 0,
                            low_bits(bit_length(a.most | b.most)));
}

static Interval of_binary(Opcode narrow, ValueType type, Interval x, Interval y) {
    if (narrow == OP_I32_ADD || narrow == OP_I32_SUB) {
        return sum(type, x, narrow == OP_I32_ADD ? y : negation(type, y));
    }
    if (narrow == OP_I32_MUL) {
        return product(type, x, y);
    }
    if (narrow <= OP_I32_REM_U) {
        return divided(narrow, type, x, y);
    }
    return narrow <= OP_I32_XOR ? combined(narrow, type, x, y) : shifted(narrow, type, x, y);
}

// How many low bits of its operand an integer conversion keeps; or 0.
static uint32_t kept_width(Opcode opcode) {
    switch (opcode) {
    case OP_I32_EXTEND8_S:
    case OP_I64_EXTEND8_S:
        return 8;
    case OP_I32_EXTEND16_S:
    case OP_I64_EXTEND16_S:
        return 16;
    case OP_I32_WRAP_I64:
    case OP_I64_EXTEND32_S:
    case OP_I64_EXTEND_I32_S:
    case OP_I64_EXTEND_I32_U:
        return 32;
    default:
        return 0;
    }
}

uint32_t operator_input_count(const Node *node) {
    const Opcode opcode = narrow_form(node->opcode);
    return opcode >= OP_I32_ADD && opcode <= OP_I32_SHR_U ? 2 : kept_width(opcode) != 0;
}

static Interval of_source(const Graph *graph, const Node *node) {
    const Opcode opcode = narrow_form(node->opcode);
    switch (opcode) {
    case OP_I32_CONST:
    case OP_I64_CONST:
        return (Interval){node->bits, 0};
    case OP_I32_CLZ:
    case OP_I32_CTZ:
    case OP_I32_POPCNT:
        return (Interval){0, width_of(node->type)};
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        return of_width(TYPE_I32, 31, opcode == OP_I31_GET_S);
    case OP_STRUCT_GET_S:
    case OP_STRUCT_GET_U:
    case OP_ARRAY_GET_S:
    case OP_ARRAY_GET_U:
        return of_width(
            TYPE_I32,
            graph->module->types.items[node->index].fields.items[node->second] == TYPE_I8 ? 8 : 16,
            opcode == OP_STRUCT_GET_S || opcode == OP_ARRAY_GET_S);
    default:
        if (is_integer_load(node)) {
            return of_width(node->type, 8 * access_size(node), is_signed_load(node));
        }
        return (node_traits(node) & BOOLEAN) != 0 ? (Interval){0, 1} : interval_full(node->type);
    }
}

Interval operator_range(const Graph *graph, const Node *node, const Interval inputs[2]) {
    const uint32_t count = operator_input_count(node);
    if (count == 2) {
        return of_binary(narrow_form(node->opcode), node->type, inputs[0], inputs[1]);
    }
    if (node->opcode == OP_I32_WRAP_I64) {
        return (Interval){(uint32_t)inputs[0].first, min_u64(inputs[0].span, UINT32_MAX)};
    }
    return count == 1 ? extended(node->type, inputs[0], kept_width(node->opcode),
                                 node->opcode != OP_I64_EXTEND_I32_U)
                      : of_source(graph, node);
}
