#include "analysis/cache.h"
#include "pipeline/running.h"
#include "wasm/compaction.h"

PassRun runner_make_run(Runner *runner, uint32_t stage, Worker *worker) {
    const PlannedPass *const planned = &runner->plan->items[stage];
    const bool is_limited = runner->debug->rewrite_limit != NO_LIMIT;
    return (PassRun){.options = &planned->options,
                     .argument = planned->argument,
                     .worker = worker,
                     .printed = planned->pass->run_module != NULL ? runner->printed : NULL,
                     .log = runner->log,
                     .rewrites_left = is_limited ? &runner->rewrites_left : NULL};
}

static void run_module_pass(Runner *runner, Worker *worker) {
    const double start = timing_now(&runner->timing);
    const PassRun run = runner_make_run(runner, runner->step.first, worker);
    runner->plan->items[runner->step.first].pass->run_module(&run, runner->module);
    timing_charge(&runner->timing, worker, runner->step.first, start);
}

// Runs the pass that starts the step, with those that join it, and sets the step's end.
static void run_step(Runner *runner) {
    const Pass *const pass = runner->plan->items[runner->step.first].pass;
    const uint32_t skipped = skipping_stages(&runner->skipping, runner->step.first);
    runner->step.end = runner->step.first + (skipped != 0 ? skipped : 1);
    if (skipped != 0 || (!pass_joins_group(pass) && !debugging_may_run(runner, pass, NO_INDEX))) {
        return;
    }
    Worker *const worker = context_main_worker(runner->module->context);
    const ArenaMark scratch = arena_mark(&worker->scratch);
    const ArenaMark temporary = arena_mark(&worker->temporary);
    const StepObserver observer = runner->debug->observer;
    const PlannedPass *const leader = &runner->plan->items[runner->step.first];
    if (observer.before != NULL) {
        observer.before(observer.state, leader);
    }
    runner->inlinees = NULL;
    checkpoint_before_step(&runner->checkpoint);
    (pass->run_module != NULL ? run_module_pass : run_function_group)(runner, worker);
    if (!pass->edits_only_bodies) {
        module_invalidate_analyses(runner->module);
    }
    analyses_collect(runner->module);
    context_release_step(runner->module->context);
    debugging_inspect_step(runner, &worker->scratch);
    if (observer.after != NULL) {
        observer.after(
            observer.state,
            &(FinishedStep){leader, runner->step.end - runner->step.first, runner->inlinees});
    }
    arena_release(&worker->scratch, scratch);
    arena_release(&worker->temporary, temporary);
}

static void announce(const Runner *runner, const char *pass) {
    const Announcer announcer = runner->debug->announcer;
    if (announcer.tell != NULL) {
        announcer.tell(announcer.state, pass, runner->step.first, runner->plan->count);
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
        .skipping = {.module = module, .plan = plan},
        .passes_left = debug->pass_limit,
        .rewrites_left = debug->rewrite_limit,
        .checkpoint = {
            .module = module, .level = debug->level, .snapshots = debug->snapshots, .log = log}};
    if (debug->time_passes) {
        runner.timing = timing_make(module, plan);
    }
    for (; runner.step.first < plan->count; runner.step.first = runner.step.end) {
        announce(&runner, plan->items[runner.step.first].pass->name);
        run_step(&runner);
        module_compact_bodies(module);
        timing_end_step(&runner.timing, module->context, runner.step.first);
    }
    module_invalidate_analyses(module);
    analyses_collect(module);
    announce(&runner, NULL);
    if (debug->time_passes) {
        timing_report(&runner.timing, module->context, plan, log);
    }
}
