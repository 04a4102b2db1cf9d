// Interprocedural value range propagation. A function's result has the range of all that it
// returns. If it is only called by name, its parameters have the ranges of all the arguments.
//
//     get(i) { if (i >= 16) trap(); ... }   get(x & 7); get(9);  =>  get(i) { ... }
//
// Nothing is known at first, and each round narrows what the last has found, so it may stop at any
// time. Lifting is the cost, so only the smallest functions are read, as far as a budget goes.
#include "analysis/call_graph.h"
#include "analysis/exposure.h"
#include "ir/tidy.h"
#include "passes/function/ranges/ranges.h"
#include "passes/registry.h"
#include "support/budget.h"
#include "support/sort.h"

// A small module is read whole.
enum {
    MOST_ROUNDS = 4,
    SMALL_MODULE = BUDGET(32768, 2048),
    FREE_BYTES = BUDGET(4096, 1024),
    SHARE_OF_CODE = 64
};

// What a call passes to a parameter.
typedef struct Supply {
    FunctionId callee;
    uint32_t index;
    Interval range;
} Supply;

typedef struct Summary {
    bool is_read;         // The budget covers it.
    bool is_due;          // What it knows has changed since it was last read.
    bool has_learnt;      // It knows anything at all from other functions.
    Interval *parameters; // NULL unless all its calls are in functions that are read.
    Interval result;
    VECTOR(Supply) supplies;
} Summary;

typedef struct Propagation {
    const Module *module;
    Summary *summaries;
    Interval *results; // By function, as of the last round.
} Propagation;

// Of the one result, if it is an integer; or TYPE_NONE.
static ValueType result_type(const Module *module, FunctionId id) {
    const TypeList results = module_function_type(module, id)->results;
    return results.count == 1 && is_integer(results.items[0]) ? results.items[0] : TYPE_NONE;
}

static Surroundings surroundings_of(const Propagation *propagation, FunctionId id) {
    return (Surroundings){propagation->summaries[id].parameters, propagation->results};
}

// Reading one function

static void note_call(const Propagation *propagation, Ranges *ranges, const Node *call,
                      Arena *arena) {
    if ((call->opcode != OP_CALL && call->opcode != OP_RETURN_CALL) ||
        propagation->summaries[call->index].parameters == NULL) {
        return;
    }
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (is_integer(graph_node(ranges->graph, call->operands[i])->type)) {
            const Supply supply = {
                call->index, i, ranges_find(ranges, call->operands[i], (Place){call->block, NULL})};
            VECTOR_PUSH(arena, propagation->summaries[ranges->graph->function].supplies, supply);
        }
    }
}

// A function that never returns is left with the full range.
static Interval find_result(const Propagation *propagation, Ranges *ranges, ValueType type) {
    const Graph *const graph = ranges->graph;
    Interval result = interval_full(type);
    bool has_any = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        const Node *const terminator = graph_node(graph, block->terminator);
        if (node_is_tail_call(terminator)) {
            const Interval range = terminator->opcode == OP_RETURN_CALL
                                       ? propagation->results[terminator->index]
                                       : interval_full(type);
            result = has_any ? interval_join(type, result, range) : range;
            has_any = true;
        }
        for (const Edge *edge = block->edges; edge != block->edges + block->edge_count; edge++) {
            if (edge->to == EXIT_BLOCK) {
                const Interval range = ranges_find(ranges, edge->arguments[0], place_of_edge(edge));
                result = has_any ? interval_join(type, result, range) : range;
                has_any = true;
            }
        }
    }
    return result;
}

static void read_function(void *state, Worker *worker, FunctionId id) {
    const Propagation *const propagation = state;
    Summary *const summary = &propagation->summaries[id];
    if (!summary->is_due) {
        return;
    }
    summary->is_due = false;
    summary->supplies.count = 0;
    const Graph *const graph = graph_lift(propagation->module, id, worker, false);
    Ranges ranges = ranges_make(graph, surroundings_of(propagation, id));
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            note_call(propagation, &ranges, graph_node(graph, block->nodes.items[i]),
                      &worker->step);
        }
        if (block->terminator != NO_VALUE) {
            note_call(propagation, &ranges, graph_node(graph, block->terminator), &worker->step);
        }
    }
    if (result_type(propagation->module, id) != TYPE_NONE) {
        summary->result = find_result(propagation, &ranges, result_type(propagation->module, id));
    }
}

// Between rounds

static void tell(Summary *summary) {
    summary->is_due = summary->has_learnt = summary->is_read;
}

static bool narrow_results(const Propagation *propagation) {
    const Callers *const callers = callers_of(propagation->module);
    bool changed = false;
    for (FunctionId id = 0; id < propagation->module->functions.count; id++) {
        if (propagation->summaries[id].result.span < propagation->results[id].span) {
            propagation->results[id] = propagation->summaries[id].result;
            changed = true;
            for (uint32_t i = 0; i < callers[id].count; i++) {
                tell(&propagation->summaries[callers[id].items[i]]);
            }
        }
    }
    return changed;
}

static bool narrow_parameters(const Propagation *propagation, Arena *arena) {
    const Module *const module = propagation->module;
    const ArenaMark mark = arena_mark(arena);
    Interval **const joined = ARENA_ZEROS(arena, Interval *, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        for (uint32_t i = 0; i < propagation->summaries[id].supplies.count; i++) {
            const Supply *const supply = &propagation->summaries[id].supplies.items[i];
            const TypeList types = module_function_type(module, supply->callee)->parameters;
            if (joined[supply->callee] == NULL) {
                joined[supply->callee] = ARENA_ONES(arena, Interval, types.count);
            }
            Interval *const range = &joined[supply->callee][supply->index];
            const bool is_first = range->first == UINT64_MAX && range->span == UINT64_MAX;
            *range = is_first ? supply->range
                              : interval_join(types.items[supply->index], *range, supply->range);
            range->first = range->span == UINT64_MAX ? 0 : range->first;
        }
    }
    bool changed = false;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Summary *const summary = &propagation->summaries[id];
        for (uint32_t i = 0;
             joined[id] != NULL && i < module_function_type(module, id)->parameters.count; i++) {
            if (joined[id][i].span < summary->parameters[i].span) {
                summary->parameters[i] = joined[id][i];
                tell(summary);
                changed = true;
            }
        }
    }
    arena_release(arena, mark);
    return changed;
}

// Setting out

static void choose_functions(const Propagation *propagation, Arena *arena) {
    const Module *const module = propagation->module;
    VECTOR(SortKey) sizes = {0};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            VECTOR_PUSH(arena, sizes,
                        sort_key((uint32_t)module->functions.items[id].body.bytes.size, id));
        }
    }
    sort_keys(sizes.items, sizes.count);
    const uint64_t size = module_code_size(module);
    uint64_t budget = size <= SMALL_MODULE ? size : FREE_BYTES + size / SHARE_OF_CODE;
    for (uint32_t i = 0; i < sizes.count && sort_key_rank(sizes.items[i]) <= budget; i++) {
        budget -= sort_key_rank(sizes.items[i]);
        Summary *const summary = &propagation->summaries[sort_key_id(sizes.items[i])];
        summary->is_read = summary->is_due = true;
    }
}

static void open_parameters(const Propagation *propagation, Arena *arena) {
    const Module *const module = propagation->module;
    const BitSet direct = directly_called_functions(module, arena);
    const Callers *const callers = callers_of(module);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        bool is_known = bit_set_has(direct, id) && propagation->summaries[id].is_read;
        for (uint32_t i = 0; is_known && i < callers[id].count; i++) {
            is_known = propagation->summaries[callers[id].items[i]].is_read;
        }
        if (is_known) {
            const TypeList types = module_function_type(module, id)->parameters;
            propagation->summaries[id].parameters = ARENA_ARRAY(arena, Interval, types.count);
            for (uint32_t i = 0; i < types.count; i++) {
                propagation->summaries[id].parameters[i] = interval_full(types.items[i]);
            }
        }
    }
}

static Preparation prepare(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    const uint32_t count = module->functions.count;
    Propagation propagation = {module, ARENA_ZEROS(arena, Summary, count),
                               ARENA_ARRAY(arena, Interval, count)};
    for (FunctionId id = 0; id < count; id++) {
        const ValueType type =
            module->functions.items[id].entity.removed ? TYPE_NONE : result_type(module, id);
        propagation.results[id] = propagation.summaries[id].result = interval_full(type);
    }
    choose_functions(&propagation, arena);
    open_parameters(&propagation, arena);
    bool changed = true;
    for (uint32_t round = 0; round < MOST_ROUNDS && changed; round++) {
        module_for_each_body(module, read_function, &propagation);
        changed = narrow_results(&propagation);
        changed |= narrow_parameters(&propagation, arena);
    }
    uint8_t *const needs = ARENA_ARRAY(arena, uint8_t, count);
    for (FunctionId id = 0; id < count; id++) {
        needs[id] = propagation.summaries[id].has_learnt ? NEED_RUN : NEED_NOTHING;
    }
    return (Preparation){.state = ARENA_COPY(arena, Propagation, &propagation, 1), .needs = needs};
}

static bool apply_and_clean_up(const PassRun *run, Graph *graph) {
    if (!ranges_apply(run, graph, surroundings_of(run->preparation, graph->function))) {
        return false;
    }
    graph_tidy(graph);
    clean_up(run, graph);
    return true;
}

const Pass propagate_ranges_pass = {
    .name = "propagate-ranges",
    .summary = "Run value-ranges with the ranges of the arguments and results of small functions",
    .run_function = apply_and_clean_up,
    .prepare = prepare,
    .spares_unchanged = true,
};
