// Inlining: puts bodies in place of the calls to them, where that makes the module smaller or, from
// `-O3`, where a small leaf makes it faster.
//
//     twice(x) { return x + x; }  f(twice(a));  =>  f(a + a);
//
// The lifter does the work, so an inlined body costs no trip through the back end of its own. This
// file only decides, from the references in the code, and arranges the function passes in rounds:
//
//   - A function with one caller goes into it as it stands.
//   - A short function with several is a *candidate*. It is optimized in an early round and judged
//     by the size that it has then, before any of its callers is lifted.
//   - All the rest go in the last round, which has nearly all of the work.
#include "analysis/call_graph.h"
#include "analysis/census.h"
#include "analysis/recursion.h"
#include "passes/interprocedural/growth.h"
#include "passes/interprocedural/inlining/callee.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "support/sort.h"
#include "wasm/mentions.h"

enum {
    LAST_ROUND = 3,
    LARGEST_CANDIDATE = 160, // In bytes, before optimization and with all that goes into it.
    BYTES_PER_INSTRUCTION = 2,
    GROWTH_SHARE = 8,
};

typedef enum Role { ROLE_PLAIN, ROLE_CANDIDATE, ROLE_ONE_CALLER } Role;

typedef struct Usage {
    uint32_t calls;
    uint8_t role;
    uint8_t round;
    bool escapes; // Something other than a call refers to it.
    bool is_classified;
    bool suits_only_loops;
    bool closes_cycle; // It is never inlined, so that inlining ends.
} Usage;

typedef struct Inliner {
    const PassOptions *options;
    Module *module;
    Arena *arena;
    CallGraph graph; // From before any inlining.
    Usage *usages;   // By function, as are the next four.
    uint32_t *sizes; // With the functions that have it as their one caller.
    const Code **inlinees;
    uint8_t *needs;
    bool *only_in_loops;
    uint32_t growth_left; // In bytes, for the sake of speed.
    uint32_t round;       // The next to run.
} Inliner;

static Function *function_at(const Inliner *inliner, FunctionId id) {
    return &inliner->module->functions.items[id];
}

// The survey

static void note_escape(void *state, Space space, uint32_t id) {
    Usage *const usages = state;
    if (space == SPACE_FUNCTION) {
        usages[id].escapes = true;
    }
}

static void count_references(const Inliner *inliner) {
    const Module *const module = inliner->module;
    module_visit_outside_code(module, note_escape, inliner->usages);
    const Mentions *const mentions = census_of(module, SPACE_FUNCTION);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        inliner->usages[id].calls = mentions[id].count - mentions[id].as_value;
        inliner->usages[id].escapes |= mentions[id].as_value != 0;
    }
}

static void snapshot(const Inliner *inliner, FunctionId id) {
    inliner->inlinees[id] = ARENA_COPY(inliner->arena, Code, &function_at(inliner, id)->body, 1);
}

// A large body compresses better on its own: it keeps low numbers for its locals and labels, and
// can sit beside the functions that it resembles. With GC, what inlining reveals is worth more.
static uint64_t largest_for_one_caller(const Inliner *inliner) {
    enum { LARGEST_FOR_DOWNLOAD = 48 };
    const uint64_t limit = inliner->options->inlining.one_caller_size;
    const bool keeps_large = inliner->options->goal == GOAL_DOWNLOAD &&
                             (inliner->module->used_features & FEATURE_GC) == 0;
    return keeps_large && limit > LARGEST_FOR_DOWNLOAD ? LARGEST_FOR_DOWNLOAD : limit;
}

static uint64_t largest_candidate(const PassOptions *options) {
    const uint64_t instructions = callee_size_allowance(options);
    return LARGEST_CANDIDATE + (instructions < UINT32_MAX ? 4 * instructions : UINT32_MAX);
}

// Called on callees before their callers. A function with one caller learns whether it fits only
// when that caller's turn comes.
static void classify(const Inliner *inliner, FunctionId id) {
    const InliningOptions *const limits = &inliner->options->inlining;
    const Function *const function = function_at(inliner, id);
    Usage *const usage = &inliner->usages[id];
    uint64_t size = function->body.bytes.size;
    uint32_t round = 0;
    const Callees callees = inliner->graph.callees[id];
    for (uint32_t i = 0; i < callees.count; i++) {
        const FunctionId called = callees.items[i];
        Usage *const callee = &inliner->usages[called];
        callee->closes_cycle |= !callee->is_classified;
        if (callee->role == ROLE_ONE_CALLER &&
            size + inliner->sizes[called] > limits->combined_size) {
            callee->role = ROLE_PLAIN;
        } else if (callee->role == ROLE_ONE_CALLER) {
            snapshot(inliner, called);
            size += inliner->sizes[called];
            round = max_u32(round, callee->round);
        } else if (callee->role == ROLE_CANDIDATE) {
            round = max_u32(round, callee->round + 1U);
        }
    }
    usage->is_classified = true;
    inliner->sizes[id] = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    usage->round = (uint8_t)round;
    if (usage->calls == 0 || usage->closes_cycle || !callee_may_be_inlined(function)) {
        return;
    }
    if (usage->calls == 1 && !usage->escapes &&
        size / BYTES_PER_INSTRUCTION <= largest_for_one_caller(inliner)) {
        usage->role = ROLE_ONE_CALLER;
    } else if (round < LAST_ROUND && size <= largest_candidate(inliner->options)) {
        usage->role = ROLE_CANDIDATE;
    }
}

static void consider_guards(Inliner *inliner, FunctionId id) {
    const Code *const guards = callee_guards(inliner->module, id, inliner->options, inliner->arena);
    const uint64_t cost = guards != NULL ? guards->bytes.size * inliner->usages[id].calls : 0;
    if (cost <= inliner->growth_left) {
        inliner->growth_left -= (uint32_t)cost;
        inliner->inlinees[id] = guards;
    }
}

// There is none if the user has raised the limit on an inlined function's size.
static uint32_t budget_of(const Module *module, const PassOptions *options) {
    return options->inlining.flexible_size > (InliningOptions)DEFAULT_INLINING.flexible_size
               ? UINT32_MAX
               : growth_budget(module, GROWTH_SHARE);
}

static Inliner *inliner_create(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    const uint32_t count = module->functions.count;
    Inliner *const inliner = ARENA_ARRAY(arena, Inliner, 1);
    *inliner =
        (Inliner){run->options, module, arena, *call_graph_of(module),
                  ARENA_ZEROS(arena, Usage, count), ARENA_ZEROS(arena, uint32_t, count),
                  // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
                  ARENA_ZEROS(arena, const Code *, count), ARENA_ARRAY(arena, uint8_t, count),
                  ARENA_ZEROS(arena, bool, count), budget_of(module, run->options), 0};
    recursion_find_cycles(module);
    count_references(inliner);
    for (uint32_t i = 0; i < inliner->graph.bottom_up.count; i++) {
        classify(inliner, inliner->graph.bottom_up.items[i]);
    }
    for (FunctionId id = 0; id < count; id++) {
        Usage *const usage = &inliner->usages[id];
        if (usage->role == ROLE_ONE_CALLER && inliner->inlinees[id] != NULL) {
            continue;
        }
        if (usage->role != ROLE_CANDIDATE) {
            *usage = (Usage){.calls = usage->calls, .escapes = usage->escapes, .round = LAST_ROUND};
        }
        if (usage->calls != 0 && function_has_body(function_at(inliner, id))) {
            consider_guards(inliner, id);
        }
    }
    return inliner;
}

// The rounds

// Those that cost least go first, while the budget for growth lasts.
static void judge_candidates(Inliner *inliner, uint32_t round) {
    VECTOR(SortKey) chosen = {0};
    for (FunctionId id = 0; id < inliner->module->functions.count; id++) {
        Usage *const usage = &inliner->usages[id];
        if (usage->role != ROLE_CANDIDATE || usage->round != round ||
            !callee_may_be_inlined(function_at(inliner, id))) {
            continue;
        }
        const Judgement judgement =
            callee_judge(inliner->module, id, usage->calls, usage->escapes, inliner->options);
        usage->suits_only_loops = judgement.extent == INLINE_IN_LOOPS;
        const bool has_guards = inliner->inlinees[id] != NULL;
        if (judgement.extent != INLINE_NOWHERE && judgement.cost <= inliner->growth_left &&
            !(usage->suits_only_loops && has_guards)) {
            VECTOR_PUSH(inliner->arena, chosen, sort_key((uint32_t)judgement.cost, id));
        }
    }
    sort_keys(chosen.items, chosen.count);
    for (uint32_t i = 0; i < chosen.count && sort_key_rank(chosen.items[i]) <= inliner->growth_left;
         i++) {
        const FunctionId id = sort_key_id(chosen.items[i]);
        inliner->growth_left -= sort_key_rank(chosen.items[i]);
        inliner->only_in_loops[id] = inliner->usages[id].suits_only_loops;
        snapshot(inliner, id);
    }
}

static Need need_in_its_round(const Inliner *inliner, FunctionId id) {
    const Callees callees = inliner->graph.callees[id];
    for (uint32_t i = 0; i < callees.count; i++) {
        if (inliner->inlinees[callees.items[i]] != NULL) {
            return NEED_RUN;
        }
    }
    return NEED_NOTHING;
}

// The functions that are left once the inlined ones have gone: those that were not to be inlined,
// and what they still refer to.
static BitSet find_survivors(const Inliner *inliner) {
    const uint32_t count = inliner->module->functions.count;
    const BitSet survivors = bit_set_make(inliner->arena, count);
    IndexVector pending = {0};
    for (FunctionId id = 0; id < count; id++) {
        if (inliner->inlinees[id] == NULL || inliner->usages[id].escapes) {
            bit_set_add(survivors, id);
        }
    }
    const Mentions *const mentions =
        census_among(inliner->module, SPACE_FUNCTION, survivors, inliner->arena);
    for (FunctionId id = 0; id < count; id++) {
        if (mentions[id].count != 0 && bit_set_add(survivors, id)) {
            VECTOR_PUSH(inliner->arena, pending, id);
        }
    }
    while (pending.count != 0) {
        const Function *const function = function_at(inliner, VECTOR_POP(pending));
        for (uint32_t i = 0; function_has_body(function) && i < function->body.reference_count;
             i++) {
            const Reference reference = function->body.references[i];
            if (reference_space(reference) == SPACE_FUNCTION &&
                bit_set_add(survivors, reference.id)) {
                VECTOR_PUSH(inliner->arena, pending, reference.id);
            }
        }
    }
    return survivors;
}

// One more round follows the last, for any function whose one call the lifter had to leave.
static Preparation prepare_round(const PassRun *run, Module *module) {
    Inliner *const inliner =
        run->preparation != NULL ? run->preparation : inliner_create(run, module);
    const uint32_t round = inliner->round++;
    if (round != 0) {
        judge_candidates(inliner, round - 1);
    }
    const BitSet survivors = round > LAST_ROUND ? find_survivors(inliner) : (BitSet){NULL};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Usage *const usage = &inliner->usages[id];
        const bool has_turn = usage->role == ROLE_ONE_CALLER
                                  ? round > LAST_ROUND && bit_set_has(survivors, id)
                                  : usage->round == round;
        const bool runs = has_turn && function_has_body(function_at(inliner, id));
        inliner->needs[id] = (uint8_t)(runs ? need_in_its_round(inliner, id) : NEED_SKIP);
    }
    return (Preparation){inliner,
                         inliner->needs,
                         {inliner->inlinees, inliner->sizes, inliner->only_in_loops,
                          (size_t)run->options->inlining.combined_size},
                         .has_next_round = round <= LAST_ROUND};
}

static void remove_inlined(const PassRun *run, Module *module) {
    const BitSet survivors = find_survivors(run->preparation);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].entity.removed |= !bit_set_has(survivors, id);
    }
}

const Pass inlining_pass = {
    .name = "inlining",
    .summary = "Inline functions that have one caller or are smaller than their calls",
    .prepare = prepare_round,
    .run_function = pass_change_nothing,
    .finish = remove_inlined,
    .takes_any_graph = true,
    .breaks_dwarf = true,
};

const Pass inlining_optimizing_pass = {
    .name = "inlining-optimizing",
    .summary = "Inline, and optimize the callers",
    .prepare = prepare_round,
    .run_function = clean_up,
    .finish = remove_inlined,
    .takes_any_graph = true,
    .breaks_dwarf = true,
};
