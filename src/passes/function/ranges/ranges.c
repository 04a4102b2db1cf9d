#include "passes/function/ranges/ranges.h"

#include "ir/cfg.h"
#include "support/budget.h"

enum { MOST_STEPS = BUDGET(160, 24), DEEPEST = BUDGET(14, 5), MOST_JOINED_EDGES = 32 };

Ranges ranges_make(const Graph *graph, Surroundings surroundings) {
    Ranges ranges = {.graph = graph,
                     .surroundings = surroundings,
                     .known_places = ARENA_ZEROS(graph->temporary, uint32_t, graph->nodes.count)};
    findings_collect(&ranges);
    return ranges;
}

static void remember(Ranges *ranges, ValueId value, Interval range) {
    VECTOR_PUSH(ranges->graph->temporary, ranges->known, (Known){value, range});
    ranges->known_places[value] = ranges->known.count;
}

static void forget_since(Ranges *ranges, uint32_t count) {
    while (ranges->known.count > count) {
        ranges->known_places[VECTOR_POP(ranges->known).value] = 0;
    }
}

// NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST
static Interval range_at(Ranges *ranges, ValueId value, Place place, uint32_t depth);

// Findings that contradict the range are at a place that is never reached.
static void narrow_by(Ranges *ranges, Interval *range, const Finding *finding, Place place,
                      uint32_t depth) {
    const ValueType type = graph_node(ranges->graph, finding->value)->type;
    if (finding->other == NO_VALUE) {
        interval_meet(type, range, finding->interval);
    } else {
        interval_meet(
            type, range,
            range_beside(finding->opcode, type, range_at(ranges, finding->other, place, depth)));
    }
}

// Each arm is only taken where the condition says so, as in a minimum or a clamp.
static Interval range_of_select(Ranges *ranges, const Node *node, uint32_t depth) {
    const Place place = {node->block, NULL};
    Interval arms[2];
    for (uint32_t arm = 0; arm < 2; arm++) {
        Finding findings[MOST_FINDINGS];
        const uint32_t count =
            findings_of_condition(ranges->graph, node->operands[2], arm == 0, findings);
        arms[arm] = range_at(ranges, node->operands[arm], place, depth);
        for (uint32_t i = 0; i < count; i++) {
            if (findings[i].value == node->operands[arm]) {
                narrow_by(ranges, &arms[arm], &findings[i], place, depth);
            }
        }
    }
    return interval_join(node->type, arms[0], arms[1]);
}

// Joins `range` with what the edges from `first` up to `end` give the parameter.
static Interval join_arguments(Ranges *ranges, const Node *parameter, Interval range,
                               uint32_t first, uint32_t end, uint32_t depth) {
    const Block *const block = graph_block(ranges->graph, parameter->block);
    for (uint32_t i = first; i < end && !interval_is_full(parameter->type, range); i++) {
        const Edge *const edge = block->incoming[i];
        range = interval_join(
            parameter->type, range,
            range_at(ranges, edge->arguments[parameter->index], place_of_edge(edge), depth));
    }
    return range;
}

// What a loop's parameter gets on entry and from its back edges, if it was within `guess` so far.
static Interval go_around(Ranges *ranges, ValueId value, Interval entry, Interval guess,
                          uint32_t first_back, uint32_t depth) {
    const Node *const parameter = graph_node(ranges->graph, value);
    const uint32_t mark = ranges->known.count;
    remember(ranges, value, guess);
    const Interval range =
        join_arguments(ranges, parameter, entry, first_back,
                       graph_block(ranges->graph, parameter->block)->incoming_count, depth);
    forget_since(ranges, mark);
    return range;
}

// The numbers that a counter takes, from `start` by `step`, if it goes on only while it is within
// `allowed`. They end with the first outside that, unless the counter steps over the gap.
static Interval count_while(ValueType type, uint64_t start, uint64_t step, Interval allowed) {
    const bool rises = step < sign_bit(type);
    const uint64_t stride = rises ? step : -step & all_ones(type);
    const uint64_t room =
        (rises ? interval_last(type, allowed) - start : start - allowed.first) & all_ones(type);
    if (!interval_has(type, allowed, start) || room > all_ones(type) - stride) {
        return interval_full(type);
    }
    const uint64_t end = start + (room / stride + 1) * step;
    if (interval_has(type, allowed, end)) {
        return interval_full(type);
    }
    return rises ? interval_between(type, start, end) : interval_between(type, end, start);
}

// Intervals know nothing of strides, so a counter with a constant start and step is followed apart.
static Interval range_of_counter(const Ranges *ranges, ValueId value, Interval entry,
                                 uint32_t first_back) {
    const Node *const parameter = graph_node(ranges->graph, value);
    const Block *const header = graph_block(ranges->graph, parameter->block);
    const Edge *const back = header->incoming[first_back];
    Interval range = interval_full(parameter->type);
    ValueId base = NO_VALUE;
    uint64_t step = 0;
    if (entry.span != 0 || first_back + 1 != header->incoming_count ||
        !read_offset(ranges->graph, back->arguments[parameter->index], &base, &step) ||
        base != value || step == 0) {
        return range;
    }
    const Finding *findings[MOST_FINDINGS];
    for (uint32_t i = findings_at(ranges, value, place_of_edge(back), findings); i-- > 0;) {
        if (findings[i]->other == NO_VALUE) {
            interval_meet(parameter->type, &range,
                          count_while(parameter->type, entry.first, step, findings[i]->interval));
        }
    }
    return range;
}

// With nothing guessed, the back edges give what the loop's own tests allow. The guesses are that
// the parameter only rises towards that limit, or only falls.
static Interval range_in_loop(Ranges *ranges, ValueId value, Interval entry, uint32_t first_back,
                              uint32_t depth) {
    const ValueType type = graph_node(ranges->graph, value)->type;
    const Interval counted = range_of_counter(ranges, value, entry, first_back);
    Interval limits = go_around(ranges, value, entry, counted, first_back, depth);
    interval_meet(type, &limits, counted);
    if (interval_is_full(type, limits)) {
        return limits;
    }
    const Interval guesses[] = {interval_between(type, entry.first, interval_last(type, limits)),
                                interval_between(type, limits.first, interval_last(type, entry))};
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        if (guesses[i].span < limits.span) {
            const Interval range = go_around(ranges, value, entry, guesses[i], first_back, depth);
            if (interval_contains(type, guesses[i], range)) {
                return range;
            }
        }
    }
    return limits;
}

static Interval range_of_parameter(Ranges *ranges, ValueId value, uint32_t depth) {
    const Graph *const graph = ranges->graph;
    const Node *const node = graph_node(graph, value);
    const Block *const block = graph_block(graph, node->block);
    if (block->kind == BLOCK_ENTRY && ranges->surroundings.parameters != NULL) {
        return ranges->surroundings.parameters[node->index];
    }
    if (block->kind != BLOCK_PLAIN || block->incoming_count > MOST_JOINED_EDGES) {
        return interval_full(node->type);
    }
    uint32_t first_back = 1;
    while (first_back < block->incoming_count &&
           !cfg_is_back_edge(graph, block->incoming[first_back])) {
        first_back++;
    }
    const Edge *const edge = block->incoming[0];
    const Interval entry = join_arguments(
        ranges, node, range_at(ranges, edge->arguments[node->index], place_of_edge(edge), depth), 1,
        first_back, depth);
    return first_back == block->incoming_count || interval_is_full(node->type, entry)
               ? entry
               : range_in_loop(ranges, value, entry, first_back, depth);
}

static Interval derive_range(Ranges *ranges, ValueId value, uint32_t depth) {
    const Node *const node = graph_node(ranges->graph, value);
    if (node->opcode == OP_PARAMETER) {
        return range_of_parameter(ranges, value, depth);
    }
    if (node->opcode == OP_SELECT) {
        return range_of_select(ranges, node, depth);
    }
    if (node->opcode == OP_CALL && ranges->surroundings.results != NULL) {
        return ranges->surroundings.results[node->index];
    }
    Interval inputs[2] = {{0, 0}, {0, 0}};
    for (uint32_t i = 0; i < operator_input_count(node); i++) {
        inputs[i] = range_at(ranges, node->operands[i], (Place){node->block, NULL}, depth);
    }
    Interval range = operator_range(ranges->graph, node, inputs);
    // x - y does not wrap if y was found to be no greater.
    const Bound bound = narrow_form(node->opcode) == OP_I32_SUB
                            ? findings_bound(ranges, node->operands[1], node->operands[0],
                                             (Place){node->block, NULL})
                            : BOUND_NONE;
    if (bound != BOUND_NONE) {
        interval_meet(node->type, &range,
                      interval_between(node->type, bound == BOUND_BELOW,
                                       interval_extremes(node->type, inputs[0], 0).most));
    }
    return range;
}

static Interval range_at(Ranges *ranges, ValueId value, Place place, uint32_t depth) {
    const Graph *const graph = ranges->graph;
    const Node *const node = graph_node(graph, value);
    if (node_is_constant(node)) {
        return (Interval){node->bits, 0};
    }
    const bool may_look = ranges->steps_left != 0 && depth < DEEPEST;
    ranges->steps_left -= may_look;
    if (may_look && ranges->known_places[value] == 0) {
        remember(ranges, value, derive_range(ranges, value, depth + 1));
    }
    const uint32_t known = ranges->known_places[value];
    Interval range = known != 0 ? ranges->known.items[known - 1].range : interval_full(node->type);
    if (!may_look) {
        return range;
    }
    // `x + c` is often computed before `x` is tested.
    ValueId base;
    uint64_t offset;
    if ((place.block != node->block || place.edge != NULL) &&
        read_offset(graph, value, &base, &offset) && has_findings(ranges, base)) {
        interval_meet(
            node->type, &range,
            interval_shifted(node->type, range_at(ranges, base, place, depth + 1), offset));
    }
    // The oldest come first, since the ends of a range must be known before `!=` can trim them. The
    // other value is taken as it was before the test, so two that bound each other do not circle.
    const Finding *findings[MOST_FINDINGS];
    for (uint32_t i = has_findings(ranges, value) ? findings_at(ranges, value, place, findings) : 0;
         i-- > 0;) {
        narrow_by(ranges, &range, findings[i], (Place){findings[i]->edge->from, NULL}, depth + 1);
    }
    return range;
}
// NOLINTEND(misc-no-recursion)

Interval ranges_find(Ranges *ranges, ValueId value, Place place) {
    ranges->steps_left = MOST_STEPS;
    return range_at(ranges, value, place, 0);
}
