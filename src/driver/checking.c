#include "driver/checking.h"

#include <inttypes.h>

#include "binary/binary.h"
#include "check/check.h"
#include "check/excerpt.h"
#include "driver/fuzz_exec.h"
#include "driver/reproducer.h"
#include "passes/registry.h"

// Steps of the interpreter for the calls of exports in one span.
enum { LEAST_EXPORT_STEPS = 200000, EXPORT_STEPS_PER_BYTE = 3 };

// A function can be run alone only if the step took nothing for granted about the rest of the
// module: in a made-up world, such facts are false. Other steps are compared from the exports, and
// so is any new pass that sees the whole module.
typedef enum Way {
    BY_FUNCTION,
    IN_BOTH_WAYS,
    FROM_EXPORTS,
    NOT_AT_ALL,
} Way;

typedef VECTOR(const Pass *) PassSet;

typedef struct Checking {
    Run *run;
    Check check;
    bool has_begun;
    // A *span* is a row of steps that are compared from the exports, all at once.
    Bytes span_input; // Empty if none is open.
    Plan span;
    PassSet only_from_exports; // The function passes among them: the summary names no others.
    PassSet not_compared;
} Checking;

static Way way_of(const Pass *leader) {
    if (leader->changes_behaviour) {
        return NOT_AT_ALL;
    }
    if (leader == &dae_pass || leader == &duplicate_function_elimination_pass ||
        leader == &merge_similar_functions_pass || leader == &outlining_pass) {
        return IN_BOTH_WAYS;
    }
    const bool is_plain = leader->run_function != NULL && leader->prepare == NULL;
    return is_plain || leader == &recolour_locals_pass ||
                   passes_are_variants(leader, &inlining_pass)
               ? BY_FUNCTION
               : FROM_EXPORTS;
}

static Failure *main_failure(const Checking *checking) {
    return &context_main_worker(checking->run->context)->failure;
}

static void add_passes(const Checking *checking, PassSet *set, const FinishedStep *step) {
    for (uint32_t i = 0; i < step->count; i++) {
        bool is_new = true;
        for (uint32_t j = 0; j < set->count; j++) {
            is_new &= set->items[j] != step->passes[i].pass;
        }
        if (is_new) {
            VECTOR_PUSH(checking->run->module->arena, *set, step->passes[i].pass);
        }
    }
}

// From the exports

typedef struct SpanCheck {
    const Checking *checking;
    Context *context;
    Bytes output;
} SpanCheck;

static void compare_span(void *state) {
    const SpanCheck *const span = state;
    const Checking *const checking = span->checking;
    const PlannedPass *const first = checking->span.items;
    const Module *const before =
        binary_read_without_inner_names(span->context, checking->span_input, ANY_FEATURES);
    const Module *const after =
        binary_read_without_inner_names(span->context, span->output, ANY_FEATURES);
    ComparisonOptions options = comparison_options(
        before, &first->options, first->pass == &eval_ctors_pass ? first->argument : NULL);
    options.step_budget = LEAST_EXPORT_STEPS + EXPORT_STEPS_PER_BYTE * before->input_code.size;
    modules_compare(context_main_worker(span->context), before, after, &options);
}

// The two modules are read in a context of their own, so that their memory can be given back.
static void close_span(Checking *checking) {
    if (checking->span_input.size == 0) {
        return;
    }
    const Module *const module = checking->run->module;
    const ArenaMark mark = arena_mark(module->arena);
    SpanCheck span = {checking, NULL, binary_write(module, (WriteOptions){0})};
    if (!bytes_equal(checking->span_input, span.output)) {
        span.context = context_create(context_worker_count(module->context));
        if (span.context == NULL) {
            fail_out_of_memory(main_failure(checking));
        }
        Failure *const failure = &context_main_worker(span.context)->failure;
        const bool agrees = failure_guard(failure, compare_span, &span);
        Diagnostic cause = failure->diagnostic;
        context_destroy(span.context);
        if (!agrees) {
            const size_t prefix = bytes_start_with(bytes_of(cause.message), COMPARISON_PREFIX)
                                      ? strlen(COMPARISON_PREFIX)
                                      : 0;
            memmove(cause.message, cause.message + prefix, sizeof cause.message - prefix);
            cause.function = NO_INDEX;
            fail_with_reproducer(checking->run,
                                 &(Difference){cause, checking->span.items, checking->span.count,
                                               .whole = checking->span_input});
        }
    }
    arena_release(module->arena, mark);
    checking->span_input = (Bytes){0};
    checking->span.count = 0;
}

// By function

typedef struct StepCheck {
    Checking *checking;
    const FinishedStep *step;
    bool was_possible;
} StepCheck;

static Arena *step_arena(const Checking *checking) {
    return &context_main_worker(checking->run->context)->scratch;
}

static void compare_functions(void *state) {
    StepCheck *const job = state;
    const PlannedPass *const leader = job->step->passes;
    const bool lifts = leader->pass->run_function != NULL;
    const Licence licence = {.traps_never_happen = pass_may_drop_traps(&leader->options),
                             .low_memory_unused = leader->options.low_memory_unused,
                             .fast_math = leader->options.fast_math,
                             .knows_callee_effects = lifts && leader->options.uses_callee_effects,
                             .redirects_calls = !lifts,
                             .knows_callers = leader->pass == &dae_pass,
                             .inlinees = job->step->inlinees};
    job->was_possible =
        check_compare_step(&job->checking->check, licence, lifts, step_arena(job->checking));
}

static bool compare_step(Checking *checking, const FinishedStep *step) {
    StepCheck job = {checking, step, false};
    Failure *const failure = main_failure(checking);
    if (failure_guard(failure, compare_functions, &job)) {
        return job.was_possible;
    }
    const Diagnostic cause = failure->diagnostic;
    if (cause.out_of_memory || checking->check.stage == NULL) {
        fail_with(failure, &cause);
    }
    const Module *const excerpt =
        excerpt_make(checking->check.stage, cause.function, step_arena(checking));
    fail_with_reproducer(checking->run,
                         &(Difference){cause, step->passes, step->count, .excerpt = excerpt,
                                       .before = &checking->check.before});
}

// The observer

static void before_step(void *state, const PlannedPass *leader) {
    Checking *const checking = state;
    const Module *const module = checking->run->module;
    const Way way = way_of(leader->pass);
    if (leader->pass->run_module == NULL || way == NOT_AT_ALL || leader->pass == &eval_ctors_pass) {
        close_span(checking);
    }
    if ((way == IN_BOTH_WAYS || way == FROM_EXPORTS) && checking->span_input.size == 0) {
        checking->span_input =
            checking->has_begun ? binary_write(module, (WriteOptions){0}) : module->input;
    }
    checking->has_begun = true;
    check_begin_step(&checking->check, step_arena(checking));
}

// Calls of exports cannot tell which NaNs and which addresses these two flags have given up.
static Way final_way(const FinishedStep *step) {
    const PlannedPass *const leader = step->passes;
    for (uint32_t i = 0; i < step->count; i++) {
        if (step->passes[i].pass->changes_behaviour) {
            return NOT_AT_ALL;
        }
    }
    const Way way = way_of(leader->pass);
    return way == FROM_EXPORTS && leader->pass->run_function != NULL &&
                   (leader->options.fast_math || leader->options.low_memory_unused)
               ? NOT_AT_ALL
               : way;
}

static void after_step(void *state, const FinishedStep *step) {
    Checking *const checking = state;
    Way way = final_way(step);
    if (way <= IN_BOTH_WAYS && !compare_step(checking, step)) {
        way = way == IN_BOTH_WAYS ? FROM_EXPORTS : NOT_AT_ALL;
    }
    if (way >= FROM_EXPORTS) {
        check_pass_over_step(&checking->check);
    }
    if (way == FROM_EXPORTS && step->passes->pass->run_function != NULL) {
        add_passes(checking, &checking->only_from_exports, step);
    } else if (way == NOT_AT_ALL) {
        add_passes(checking, &checking->not_compared, step);
        checking->span_input = (Bytes){0};
    }
    for (uint32_t i = 0; checking->span_input.size != 0 && i < step->count; i++) {
        VECTOR_PUSH(checking->run->module->arena, checking->span, step->passes[i]);
    }
    if (step->passes->pass == &eval_ctors_pass) {
        close_span(checking);
    }
}

StepObserver checking_start(Run *run) {
    const Checking checking = {run, .check = check_make(run->module)};
    return (StepObserver){before_step, after_step,
                          ARENA_COPY(run->module->arena, Checking, &checking, 1)};
}

static void log_passes(Buffer *log, const char *heading, PassSet set) {
    for (uint32_t i = 0; i < set.count; i++) {
        buffer_printf(log, "%s%s%s", i == 0 ? heading : ", ", set.items[i]->name,
                      i + 1 == set.count ? "\n" : "");
    }
}

void checking_finish(StepObserver observer) {
    Checking *const checking = observer.state;
    close_span(checking);
    if (checking->run->options->quiet) {
        return;
    }
    Buffer *const log = checking->run->log;
    log_passes(log, "check: compared only from the exports: ", checking->only_from_exports);
    log_passes(log, "check: not compared: ", checking->not_compared);
    const CheckTotals totals = check_totals(&checking->check);
    const uint64_t per_mille =
        totals.instruction_count != 0 ? totals.compared * 1000 / totals.instruction_count : 0;
    buffer_printf(log,
                  "check: %" PRIu64 ".%" PRIu64 "%% of %" PRIu64
                  " instructions compared in %" PRIu32 " functions; no difference\n",
                  per_mille / 10, per_mille % 10, totals.instruction_count, totals.function_count);
}
