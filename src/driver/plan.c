#include "driver/plan.h"

#include "passes/pipeline.h"

static bool is_skipped(const Options *options, const Pass *pass) {
    for (uint32_t i = 0; i < options->skipped.count; i++) {
        if (options->skipped.items[i] == pass) {
            return true;
        }
    }
    return false;
}

Plan plan_make(Arena *arena, const Options *options) {
    Plan plan = {0};
    for (uint32_t i = 0; i < options->steps.count; i++) {
        const Step *const step = &options->steps.items[i];
        PlannedPass planned = {
            .pass = step->pass, .argument = step->argument, .options = options->pass};
        if (step->pass != NULL) {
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
