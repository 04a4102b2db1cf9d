// Guarded devirtualization: a virtual call that probably reaches one short function tests for that,
// and then calls it directly, so that it can be inlined.
//
//     pet.vtable.speak(pet)  =>  pet.vtable == cat_vtable ? meow(pet) : pet.vtable.speak(pet)
//
// Where a loop does not change the receiver, the test comes before the loop, and chooses a copy.
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/tidy.h"
#include "passes/interprocedural/growth.h"
#include "passes/interprocedural/hot_calls/auction.h"
#include "passes/interprocedural/hot_calls/graft.h"
#include "passes/interprocedural/hot_calls/guesses.h"
#include "passes/interprocedural/hot_calls/loop_versions.h"
#include "passes/registry.h"
#include "wasm/subtyping.h"

enum { GROWTH_SHARE = 40, MOST_VERSIONED_LOOPS = 16 };

// In bytes.
enum { LARGEST_TARGET = 200, GUARD_SIZE = 20 };

// In instructions, counting what inlining goes on to save.
enum { GUARD_SAVING = 12, VERSION_SAVING = 24, GUARD_TIME = 4 };

typedef struct Guards {
    Forecast forecast;
    const ValueVector *chosen; // By function.
} Guards;

static Bids collect_bids(const Module *module, Forecast forecast, Arena *arena) {
    Bids bids = {0};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        for (uint32_t i = 0; i < forecast.predictions[id].count; i++) {
            const Prediction *const prediction = &forecast.predictions[id].items[i];
            if (prediction->guess.target == NO_INDEX) {
                continue;
            }
            const Function *const target = &module->functions.items[prediction->guess.target];
            const float saving = prediction->version_size != 0
                                     ? prediction->confidence * VERSION_SAVING
                                     : prediction->confidence * GUARD_SAVING - GUARD_TIME;
            if (function_has_body(target) && !target->never_inline &&
                target->body.bytes.size <= LARGEST_TARGET) {
                const uint32_t cost =
                    GUARD_SIZE + prediction->version_size + (uint32_t)target->body.bytes.size / 4;
                VECTOR_PUSH(arena, bids,
                            (Bid){id, prediction->call, cost, prediction->runs * saving});
            }
        }
    }
    return bids;
}

static Preparation prepare(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    uint8_t *const needs = ARENA_ARRAY(arena, uint8_t, module->functions.count);
    memset(needs, NEED_NOTHING, module->functions.count);
    if ((module->used_features & module->allowed_features & FEATURE_GC) == 0) {
        return (Preparation){.needs = needs};
    }
    const Forecast forecast = forecast_make(run, module);
    const Guards guards = {forecast, auction_award(module, run->options,
                                                   collect_bids(module, forecast, arena),
                                                   growth_budget(module, GROWTH_SHARE), arena)};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        needs[id] = guards.chosen[id].count != 0 ? NEED_RUN : NEED_NOTHING;
    }
    return (Preparation){.state = ARENA_COPY(arena, Guards, &guards, 1), .needs = needs};
}

// Moves to `slow` the last steps of the lookup, if only the call needs them and they come just
// before it. They cannot trap where the guard holds.
static void sink_lookup(Graph *graph, const VirtualCall *call, BlockId from, BlockId slow) {
    ValueVector *const nodes = &graph_block(graph, from)->nodes;
    for (uint32_t i = 0;
         i < call->lookup_length && nodes->count != 0 && VECTOR_LAST(*nodes) == call->lookup[i] &&
         graph_use_count(graph, call->lookup[i]) == 1;
         i++) {
        nodes->count--;
        graph_node(graph, call->lookup[i])->block = slow;
        graph_prepend(graph, call->lookup[i]);
    }
}

static void add_guard(BlockInserter *inserter, BlockId block, uint32_t index,
                      const VirtualCall *call, const Guess *guess) {
    Graph *const graph = inserter->graph;
    const ScopeId scope = graph_block(graph, block)->scope;
    const Gap gap = gap_open(inserter, block, index);
    const BlockId fast = blocks_insert(inserter, block, BLOCK_PLAIN, scope);
    const BlockId slow = blocks_insert(inserter, fast, BLOCK_PLAIN, scope);
    sink_lookup(graph, call, block, slow);

    const ValueId first = graph->nodes.count;
    branch_between(graph, block, guess_append_test(graph, block, call->key, guess), fast, slow);
    graph_attribute(graph, first, gap.origin);
    Node direct = gap.call;
    call_make_direct(&direct, guess->target);
    gap_bridge(graph, &gap, fast, &direct);
    gap_bridge(graph, &gap, slow, &gap.call);
}

// A guess may come from another call, so this is where each is put to the proof.
static bool suits(const Guards *guards, Graph *graph, const VirtualCall *call, const Guess *guess) {
    const ValueType holder = type_reference(graph_node(graph, call->key)->index, false);
    return type_is_subtype(graph->module, guess->receiver, holder) &&
           virtual_call_resolve(graph, call, guess->key, guards->forecast.images) == guess->target;
}

static GuessedCalls choose_calls(const PassRun *run, Graph *graph) {
    const Guards *const guards = run->preparation;
    const Predictions predictions = guards->forecast.predictions[graph->function];
    GuessedCalls chosen = {0};
    for (const Prediction *each = predictions.items; each != predictions.items + predictions.count;
         each++) {
        VirtualCall call;
        if (auction_has_awarded(guards->chosen[graph->function], each->call) &&
            virtual_call_match(graph, each->call, &call) &&
            suits(guards, graph, &call, &each->guess) && pass_may_rewrite(run)) {
            VECTOR_PUSH(graph->temporary, chosen, (GuessedCall){each->call, each->guess});
        }
    }
    return chosen;
}

static LoopId loop_of(const Graph *graph, ValueId value) {
    return graph_block(graph, graph_node(graph, value)->block)->loop;
}

// Takes out of `calls` those that a version of the first such loop would serve.
static GuessedCalls take_invariant_calls(const Graph *graph, GuessedCalls *calls) {
    GuessedCalls taken = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < calls->count; i++) {
        const GuessedCall each = calls->items[i];
        VirtualCall call;
        if ((taken.count == 0 ||
             loop_of(graph, each.call) == loop_of(graph, taken.items[0].call)) &&
            virtual_call_match(graph, each.call, &call) && loop_version_size(graph, &call) != 0) {
            VECTOR_PUSH(graph->temporary, taken, each);
        } else {
            calls->items[kept++] = each;
        }
    }
    calls->count = kept;
    return taken;
}

static void add_guards(Graph *graph, GuessedCalls calls) {
    uint32_t *const numbers = ARENA_ONES(graph->temporary, uint32_t, graph->nodes.count);
    for (uint32_t i = 0; i < calls.count; i++) {
        numbers[calls.items[i].call] = i;
    }
    BlockInserter inserter = {.graph = graph};
    for (uint32_t position = graph->order.count; position-- > 0;) {
        const BlockId block = graph->order.items[position];
        const ValueVector nodes = graph_block(graph, block)->nodes;
        const ValueId *const old = ARENA_COPY(graph->temporary, ValueId, nodes.items, nodes.count);
        for (uint32_t i = nodes.count; i-- > 0;) {
            VirtualCall call;
            if (numbers[old[i]] != NO_INDEX && virtual_call_match(graph, old[i], &call)) {
                add_guard(&inserter, block, i, &call, &calls.items[numbers[old[i]]].guess);
            }
        }
    }
    blocks_finish(&inserter);
    graph_tidy(graph);
}

static bool guard_calls(const PassRun *run, Graph *graph) {
    GuessedCalls calls = graph->is_thrifty ? (GuessedCalls){0} : choose_calls(run, graph);
    if (calls.count == 0) {
        return false;
    }
    for (uint32_t i = 0; i < MOST_VERSIONED_LOOPS; i++) {
        GuessedCalls invariant = take_invariant_calls(graph, &calls);
        if (invariant.count == 0) {
            break;
        }
        loop_add_version(graph, invariant, calls);
    }
    add_guards(graph, calls);
    clean_up(run, graph);
    return true;
}

const Pass guard_calls_pass = {
    .name = "guard-calls",
    .summary = "Test for the likely target of a virtual call, and call that directly",
    .prepare = prepare,
    .run_function = guard_calls,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
