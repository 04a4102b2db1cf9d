#include "analysis/possible_contents.h"

#include "analysis/contents/network.h"

struct PossibleContents {
    const Network *network; // Only the cells of the entities are left.
    FunctionFacts *facts;
};

static void collect(void *network, Worker *worker, FunctionId function) {
    collect_body(network, function, worker);
}

static bool is_reached(const Network *network, FunctionId function) {
    const Cell *const cells = network->functions[function];
    return cells != NULL && cell_is_many(&cells[FUNCTION_REACHED]);
}

typedef struct Harvest {
    const Network *network;
    Candidates callable;
    FunctionFacts *facts;
} Harvest;

static void draw_values(const Network *network, const Summary *summary, FunctionFacts *facts,
                        Arena *arena) {
    for (uint32_t i = 0; i < summary->values.count; i++) {
        const ValueCell value = summary->values.items[i];
        const Contents contents = value.cell->contents;
        const Contents anything = contents_of_type(&network->hierarchy, value.type);
        if (!contents_equal(contents, anything) || contents.kind == CONTENTS_NONE) {
            VECTOR_PUSH(
                arena, facts->values,
                (ValueFact){contents, value.value, value.opcode,
                            type_is_reference(contents.type) && contents.type != anything.type});
        }
    }
}

static void draw_landings(const Summary *summary, FunctionFacts *facts, Arena *arena) {
    for (uint32_t i = 0; i < summary->landings.count; i++) {
        if (!summary->landings.items[i].region->is_open) {
            VECTOR_PUSH(arena, facts->dead_landings, summary->landings.items[i].block);
        }
    }
}

// Into the worker's `step` arena.
static void draw_facts(void *state, Worker *worker, FunctionId function) {
    const Harvest *const harvest = state;
    const Network *const network = harvest->network;
    const Summary *const summary = &network->summaries[function];
    FunctionFacts *const facts = &harvest->facts[function];
    if (is_reached(network, function)) {
        draw_values(network, summary, facts, &worker->step);
        draw_landings(summary, facts, &worker->step);
        targets_find(network, &harvest->callable, summary, facts, &worker->step);
    }
}

#define MOVE_VECTOR(arena, Type, vector)                                                           \
    ((vector).items = ARENA_COPY(arena, Type, (vector).items, (vector).count),                     \
     (vector).capacity = (vector).count)

static FunctionFacts *draw_all_facts(const Network *network, Arena *arena) {
    const Module *const module = network->module;
    Harvest harvest = {network, targets_callable(network),
                       ARENA_ZEROS(arena, FunctionFacts, module->functions.count)};
    module_for_each_body(module, draw_facts, &harvest);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        FunctionFacts *const facts = &harvest.facts[id];
        facts->is_reached = is_reached(network, id);
        MOVE_VECTOR(arena, ValueFact, facts->values);
        MOVE_VECTOR(arena, BlockId, facts->dead_landings);
        MOVE_VECTOR(arena, CallFact, facts->calls);
    }
    return harvest.facts;
}

const PossibleContents *possible_contents_analyze(const Module *module, Assumptions assumptions) {
    Worker *const worker = context_main_worker(module->context);
    Arena *const arena = &worker->scratch;
    const ArenaMark mark = arena_mark(&worker->temporary);

    // The roots come first, so that collection can leave out what is many already.
    Network *const network = network_create(module, assumptions, arena, &worker->temporary);
    initializers_evaluate(network);
    boundary_add_roots(network);
    module_for_each_body(module, collect, network);
    solve(network);

    const PossibleContents analysis = {network, draw_all_facts(network, arena)};
    context_release_step(module->context);
    arena_release(&worker->temporary, mark);
    return ARENA_COPY(arena, PossibleContents, &analysis, 1);
}

const Hierarchy *possible_contents_hierarchy(const PossibleContents *analysis) {
    return &analysis->network->hierarchy;
}

const FunctionFacts *possible_contents_facts(const PossibleContents *analysis,
                                             FunctionId function) {
    return &analysis->facts[function];
}

Contents *possible_contents_of_values(const PossibleContents *analysis, const Graph *graph,
                                      Arena *arena) {
    const Hierarchy *const hierarchy = &analysis->network->hierarchy;
    const FunctionFacts *const facts = &analysis->facts[graph->function];
    Contents *const contents = ARENA_ARRAY(arena, Contents, graph->nodes.count);
    for (ValueId value = 0; value < graph->nodes.count; value++) {
        const Node *const node = graph_node(graph, value);
        const Instruction instruction = node_instruction(node);
        if (!facts->is_reached) {
            contents[value] = NO_CONTENTS;
        } else if (node_is_constant(node) && node->opcode != OP_FORWARD) {
            contents[value] = contents_constant(hierarchy, &instruction);
        } else {
            contents[value] = contents_of_type(hierarchy, node->type);
        }
    }
    for (uint32_t i = 0; i < facts->values.count; i++) {
        contents[facts->values.items[i].value] = facts->values.items[i].contents;
    }
    return contents;
}

Contents possible_contents_of_parameter(const PossibleContents *analysis, FunctionId function,
                                        uint32_t index) {
    return network_parameters(analysis->network, function)[index].contents;
}

Contents possible_contents_of_result(const PossibleContents *analysis, FunctionId function,
                                     uint32_t index) {
    return network_results(analysis->network, function)[index].contents;
}

Contents possible_contents_of_global(const PossibleContents *analysis, GlobalId global) {
    return analysis->network->globals[global].contents;
}

Contents possible_contents_of_table(const PossibleContents *analysis, TableId table) {
    return analysis->network->tables[table].contents;
}

Contents possible_contents_of_payload(const PossibleContents *analysis, TagId tag, uint32_t index) {
    return analysis->network->tags[tag][TAG_PAYLOAD + index].contents;
}

Contents possible_contents_of_member(const PossibleContents *analysis, TypeId type,
                                     uint32_t index) {
    return network_heap(analysis->network, type)[HEAP_MEMBERS + index].contents;
}
