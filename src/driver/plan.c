#include "driver/plan.h"

#include "passes/pipeline.h"
#include "passes/registry.h"

static bool is_skipped(const Options *options, const Pass *pass) {
    for (uint32_t i = 0; i < options->skipped.count; i++) {
        // Passes that share their preparation are variants of one, as those of inlining are.
        const Pass *const skipped = options->skipped.items[i];
        if (skipped == pass || (pass->prepare != NULL && skipped->prepare == pass->prepare)) {
            return true;
        }
    }
    return false;
}

// Evaluation leaves code that nothing calls any more, and memory with zeros in it.
static void append_evaluation(Arena *arena, Plan *plan, PlannedPass evaluation) {
    static const Pass *const clean_up[] = {
        &simplify_control_flow_pass, &remove_unused_module_elements_pass, &memory_packing_pass};
    VECTOR_PUSH(arena, *plan, evaluation);
    for (size_t i = 0; i < COUNT_OF(clean_up); i++) {
        VECTOR_PUSH(arena, *plan,
                    (PlannedPass){.pass = clean_up[i], .options = evaluation.options});
    }
}

Plan plan_make(Arena *arena, const Options *options, bool is_repeat) {
    Plan plan = {0};
    for (uint32_t i = 0; i < options->steps.count; i++) {
        const Step *const step = &options->steps.items[i];
        PlannedPass planned = {
            .pass = step->pass, .argument = step->argument, .options = options->pass};
        if (step->pass == &eval_ctors_pass) {
            if (!is_repeat) {
                append_evaluation(arena, &plan, planned);
            }
        } else if (step->pass != NULL) {
            VECTOR_PUSH(arena, plan, planned);
        } else {
            planned.options.optimize_level = step->optimize_level;
            planned.options.shrink_level = step->shrink_level;
            pipeline_append(arena, &plan, &planned.options);
        }
    }

    uint32_t kept = 0;
    for (uint32_t i = 0; i < plan.count; i++) {
        if (!is_skipped(options, plan.items[i].pass)) {
            plan.items[kept++] = plan.items[i];
        }
    }
    plan.count = kept;
    return plan;
}
