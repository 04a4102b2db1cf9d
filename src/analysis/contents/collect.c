#include "analysis/contents/collector.h"
#include "ir/cfg.h"
#include "ir/lift.h"

// The regions of a block, and of its edges if it ends in a `br_if` that may turn out to be decided.
typedef struct BlockRegions {
    Region *inside;
    Region *edges[2];
} BlockRegions;

typedef struct Walk {
    Collector collector;
    BlockRegions *regions;
    VECTOR(Landing) landings;
} Walk;

// Cells and rules

Cell *collector_add_cell(const Collector *collector, ValueType type) {
    Cell *const cell = ARENA_ARRAY(collector->arena, Cell, 1);
    *cell = (Cell){.type = type};
    return cell;
}

void collector_add_rule(const Collector *collector, Rule rule) {
    rule.next = collector->region->rules;
    collector->region->rules = ARENA_COPY(collector->arena, Rule, &rule, 1);
}

void collector_copy(const Collector *collector, Cell *source, Cell *target) {
    if (source != target && !cell_is_many(target)) {
        collector_add_rule(collector,
                           (Rule){.kind = RULE_COPY, .source = source, .target = target});
    }
}

Region *collector_add_region(const Collector *collector, Cell *source, Gate gate) {
    if (cell_is_many(source)) {
        return collector->region;
    }
    Region *const region = ARENA_ZEROS(collector->arena, Region, 1);
    collector_add_rule(
        collector, (Rule){.kind = RULE_OPEN, .source = source, .region = region, .index = gate});
    return region;
}

static Cell *cell_of_constant(const Collector *collector, const Node *node) {
    if (node->opcode == OP_REF_FUNC) {
        return &collector->network->functions[node->index][FUNCTION_REFERENCE];
    }
    const Instruction instruction = node_instruction(node);
    Cell *const cell = collector_add_cell(collector, node->type);
    cell->contents = contents_constant(&collector->network->hierarchy, &instruction);
    cell->is_fixed = true;
    return cell;
}

Cell *collector_cell_of(const Collector *collector, ValueId value) {
    ValueState *const state = &collector->values[value];
    if (state->cell == NULL) {
        state->cell = cell_of_constant(collector, graph_node(collector->graph, value));
    }
    const bool is_refined =
        state->refined != NULL && cfg_dominates(collector->graph, state->checked, collector->block);
    return is_refined ? state->refined : state->cell;
}

// Which numbers are wanted

static void want(const Collector *collector, const ValueId *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        collector->values[values[i]].is_wanted = true;
    }
}

// Nearly all the other instructions with plain types are loads and stores.
static void want_operands(const Collector *collector, ValueId value) {
    const Node *const node = graph_node(collector->graph, value);
    if (instruction_table[node->opcode].result == TYPE_DERIVED ||
        (collector->values[value].is_wanted && node_is_computable(node))) {
        want(collector, node->operands, node->operand_count);
    }
}

// Backwards, every use comes before its definition.
static void find_wanted_values(const Collector *collector) {
    const Graph *const graph = collector->graph;
    for (uint32_t position = graph->order.count; position-- > 0;) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            const Edge *const edge = &block->edges[e];
            want(collector, edge->arguments, edge_argument_count(graph, edge));
        }
        want_operands(collector, block->terminator);
        for (uint32_t i = block->nodes.count; i-- > 0;) {
            want_operands(collector, block->nodes.items[i]);
        }
    }
}

// Edges

static Region *region_of_edge(const Walk *walk, const Edge *edge) {
    const BlockRegions *const regions = &walk->regions[edge->from];
    return regions->edges[0] == NULL
               ? regions->inside
               : regions->edges[edge - graph_block(walk->collector.graph, edge->from)->edges];
}

static void pass_arguments(Walk *walk, const Edge *edge) {
    Collector *const collector = &walk->collector;
    const ValueVector parameters = graph_block(collector->graph, edge->to)->parameters;
    collector->block = edge->from;
    collector->region = region_of_edge(walk, edge);
    for (uint32_t i = 0; i < parameters.count; i++) {
        Cell *const target = collector->values[parameters.items[i]].cell;
        if (!cell_is_many(target)) {
            collector_copy(collector, collector_cell_of(collector, edge->arguments[i]), target);
        }
    }
}

// The incoming edges are sorted, so these come first.
static uint32_t forward_edge_count(const Graph *graph, const Block *block) {
    uint32_t count = 0;
    while (count < block->incoming_count && !cfg_is_back_edge(graph, block->incoming[count])) {
        count++;
    }
    return count;
}

static Cell *cell_of_merge(const Collector *collector, const Block *block, uint32_t index,
                           uint32_t edge_count) {
    if (block->kind == BLOCK_EXIT) {
        return &network_results(collector->network, collector->graph->function)[index];
    }
    for (uint32_t e = 0; e < edge_count; e++) {
        const Cell *const argument = collector->values[block->incoming[e]->arguments[index]].cell;
        if (argument != NULL && cell_is_many(argument)) {
            return collector_many(collector);
        }
    }
    return collector_add_cell(collector,
                              graph_node(collector->graph, block->parameters.items[index])->type);
}

static Region *region_of_merge(Walk *walk, const Block *block, uint32_t edge_count) {
    Collector *const collector = &walk->collector;
    Region *const above = walk->regions[block->dominator].inside;
    Region *const first = region_of_edge(walk, block->incoming[0]);
    bool are_same = true;
    for (uint32_t e = 0; e < edge_count; e++) {
        const Region *const region = region_of_edge(walk, block->incoming[e]);
        if (region == above || block->kind == BLOCK_EXIT) {
            return above;
        }
        are_same &= region == first;
    }
    if (are_same) {
        return first;
    }
    Region *const merged = ARENA_ZEROS(collector->arena, Region, 1);
    for (uint32_t e = 0; e < edge_count; e++) {
        collector->region = region_of_edge(walk, block->incoming[e]);
        collector_add_rule(collector, (Rule){.kind = RULE_OPEN,
                                             .source = collector_many(collector),
                                             .region = merged,
                                             .index = GATE_ANY});
    }
    return merged;
}

static void enter_merge(Walk *walk, BlockId id) {
    const Collector *const collector = &walk->collector;
    const Block *const block = graph_block(collector->graph, id);
    const uint32_t edge_count = forward_edge_count(collector->graph, block);
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        collector->values[block->parameters.items[i]].cell =
            cell_of_merge(collector, block, i, edge_count);
    }
    for (uint32_t e = 0; block->parameters.count != 0 && e < edge_count; e++) {
        pass_arguments(walk, block->incoming[e]);
    }
    walk->regions[id].inside = region_of_merge(walk, block, edge_count);
}

// Landings

static void land(Walk *walk, BlockId block, Cell *witness) {
    Region *const region = collector_add_region(&walk->collector, witness, GATE_ANY);
    walk->regions[block].inside = region;
    if (region != walk->collector.region) {
        VECTOR_PUSH(walk->collector.graph->temporary, walk->landings, (Landing){region, block});
    }
}

// A handler sees every throw of its tag, wherever that is and however often it is thrown again.
static void land_handlers(Walk *walk, const Block *block, const Scope *scope) {
    const Collector *const collector = &walk->collector;
    const Network *const network = collector->network;
    land(walk, block->edges[0].to, collector_many(collector));
    for (uint32_t e = 1; e < block->edge_count; e++) {
        const CatchClause clause = scope->clauses[e - 1];
        const ValueVector parameters =
            graph_block(collector->graph, block->edges[e].to)->parameters;
        Cell *const tag = catch_has_tag(clause.kind) ? network->tags[clause.tag] : NULL;
        const uint32_t payload_count = parameters.count - catch_has_reference(clause.kind);
        for (uint32_t i = 0; i < parameters.count; i++) {
            collector->values[parameters.items[i]].cell =
                i < payload_count ? &network->tags[clause.tag][TAG_PAYLOAD + i]
                                  : &network_heap(network, HEAP_EXN)[HEAP_INSTANCE];
        }
        land(walk, block->edges[e].to, tag != NULL ? &tag[TAG_THROWN] : collector_many(collector));
    }
}

static void land_reference(Walk *walk, const Block *block, const Node *branch) {
    const Collector *const collector = &walk->collector;
    const Graph *const graph = collector->graph;
    Cell *const source = collector_cell_of(collector, branch->operands[0]);
    const ValueType null =
        contents_default(&collector->network->hierarchy,
                         graph_node(graph, branch->operands[0])->type | TYPE_NULLABLE)
            .type;
    for (uint32_t e = 0; e < 2; e++) {
        const ValueVector parameters = graph_block(graph, block->edges[e].to)->parameters;
        Cell *const cell = collector_add_cell(
            collector, parameters.count != 0 ? graph_node(graph, parameters.items[0])->type : null);
        const bool has_failed_cast =
            branch->opcode == (e == 0 ? OP_BR_ON_CAST_FAIL : OP_BR_ON_CAST);
        collector_add_rule(collector, (Rule){.kind = has_failed_cast ? RULE_EXCLUDE : RULE_COPY,
                                             .source = source,
                                             .target = cell,
                                             .index = node_instruction(branch).cast.target});
        if (parameters.count != 0) {
            collector->values[parameters.items[0]].cell = cell;
        }
        land(walk, block->edges[e].to,
             node_branches_on_type(branch) ? cell : collector_many(collector));
    }
}

static void land_suspensions(Walk *walk, const Block *block) {
    const Collector *const collector = &walk->collector;
    collect_switching(collector, block->terminator);
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const ValueVector parameters =
            graph_block(collector->graph, block->edges[e].to)->parameters;
        for (uint32_t i = 0; i < parameters.count; i++) {
            const ValueType type = graph_node(collector->graph, parameters.items[i])->type;
            collector->values[parameters.items[i]].cell =
                collector_add_unknowns(collector, (TypeList){&type, 1});
        }
        land(walk, block->edges[e].to, collector_many(collector));
    }
}

// Blocks

static void leave_block(Walk *walk, BlockId id) {
    Collector *const collector = &walk->collector;
    const Graph *const graph = collector->graph;
    const Block *const block = graph_block(graph, id);
    const Node *const terminator = graph_node(graph, block->terminator);
    if (block->edge_count == 0) {
        collect_node(collector, block->terminator);
    } else if (node_opens_scope(terminator)) {
        land_handlers(walk, block, &graph->scopes.items[terminator->index]);
    } else if (terminator->opcode == OP_BR_IF) {
        Cell *const condition = collector_cell_of(collector, terminator->operands[0]);
        walk->regions[id].edges[0] = collector_add_region(collector, condition, GATE_NONZERO);
        walk->regions[id].edges[1] = collector_add_region(collector, condition, GATE_ZERO);
    } else if (node_branches_on_reference(terminator)) {
        land_reference(walk, block, terminator);
    } else if (opcode_resumes(terminator->opcode)) {
        land_suspensions(walk, block);
    }
    for (uint32_t e = 0; e < block->edge_count; e++) {
        if (cfg_is_back_edge(graph, &block->edges[e])) {
            pass_arguments(walk, &block->edges[e]);
        }
    }
}

static void collect_block(Walk *walk, BlockId id) {
    Collector *const collector = &walk->collector;
    const Block *const block = graph_block(collector->graph, id);
    if (block->kind == BLOCK_PLAIN || block->kind == BLOCK_EXIT) {
        enter_merge(walk, id);
    }
    collector->block = id;
    collector->region = walk->regions[id].inside;
    collector->stretch++;
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        collector->values[block->parameters.items[i]].stretch = collector->stretch;
    }
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        collect_node(collector, block->nodes.items[i]);
    }
    leave_block(walk, id);
}

// The summary

// Counts the values that have a cell worth keeping, and lists them too unless `kept` is NULL.
static uint32_t keep_values(const Collector *collector, ValueVector values, ValueCell *kept) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < values.count; i++) {
        const Cell *const cell = collector->values[values.items[i]].cell;
        const Node *const node = graph_node(collector->graph, values.items[i]);
        if (cell_is_many(cell) || node->type == TYPE_TUPLE) {
            continue;
        }
        if (kept != NULL) {
            kept[count] = (ValueCell){cell, values.items[i], node->type, node->opcode};
        }
        count++;
    }
    return count;
}

static uint32_t keep_all_values(const Collector *collector, ValueCell *kept) {
    const Graph *const graph = collector->graph;
    uint32_t count = 0;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        if (block->kind != BLOCK_EXIT) {
            count += keep_values(collector, block->parameters, kept != NULL ? kept + count : NULL);
            count += keep_values(collector, block->nodes, kept != NULL ? kept + count : NULL);
        }
    }
    return count;
}

// NOLINTBEGIN(bugprone-sizeof-expression): arrays of pointers
static void finish_summary(const Walk *walk) {
    const Collector *const collector = &walk->collector;
    Summary *const summary = collector->summary;
    Arena *const arena = collector->arena;
    summary->values.items = ARENA_ARRAY(arena, ValueCell, keep_all_values(collector, NULL));
    summary->values.count = keep_all_values(collector, summary->values.items);
    summary->calls.count = collector->calls.count;
    summary->calls.items =
        ARENA_COPY(arena, Call *, collector->calls.items, collector->calls.count);
    summary->landings.count = walk->landings.count;
    summary->landings.items =
        ARENA_COPY(arena, Landing, walk->landings.items, walk->landings.count);
}

// Lifting keeps every check, since an unused one still tells what its operand must be.
void collect_body(Network *network, FunctionId function, Worker *worker) {
    const Graph *const graph = graph_lift(network->module, function, worker, false);
    Arena *const temporary = graph->temporary;
    Walk walk = {.collector = {.network = network,
                               .graph = graph,
                               .summary = &network->summaries[function],
                               .arena = &worker->step,
                               .values = ARENA_ZEROS(temporary, ValueState, graph->nodes.count),
                               .variables = ARENA_ZEROS(temporary, Cell *, graph->variables.count)},
                 .regions = ARENA_ZEROS(temporary, BlockRegions, graph->blocks.count)};
    walk.regions[ENTRY_BLOCK].inside = &walk.collector.summary->entry;
    const ValueVector parameters = graph_block(graph, ENTRY_BLOCK)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        walk.collector.values[parameters.items[i]].cell = &network_parameters(network, function)[i];
    }
    find_wanted_values(&walk.collector);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        collect_block(&walk, graph->order.items[position]);
    }
    finish_summary(&walk);
}
// NOLINTEND(bugprone-sizeof-expression)
