#include "passes/pipeline.h"

#include "passes/registry.h"

// The least effort at which a pass earns its time.
typedef enum Effort {
    QUICK,    // -O1
    USUAL,    // -O2
    THOROUGH, // -O3, -O4, -Os and -Oz
} Effort;

typedef struct Entry {
    const Pass *pass;
    Effort effort;
} Entry;

static const Entry PIPELINE[] = {
    {&remove_unused_module_elements_pass, QUICK},
    {&duplicate_import_elimination_pass, USUAL},
    {&dae_pass, USUAL},

    {&duplicate_function_elimination_pass, USUAL},
    {&inlining_pass, USUAL},
    {&optimize_instructions_pass, QUICK},
    {&precompute_propagate_pass, THOROUGH},
    {&simplify_control_flow_pass, QUICK},
    {&optimize_instructions_pass, THOROUGH},
    {&simplify_control_flow_pass, THOROUGH},

    {&duplicate_function_elimination_pass, QUICK},
    {&remove_unused_module_elements_pass, QUICK},
    {&inlining_optimizing_pass, THOROUGH},
    {&duplicate_function_elimination_pass, THOROUGH},
    {&remove_unused_module_elements_pass, THOROUGH},
    {&memory_packing_pass, QUICK},
    {&reorder_functions_pass, USUAL},
    {&reorder_globals_pass, USUAL},
    {&reorder_types_pass, USUAL},
};

void pipeline_append(Arena *arena, Plan *plan, const PassOptions *options) {
    if (options->optimize_level == 0 && options->shrink_level == 0) {
        return;
    }
    Effort effort = options->optimize_level >= 2 ? USUAL : QUICK;
    if (options->optimize_level >= 3 || options->shrink_level != 0) {
        effort = THOROUGH;
    }
    for (size_t i = 0; i < COUNT_OF(PIPELINE); i++) {
        if (PIPELINE[i].effort <= effort) {
            VECTOR_PUSH(arena, *plan,
                        (PlannedPass){PIPELINE[i].pass, NULL, *options, .only_if_changed = true});
        }
    }
}
