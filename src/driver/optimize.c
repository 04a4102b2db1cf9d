#include "driver/optimize.h"

#include <inttypes.h>
#include <stdio.h>

#include "binary/binary.h"
#include "driver/fuzz_exec.h"
#include "driver/plan.h"
#include "wasm_opt_c.h"

static Failure *run_failure(const Run *run) {
    return &context_main_worker(run->context)->failure;
}

static Module *read_input(const Run *run) {
    if (run->input.size == 0) {
        fail_at(run_failure(run), 0, "the input is empty");
    }
    if (run->input.size > WASM_OPT_C_MAX_INPUT_SIZE) {
        fail(run_failure(run), "the input is too large: it must be under 2 GiB");
    }
    return binary_read(run->context, run->input, run->options->features);
}

static Bytes run_plan(const Run *run, const Plan *plan) {
    runner_run(run->module, plan, &run->options->debug, run->printed, run->log);
    return binary_write(run->module, (WriteOptions){.keep_names = run->options->pass.keep_names});
}

// The round that gains nothing is thrown away.
static Bytes converge(const Run *run, const Plan *plan, Bytes best) {
    for (;;) {
        const Bytes next = run_plan(run, plan);
        if (next.size >= best.size) {
            return best;
        }
        best = next;
    }
}

static void read_output(void *state) {
    const Run *const run = state;
    FeatureFlags flags = run->options->features;
    if (run->options->debug.verify_each) {
        const FeatureSet permitted = run->module->used_features | run->module->allowed_features;
        flags.disabled |= FEATURES_ALL & ~features_with_implied(permitted);
    }
    binary_read(run->context, run->output, flags);
}

// A place in the output must not pass for one in the input, so it moves into the message.
static void validate_output(Run *run) {
    Failure *const failure = run_failure(run);
    if (failure_guard(failure, read_output, run)) {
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

void optimize(Run *run) {
    const Options *const options = run->options;
    run->module = read_input(run);
    if (!options->names_passes && !options->quiet) {
        buffer_printf(run->log, "warning: no passes specified, not doing any work\n");
    }

    const Plan plan = plan_make(run->module->arena, options);
    run->output = run_plan(run, &plan);
    if (options->converge) {
        run->output = converge(run, &plan, run->output);
    }
    if (!options->no_validation) {
        validate_output(run);
    }
    if (options->fuzz_exec) {
        fuzz_exec(run, run->output);
    }
}
