// Gives a function one place that restores its frame, and one that saves it:
//
//     if (state) { pop the live variables and the call's number; jump to that call }
//     ...
//     result = call(arguments); if (state) goto unwind(7);
//     ...
//     unwind(number): push the number and the live variables; return anything
//
// The normal path pays one test of the state after each such call, and one on each entry to the
// function or to a loop or `try` that holds one.
#include "ir/effects.h"
#include "ir/variables.h"
#include "passes/instrument/asyncify/stops.h"

typedef struct Instrumenter {
    const Asyncify *asyncify;
    Graph *graph;
    BlockInserter inserter;
    Stops stops;
    // By value: the call to whose arguments alone it leads, if rewinding need not repeat those.
    ValueId *idle_for;
    IndexVector saved; // Variables, by type.
    bool saves_number; // Not if there is only one call.
    VariableId number; // For the dispatch inside loops and tries; NO_INDEX if they need none.
} Instrumenter;

ValueId asyncify_dummy(Graph *graph, ValueType type) {
    if (!type_is_defaultable(type)) {
        fail(graph->arena->failure, "Asyncify cannot make up a reference that is not null");
    }
    return graph_default_value(graph, type);
}

// Resuming

static void mark_idle(const Instrumenter *instrumenter, ValueId call, const ValueId *operands,
                      uint32_t count) {
    const Graph *const graph = instrumenter->graph;
    for (uint32_t i = 0; i < count; i++) {
        if (graph_use_count(graph, operands[i]) <= 1 &&
            type_is_defaultable(graph_node(graph, operands[i])->type)) {
            instrumenter->idle_for[operands[i]] = call;
        }
    }
}

// Rewinding runs the nodes just before a call again, which spares their results a variable. Returns
// the index of the first. A load may be among them if its result is idle: memory may have changed,
// but it has not shrunk.
static uint32_t start_of_replay(const Instrumenter *instrumenter, ValueVector nodes,
                                uint32_t index) {
    const Graph *const graph = instrumenter->graph;
    const ValueId id = nodes.items[index];
    const Node *const call = graph_node(graph, id);
    if (reach_call_kind(&instrumenter->asyncify->reach, graph, call) == CALL_RESUMES) {
        mark_idle(instrumenter, id, call->operands,
                  call->operand_count - (call->opcode == OP_CALL_INDIRECT ? 1U : 0U));
    }
    for (; index != 0; index--) {
        const Node *const node = graph_node(graph, nodes.items[index - 1]);
        const bool is_idle = instrumenter->idle_for[nodes.items[index - 1]] == id;
        const Effects harmless = READS_LOCAL | TRAPS | (is_idle ? READS_MEMORY | READS_GLOBAL : 0);
        const Effects effects = node_effects(graph, node);
        if ((effects & ~harmless) != 0 || node->opcode == OP_PROJECTION ||
            node_is_returning_call(node)) {
            break;
        }
        if (is_idle && (effects & TRAPS) == 0) {
            mark_idle(instrumenter, id, node->operands, node->operand_count);
        }
    }
    return index;
}

// Gives each stop its blocks, and returns the entrances. The stops are in the graph's order, so
// this splits each block from its end.
static bool *split_at_stops(Instrumenter *instrumenter) {
    Graph *const graph = instrumenter->graph;
    BlockInserter *const inserter = &instrumenter->inserter;
    const Stops stops = instrumenter->stops;
    for (StopId id = stops.count; id-- > 0;) {
        Stop *const stop = &stops.items[id];
        const BlockId block = stop->entrance;
        const ValueVector nodes = graph_block(graph, block)->nodes;
        if (stop->call_count == 0) {
            continue;
        }
        if (stop->call == NO_VALUE) {
            blocks_split(inserter, stop->inside, 0);
            stop->entrance =
                block == stop->inside ? block : blocks_split(inserter, block, nodes.count);
            continue;
        }
        uint32_t index = nodes.count - 1;
        while (nodes.items[index] != stop->call) {
            index--;
        }
        stop->inside = blocks_split(inserter, block, index + 1);
        stop->entrance = blocks_split(inserter, block, start_of_replay(instrumenter, nodes, index));
    }
    blocks_finish(inserter);

    bool *const is_entrance = ARENA_ZEROS(graph->temporary, bool, graph->blocks.count);
    for (StopId id = 1; id < stops.count; id++) {
        is_entrance[stops.items[id].entrance] |= stops.items[id].call_count != 0;
    }
    return is_entrance;
}

// The frame

// A call that an `exnref` outlives is in a handler, and like one in a legacy catch cannot suspend.
static bool *find_live_variables(const Instrumenter *instrumenter) {
    const Graph *const graph = instrumenter->graph;
    const Stops stops = instrumenter->stops;
    for (;;) {
        BlockVector blocks = {0};
        IndexVector calls = {0};
        for (StopId id = 0; id < stops.count; id++) {
            if (stops.items[id].call != NO_VALUE && stops.items[id].call_count != 0) {
                VECTOR_PUSH(graph->temporary, calls, id);
                VECTOR_PUSH(graph->temporary, blocks, stops.items[id].inside);
            }
        }
        const Liveness liveness = variables_find_live(graph, blocks);
        bool drops_any = false;
        for (uint32_t i = 0; i < calls.count; i++) {
            stops.items[calls.items[i]].call_count = !liveness.holds_exception[i];
            drops_any |= liveness.holds_exception[i];
        }
        if (!drops_any) {
            return liveness.is_live;
        }
        stops_number(stops);
    }
}

static void add_replayed_reads(const Instrumenter *instrumenter, const Stop *stop, bool *is_saved) {
    const ValueVector nodes = graph_block(instrumenter->graph, stop->entrance)->nodes;
    start_of_replay(instrumenter, nodes, nodes.count - 1);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const Node *const node = graph_node(instrumenter->graph, nodes.items[i]);
        if (node->opcode == OP_LOCAL_GET && instrumenter->idle_for[nodes.items[i]] != stop->call) {
            is_saved[node->index] = true;
        }
    }
}

static void choose_frame(Instrumenter *instrumenter) {
    Graph *const graph = instrumenter->graph;
    const Stops stops = instrumenter->stops;
    bool *const is_saved = find_live_variables(instrumenter);
    bool dispatches_inside = false;
    instrumenter->idle_for = ARENA_ONES(graph->temporary, ValueId, graph->nodes.count);
    for (StopId id = 1; id < stops.count; id++) {
        dispatches_inside |= stops.items[id].child_count > 1;
        if (stops.items[id].call != NO_VALUE && stops.items[id].call_count != 0) {
            add_replayed_reads(instrumenter, &stops.items[id], is_saved);
        }
    }
    for (ValueType type = TYPE_I32; type <= TYPE_V128; type++) {
        for (VariableId id = 0; id < graph->variables.count; id++) {
            // A debugger may read it after the code has done with it.
            is_saved[id] |= trace_watches(&graph->trace, id) && graph->variables.items[id] == type;
            if (is_saved[id] && type_is_reference(graph->variables.items[id])) {
                fail(graph->arena->failure, "Asyncify cannot save a reference, and one is live "
                                            "across a call that can suspend");
            }
            if (is_saved[id] && graph->variables.items[id] == type) {
                VECTOR_PUSH(graph->temporary, instrumenter->saved, id);
            }
        }
    }
    instrumenter->saves_number = stops.items[ROOT_STOP].call_count > 1;
    instrumenter->number = dispatches_inside ? variable_add(graph, TYPE_I32) : NO_INDEX;
}

static ValueId call_helper(Graph *graph, BlockId block, FunctionId helper, ValueType result,
                           const ValueId *arguments, uint32_t count) {
    return graph_append(graph, block, (Instruction){.opcode = OP_CALL, .index = helper}, result,
                        arguments, count);
}

// Returns the call's number, or NO_VALUE if none was saved.
static ValueId restore_frame(const Instrumenter *instrumenter, BlockId block) {
    Graph *const graph = instrumenter->graph;
    const Runtime *const runtime = &instrumenter->asyncify->runtime;
    for (uint32_t i = instrumenter->saved.count; i-- > 0;) {
        const ValueType type = graph->variables.items[instrumenter->saved.items[i]];
        variable_write(graph, block, instrumenter->saved.items[i],
                       call_helper(graph, block, runtime_popper(runtime, type), type, NULL, 0));
    }
    return instrumenter->saves_number
               ? call_helper(graph, block, runtime_popper(runtime, TYPE_I32), TYPE_I32, NULL, 0)
               : NO_VALUE;
}

static void save_frame(const Instrumenter *instrumenter, BlockId block) {
    Graph *const graph = instrumenter->graph;
    const IndexVector saved = instrumenter->saved;
    ValueId batch[MOST_PUSHED];
    ValueType type = TYPE_I32;
    uint32_t count = 0;
    if (instrumenter->saves_number) {
        batch[count++] = graph_add_parameter(graph, block, TYPE_I32);
    }
    for (uint32_t i = 0; i <= saved.count; i++) {
        const ValueType next = i < saved.count ? graph->variables.items[saved.items[i]] : TYPE_NONE;
        if (count == MOST_PUSHED || (count != 0 && next != type)) {
            call_helper(graph, block, runtime_pusher(&instrumenter->asyncify->runtime, type, count),
                        TYPE_NONE, batch, count);
            count = 0;
        }
        if (next != TYPE_NONE) {
            batch[count++] = variable_read(graph, block, saved.items[i]);
            type = next;
        }
    }
}

// The new edges

// The block ends in a `br`, which it now takes only in the normal state.
static void branch_on_state(const Instrumenter *instrumenter, BlockId block, Edge otherwise) {
    Graph *const graph = instrumenter->graph;
    const Edge normal = graph_block(graph, block)->edges[0];
    const Instruction read = {.opcode = OP_GLOBAL_GET,
                              .index = instrumenter->asyncify->runtime.state};
    const ValueId state = graph_append(graph, block, read, TYPE_I32, NULL, 0);
    Edge *const edges =
        graph_terminate(graph, block, (Instruction){.opcode = OP_BR_IF}, &state, 1, 2);
    edges[0] = otherwise;
    edges[1] = normal;
}

static BlockId add_unwinding_block(const Instrumenter *instrumenter) {
    Graph *const graph = instrumenter->graph;
    const BlockId block = graph_add_block(graph, BLOCK_PLAIN, ROOT_SCOPE);
    graph->order.count -= VECTOR_LAST(graph->order) == EXIT_BLOCK;
    VECTOR_PUSH(graph->arena, graph->order, block);
    VECTOR_PUSH(graph->arena, graph->order, EXIT_BLOCK);
    save_frame(instrumenter, block);

    const TypeList results = module_function_type(graph->module, graph->function)->results;
    ValueId *const dummies = ARENA_ARRAY(graph->arena, ValueId, results.count);
    for (uint32_t i = 0; i < results.count; i++) {
        dummies[i] = asyncify_dummy(graph, results.items[i]);
    }
    *graph_terminate(graph, block, (Instruction){.opcode = OP_BR}, NULL, 0, 1) =
        (Edge){block, EXIT_BLOCK, dummies};
    return block;
}

// With nothing to save, a function that returns straight after the call unwinds by doing just that.
static void add_unwinding(const Instrumenter *instrumenter, const Stop *stop, BlockId unwinding) {
    Graph *const graph = instrumenter->graph;
    const ValueId number = graph_number(graph, TYPE_I32, stop->first_number);
    Edge edge = {stop->entrance, unwinding, ARENA_COPY(graph->arena, ValueId, &number, 1)};
    const Block *const after = graph_block(graph, stop->inside);
    if (!instrumenter->saves_number && instrumenter->saved.count == 0 && after->nodes.count == 0 &&
        graph_terminator(graph, stop->inside)->opcode == OP_BR &&
        after->edges[0].to == EXIT_BLOCK) {
        edge = edge_between(graph, stop->entrance, stop->inside);
    }
    branch_on_state(instrumenter, stop->entrance, edge);
}

static void add_rewinding(Instrumenter *instrumenter, StopId id) {
    Graph *const graph = instrumenter->graph;
    const Stop *const stop = &instrumenter->stops.items[id];
    const BlockId block = blocks_insert(&instrumenter->inserter, stop->inside, BLOCK_PLAIN,
                                        graph_block(graph, stop->inside)->scope);
    branch_on_state(instrumenter, stop->inside, edge_between(graph, stop->inside, block));
    ValueId number = id == ROOT_STOP ? restore_frame(instrumenter, block) : NO_VALUE;
    if (instrumenter->number != NO_INDEX) {
        if (id == ROOT_STOP) {
            variable_write(graph, block, instrumenter->number, number);
        }
        number = variable_read(graph, block, instrumenter->number);
    }
    stops_dispatch(instrumenter->stops, id, &instrumenter->inserter, block, number);
}

static void refuse_tail_calls(const Reach *reach, const Graph *graph) {
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *const node = graph_terminator(graph, graph->order.items[i]);
        if (node_is_tail_call(node) && reach_call_kind(reach, graph, node) != CALL_NEVER_SUSPENDS) {
            fail(graph->arena->failure, "Asyncify cannot resume a tail call, and this function "
                                        "has one that can suspend");
        }
    }
}

void asyncify_instrument(const Asyncify *asyncify, Graph *graph) {
    refuse_tail_calls(&asyncify->reach, graph);
    const Stops stops = stops_find(graph, &asyncify->reach);
    stops_number(stops);
    Instrumenter instrumenter = {asyncify,
                                 graph,
                                 {.graph = graph},
                                 stops,
                                 .idle_for =
                                     ARENA_ONES(graph->temporary, ValueId, graph->nodes.count)};
    variables_carry_into_blocks(graph, split_at_stops(&instrumenter));
    choose_frame(&instrumenter);

    const BlockId unwinding =
        stops.items[ROOT_STOP].call_count != 0 ? add_unwinding_block(&instrumenter) : NO_BLOCK;
    for (StopId id = 0; id < stops.count; id++) {
        if (stops.items[id].call_count != 0 && stops.items[id].call != NO_VALUE) {
            add_unwinding(&instrumenter, &stops.items[id], unwinding);
        } else if (stops.items[id].call_count != 0) {
            add_rewinding(&instrumenter, id);
        }
    }
    blocks_finish(&instrumenter.inserter);
}
