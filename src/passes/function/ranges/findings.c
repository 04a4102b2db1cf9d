// What the edges of branches tell of the values that they have tested.
#include "ir/cfg.h"
#include "ir/comparisons.h"
#include "passes/function/ranges/ranges.h"
#include "support/sort.h"

typedef struct Reading {
    const Graph *graph;
    Finding *findings;
    uint32_t count;
} Reading;

// Nothing else can ask about a value with one use.
static void note(Reading *reading, Finding finding) {
    if (reading->count < MOST_FINDINGS && graph_use_count(reading->graph, finding.value) > 1 &&
        !node_is_constant(graph_node(reading->graph, finding.value))) {
        reading->findings[reading->count++] = finding;
    }
}

// What holds of `x + c` also tells of `x`.
static void note_interval(Reading *reading, ValueId value, Interval interval) {
    const ValueType type = graph_node(reading->graph, value)->type;
    uint64_t offset;
    note(reading, (Finding){.value = value, .other = NO_VALUE, .interval = interval});
    if (read_offset(reading->graph, value, &value, &offset)) {
        note(reading, (Finding){.value = value,
                                .other = NO_VALUE,
                                .interval = interval_shifted(type, interval, -offset)});
    }
}

static void note_against_zero(Reading *reading, ValueId value, bool is_nonzero) {
    note_interval(reading, value,
                  interval_where(is_nonzero ? OP_I32_NE : OP_I32_EQ,
                                 graph_node(reading->graph, value)->type, 0));
}

static void note_comparison(Reading *reading, const Node *node, bool holds) {
    const Opcode opcode = narrow_form(holds ? node->opcode : opcode_negated(node->opcode));
    const ValueId x = node->operands[0];
    const ValueId y = node->operands[1];
    const Node *const right = graph_node(reading->graph, y);
    if (node_is_constant(right)) {
        note_interval(reading, x, interval_where(opcode, right->type, right->bits));
    } else {
        note(reading, (Finding){.value = x, .other = y, .opcode = opcode});
        note(reading, (Finding){.value = y, .other = x, .opcode = opcode_mirrored(opcode)});
    }
}

// If `a & b` is not zero then neither is, and if `a | b` is zero then both are.
uint32_t findings_of_condition(const Graph *graph, ValueId condition, bool is_nonzero,
                               Finding findings[MOST_FINDINGS]) {
    Reading reading = {graph, findings, 0};
    struct {
        ValueId value;
        bool is_nonzero;
    } parts[MOST_FINDINGS] = {{condition, is_nonzero}};
    for (uint32_t i = 0, count = 1; i < count; i++) {
        const Node *const node = graph_node(graph, parts[i].value);
        const Opcode opcode = narrow_form(node->opcode);
        const bool holds = parts[i].is_nonzero;
        if (compares_integers(opcode)) {
            note_comparison(&reading, node, holds);
            continue;
        }
        note_against_zero(&reading, parts[i].value, holds);
        const bool splits = opcode == OP_I32_EQZ || opcode == (holds ? OP_I32_AND : OP_I32_OR);
        for (uint32_t n = 0; splits && n < node->operand_count && count < MOST_FINDINGS; n++) {
            parts[count].value = node->operands[n];
            parts[count++].is_nonzero = holds != (opcode == OP_I32_EQZ);
        }
    }
    return reading.count;
}

typedef VECTOR(Finding) Findings;

static bool is_only_entry(const Graph *graph, const Edge *edge) {
    const Block *const target = graph_block(graph, edge->to);
    return target->incoming[0] == edge &&
           (target->incoming_count == 1 || cfg_is_back_edge(graph, target->incoming[1]));
}

// Whether anything can be asked on the edge, or below it.
static bool is_of_interest(const Graph *graph, const Edge *edge) {
    return edge_argument_count(graph, edge) != 0 || is_only_entry(graph, edge);
}

static void record(const Graph *graph, Findings *all, const Edge *edge, const Finding *findings,
                   uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_PUSH(graph->temporary, *all, findings[i]);
        VECTOR_LAST(*all).rank = graph_block(graph, edge->from)->tree_rank;
        VECTOR_LAST(*all).edge = edge;
        VECTOR_LAST(*all).below = is_only_entry(graph, edge) ? edge->to : NO_BLOCK;
    }
}

// Each edge has the numbers from its first case to its last. The default's go on to the greatest.
static void record_table(const Graph *graph, Findings *all, const Block *block, const Node *table) {
    Interval *const hulls = ARENA_ONES(graph->temporary, Interval, block->edge_count);
    for (uint32_t i = 0; i < table->index; i++) {
        Interval *const hull = &hulls[table->cases[i]];
        *hull = interval_between(TYPE_I32, hull->first < i ? hull->first : i,
                                 i + 1 < table->index ? i : UINT32_MAX);
    }
    for (uint32_t e = 0; e < block->edge_count; e++) {
        Finding findings[MOST_FINDINGS];
        Reading reading = {graph, findings, 0};
        if (hulls[e].first <= UINT32_MAX && is_of_interest(graph, &block->edges[e])) {
            note_interval(&reading, table->operands[0], hulls[e]);
        }
        record(graph, all, &block->edges[e], findings, reading.count);
    }
}

// A counting sort by value keeps the order of the ranks.
void findings_collect(Ranges *ranges) {
    const Graph *const graph = ranges->graph;
    Findings all = {0};
    VECTOR_RESERVE(graph->temporary, all, graph->order.count);
    for (uint32_t rank = 0; rank < graph->order.count; rank++) {
        const Block *const block = graph_block(graph, graph->preorder.items[rank]);
        const Node *const branch = graph_node(graph, block->terminator);
        for (uint32_t e = 0; branch->opcode == OP_BR_IF && e < 2; e++) {
            Finding findings[MOST_FINDINGS];
            if (is_of_interest(graph, &block->edges[e])) {
                record(graph, &all, &block->edges[e], findings,
                       findings_of_condition(graph, branch->operands[0], e == 0, findings));
            }
        }
        if (branch->opcode == OP_BR_TABLE) {
            record_table(graph, &all, block, branch);
        }
    }
    uint32_t *const firsts = ARENA_ZEROS(graph->temporary, uint32_t, graph->nodes.count + 1);
    for (uint32_t i = 0; i < all.count; i++) {
        firsts[all.items[i].value]++;
    }
    for (ValueId value = 0; value < graph->nodes.count; value++) {
        firsts[value + 1] += firsts[value];
    }
    ranges->first_findings = firsts;
    ranges->findings = ARENA_ARRAY(graph->temporary, Finding, all.count);
    for (uint32_t i = all.count; i-- > 0;) {
        ranges->findings[--firsts[all.items[i].value]] = all.items[i];
    }
}

uint32_t findings_at(const Ranges *ranges, ValueId value, Place place,
                     const Finding *found[MOST_FINDINGS]) {
    enum { FARTHEST_SEARCH = 24 };
    const Graph *const graph = ranges->graph;
    const Finding *const own = ranges->findings + ranges->first_findings[value];
    const uint32_t own_count = ranges->first_findings[value + 1] - ranges->first_findings[value];
    const uint32_t end =
        SORTED_COUNT_UP_TO(own, own_count, graph_block(graph, place.block)->tree_rank);
    uint32_t count = 0;
    for (uint32_t i = end; i-- > 0 && end - i <= FARTHEST_SEARCH && count < MOST_FINDINGS;) {
        if (own[i].edge == place.edge ||
            (own[i].below != NO_BLOCK && cfg_dominates(graph, own[i].below, place.block))) {
            found[count++] = &own[i];
        }
    }
    return count;
}

Bound findings_bound(const Ranges *ranges, ValueId x, ValueId y, Place place) {
    const Finding *findings[MOST_FINDINGS];
    Bound bound = BOUND_NONE;
    for (uint32_t i = findings_at(ranges, x, place, findings); i-- > 0 && bound != BOUND_BELOW;) {
        if (findings[i]->other == y && findings[i]->opcode == OP_I32_LT_U) {
            bound = BOUND_BELOW;
        } else if (findings[i]->other == y && findings[i]->opcode == OP_I32_LE_U) {
            bound = BOUND_AT_MOST;
        }
    }
    return bound;
}
