// Shows that one value stays below another, the limit, where their ranges alone do not. The search
// goes from the value through the tests on it, and through the operators that only make a number
// smaller. For a parameter of a loop it is an induction.
#include "ir/cfg.h"
#include "passes/function/ranges/ranges.h"
#include "support/budget.h"

enum { MOST_STEPS = BUDGET(16, 4), MOST_EDGES = 4 };

typedef struct Search {
    Ranges *ranges;
    ValueId limit;
    ValueType type;
    uint64_t origin;
    ValueId assumed; // The parameter whose induction is under way, or NO_VALUE.
    Bound assumption;
    uint32_t steps_left;
} Search;

static Bound stronger(Bound a, Bound b) {
    return a > b ? a : b;
}

static Bound weaker(Bound a, Bound b) {
    return a < b ? a : b;
}

// From the bound of one value to that of another, which is below it or else no greater.
static Bound chain(Bound upper, bool is_below) {
    return upper != BOUND_NONE && is_below ? BOUND_BELOW : upper;
}

static Extremes extremes_at(const Search *search, ValueId value, Place place) {
    return interval_extremes(search->type, ranges_find(search->ranges, value, place),
                             search->origin);
}

static bool is_never_negative(const Search *search, ValueId value, Place place) {
    return interval_extremes(search->type, ranges_find(search->ranges, value, place), 0).most <
           sign_bit(search->type);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MOST_STEPS
static Bound find_bound(Search *search, ValueId x, Place place);

// A test in the other order serves if neither of its operands is negative.
static Bound bound_by_finding(Search *search, const Finding *finding, Place place) {
    const uint32_t outcomes = outcomes_of(finding->opcode);
    if ((outcomes & ABOVE) != 0) {
        return BOUND_NONE;
    }
    if (!is_equality(finding->opcode) &&
        origin_of(search->type, finding->opcode) != search->origin &&
        !is_never_negative(
            search, is_signed_order(finding->opcode) ? finding->value : finding->other, place)) {
        return BOUND_NONE;
    }
    return chain(find_bound(search, finding->other, place), outcomes == BELOW);
}

static Bound bound_on_all_edges(Search *search, const Node *parameter) {
    const Block *const block = graph_block(search->ranges->graph, parameter->block);
    Bound bound = BOUND_BELOW;
    for (uint32_t i = 0; i < block->incoming_count && bound != BOUND_NONE; i++) {
        const Edge *const edge = block->incoming[i];
        bound = weaker(bound,
                       find_bound(search, edge->arguments[parameter->index], place_of_edge(edge)));
    }
    return bound;
}

// The limit must be the same before the block as in it.
static Bound bound_of_parameter(Search *search, ValueId x) {
    const Graph *const graph = search->ranges->graph;
    const Node *const parameter = graph_node(graph, x);
    const Block *const block = graph_block(graph, parameter->block);
    const BlockId home = graph_node(graph, search->limit)->block;
    if (block->kind != BLOCK_PLAIN || block->incoming_count > MOST_EDGES ||
        (home != NO_BLOCK && !cfg_dominates(graph, home, block->dominator))) {
        return BOUND_NONE;
    }
    if (!cfg_is_loop_header(graph, parameter->block)) {
        return bound_on_all_edges(search, parameter);
    }
    if (search->assumed != NO_VALUE) {
        return search->assumed == x ? search->assumption : BOUND_NONE;
    }
    // If the edges keep less than what is assumed, they must keep that less in turn.
    search->assumed = x;
    search->assumption = BOUND_BELOW;
    Bound bound = bound_on_all_edges(search, parameter);
    if (bound == BOUND_AT_MOST) {
        search->assumption = BOUND_AT_MOST;
        bound = bound_on_all_edges(search, parameter);
    }
    search->assumed = NO_VALUE;
    return bound;
}

// z - c is below z unless it wraps, and z + 1 is no more than anything that z is below.
static Bound bound_of_offset(Search *search, ValueId z, uint64_t offset, Place place) {
    if (offset == 1) {
        return find_bound(search, z, place) == BOUND_BELOW ? BOUND_AT_MOST : BOUND_NONE;
    }
    const uint64_t decrease = -offset & all_ones(search->type);
    return offset > sign_bit(search->type) && extremes_at(search, z, place).least >= decrease
               ? chain(find_bound(search, z, place), true)
               : BOUND_NONE;
}

static bool is_minimum(const Search *search, const Node *select) {
    const Node *const test = graph_node(search->ranges->graph, select->operands[2]);
    const Opcode opcode = narrow_form(test->opcode);
    if (!compares_integers(opcode) || is_equality(opcode) ||
        origin_of(search->type, opcode) != search->origin) {
        return false;
    }
    const uint32_t lesser = (outcomes_of(opcode) & BELOW) == 0;
    return select->operands[0] == test->operands[lesser] &&
           select->operands[1] == test->operands[!lesser];
}

static Bound bound_by_definition(Search *search, ValueId x, Place place) {
    const Node *const node = graph_node(search->ranges->graph, x);
    const Opcode opcode = narrow_form(node->opcode);
    ValueId base;
    uint64_t offset;
    if (read_offset(search->ranges->graph, x, &base, &offset)) {
        return bound_of_offset(search, base, offset, place);
    }
    if (opcode == OP_I32_SUB && search->origin == 0 &&
        findings_bound(search->ranges, node->operands[1], node->operands[0], place) != BOUND_NONE) {
        return find_bound(search, node->operands[0], place);
    }
    if (opcode == OP_PARAMETER) {
        return bound_of_parameter(search, x);
    }
    if (opcode == OP_SELECT || (opcode == OP_I32_AND && search->origin == 0)) {
        const Bound first = find_bound(search, node->operands[0], place);
        const Bound second = find_bound(search, node->operands[1], place);
        return opcode == OP_I32_AND || is_minimum(search, node) ? stronger(first, second)
                                                                : weaker(first, second);
    }
    if (search->origin != 0 ||
        (opcode != OP_I32_SHR_U && opcode != OP_I32_DIV_U && opcode != OP_I32_REM_U)) {
        return BOUND_NONE;
    }
    return chain(find_bound(search, node->operands[opcode == OP_I32_REM_U], place),
                 opcode == OP_I32_REM_U);
}

static Bound find_bound(Search *search, ValueId x, Place place) {
    if (x == search->limit || search->steps_left == 0) {
        return x == search->limit ? BOUND_AT_MOST : BOUND_NONE;
    }
    search->steps_left--;
    const uint64_t most = extremes_at(search, x, place).most;
    const uint64_t least = extremes_at(search, search->limit, place).least;
    Bound bound = most <= least ? chain(BOUND_AT_MOST, most < least) : BOUND_NONE;
    bool differs = false;
    const Finding *findings[MOST_FINDINGS];
    const uint32_t count = findings_at(search->ranges, x, place, findings);
    for (uint32_t i = 0; i < count && bound != BOUND_BELOW; i++) {
        if (findings[i]->other != NO_VALUE) {
            differs |= findings[i]->other == search->limit &&
                       (outcomes_of(findings[i]->opcode) & EQUAL) == 0;
            bound = stronger(bound, bound_by_finding(search, findings[i], place));
        }
    }
    if (chain(bound, differs) != BOUND_BELOW) {
        bound = stronger(bound, bound_by_definition(search, x, place));
    }
    return chain(bound, differs);
}
// NOLINTEND(misc-no-recursion)

Bound ranges_find_bound(Ranges *ranges, ValueId x, ValueId y, uint64_t origin, Place place) {
    Search search = {ranges,     y,         graph_node(ranges->graph, x)->type, origin, NO_VALUE,
                     BOUND_NONE, MOST_STEPS};
    return find_bound(&search, x, place);
}
