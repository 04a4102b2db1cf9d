// Inlining by call site: copies a callee, or only its fast path, to the calls where that saves the
// most time for its bytes, by static estimates of how often they run.
//
//     for (...) check(i);  =>  for (...) if (i >= n) { check(i); unreachable; }
//
// It works in rounds, and each spends a part of the budget. A round sees the callers as the last
// one optimized them: with the calls that came in with a body, and those that became direct.
#include "analysis/call_graph.h"
#include "analysis/census.h"
#include "analysis/recursion.h"
#include "passes/interprocedural/growth.h"
#include "passes/interprocedural/hot_calls/auction.h"
#include "passes/interprocedural/hot_calls/graft.h"
#include "passes/interprocedural/hot_calls/prospects.h"
#include "passes/registry.h"

enum { ROUNDS = 5 };

// It may add one part in this many to the code. Compilers for linear memory have inlined already.
enum { SHARE_WITH_GC = 8, SHARE_WITHOUT_GC = 50 };

enum { CALL_SIZE = 3, LEAST_COST = 4, FEW_CALLS = 4 };

// A copy may have this many bytes for each instruction that `-fimfs` allows: 400 by default. A call
// is a small part of the time that anything longer takes.
enum { BYTES_PER_FLEXIBLE_INSTRUCTION = 20 };

// Each inlined call lifts its whole callee, so a call costs at least one part in this many of that.
// The budget then bounds the time too.
enum { LIFTED_PER_BYTE = 32 };

typedef struct Inliner {
    const PassOptions *options;
    Module *module;
    Arena *arena;
    Module before; // With the bodies as the round found them.
    const Traits *callee_effects;
    Prospects *prospects; // By function, as are the next six.
    WeighedCalls *calls;
    const ValueVector *chosen; // The calls to inline in this round.
    uint32_t *frame_limits;    // On the `frame_words` of what goes into it.
    const Code **inlinees;     // Not NULL once it has been chosen as a callee.
    uint8_t *needs;
    bool *is_refused; // What went into it in this round took it past a bound.
    uint64_t ceiling; // On the size of the code.
    uint32_t round;   // The next to run.
} Inliner;

static bool has_changed(const Inliner *inliner, FunctionId id) {
    return inliner->module->functions.items[id].body.bytes.data !=
           inliner->before.functions.items[id].body.bytes.data;
}

static void survey(void *state, Worker *worker, FunctionId id) {
    const Inliner *const inliner = state;
    if (inliner->round != 0 && !has_changed(inliner, id)) {
        return;
    }
    const ArenaMark mark = arena_mark(&worker->temporary);
    const Graph *const graph =
        graph_lift(inliner->module, id, worker, pass_may_drop_traps(inliner->options));
    const Frequencies frequencies = frequencies_estimate(graph, &worker->temporary);
    inliner->calls[id] = heat_weigh_calls(graph, frequencies, &worker->step);
    inliner->prospects[id] = prospects_survey(graph, frequencies, &worker->step);
    arena_release(&worker->temporary, mark);
}

// A caller that came out with too large a frame has none of the copies. It tries again without the
// callees that have the largest.
static void learn_frame_limit(const Inliner *inliner, FunctionId id) {
    const Prospects *const caller = &inliner->prospects[id];
    uint32_t largest = 0;
    for (uint32_t i = 0; i < caller->sites.count; i++) {
        const Site *const site = &caller->sites.items[i];
        if (auction_has_awarded(inliner->chosen[id], site->call)) {
            largest = max_u32(largest, inliner->prospects[site->callee].frame_words);
        }
    }
    inliner->frame_limits[id] = largest * 2 / 3;
}

static void remove_inlined(const Inliner *inliner) {
    Module *const module = inliner->module;
    const BitSet used = census_functions_in_use(module, inliner->arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].entity.removed |=
            inliner->inlinees[id] != NULL && !bit_set_has(used, id);
    }
    module_invalidate_analyses(module);
}

static bool may_inline(const Inliner *inliner, FunctionId caller, FunctionId callee) {
    const Function *const functions = inliner->module->functions.items;
    return callee != caller && inliner->prospects[callee].may_be_inlined &&
           inliner->prospects[callee].size / BYTES_PER_FLEXIBLE_INSTRUCTION <
               inliner->options->inlining.flexible_size &&
           inliner->prospects[callee].frame_words < inliner->frame_limits[caller] &&
           code_may_move(&functions[callee], &functions[caller]);
}

// A callee that has only a few calls may well go, so each is credited with a part of it.
static uint32_t cost_of(const Prospects *callee, const Code *body, Mentions mentions) {
    const bool may_go = !callee->restarts && mentions.as_value == 0 && mentions.count <= FEW_CALLS;
    const uint32_t credit =
        CALL_SIZE + callee->parameter_count + (may_go ? callee->size / (mentions.count + 1) : 0);
    const uint32_t least = max_u32(LEAST_COST, (uint32_t)(body->bytes.size / LIFTED_PER_BYTE));
    return callee->size > credit + least ? callee->size - credit : least;
}

static Bids collect_bids(const Inliner *inliner) {
    const Module *const module = inliner->module;
    const float *const heat = heat_estimate(module, inliner->calls, inliner->arena);
    const Mentions *const mentions = census_of(module, SPACE_FUNCTION);
    Bids bids = {0};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Prospects *const caller = &inliner->prospects[id];
        for (uint32_t i = 0; heat[id] != 0 && i < caller->sites.count; i++) {
            const Site *const site = &caller->sites.items[i];
            const Prospects *const callee = &inliner->prospects[site->callee];
            if (may_inline(inliner, id, site->callee)) {
                const float runs = heat[id] * site->frequency;
                const uint32_t cost = cost_of(callee, &module->functions.items[site->callee].body,
                                              mentions[site->callee]);
                VECTOR_PUSH(
                    inliner->arena, bids,
                    (Bid){id, site->call, cost, runs * (float)prospects_saving(site, callee)});
            }
        }
    }
    return bids;
}

// Returns whether it chose any.
static bool choose_calls(Inliner *inliner) {
    const Module *const module = inliner->module;
    const uint64_t size = module_code_size(module);
    const uint64_t room = inliner->ceiling > size ? inliner->ceiling - size : 0;
    inliner->chosen = auction_award(module, inliner->options, collect_bids(inliner),
                                    (uint32_t)(room / (ROUNDS - inliner->round)), inliner->arena);
    bool has_any = false;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Prospects *const caller = &inliner->prospects[id];
        for (uint32_t i = 0; inliner->chosen[id].count != 0 && i < caller->sites.count; i++) {
            const FunctionId callee = caller->sites.items[i].callee;
            if (auction_has_awarded(inliner->chosen[id], caller->sites.items[i].call)) {
                inliner->inlinees[callee] = &inliner->before.functions.items[callee].body;
                inliner->needs[id] = NEED_RUN;
                has_any = true;
            }
        }
    }
    return has_any;
}

static Inliner *inliner_create(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    const uint32_t count = module->functions.count;
    const uint32_t share =
        (module->used_features & FEATURE_GC) != 0 ? SHARE_WITH_GC : SHARE_WITHOUT_GC;
    Inliner *const inliner = ARENA_ARRAY(arena, Inliner, 1);
    *inliner = (Inliner){
        run->options,
        module,
        arena,
        .before.functions.items = ARENA_ARRAY(arena, Function, count),
        .callee_effects = run->options->uses_callee_effects ? callee_effects(module, arena) : NULL,
        .prospects = ARENA_ZEROS(arena, Prospects, count),
        .calls = ARENA_ZEROS(arena, WeighedCalls, count),
        .frame_limits = ARENA_ONES(arena, uint32_t, count),
        // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
        .inlinees = ARENA_ZEROS(arena, const Code *, count),
        .needs = ARENA_ARRAY(arena, uint8_t, count),
        .is_refused = ARENA_ZEROS(arena, bool, count),
        .ceiling = module_code_size(module) + growth_budget(module, share),
    };
    recursion_find_cycles(module);
    return inliner;
}

static void remember_bodies(Inliner *inliner) {
    Function *const functions = inliner->before.functions.items;
    inliner->before = *inliner->module;
    inliner->before.functions.items = functions;
    for (FunctionId id = 0; id < inliner->module->functions.count; id++) {
        functions[id] = inliner->module->functions.items[id];
    }
}

static void review_round(const Inliner *inliner) {
    for (FunctionId id = 0; id < inliner->module->functions.count; id++) {
        if (inliner->needs[id] == NEED_RUN && inliner->is_refused[id]) {
            learn_frame_limit(inliner, id);
        }
    }
    remove_inlined(inliner);
}

// One more round follows the last, for the passes that share the group. The lifter gets the
// inlinees and no room for them: they are only there for `--check`.
static Preparation prepare_round(const PassRun *run, Module *module) {
    Inliner *const inliner =
        run->preparation != NULL ? run->preparation : inliner_create(run, module);
    if (inliner->round != 0) {
        review_round(inliner);
    }
    memset(inliner->needs, NEED_SKIP, module->functions.count);
    bool has_work = inliner->round < ROUNDS;
    if (has_work) {
        module_for_each_body(module, survey, inliner);
        remember_bodies(inliner);
        has_work = choose_calls(inliner);
        inliner->round++;
    }
    if (!has_work) {
        memset(inliner->needs, NEED_NOTHING, module->functions.count);
    }
    return (Preparation){
        inliner, inliner->needs, {.inlinees = inliner->inlinees}, .has_next_round = has_work};
}

static void inline_call(const PassRun *run, BlockInserter *inserter, BlockId block,
                        uint32_t index) {
    const Inliner *const inliner = run->preparation;
    const Gap gap = gap_open(inserter, block, index);
    const Graph *const callee =
        graph_lift(&inliner->before, gap.call.index, run->worker, inserter->graph->may_drop_traps);
    const Frequencies frequencies = frequencies_estimate(callee, callee->temporary);
    gap_inline(inserter, &gap, callee, fast_path_find(callee, frequencies, callee->temporary));
}

static bool inline_hot_calls(const PassRun *run, Graph *graph) {
    const Inliner *const inliner = run->preparation;
    BlockInserter inserter = {.graph = graph};
    bool changed = false;
    inliner->is_refused[graph->function] = graph->is_thrifty;
    for (uint32_t position = 0; !graph->is_thrifty && position < graph->order.count; position++) {
        const BlockId block = graph->order.items[position];
        for (uint32_t i = graph_block(graph, block)->nodes.count; i-- > 0;) {
            const ValueId value = graph_block(graph, block)->nodes.items[i];
            if (auction_has_awarded(inliner->chosen[graph->function], value) &&
                pass_may_rewrite(run)) {
                inline_call(run, &inserter, block, i);
                changed = true;
            }
        }
    }
    if (changed) {
        blocks_finish(&inserter);
        graph->callee_effects = inliner->callee_effects;
    }
    return changed;
}

const Pass inline_hot_calls_pass = {
    .name = "inline-hot-calls",
    .summary = "Inline callees, or their fast paths, at the calls that seem to run most",
    .prepare = prepare_round,
    .run_function = inline_hot_calls,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
