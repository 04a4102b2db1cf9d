// Switches that branch. One starts at a block that tests the subject or has a table on it, and
// takes in each block that only its own edges reach and that does nothing but ask the subject
// again.
//
//     br_table [a, d, d, d, ..., d, b], d                   =>  x == 0 ? a : x == 300 ? b : d
//     x == 1 ? a : x == 2 ? b : x == 3 ? c : x == 4 ? e : d  =>  br_table [d, a, b, c, e], d
#include "code/prices.h"
#include "ir/blocks.h"
#include "ir/cfg.h"
#include "passes/function/control/control.h"
#include "passes/function/switches/switch.h"
#include "support/budget.h"
#include "support/sort.h"

enum { MOST_MEMBERS = BUDGET(128, 4), BRANCH_SIZE = 2, LEAST_QUICK_SAVING = 4 };

// A block of the switch. For a table, the interval starts at the number that takes its first case.
typedef struct Member {
    Test test;
    BlockId block;
    uint32_t depth; // The most branches on a way to its end.
} Member;

// By block.
typedef struct Mark {
    uint32_t owner;    // One more than the root of the last switch that has had an edge to it.
    uint32_t arrivals; // How many such edges.
    uint32_t depth;
    uint32_t member; // Its place in that switch, counted from 1; or 0.
} Mark;

// Where an outcome leads.
typedef struct Exit {
    Edge edge;
    uint32_t entries;
    bool is_in_table;
} Exit;

typedef VECTOR(Exit) Exits;

typedef struct Region {
    Switch choice;
    Mark *marks;
    Member *members;
    uint32_t member_count;
    uint32_t size;
    uint32_t depth;
    bool has_table;
    Exits exits;        // By outcome.
    HashTable outcomes; // By their edges.
    uint32_t slot;      // The argument in which those that are numbers differ.
    Edge number_edge;   // That of one of them.
} Region;

// Finding the members

// Whether the block ends by asking something of one integer.
static bool read_question(const Graph *graph, const Block *block, Test *test) {
    const Node *const branch = graph_node(graph, block->terminator);
    if (branch->opcode == OP_BR_IF) {
        *test = test_of_condition(graph, branch->operands[0]);
        if (graph_use_count(graph, branch->operands[0]) != 1 &&
            test->subject != branch->operands[0]) {
            return false;
        }
        // A branch tests for zero at no cost.
        test->size -= graph_node(graph, branch->operands[0])->opcode == OP_I32_EQZ;
        return true;
    }
    if (branch->opcode != OP_BR_TABLE) {
        return false;
    }
    uint64_t offset = 0;
    *test = (Test){.subject = branch->operands[0], .type = TYPE_I32, .size = branch->index};
    if (graph_use_count(graph, test->subject) == 1 &&
        read_offset(graph, test->subject, &test->subject, &offset)) {
        test->size += 1 + number_size(TYPE_I32, offset);
    }
    test->interval.first = (uint32_t)-offset;
    return true;
}

// Whether all its nodes are on the way from the subject to the branch. They have no other use then.
static bool only_asks(const Graph *graph, const Block *block, ValueId subject) {
    ValueId value = graph_node(graph, block->terminator)->operands[0];
    for (uint32_t i = block->nodes.count; i-- > 0; value = graph_node(graph, value)->operands[0]) {
        if (value == subject || value != block->nodes.items[i]) {
            return false;
        }
    }
    return true;
}

static bool may_join(const Region *region, BlockId id, Test *test) {
    const Graph *const graph = region->choice.graph;
    const Block *const block = graph_block(graph, id);
    if (block->nodes.count > 2 || block->kind != BLOCK_PLAIN || block->parameters.count != 0 ||
        block->scope != graph_block(graph, region->members[0].block)->scope ||
        cfg_is_loop_header(graph, id)) {
        return false;
    }
    if (graph_node(graph, block->terminator)->opcode == OP_BR) {
        *test = (Test){.subject = NO_VALUE};
        return block->nodes.count == 0;
    }
    return read_question(graph, block, test) && test->subject == region->choice.subject &&
           only_asks(graph, block, test->subject);
}

static void add_member(Region *region, BlockId id, Test test, uint32_t depth) {
    const bool asks = test.subject != NO_VALUE;
    region->members[region->member_count++] = (Member){test, id, depth + asks};
    region->marks[id].member = region->member_count;
    region->size += asks ? PRICE_LOCAL_ACCESS + test.size + BRANCH_SIZE : 0;
    region->depth = max_u32(region->depth, depth + asks);
    region->has_table |= graph_terminator(region->choice.graph, id)->opcode == OP_BR_TABLE;
}

static void find_members(Region *region) {
    const Graph *const graph = region->choice.graph;
    const BlockId root = region->members[0].block;
    for (uint32_t i = 0; i < region->member_count; i++) {
        const Block *const block = graph_block(graph, region->members[i].block);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            const BlockId id = block->edges[e].to;
            Mark *const mark = &region->marks[id];
            if (mark->owner != root + 1) {
                *mark = (Mark){.owner = root + 1};
            }
            mark->depth = max_u32(mark->depth, region->members[i].depth);
            Test test;
            if (++mark->arrivals == graph_block(graph, id)->incoming_count &&
                region->member_count < MOST_MEMBERS && may_join(region, id, &test)) {
                add_member(region, id, test, mark->depth);
            }
        }
    }
}

// Of the edge's target, if that is a member other than the root; or NULL.
static const Member *member_after(const Region *region, const Edge *edge) {
    const uint32_t place = region->marks[edge->to].member;
    return place > 1 ? &region->members[place - 1] : NULL;
}

// Reading

static OutcomeId find_outcome(Region *region, const Edge *edge) {
    Graph *const graph = region->choice.graph;
    const uint32_t count = edge_argument_count(graph, edge);
    uint64_t hash = hash_mix(0, edge->to);
    for (uint32_t i = 0; i < count; i++) {
        hash = hash_mix(hash, edge->arguments[i]);
    }
    HashProbe probe = hash_table_probe(&region->outcomes, hash);
    for (OutcomeId known; hash_probe_next(&probe, &known);) {
        if (edges_are_equal(graph, &region->exits.items[known].edge, edge)) {
            return known;
        }
    }
    Outcome outcome = {.has_label = edge->to == EXIT_BLOCK ||
                                    region->marks[edge->to].arrivals <
                                        graph_block(graph, edge->to)->incoming_count};
    for (uint32_t i = 0; i < count; i++) {
        const Node *const argument = graph_node(graph, edge->arguments[i]);
        if (node_is_constant(argument) && is_integer(argument->type)) {
            outcome = (Outcome){.size = number_size(argument->type, argument->bits) + BRANCH_SIZE};
        }
    }
    hash_probe_insert(&probe, region->exits.count);
    VECTOR_PUSH(graph->temporary, region->exits, (Exit){.edge = *edge});
    VECTOR_PUSH(graph->temporary, region->choice.outcomes, outcome);
    return region->exits.count - 1;
}

static void find_exits(Region *region) {
    const Graph *const graph = region->choice.graph;
    const uint32_t expected = 2 * region->member_count;
    region->outcomes = hash_table_make(graph->temporary, expected);
    region->exits = (Exits){ARENA_ARRAY(graph->temporary, Exit, expected), 0, expected};
    for (uint32_t i = 0; i < region->member_count; i++) {
        const Block *const block = graph_block(graph, region->members[i].block);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            if (member_after(region, &block->edges[e]) == NULL) {
                const OutcomeId id = find_outcome(region, &block->edges[e]);
                region->exits.items[id].entries++;
                region->exits.items[id].is_in_table |=
                    graph_node(graph, block->terminator)->opcode == OP_BR_TABLE;
            }
        }
    }
    for (OutcomeId id = 0; id < region->exits.count; id++) {
        const Outcome *const outcome = &region->choice.outcomes.items[id];
        region->size += outcome->size + label_size(outcome, region->exits.items[id].entries,
                                                   region->exits.items[id].is_in_table);
    }
}

// The edge by which the switch is left when the subject is `x`.
static const Edge *follow(const Region *region, uint64_t x) {
    const Graph *const graph = region->choice.graph;
    const Edge *edge = NULL;
    for (const Member *member = region->members; member != NULL;
         member = member_after(region, edge)) {
        const Node *const branch = graph_terminator(graph, member->block);
        edge = graph_block(graph, member->block)->edges;
        if (branch->opcode == OP_BR_IF) {
            edge += !interval_has(member->test.type, member->test.interval, x);
        } else if (branch->opcode == OP_BR_TABLE) {
            edge += branch->cases[min_u32((uint32_t)(x - member->test.interval.first),
                                          branch->index - 1)];
        }
    }
    return edge;
}

static void find_pieces(Region *region) {
    Graph *const graph = region->choice.graph;
    VECTOR(uint64_t) boundaries = {0};
    for (uint32_t i = 0; i < region->member_count; i++) {
        const Test *const test = &region->members[i].test;
        const Node *const branch = graph_terminator(graph, region->members[i].block);
        if (branch->opcode == OP_BR_IF) {
            VECTOR_PUSH(graph->temporary, boundaries, test->interval.first);
            VECTOR_PUSH(graph->temporary, boundaries,
                        interval_complement(test->type, test->interval).first);
        }
        for (uint32_t n = 0; branch->opcode == OP_BR_TABLE && n < branch->index; n++) {
            if (n == 0 || branch->cases[n] != branch->cases[n - 1]) {
                VECTOR_PUSH(graph->temporary, boundaries, (uint32_t)(test->interval.first + n));
            }
        }
    }
    sort_keys(boundaries.items, boundaries.count);
    for (uint32_t i = 0; i < boundaries.count; i++) {
        switch_add_piece(&region->choice, boundaries.items[i],
                         find_outcome(region, follow(region, boundaries.items[i])));
    }
}

// The one argument in which two edges differ, if it is an integer constant in both; or NO_INDEX.
static uint32_t differing_number(const Graph *graph, const Edge *a, const Edge *b) {
    uint32_t slot = NO_INDEX;
    for (uint32_t i = 0; a->to == b->to && i < edge_argument_count(graph, a); i++) {
        const Node *const first = graph_node(graph, a->arguments[i]);
        if (a->arguments[i] == b->arguments[i]) {
            continue;
        }
        if (slot != NO_INDEX || !is_integer(first->type) || !node_is_constant(first) ||
            !node_is_constant(graph_node(graph, b->arguments[i]))) {
            return NO_INDEX;
        }
        slot = i;
    }
    return slot;
}

// Takes the first pair of near neighbours that differ only so, and all that are like them.
static void find_numbers(Region *region) {
    enum { REACH = 2 };
    const Graph *const graph = region->choice.graph;
    const Exit *const exits = region->exits.items;
    region->slot = NO_INDEX;
    OutcomeId model = 0;
    for (uint32_t i = REACH; i < REACH * region->exits.count && region->slot == NO_INDEX; i++) {
        model = i / REACH;
        region->slot = differing_number(graph, &exits[model].edge,
                                        &exits[model - min_u32(model, 1 + i % REACH)].edge);
    }
    region->number_edge = exits[model].edge;
    for (OutcomeId id = 0; region->slot != NO_INDEX && id < region->exits.count; id++) {
        if (id == model ||
            differing_number(graph, &exits[model].edge, &exits[id].edge) == region->slot) {
            const Node *const number = graph_node(graph, exits[id].edge.arguments[region->slot]);
            region->choice.outcomes.items[id].is_number = true;
            region->choice.outcomes.items[id].number = number->bits;
            region->choice.number_type = number->type;
        }
    }
}

// Writing

typedef struct Writer {
    const Region *region;
    const SwitchPlan *plan;
    Graph *graph;
    BlockId lookup; // The block that computes it, or NO_BLOCK.
} Writer;

// No two edges may share their list of arguments.
static Edge copy_edge(Graph *graph, BlockId from, Edge edge) {
    return (Edge){
        from, edge.to,
        ARENA_COPY(graph->arena, ValueId, edge.arguments, edge_argument_count(graph, &edge))};
}

static Edge edge_to_outcome(const Writer *writer, BlockId from, OutcomeId outcome) {
    return outcome == LOOKED_UP
               ? edge_between(writer->graph, from, writer->lookup)
               : copy_edge(writer->graph, from, writer->region->exits.items[outcome].edge);
}

static void write_jump(Graph *graph, Edge edge) {
    *graph_terminate(graph, edge.from, (Instruction){.opcode = OP_BR}, NULL, 0, 1) = edge;
}

static void write_decision(const Writer *writer, const Decision *decision, Edge otherwise) {
    Graph *const graph = writer->graph;
    ValueId condition =
        switch_append_test(&writer->region->choice, otherwise.from, decision, false);
    bool is_negated = false;
    for (const ValueId subject = writer->region->choice.subject;
         condition != subject && graph_node(graph, condition)->opcode == OP_I32_EQZ;) {
        condition = graph_node(graph, condition)->operands[0];
        is_negated = !is_negated;
    }
    Edge *const edges =
        graph_terminate(graph, otherwise.from, (Instruction){.opcode = OP_BR_IF}, &condition, 1, 2);
    edges[is_negated] = edge_to_outcome(writer, otherwise.from, decision->outcome);
    edges[!is_negated] = otherwise;
}

static void write_table(const Writer *writer, BlockId block) {
    Graph *const graph = writer->graph;
    const SwitchPlan *const plan = writer->plan;
    const uint32_t length = (uint32_t)plan->table.span + 2;
    uint32_t *const cases = ARENA_ARRAY(graph->arena, uint32_t, length);
    // By outcome, with LOOKED_UP wrapping around to the place before the first.
    uint32_t *const edge_numbers =
        ARENA_ONES(graph->temporary, uint32_t, writer->region->exits.count + 1);
    IndexVector outcomes = {0};
    for (uint32_t i = 0; i < length; i++) {
        const OutcomeId outcome =
            i + 1 < length ? piece_at(plan->pieces, (uint32_t)(plan->table.first + i))->outcome
                           : plan->otherwise;
        if (edge_numbers[outcome + 1] == NO_INDEX) {
            edge_numbers[outcome + 1] = outcomes.count;
            VECTOR_PUSH(graph->temporary, outcomes, outcome);
        }
        cases[i] = edge_numbers[outcome + 1];
    }
    const Switch *const choice = &writer->region->choice;
    const ValueId index = switch_append_offset(choice, block, choice->subject, -plan->table.first);
    Edge *const edges =
        graph_terminate(graph, block, (Instruction){.opcode = OP_BR_TABLE, .index = length}, &index,
                        1, outcomes.count);
    graph_terminator(graph, block)->cases = cases;
    for (uint32_t e = 0; e < outcomes.count; e++) {
        edges[e] = edge_to_outcome(writer, block, outcomes.items[e]);
    }
}

// The old members are left unreachable. No branch keeps its origin, since a hint goes with that.
static void write_plan(const Region *region, const SwitchPlan *plan, BlockInserter *inserter) {
    Graph *const graph = region->choice.graph;
    BlockId block = region->members[0].block;
    const ScopeId scope = graph_block(graph, block)->scope;
    const Origin origin =
        graph_origin(graph, graph_block(graph, block)->terminator) & ~ORIGIN_INVERTED;
    const ValueId first_new = graph->nodes.count;
    graph->use_counts.items[region->choice.subject] += plan->decision_count + plan->has_lookup;
    Writer writer = {region, plan, graph, NO_BLOCK};
    if (plan->has_lookup) {
        writer.lookup = blocks_insert(inserter, block, BLOCK_PLAIN, scope);
        const Edge edge = copy_edge(graph, writer.lookup, region->number_edge);
        edge.arguments[region->slot] =
            switch_append_lookup(&region->choice, writer.lookup, &plan->lookup);
        write_jump(graph, edge);
    }
    for (uint32_t i = 0; i < plan->decision_count; i++) {
        const bool is_last = i + 1 == plan->decision_count && !plan->has_table;
        const Edge next =
            is_last
                ? edge_to_outcome(&writer, block, plan->otherwise)
                : edge_between(graph, block, blocks_insert(inserter, block, BLOCK_PLAIN, scope));
        write_decision(&writer, &plan->decisions[i], next);
        block = next.to;
    }
    if (plan->has_table) {
        write_table(&writer, block);
    } else if (plan->decision_count == 0) {
        write_jump(graph, edge_to_outcome(&writer, block, plan->otherwise));
    }
    for (ValueId value = first_new; value < graph->nodes.count; value++) {
        const Node *const node = graph_node(graph, value);
        graph_set_origin(graph, value,
                         node_is_constant(node) || node->opcode == OP_BR_IF ? NO_ORIGIN : origin);
    }
}

// Choosing

// A table takes about as long as two tests. For size a few more may take its place, but fewer in a
// loop. For speed, a chain is not put in another order unless it becomes shorter.
static void limit_time(const PassRun *run, Region *region) {
    enum { TESTS_FOR_TABLE = 2, FEWEST_TESTS_TO_TABLE = 4 };
    const bool is_in_loop =
        graph_block(region->choice.graph, region->members[0].block)->loop != NO_LOOP;
    const uint32_t shrink_level = run->options->shrink_level;
    const uint32_t allowed = (uint32_t)TESTS_FOR_TABLE << min_u32(shrink_level, is_in_loop ? 1 : 2);
    const uint32_t own = region->depth - (shrink_level == 0 && !region->has_table);
    region->choice.most_decisions = min_u32(
        region->has_table || shrink_level != 0 ? max_u32(allowed, own) : own, MOST_DECISIONS);
    region->choice.may_use_table =
        region->choice.type == TYPE_I32 &&
        (region->has_table || shrink_level != 0 || region->depth >= FEWEST_TESTS_TO_TABLE);
}

static bool improve_region(const PassRun *run, Region *region, BlockInserter *inserter) {
    const Graph *const graph = region->choice.graph;
    limit_time(run, region);
    find_exits(region);
    find_pieces(region);
    find_numbers(region);
    const SwitchPlan plan = switch_plan(&region->choice);
    // A subject with one use takes no local, so far.
    const bool takes_local = graph_use_count(graph, region->choice.subject) == 1 &&
                             graph_node(graph, region->choice.subject)->opcode != OP_PARAMETER &&
                             plan.decision_count + plan.has_table + plan.has_lookup > 1;
    // Each change makes the CFG stale, so the quick levels do not move a table for a byte or two.
    const bool is_quick = plan.has_table && !pass_is_thorough(run->options);
    const uint32_t margin =
        (uint32_t)(takes_local * PRICE_LOCAL_ACCESS + is_quick * LEAST_QUICK_SAVING);
    if ((uint64_t)plan.size + margin >= region->size || (takes_local && graph->is_thrifty) ||
        !pass_may_rewrite(run)) {
        return false;
    }
    write_plan(region, &plan, inserter);
    return true;
}

// Whether a block may start a switch: it has a table or, if there is time to look for chains, some
// successor is a bare test.
static bool may_be_root(const Graph *graph, const Block *block, bool finds_chains) {
    const Opcode opcode = graph_node(graph, block->terminator)->opcode;
    for (uint32_t e = 0; finds_chains && opcode == OP_BR_IF && e < 2; e++) {
        const Block *const next = graph_block(graph, block->edges[e].to);
        if (next->nodes.count <= 2 && next->edge_count > 1 && next->incoming_count == 1) {
            return true;
        }
    }
    return opcode == OP_BR_TABLE;
}

// A new switch leads only where the old one did, and no such block can join another switch. So the
// counts of incoming edges serve the later ones while the earlier ones are replaced.
bool simplify_branching_switches(const PassRun *run, Graph *graph) {
    BlockInserter inserter = {.graph = graph};
    const bool finds_chains = pass_is_thorough(run->options);
    Mark *marks = NULL;
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        Test test;
        if (!may_be_root(graph, graph_block(graph, id), finds_chains) ||
            (marks != NULL && marks[id].member != 0) ||
            !read_question(graph, graph_block(graph, id), &test) ||
            node_is_constant(graph_node(graph, test.subject))) {
            continue;
        }
        marks = marks != NULL ? marks : ARENA_ZEROS(graph->temporary, Mark, graph->blocks.count);
        Member members[MOST_MEMBERS];
        Region region = {.choice = {.graph = graph,
                                    .subject = test.subject,
                                    .type = test.type,
                                    .number_type = TYPE_NONE,
                                    .branches = true},
                         .marks = marks,
                         .members = members};
        add_member(&region, id, test, 0);
        find_members(&region);
        if (region.depth > 1 || region.has_table) {
            changed |= improve_region(run, &region, &inserter);
        }
    }
    if (changed) {
        blocks_finish(&inserter);
    }
    return changed;
}
