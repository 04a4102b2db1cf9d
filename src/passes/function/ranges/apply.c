// The rewrites that ranges allow. They are all found first, since the analysis needs the graph as
// it was.
#include "ir/alias.h"
#include "ir/cfg.h"
#include "passes/function/ranges/ranges.h"

typedef enum EditKind {
    EDIT_NUMBER,    // The node is `bits`.
    EDIT_VALUE,     // The node is the same as `value`.
    EDIT_CONDITION, // Its last operand is as good as `bits`.
    EDIT_OPCODE,    // It may have the opcode `bits`.
    EDIT_ADDRESS,   // Its address is `value`, with `bits` more in the offset.
    EDIT_TABLE,     // Its index is in `range`.
} EditKind;

typedef struct Edit {
    EditKind kind;
    ValueId node;
    ValueId value;
    uint64_t bits;
    Interval range;
} Edit;

typedef struct Survey {
    Ranges ranges;
    const Graph *graph;
    Place place;
    ValueId *accesses; // By value: one more than an access with that address, if there was one.
    VECTOR(Edit) edits;
} Survey;

static void propose(Survey *survey, Edit edit) {
    VECTOR_PUSH(survey->graph->temporary, survey->edits, edit);
}

static Interval range_of(Survey *survey, ValueId value) {
    return ranges_find(&survey->ranges, value, survey->place);
}

static uint64_t greatest(Survey *survey, ValueId value) {
    return interval_extremes(graph_node(survey->graph, value)->type, range_of(survey, value), 0)
        .most;
}

// Comparisons

static uint32_t outcomes_within(Bound bound, uint32_t side) {
    const uint32_t outcomes[] = {
        [BOUND_NONE] = BELOW | EQUAL | ABOVE, [BOUND_AT_MOST] = side | EQUAL, [BOUND_BELOW] = side};
    return outcomes[bound];
}

static void survey_comparison(Survey *survey, ValueId value, const Node *node) {
    const ValueId x = node->operands[0];
    const ValueType type = graph_node(survey->graph, x)->type;
    const Opcode opcode = node->operand_count == 1 ? OP_I32_EQ : narrow_form(node->opcode);
    const Node *const right = graph_node(survey->graph, node->operands[node->operand_count - 1]);
    if (node->operand_count == 1 || node_is_constant(right)) {
        const Interval holds =
            interval_where(opcode, type, node->operand_count == 1 ? 0 : right->bits);
        Interval range = range_of(survey, x);
        const bool always = interval_contains(type, holds, range);
        if (!interval_is_full(type, holds) && (always || !interval_meet(type, &range, holds))) {
            propose(survey, (Edit){EDIT_NUMBER, value, .bits = always});
        }
        return;
    }
    const ValueId y = node->operands[1];
    const uint64_t origin = origin_of(type, opcode);
    uint32_t possible =
        outcomes_within(ranges_find_bound(&survey->ranges, x, y, origin, survey->place), BELOW);
    if (possible != BELOW) {
        possible &=
            outcomes_within(ranges_find_bound(&survey->ranges, y, x, origin, survey->place), ABOVE);
    }
    if ((possible & outcomes_of(opcode)) == 0 || (possible & ~outcomes_of(opcode)) == 0) {
        propose(survey, (Edit){EDIT_NUMBER, value, .bits = (possible & outcomes_of(opcode)) != 0});
    }
}

static void survey_condition(Survey *survey, ValueId user, ValueId condition) {
    const Node *const node = graph_node(survey->graph, condition);
    if (node_is_constant(node) || (node_traits(node) & BOOLEAN) != 0) {
        return;
    }
    const Interval range = range_of(survey, condition);
    if (range.span == 0 || !interval_has(TYPE_I32, range, 0)) {
        propose(survey, (Edit){EDIT_CONDITION, user, .bits = range.first != 0});
    }
}

// Operators that change nothing

static void survey_with_constant(Survey *survey, ValueId value, const Node *node) {
    const Node *const right = graph_node(survey->graph, node->operands[1]);
    const Opcode opcode = narrow_form(node->opcode);
    if (!node_is_constant(right)) {
        return;
    }
    const uint64_t c = right->bits;
    const uint64_t most = greatest(survey, node->operands[0]);
    const bool is_remainder =
        opcode == OP_I32_REM_U || (opcode == OP_I32_REM_S && c < sign_bit(node->type));
    if (opcode == OP_I32_AND ? most <= low_bits(count_trailing_zeros(~c))
                             : is_remainder && most < c) {
        propose(survey, (Edit){EDIT_VALUE, value, .value = node->operands[0]});
    } else if ((opcode == OP_I32_DIV_S || opcode == OP_I32_REM_S) &&
               (most | c) < sign_bit(node->type) && is_power_of_two(c)) {
        propose(survey,
                (Edit){EDIT_OPCODE, value, .bits = node->opcode + (OP_I32_DIV_U - OP_I32_DIV_S)});
    }
}

// A number that is within the range of an extension is not changed by one, nor by a `wrap` before
// it.
static void survey_extension(Survey *survey, ValueId value, const Node *node) {
    ValueId x = node->operands[0];
    const Node *const inner = graph_node(survey->graph, x);
    if (inner->type != node->type) {
        if (inner->opcode != OP_I32_WRAP_I64) {
            return;
        }
        x = inner->operands[0];
    }
    const Interval anything[2] = {interval_full(inner->type)};
    if (interval_contains(node->type, operator_range(survey->graph, node, anything),
                          range_of(survey, x))) {
        propose(survey, (Edit){EDIT_VALUE, value, .value = x});
    }
}

// Addresses

// The greatest address with which the access does not trap, however far its memory grows.
static uint64_t last_address(const Graph *graph, const Node *access) {
    const Memory *const memory = &graph->module->memories.items[access->access.memory];
    uint64_t last_byte = all_ones(memory->limits.address_type);
    if (memory->limits.has_maximum &&
        memory->limits.maximum - 1 < last_byte >> memory->page_size_log2) {
        last_byte = (memory->limits.maximum << memory->page_size_log2) - 1;
    }
    const uint64_t reach = access->offset + access_size(access) - 1;
    return reach >= access->offset && reach <= last_byte ? last_byte - reach : last_byte;
}

// The earlier access with this address that lies on every way here, or NULL.
static const Node *earlier_access(const Survey *survey, ValueId address) {
    const ValueId known = survey->accesses[address];
    const Node *const access = known != 0 ? graph_node(survey->graph, known - 1) : NULL;
    return access != NULL && cfg_dominates(survey->graph, access->block, survey->place.block)
               ? access
               : NULL;
}

// load(x + c)  =>  load offset=c (x), if the sum cannot wrap: by the range of x, or because an
// access at x has not trapped
static void survey_access(Survey *survey, ValueId value, const Node *node) {
    const Graph *const graph = survey->graph;
    const ValueId address = node->operands[0];
    ValueId x;
    uint64_t c;
    if (read_offset(graph, address, &x, &c) && c <= INT32_MAX && node->offset <= INT32_MAX) {
        const Node *const earlier = earlier_access(survey, x);
        const uint64_t room = all_ones(graph_node(graph, address)->type) - c;
        if ((earlier != NULL && last_address(graph, earlier) <= room) ||
            greatest(survey, x) <= room) {
            propose(survey, (Edit){EDIT_ADDRESS, value, .value = x, .bits = c});
        }
    }
    const Node *const earlier = earlier_access(survey, address);
    if (earlier == NULL || earlier->offset < node->offset) {
        survey->accesses[address] = value + 1;
    }
}

static void survey_node(Survey *survey, ValueId value) {
    const Node *const node = graph_node(survey->graph, value);
    const Opcode opcode = narrow_form(node->opcode);
    if (opcode_is(opcode, FAMILY_COMPARISON)) {
        survey_comparison(survey, value, node);
    } else if (opcode_is(opcode, FAMILY_LOAD | FAMILY_STORE)) {
        survey_access(survey, value, node);
    } else if (opcode == OP_SELECT) {
        survey_condition(survey, value, node->operands[2]);
    } else if (opcode >= OP_I32_DIV_S && opcode <= OP_I32_AND) {
        survey_with_constant(survey, value, node);
    } else if (opcode_is(opcode, FAMILY_CONVERSION) && opcode != OP_I32_WRAP_I64 &&
               operator_input_count(node) == 1) {
        survey_extension(survey, value, node);
    }
}

static void survey_terminator(Survey *survey, ValueId value) {
    const Node *const node = graph_node(survey->graph, value);
    if (node->opcode == OP_BR_IF) {
        survey_condition(survey, value, node->operands[0]);
    } else if (node->opcode == OP_BR_TABLE) {
        const Extremes index = interval_extremes(TYPE_I32, range_of(survey, node->operands[0]), 0);
        const uint32_t last = node->index - 1;
        if (index.most < last ||
            node->cases[min_u32((uint32_t)index.least, last)] != node->cases[0]) {
            propose(survey, (Edit){EDIT_TABLE, value,
                                   .range = interval_between(TYPE_I32, index.least, index.most)});
        }
    }
}

// Editing

// The last case that can be taken becomes the default, and those before the first become like that.
static void trim_table(Graph *graph, Node *table, Interval range) {
    const uint32_t first = min_u32((uint32_t)range.first, table->index - 1);
    table->index = min_u32((uint32_t)(range.first + range.span), table->index - 1) + 1;
    Block *const block = graph_block(graph, table->block);
    const Edge *const old = block->edges;
    uint32_t *const renumbered = ARENA_ONES(graph->temporary, uint32_t, block->edge_count);
    block->edges = ARENA_ARRAY(graph->arena, Edge, block->edge_count);
    block->edge_count = 0;
    for (uint32_t i = 0; i < table->index; i++) {
        const uint32_t edge = table->cases[max_u32(i, first)];
        if (renumbered[edge] == NO_INDEX) {
            renumbered[edge] = block->edge_count;
            block->edges[block->edge_count++] = old[edge];
        }
        table->cases[i] = renumbered[edge];
    }
    graph->cfg_is_stale = true;
}

static void make_edit(Graph *graph, const Edit *edit) {
    graph_reserve_nodes(graph, 1);
    Node *const node = graph_node(graph, edit->node);
    switch (edit->kind) {
    case EDIT_NUMBER:
        graph_forward(graph, edit->node, graph_number(graph, node->type, edit->bits));
        break;
    case EDIT_VALUE:
        graph_forward(graph, edit->node, edit->value);
        break;
    case EDIT_CONDITION:
        node->operands[node->operand_count - 1] = graph_number(graph, TYPE_I32, edit->bits);
        break;
    case EDIT_OPCODE:
        node->opcode = (uint16_t)edit->bits;
        break;
    case EDIT_ADDRESS:
        node->operands[0] = edit->value;
        node->offset += edit->bits;
        break;
    case EDIT_TABLE:
        trim_table(graph, node, edit->range);
        break;
    }
}

bool ranges_apply(const PassRun *run, Graph *graph, Surroundings surroundings) {
    Survey survey = {.ranges = ranges_make(graph, surroundings),
                     .graph = graph,
                     .accesses = ARENA_ZEROS(graph->temporary, ValueId, graph->nodes.count)};
    for (uint32_t rank = 0; rank < graph->order.count; rank++) {
        survey.place.block = graph->preorder.items[rank];
        const Block *const block = graph_block(graph, survey.place.block);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            survey_node(&survey, block->nodes.items[i]);
        }
        survey_terminator(&survey, block->terminator);
    }
    uint32_t made = 0;
    while (made < survey.edits.count && pass_may_rewrite(run)) {
        make_edit(graph, &survey.edits.items[made++]);
    }
    return made != 0;
}
