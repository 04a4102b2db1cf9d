#include "driver/optimize.h"

#include <inttypes.h>
#include <stdio.h>

#include "analysis/host_calls.h"
#include "driver/checking.h"
#include "driver/debug_information.h"
#include "driver/fuzz_exec.h"
#include "passes/registry.h"
#include "pipeline/plan.h"
#include "pipeline/timing.h"
#include "text/text.h"

static Failure *run_failure(const Run *run) {
    return &context_main_worker(run->context)->failure;
}

static bool shows_inner_names(const Options *options) {
    bool shows =
        options->pass.keep_names || options->emit_text || options->debug.level != DEBUG_OFF;
    for (uint32_t i = 0; i < options->steps.count; i++) {
        shows |= options->steps.items[i].pass == &print_pass;
    }
    return shows;
}

Module *run_read_input(const Run *run) {
    if (run->input.size == 0) {
        fail_at(run_failure(run), 0, "the input is empty");
    }
    if (text_is_likely(run->input)) {
        return (wants_source_locations(run->options) ? text_read_with_locations : text_read)(
            run->context, run->input, run->options->features);
    }
    Bytes input = run->input;
    if (run->options->emit_text && !run->input_lasts) { // It may be printed after the run.
        input.data =
            arena_copy(&context_main_worker(run->context)->lasting, input.data, input.size);
    }
    return (shows_inner_names(run->options) ? binary_read : binary_read_without_inner_names)(
        run->context, input, run->options->features);
}

// Whether the output will only be validated and handed over, while the input is still there.
static bool output_may_be_hollow(const Run *run) {
    const Options *const options = run->options;
    return run->is_final && run->input_lasts && run->report == NULL && !options->emit_text &&
           !options->converge && !options->fuzz_exec && !options->check;
}

static Written run_plan(Run *run, const Plan *plan) {
    DebugOptions debug = run->options->debug;
    debug.observer = run->observer;
    runner_run(run->module, plan, &debug, run->printed, run->log);
    return debug_information_write(run, output_may_be_hollow(run) ? &run->hollow : NULL);
}

static void accept_output(Run *run, Written written) {
    run->output = written.module;
    run->source_map = written.source_map;
    run->dropped = written.dropped;
    if (run->report != NULL) {
        run->function_order = binary_written_functions(run->module, run->module->arena);
    }
}

// The round that gains nothing is thrown away.
static void converge(Run *run) {
    const Plan plan = plan_make(run->module, options_request(run->options), true);
    for (;;) {
        const Written next = run_plan(run, &plan);
        if (next.module.size >= run->output.size) {
            return;
        }
        accept_output(run, next);
    }
}

// Text is printed from the output as it is read back, which validates it too.
static Inspection read_output(Run *run) {
    if (!run->options->emit_text) {
        return (run->options->no_validation ? binary_skim : binary_validate)(run->context,
                                                                             run->output);
    }
    run->to_print = binary_read(run->context, run->output, ANY_FEATURES);
    return (Inspection){run->to_print->used_features, run->to_print->measures};
}

typedef struct OutputCheck {
    Run *run;
    Inspection inspection;
} OutputCheck;

static void check_output(void *state) {
    OutputCheck *const check = state;
    Run *const run = check->run;
    check->inspection = read_output(run);
    measures_raise(&check->inspection.measures, MEASURE_MODULE_SIZE,
                   run->output.size + run->hollow.missing);
    const FeatureSet forbidden =
        run->options->debug.verify_each ? FEATURES_ALL : run->options->features.disabled;
    const FeatureSet gained = check->inspection.used_features & forbidden &
                              ~(run->module->used_features | run->module->allowed_features);
    if (gained != FEATURE_MVP) {
        fail_at(run_failure(run), 0, "it uses the feature %s", feature_name(gained));
    }
}

// An offset in the output must not be reported as one in the input, so it goes into the message's
// text.
static void validate_output(Run *run) {
    Failure *const failure = run_failure(run);
    OutputCheck check = {.run = run};
    if (failure_guard(failure, check_output, &check)) {
        measures_hold(&run->module->measures, &check.inspection.measures, failure);
        return;
    }
    const Diagnostic cause = failure->diagnostic;
    if (cause.out_of_memory) {
        fail_out_of_memory(failure);
    }
    char function[32] = "";
    if (cause.function != NO_INDEX) {
        snprintf(function, sizeof function, " in its function %" PRIu32, cause.function);
    }
    fail(failure, "a bug in wasm-opt-c made the output invalid at 0x%zx%s: %s", cause.offset,
         function, cause.message);
}

static void finish_output(Run *run) {
    validate_output(run);
    if (run->to_print != NULL) {
        run->to_print->source_map = run->source_map;
    }
    debug_information_finish(run);
}

void run_write_output(Run *run) {
    accept_output(run, debug_information_write(run, NULL));
    finish_output(run);
}

void run_remark(const Run *run, const char *message) {
    if (!run->options->quiet) {
        buffer_printf(run->log, "%s\n", message);
    }
}

void optimize(Run *run) {
    run->module = run_read_input(run);
    optimize_module(run);
}

void optimize_module(Run *run) {
    const Options *const options = run->options;
    if (run->report != NULL) {
        report_add_input(run->report, run->module);
    }
    if (!options->names_passes) {
        run_remark(run, "warning: no passes specified, not doing any work");
    }

    host_calls_check(options->pass.host_table_calls, run->module->arena);

    const Plan plan = plan_make(run->module, options_request(options), false);
    debug_information_read(run, &plan);
    if (options->emit_text && plan.count == 0 && !options->fuzz_exec && !options->check &&
        run->report == NULL && options->output_source_map == NULL) {
        run->to_print = run->module;
        return;
    }
    run->observer = options->check ? checking_start(run) : (StepObserver){0};
    accept_output(run, run_plan(run, &plan));
    if (options->converge) {
        converge(run);
    }
    if (run->report != NULL) {
        report_add_output(run->report, run->module, run->output, run->function_order);
    }
    finish_output(run);
    if (options->debug.time_passes) {
        timing_conclude(run->context, run->log);
    }
    if (options->fuzz_exec) {
        fuzz_exec(run, run->output);
    }
    if (options->check) {
        checking_finish(run->observer);
    }
}
