#include "pipeline/runner.h"

#include <inttypes.h>
#include <stdio.h>

#include "analysis/cache.h"
#include "analysis/call_graph.h"
#include "analysis/recursion.h"
#include "backend/backend.h"
#include "binary/binary.h"
#include "ir/dump.h"
#include "ir/lift.h"
#include "ir/tidy.h"
#include "pipeline/skipping.h"
#include "pipeline/timing.h"
#include "wasm/compaction.h"

typedef struct Runner {
    Module *module;
    const Plan *plan;
    const DebugOptions *debug;
    Buffer *printed;
    Buffer *log;
    Timing timing;
    uint64_t passes_left;
    uint64_t rewrites_left;
    uint32_t first; // The group of function passes that is running.
    uint32_t end;
    Preparation preparation; // Of the first of them; no other may have one.
    LiftOptions lifting;
    Progress progress;
    bool skips_settled; // In this group.
    Checkpoint checkpoint;
} Runner;

// Bisection and dumps

// Names the last run that `--pass-limit` permits, since that is the one under suspicion.
static bool may_run(Runner *runner, const Pass *pass, FunctionId function) {
    if (runner->debug->pass_limit == NO_LIMIT) {
        return true;
    }
    if (runner->passes_left == 0) {
        return false;
    }
    if (--runner->passes_left == 0) {
        buffer_printf(runner->log, "note: the last pass within the limit is %s", pass->name);
        if (function != NO_INDEX) {
            buffer_printf(runner->log, ", on function %" PRIu32, function);
        }
        buffer_append_byte(runner->log, '\n');
    }
    return true;
}

static bool wants_dump(const Runner *runner, const char *stage, FunctionId function) {
    const DebugOptions *const debug = runner->debug;
    if (debug->dump_after == NULL ||
        (strcmp(debug->dump_after, "all") != 0 && strcmp(debug->dump_after, stage) != 0)) {
        return false;
    }
    char index[16];
    snprintf(index, sizeof index, "%" PRIu32, function);
    return debug->dump_function == NULL || strcmp(debug->dump_function, index) == 0 ||
           bytes_is(runner->module->functions.items[function].entity.name, debug->dump_function);
}

// `before` is from `checkpoint_before_pass`, or empty.
static void inspect(const Runner *runner, const Graph *graph, const char *stage, Bytes before) {
    if (wants_dump(runner, stage, graph->function)) {
        const Bytes name = runner->module->functions.items[graph->function].entity.name;
        buffer_printf(runner->log, ";; after %s: function %" PRIu32 "%s", stage, graph->function,
                      name.size != 0 ? " " : "");
        buffer_append_escaped(runner->log, name);
        buffer_append_byte(runner->log, '\n');
        graph_dump(graph, runner->log);
    }
    if (runner->debug->verify_each) {
        checkpoint_verify_graph(&runner->checkpoint, graph, stage, before);
    }
}

// Running

static PassRun make_run(Runner *runner, const PlannedPass *planned, Worker *worker) {
    const bool is_limited = runner->debug->rewrite_limit != NO_LIMIT;
    return (PassRun){.options = &planned->options,
                     .argument = planned->argument,
                     .worker = worker,
                     .printed = planned->pass->run_module != NULL ? runner->printed : NULL,
                     .log = runner->log,
                     .rewrites_left = is_limited ? &runner->rewrites_left : NULL,
                     .preparation = runner->preparation.state};
}

// Whether a pass has run since the last change, which was made by the stage before `settled`.
static bool has_seen(const Runner *runner, uint32_t stage, uint32_t settled) {
    for (uint32_t earlier = settled; earlier < stage; earlier++) {
        if (runner->plan->items[earlier].pass == runner->plan->items[stage].pass) {
            return true;
        }
    }
    return false;
}

// Returns whether the body needs lowering.
static bool run_function_passes(Runner *runner, Worker *worker, Graph *graph, uint32_t first,
                                uint32_t end) {
    uint32_t settled = first;
    bool needs_lowering = false;
    for (uint32_t stage = first; stage < end; stage++) {
        const PlannedPass *const planned = &runner->plan->items[stage];
        needs_lowering |= !planned->pass->spares_unchanged;
        if (planned->pass->prepare == NULL &&
            ((planned->phase != PHASE_NAMED && has_seen(runner, stage, settled)) ||
             !may_run(runner, planned->pass, graph->function))) {
            continue;
        }
        const Bytes before = checkpoint_before_pass(&runner->checkpoint, graph);
        const double start = timing_now(&runner->timing);
        const PassRun run = make_run(runner, planned, worker);
        const ArenaMark mark = arena_mark(&worker->temporary);
        const bool changed = planned->pass->run_function(&run, graph);
        arena_release(&worker->temporary, mark);
        if (changed) {
            graph_tidy(graph);
            settled = stage + 1;
        }
        timing_charge(&runner->timing, worker, stage, start);
        inspect(runner, graph, planned->pass->name, before);
    }
    return needs_lowering || settled != first;
}

// The passes of a group that one function gets.
typedef struct Stages {
    uint32_t first;
    uint32_t end;
    Need need;
} Stages;

static void install_body(const Runner *runner, Worker *worker, const Graph *graph,
                         const Lowered *lowered) {
    const InnerNames names = lowered->local_names;
    module_replace_body(runner->module, graph->function, lowered->code);
    frame_settle(runner->module, graph->function, graph->frame);
    if (names.count != 0) {
        runner->module->functions.items[graph->function].local_names = (InnerNames){
            ARENA_COPY(&worker->lasting, InnerName, names.items, names.count), names.count};
    }
}

// Only a pass that has studied the whole module may have reason to make code much longer.
static bool is_harmless(const Runner *runner, const Graph *graph, const Lowered *lowered) {
    enum { FREE_BYTES = 256 };
    const Module *const module = runner->module;
    const size_t size = lowered->code.bytes.size;
    const bool may_grow = runner->preparation.needs != NULL && runner->preparation.inlinees == NULL;
    return frame_fits(lowered->frame, frame_allowance(module, graph->function, graph->frame)) &&
           size <= measures_limit(&module->measures, MEASURE_BODY_SIZE) &&
           (may_grow || size <= graph->input_size + graph->input_size / 2 + FREE_BYTES);
}

// Returns false if the new body would do harm, and a thrifty one is worth trying. If that would
// too, the old one stays, unless a pass is required.
static bool try_to_replace_body(Runner *runner, Worker *worker, FunctionId function, Stages stages,
                                bool is_thrifty) {
    const ArenaMark scratch = arena_mark(&worker->scratch);
    double start = timing_now(&runner->timing);
    const Module *const former = stages.need == NEED_RUN ? runner->preparation.former : NULL;
    LiftOptions lifting = runner->lifting;
    lifting.is_thrifty = is_thrifty;
    Graph *const graph =
        graph_lift_with(former != NULL ? former : runner->module, function, worker, &lifting);
    timing_charge(&runner->timing, worker, runner->plan->count + STAGE_LIFT, start);
    inspect(runner, graph, "lift", (Bytes){0});
    if (!run_function_passes(runner, worker, graph, stages.first, stages.end)) {
        return true;
    }

    start = timing_now(&runner->timing);
    const PassOptions *const levels = &runner->plan->items[stages.end - 1].options;
    const ArenaMark bodies = arena_mark(&worker->bodies);
    const Lowered lowered = backend_lower(
        graph, levels->optimize_level >= 2 || levels->shrink_level != 0, &worker->bodies);
    const bool is_required =
        runner->plan->items[runner->first].pass->is_required && stages.need == NEED_RUN;
    const bool is_last_try = is_thrifty || (is_required && stages.end == stages.first + 1);
    const bool fits = is_harmless(runner, graph, &lowered);
    if (fits || (is_required && is_last_try)) {
        install_body(runner, worker, graph, &lowered);
    } else {
        arena_release(&worker->bodies, bodies);
    }
    if (runner->skips_settled && (fits || is_last_try)) {
        progress_settle(&runner->progress, runner->module, function);
    }
    timing_charge(&runner->timing, worker, runner->plan->count + STAGE_LOWER, start);
    arena_release(&worker->scratch, scratch);
    return fits || is_last_try;
}

static void optimize_function(void *state, Worker *worker, FunctionId function) {
    Runner *const runner = state;
    const PlannedPass *const leader = &runner->plan->items[runner->first];
    const uint8_t *const needs = runner->preparation.needs;
    const Need need = needs != NULL ? needs[function] : NEED_RUN;
    const bool is_selected =
        function >= runner->debug->first_function && function <= runner->debug->last_function;
    const uint32_t first = runner->first + (need == NEED_NOTHING);
    uint32_t end = is_selected ? runner->end : runner->first + (leader->pass->prepare != NULL);
    while (end > first && (need != NEED_RUN || needs == NULL) &&
           runner->plan->items[end - 1].only_with_leader) {
        end--;
    }
    if (need == NEED_SKIP || first >= end ||
        (need == NEED_NOTHING && runner->skips_settled &&
         progress_is_settled(&runner->progress, runner->module, function))) {
        return;
    }
    const Stages stages = {first, end, need};
    if (!try_to_replace_body(runner, worker, function, stages, false)) {
        try_to_replace_body(runner, worker, function, stages, true);
    }
}

static bool are_of_one_round(const PlannedPass *a, const PlannedPass *b) {
    return a->phase == PHASE_ROUND && b->phase == PHASE_ROUND && a->part == b->part;
}

static bool joins_group(const Pass *pass) {
    return pass->run_function != NULL && pass->prepare == NULL;
}

// A prepared pass is promised the plain graph, unless it is the one that inlines.
static LiftOptions choose_lifting(const Runner *runner) {
    const PlannedPass *const leader = &runner->plan->items[runner->first];
    LiftOptions lifting = {.traps_never_happen = pass_may_drop_traps(&leader->options),
                           .keeps_names = leader->options.keep_names,
                           .keeps_locals = leader->pass->keeps_locals,
                           .inlinees = runner->preparation.inlinees,
                           .only_in_loops = runner->preparation.only_in_loops,
                           .sizes = runner->preparation.sizes,
                           .size_limit = runner->preparation.size_limit};
    if (leader->pass->prepare != NULL && lifting.inlinees == NULL) {
        return lifting;
    }
    for (uint32_t stage = runner->first; stage < runner->end; stage++) {
        lifting.threads_dispatch_loops |= runner->plan->items[stage].pass->threads_dispatch_loops;
    }
    lifting.drops_removable_calls = true;
    // Code only loses effects here, so what was found for the first round holds for the others.
    lifting.callee_effects = runner->lifting.callee_effects;
    if (lifting.callee_effects == NULL && leader->options.studies_callees) {
        lifting.callee_effects =
            callee_effects(runner->module, &context_main_worker(runner->module->context)->scratch);
    }
    return lifting;
}

// The main group of a round, which inlining leads, need not see a function again that has not
// changed. That is worth recording only if there is another round.
static bool should_skip_settled(const Runner *runner) {
    const PlannedPass *const passes = runner->plan->items;
    const PlannedPass *const leader = &passes[runner->first];
    const PlannedPass *const last = &passes[runner->end - 1];
    if (runner->preparation.inlinees == NULL || last == leader || last->only_with_leader ||
        !are_of_one_round(leader, last)) {
        return false;
    }
    for (uint32_t i = 0; i < runner->plan->count; i++) {
        if (passes[i].phase == PHASE_ROUND && passes[i].part != leader->part) {
            return true;
        }
    }
    return false;
}

static void run_function_group(Runner *runner, Worker *worker) {
    const PlannedPass *const leader = &runner->plan->items[runner->first];
    // There is a module to hand out only between groups.
    while (runner->debug->level < DEBUG_SNAPSHOT && runner->end < runner->plan->count &&
           !leader->pass->keeps_locals && joins_group(runner->plan->items[runner->end].pass)) {
        runner->end++;
    }
    PassRun run = make_run(runner, leader, worker);
    run.printed = runner->printed;
    recursion_ensure_cycles(runner->module, &worker->temporary);
    do {
        const double start = timing_now(&runner->timing);
        if (leader->pass->prepare != NULL) {
            runner->preparation = leader->pass->prepare(&run, runner->module);
            run.preparation = runner->preparation.state;
        }
        timing_charge(&runner->timing, worker, runner->first, start);
        runner->lifting = choose_lifting(runner);
        if (!runner->skips_settled && should_skip_settled(runner)) {
            runner->skips_settled = true;
            progress_survey(&runner->progress, runner->module, runner->lifting.callee_effects,
                            &worker->scratch);
        }
        const IndexVector handler_types = backend_add_handler_types(runner->module);
        module_for_each_body_sized(runner->module, runner->lifting.sizes, optimize_function,
                                   runner);
        backend_remove_unused_handler_types(runner->module, handler_types);
    } while (runner->preparation.has_next_round);

    const double start = timing_now(&runner->timing);
    if (leader->pass->finish != NULL) {
        leader->pass->finish(&run, runner->module);
    }
    timing_charge(&runner->timing, worker, runner->first, start);
    runner->preparation = (Preparation){0};
    runner->lifting = (LiftOptions){0};
    runner->skips_settled = false;
}

static void dump_function(void *state, Worker *worker, FunctionId function) {
    const Runner *const runner = state;
    const char *const stage = runner->plan->items[runner->first].pass->name;
    if (wants_dump(runner, stage, function)) {
        inspect(runner, graph_lift(runner->module, function, worker, false), stage, (Bytes){0});
    }
}

static void run_module_pass(Runner *runner, Worker *worker) {
    const PlannedPass *const planned = &runner->plan->items[runner->first];
    const double start = timing_now(&runner->timing);
    const PassRun run = make_run(runner, planned, worker);
    planned->pass->run_module(&run, runner->module);
    timing_charge(&runner->timing, worker, runner->first, start);
    if (runner->debug->dump_after != NULL) {
        module_for_each_body(runner->module, dump_function, runner);
    }
}

// Each graph was verified, so only the back end and a leader's edits to the module are suspects.
static void check_step(const Runner *runner, Arena *arena) {
    const Pass *const leader = runner->plan->items[runner->first].pass;
    const char *const last = runner->plan->items[runner->end - 1].pass->name;
    Buffer culprit = {.arena = arena};
    if (leader->run_module != NULL) {
        buffer_printf(&culprit, "%s", last);
    } else if (leader->prepare != NULL) {
        buffer_printf(&culprit, "%s or the back end after %s", leader->name, last);
    } else {
        buffer_printf(&culprit, "the back end after %s", last);
    }
    checkpoint_after_step(&runner->checkpoint, last, (const char *)culprit.data);
}

static bool is_foreign_to_pipeline(const Plan *plan, const PlannedPass *planned) {
    for (uint32_t i = 0; planned->phase == PHASE_NAMED && i < plan->count; i++) {
        if (plan->items[i].phase != PHASE_NAMED &&
            passes_are_variants(plan->items[i].pass, planned->pass)) {
            return false;
        }
    }
    return planned->phase == PHASE_NAMED;
}

// If a round starts at `first` and has nothing to do, this moves `end` past it.
static bool skips_round(Runner *runner) {
    const PlannedPass *const passes = runner->plan->items;
    const PlannedPass *const next = &passes[runner->first];
    if (next->phase != PHASE_ROUND || (runner->first != 0 && are_of_one_round(next - 1, next)) ||
        progress_starts_round(&runner->progress, runner->module, &next->options)) {
        return false;
    }
    while (runner->end < runner->plan->count && are_of_one_round(&passes[runner->end], next)) {
        runner->end++;
    }
    return true;
}

static bool skips_study(Runner *runner) {
    const PlannedPass *const next = &runner->plan->items[runner->first];
    return next->phase == PHASE_ROUND && next->pass->studies_module &&
           !progress_starts_study(&runner->progress, runner->module, next->pass);
}

// Runs the pass at `first`, with those that join it, and sets `end`.
static void run_next(Runner *runner) {
    const Pass *const pass = runner->plan->items[runner->first].pass;
    runner->end = runner->first + 1;
    if (skips_round(runner) || skips_study(runner) ||
        (!joins_group(pass) && !may_run(runner, pass, NO_INDEX))) {
        return;
    }
    Worker *const worker = context_main_worker(runner->module->context);
    if (is_foreign_to_pipeline(runner->plan, &runner->plan->items[runner->first])) {
        progress_restart(&runner->progress);
    }
    const ArenaMark scratch = arena_mark(&worker->scratch);
    const ArenaMark temporary = arena_mark(&worker->temporary);
    checkpoint_before_step(&runner->checkpoint);
    (pass->run_module != NULL ? run_module_pass : run_function_group)(runner, worker);
    if (!pass->edits_only_bodies) {
        module_invalidate_analyses(runner->module);
    }
    analyses_collect(runner->module);
    context_release_step(runner->module->context);
    if (runner->debug->level != DEBUG_OFF) {
        check_step(runner, &worker->scratch);
    }
    arena_release(&worker->scratch, scratch);
    arena_release(&worker->temporary, temporary);
}

static void announce(const Runner *runner, const char *pass) {
    const Announcer announcer = runner->debug->announcer;
    if (announcer.tell != NULL) {
        announcer.tell(announcer.state, pass, runner->first, runner->plan->count);
    }
}

void runner_run(Module *module, const Plan *plan, const DebugOptions *debug, Buffer *printed,
                Buffer *log) {
    Runner runner = {
        module,
        plan,
        debug,
        printed,
        log,
        .passes_left = debug->pass_limit,
        .rewrites_left = debug->rewrite_limit,
        .checkpoint = {
            .module = module, .level = debug->level, .snapshots = debug->snapshots, .log = log}};
    if (debug->time_passes) {
        runner.timing = timing_make(module, plan);
    }
    for (; runner.first < plan->count; runner.first = runner.end) {
        announce(&runner, plan->items[runner.first].pass->name);
        run_next(&runner);
        module_compact_bodies(module);
        timing_end_step(&runner.timing, module->context, runner.first);
    }
    module_invalidate_analyses(module);
    analyses_collect(module);
    announce(&runner, NULL);
    if (debug->time_passes) {
        timing_report(&runner.timing, module->context, plan, log);
    }
}
