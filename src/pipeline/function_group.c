// Runs function passes that follow one another: a worker lifts one body, runs them all on it while
// it is in cache, and lowers it again.
#include "analysis/call_graph.h"
#include "analysis/recursion.h"
#include "backend/backend.h"
#include "ir/tidy.h"
#include "pipeline/running.h"

typedef struct Group {
    Runner *runner;
    const Pass *leader; // The only one that may be prepared.
    Preparation preparation;
    LiftOptions lifting;
} Group;

// The work on one function.
typedef struct Job {
    const Group *group;
    Worker *worker;
    FunctionId function;
    Stages stages;
    Need need;
} Job;

// Returns whether the body needs lowering.
static bool run_passes(const Job *job, Graph *graph) {
    Runner *const runner = job->group->runner;
    uint32_t settled = job->stages.first;
    bool needs_lowering = false;
    for (uint32_t stage = job->stages.first; stage < job->stages.end; stage++) {
        const Pass *const pass = runner->plan->items[stage].pass;
        needs_lowering |= !pass->spares_unchanged;
        if (pass_joins_group(pass) && (skipping_repeats(&runner->skipping, stage, settled) ||
                                       !debugging_may_run(runner, pass, job->function))) {
            continue;
        }
        const Bytes before = checkpoint_before_pass(&runner->checkpoint, graph);
        const double start = timing_now(&runner->timing);
        PassRun run = runner_make_run(runner, stage, job->worker);
        run.preparation = job->group->preparation.state;
        if (pass_run_and_tidy(pass, &run, graph)) {
            settled = stage + 1;
        }
        timing_charge(&runner->timing, job->worker, stage, start);
        debugging_inspect_graph(runner, graph, pass->name, before);
    }
    return needs_lowering || settled != job->stages.first;
}

static Graph *lift(const Job *job, bool is_thrifty) {
    Runner *const runner = job->group->runner;
    const double start = timing_now(&runner->timing);
    const Module *const former = job->need == NEED_RUN ? job->group->preparation.former : NULL;
    LiftOptions lifting = job->group->lifting;
    lifting.is_thrifty = is_thrifty;
    Graph *const graph = graph_lift_with(former != NULL ? former : runner->module, job->function,
                                         job->worker, &lifting);
    timing_charge(&runner->timing, job->worker, runner->plan->count + STAGE_LIFT, start);
    debugging_inspect_graph(runner, graph, "lift", (Bytes){0});
    return graph;
}

// Whether the new body keeps the bounds on its frame and size. Only a pass that has analyzed the
// whole module may make it much longer.
static bool is_harmless(const Job *job, const Graph *graph, const Lowered *lowered) {
    enum { FREE_BYTES = 256 };
    const Module *const module = job->group->runner->module;
    const size_t size = lowered->code.bytes.size;
    return frame_fits(lowered->frame, frame_allowance(module, job->function, graph->frame)) &&
           size <= measures_limit(&module->measures, MEASURE_BODY_SIZE) &&
           (pass_needs_plain_graph(job->group->leader) ||
            size <= graph->input_size + graph->input_size / 2 + FREE_BYTES);
}

static void install_body(const Job *job, const Graph *graph, const Lowered *lowered) {
    Module *const module = job->group->runner->module;
    const InnerNames names = lowered->local_names;
    module_replace_body(module, job->function, lowered->code);
    frame_settle(module, job->function, graph->frame);
    if (names.count != 0) {
        module->functions.items[job->function].local_names = (InnerNames){
            ARENA_COPY(&job->worker->lasting, InnerName, names.items, names.count), names.count};
    }
}

static Care care_for(const PassOptions *levels) {
    if (pass_is_thorough(levels)) {
        return pass_favours_speed(levels) ? CARE_FAST_LOOPS : CARE_THOROUGH;
    }
    return levels->optimize_level >= 2 ? CARE_SHORT_CONSTANTS : CARE_PLAIN;
}

// Returns false if the new body is past a bound, so that the caller should try a thrifty one. If
// that is past it too, the old body stays, unless a pass is required.
static bool try_to_replace_body(const Job *job, bool is_thrifty) {
    Runner *const runner = job->group->runner;
    Graph *const graph = lift(job, is_thrifty);
    if (!run_passes(job, graph)) {
        return true;
    }
    const double start = timing_now(&runner->timing);
    const PassOptions *const levels = &runner->plan->items[job->stages.end - 1].options;
    const ArenaMark mark = arena_mark(&job->worker->bodies);
    const Lowered lowered = backend_lower(graph, care_for(levels), &job->worker->bodies);
    const bool is_required = job->group->leader->is_required && job->need == NEED_RUN;
    const bool is_last_try =
        is_thrifty || (is_required && job->stages.end == job->stages.first + 1);
    const bool fits = is_harmless(job, graph, &lowered);
    if (fits || (is_required && is_last_try)) {
        install_body(job, graph, &lowered);
    } else {
        arena_release(&job->worker->bodies, mark);
    }
    if (fits || is_last_try) {
        skipping_finish_function(&runner->skipping, job->function);
    }
    timing_charge(&runner->timing, job->worker, runner->plan->count + STAGE_LOWER, start);
    return fits || is_last_try;
}

// A long function in a tight cycle has next to no room, and two in three miss it at the first try.
static bool starts_thrifty(const Group *group, FunctionId id) {
    enum { LONG_BODY = 6000 };
    const Function *const function = &group->runner->module->functions.items[id];
    return group->lifting.inlining.inlinees != NULL && function->recurs_tightly &&
           function->body.bytes.size > LONG_BODY;
}

static void optimize_function(void *state, Worker *worker, FunctionId function) {
    const Group *const group = state;
    const Runner *const runner = group->runner;
    const uint8_t *const needs = group->preparation.needs;
    const Need need = needs != NULL ? needs[function] : NEED_RUN;
    Stages stages = runner->step;
    if (function < runner->debug->first_function || function > runner->debug->last_function) {
        stages.end = stages.first + !pass_joins_group(group->leader);
    }
    const Job job = {group, worker, function,
                     skipping_for_function(&runner->skipping, stages, function, need,
                                           needs != NULL && need == NEED_RUN),
                     need};
    const ArenaMark mark = arena_mark(&worker->scratch);
    if (job.stages.first < job.stages.end &&
        (starts_thrifty(group, function) || !try_to_replace_body(&job, false))) {
        arena_release(&worker->scratch, mark);
        try_to_replace_body(&job, true);
    }
}

static void choose_lifting(Group *group, Arena *arena) {
    const Runner *const runner = group->runner;
    const PassOptions *const options = &runner->plan->items[runner->step.first].options;
    LiftOptions *const lifting = &group->lifting;
    lifting->may_drop_traps = pass_may_drop_traps(options);
    lifting->keeps_names = options->keep_names;
    lifting->keeps_locals = group->leader->keeps_locals;
    if (pass_needs_plain_graph(group->leader)) {
        return;
    }
    for (uint32_t stage = runner->step.first; stage < runner->step.end; stage++) {
        lifting->threads_dispatch_loops |= runner->plan->items[stage].pass->threads_dispatch_loops;
    }
    lifting->drops_removable_calls = true;
    // Code only loses effects here, so what is found for the first round holds for the others.
    if (options->uses_callee_effects) {
        lifting->callee_effects = callee_effects(runner->module, arena);
    }
}

void run_function_group(Runner *runner, Worker *worker) {
    Stages *const step = &runner->step;
    Group group = {runner, runner->plan->items[step->first].pass, .preparation.state = NULL};
    // There is a module to hand out only between groups.
    while (runner->debug->level < DEBUG_SNAPSHOT && step->end < runner->plan->count &&
           !group.leader->keeps_locals && pass_joins_group(runner->plan->items[step->end].pass)) {
        step->end++;
    }
    PassRun run = runner_make_run(runner, step->first, worker);
    run.printed = runner->printed;
    recursion_ensure_cycles(runner->module);
    choose_lifting(&group, &worker->scratch);
    skipping_start_group(&runner->skipping, *step, group.lifting.callee_effects, &worker->scratch);
    do {
        const double start = timing_now(&runner->timing);
        if (group.leader->prepare != NULL) {
            group.preparation = group.leader->prepare(&run, runner->module);
            run.preparation = group.preparation.state;
        }
        timing_charge(&runner->timing, worker, step->first, start);
        group.lifting.inlining = group.preparation.inlining;
        const Module *const former = group.preparation.former;
        const IndexVector handler_types =
            backend_add_handler_types(runner->module, former != NULL ? former : runner->module);
        module_for_each_body_sized(runner->module, group.lifting.inlining.sizes, optimize_function,
                                   &group);
        backend_remove_unused_handler_types(runner->module, handler_types);
    } while (group.preparation.has_next_round);
    runner->inlinees = group.preparation.inlining.inlinees;

    const double start = timing_now(&runner->timing);
    if (group.leader->finish != NULL) {
        group.leader->finish(&run, runner->module);
    }
    timing_charge(&runner->timing, worker, step->first, start);
}
