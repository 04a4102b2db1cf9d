// A call takes the one key that the flow analysis finds for it, or one of a few. Where there are
// many, the other calls of its method vote: those are often given the same objects.
#include "passes/interprocedural/hot_calls/guesses.h"

#include "analysis/heat.h"
#include "analysis/possible_contents.h"
#include "passes/interprocedural/hot_calls/loop_versions.h"
#include "support/sort.h"
#include "wasm/subtyping.h"

enum { LARGEST_CONE = 16, FEW_KEYS = 2 };

static const float TRUST_IN_VOTES = 0.6F;

typedef struct Forecaster {
    const PassOptions *options;
    const Module *module;
    const PossibleContents *analysis;
    const TableImage *const *images;
    Predictions *predictions; // By function, as are the `calls`.
    WeighedCalls *calls;
} Forecaster;

static Guess guess_key(const Forecaster *forecaster, Graph *graph, const VirtualCall *call,
                       Contents key, HeapType receiver) {
    const HeapType holder = graph_node(graph, call->key)->index;
    const bool is_narrower =
        heap_is_defined(receiver) && heap_is_subtype(forecaster->module, receiver, holder);
    const ValueType type = type_reference(is_narrower ? receiver : holder, false);
    return (Guess){key, type_canonical(forecaster->module, type),
                   virtual_call_resolve(graph, call, key, forecaster->images)};
}

// Goes through the types that the receiver may have, if they are few.
static void guess_from_cone(const Forecaster *forecaster, Graph *graph, const VirtualCall *call,
                            Contents receiver, Prediction *prediction) {
    const Hierarchy *const hierarchy = possible_contents_hierarchy(forecaster->analysis);
    const HeapPlace *const cone = hierarchy_place(hierarchy, type_heap(receiver.type));
    const uint32_t field = (uint32_t)graph_node(graph, call->key)->second;
    Guess first = {.target = NO_INDEX};
    uint32_t count = 0;
    for (uint32_t i = 0; cone->size <= LARGEST_CONE && i < cone->size; i++) {
        const HeapType type = hierarchy->by_rank[cone->rank + i];
        if (!heap_is_defined(type) ||
            !heap_is_subtype(forecaster->module, type, graph_node(graph, call->key)->index)) {
            continue;
        }
        const Contents key = possible_contents_of_member(forecaster->analysis, type, field);
        if (key.kind == CONTENTS_NONE) {
            continue;
        }
        count += contents_are_single(key) ? 1 : FEW_KEYS;
        if (first.target == NO_INDEX) {
            first = guess_key(forecaster, graph, call, key, type);
        }
    }
    if (count <= FEW_KEYS && first.target != NO_INDEX) {
        prediction->guess = first;
        prediction->confidence = 1 / (float)count;
    }
}

static Prediction predict(const Forecaster *forecaster, Graph *graph, const Contents *contents,
                          const VirtualCall *call) {
    Prediction prediction = {call->call,
                             virtual_call_selector(graph, call),
                             {.target = NO_INDEX},
                             .version_size = loop_version_size(graph, call)};
    const Contents receiver = contents[graph_node(graph, call->key)->operands[0]];
    if (!contents_have_objects(receiver)) {
        return prediction;
    }
    if (contents_are_single(contents[call->key])) {
        prediction.guess =
            guess_key(forecaster, graph, call, contents[call->key], type_heap(receiver.type));
        prediction.confidence = 1;
    } else {
        guess_from_cone(forecaster, graph, call, receiver, &prediction);
    }
    return prediction;
}

static void survey(void *state, Worker *worker, FunctionId id) {
    const Forecaster *const forecaster = state;
    const ArenaMark mark = arena_mark(&worker->temporary);
    Graph *const graph =
        graph_lift(forecaster->module, id, worker, pass_may_drop_traps(forecaster->options));
    const Frequencies frequencies = frequencies_estimate(graph, &worker->temporary);
    const Contents *const contents =
        possible_contents_of_values(forecaster->analysis, graph, &worker->temporary);
    forecaster->calls[id] = heat_weigh_calls(graph, frequencies, &worker->step);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId block = graph->order.items[position];
        const ValueVector nodes = graph_block(graph, block)->nodes;
        for (uint32_t i = 0; !block_is_cold(frequencies, block) && i < nodes.count; i++) {
            VirtualCall call;
            if (virtual_call_match(graph, nodes.items[i], &call)) {
                Prediction prediction = predict(forecaster, graph, contents, &call);
                prediction.runs = frequencies.of_blocks[block];
                VECTOR_PUSH(&worker->step, forecaster->predictions[id], prediction);
            }
        }
    }
    arena_release(&worker->temporary, mark);
}

// Votes

// A weighted majority vote (Boyer and Moore, 1981) among the calls of one method.
static void vote(Prediction *const *calls, uint32_t count) {
    Guess leader = {.target = NO_INDEX};
    float lead = 0;
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (calls[i]->confidence == 1 && calls[i]->guess.target != NO_INDEX) {
            const float runs = calls[i]->runs;
            total += runs;
            lead += contents_equal(calls[i]->guess.key, leader.key) ? runs : -runs;
            if (lead < 0) {
                leader = calls[i]->guess;
                lead = -lead;
            }
        }
    }
    for (uint32_t i = 0; lead != 0 && i < count; i++) {
        if (calls[i]->confidence == 0) {
            calls[i]->guess = leader;
            calls[i]->confidence = TRUST_IN_VOTES * (total + lead) / (2 * total);
        }
    }
}

// NOLINTBEGIN(bugprone-sizeof-expression): arrays of pointers
static void hold_votes(const Forecaster *forecaster, Arena *arena) {
    VECTOR(Prediction *) all = {0};
    VECTOR(SortKey) keys = {0};
    for (FunctionId id = 0; id < forecaster->module->functions.count; id++) {
        for (uint32_t i = 0; i < forecaster->predictions[id].count; i++) {
            Prediction *const prediction = &forecaster->predictions[id].items[i];
            VECTOR_PUSH(arena, keys, sort_key((uint32_t)(prediction->selector >> 32), all.count));
            VECTOR_PUSH(arena, all, prediction);
        }
    }
    sort_keys(keys.items, keys.count);
    VECTOR(Prediction *) method = {0};
    for (uint32_t i = 0; i < keys.count; i++) {
        VECTOR_PUSH(arena, method, all.items[sort_key_id(keys.items[i])]);
        if (i + 1 == keys.count ||
            sort_key_rank(keys.items[i + 1]) != sort_key_rank(keys.items[i])) {
            vote(method.items, method.count);
            method.count = 0;
        }
    }
}

static const TableImage *const *find_fixed_tables(const Module *module, Arena *arena) {
    const TableImage **const images = ARENA_ZEROS(arena, const TableImage *, module->tables.count);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!module->tables.items[id].entity.removed &&
            !table_may_change(table_usage_of(module)[id])) {
            images[id] = &table_images_of(module)[id];
        }
    }
    return images;
}
// NOLINTEND(bugprone-sizeof-expression)

Forecast forecast_make(const PassRun *run, const Module *module) {
    Arena *const arena = &run->worker->scratch;
    const Assumptions hopes = {true, run->options->traps_never_happen};
    Forecaster forecaster = {run->options,
                             module,
                             possible_contents_analyze(module, hopes),
                             find_fixed_tables(module, arena),
                             ARENA_ZEROS(arena, Predictions, module->functions.count),
                             ARENA_ZEROS(arena, WeighedCalls, module->functions.count)};
    module_for_each_body(module, survey, &forecaster);
    const float *const heat = heat_estimate(module, forecaster.calls, arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        for (uint32_t i = 0; i < forecaster.predictions[id].count; i++) {
            forecaster.predictions[id].items[i].runs *= heat[id];
        }
    }
    hold_votes(&forecaster, arena);
    return (Forecast){forecaster.predictions, forecaster.images};
}
