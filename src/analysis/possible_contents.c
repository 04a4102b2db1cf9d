#include "analysis/possible_contents.h"

#include "analysis/contents/network.h"

struct PossibleContents {
    const Network *network; // Only the cells of the entities are left.
    FunctionFacts *facts;
};

static void collect(void *network, Worker *worker, FunctionId function) {
    collect_body(network, function, worker);
}

static void draw_facts(const Network *network, const Summary *summary, FunctionFacts *facts,
                       Arena *arena) {
    const ArenaMark mark = arena_mark(network->arena);
    ValueFact *const found = ARENA_ARRAY(network->arena, ValueFact, summary->values.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < summary->values.count; i++) {
        const ValueCell value = summary->values.items[i];
        const Contents contents = value.cell->contents;
        const Contents anything = contents_of_type(&network->hierarchy, value.type);
        if (!contents_equal(contents, anything) || contents.kind == CONTENTS_NONE) {
            found[count++] =
                (ValueFact){contents, value.value, value.opcode,
                            type_is_reference(contents.type) && contents.type != anything.type};
        }
    }
    facts->values.items = ARENA_COPY(arena, ValueFact, found, count);
    facts->values.count = facts->values.capacity = count;
    arena_release(network->arena, mark);
    for (uint32_t i = 0; i < summary->landings.count; i++) {
        if (!summary->landings.items[i].region->is_open) {
            VECTOR_PUSH(arena, facts->dead_landings, summary->landings.items[i].block);
        }
    }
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

    const PossibleContents analysis = {network,
                                       ARENA_ZEROS(arena, FunctionFacts, module->functions.count)};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Cell *const cells = network->functions[id];
        analysis.facts[id].is_reached = cells != NULL && cell_is_many(&cells[FUNCTION_REACHED]);
        if (analysis.facts[id].is_reached) {
            draw_facts(network, &network->summaries[id], &analysis.facts[id], arena);
        }
    }
    targets_find(network, analysis.facts, arena);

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
