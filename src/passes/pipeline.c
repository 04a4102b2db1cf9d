#include "passes/pipeline.h"

#include "passes/registry.h"

// The least effort at which a pass earns its time.
typedef enum Effort {
    QUICK,    // -O1
    USUAL,    // -O2
    THOROUGH, // -O3 and -O4
    SHRINK,   // -Os
    SMALLEST, // -Oz
} Effort;

typedef struct Entry {
    const Pass *pass;
    Effort effort;
    bool only_with_leader; // As in PlannedPass, as is the next.
    bool only_for_gc;
} Entry;

#define RUN(name, effort)                                                                          \
    { &name##_pass, effort, false, false }
#define RERUN(name, effort)                                                                        \
    { &name##_pass, effort, true, false }
// In an open world such a pass finds so little that only -Oz runs it.
#define RUN_FOR_GC(name, effort)                                                                   \
    { &name##_pass, effort, false, true }

static const Entry PIPELINE[] = {
    RUN(remove_unused_module_elements, QUICK),
    RUN(duplicate_import_elimination, USUAL),
    RUN(simplify_globals, USUAL),
    RUN(dae, USUAL),
    RUN(duplicate_function_elimination, USUAL),

    RUN(inlining, USUAL),
    RUN(optimize_instructions, QUICK),
    RUN(precompute_propagate, THOROUGH),
    RUN(simplify_control_flow, QUICK),
    RUN(dead_stores, THOROUGH),
    RUN(optimize_instructions, THOROUGH),
    RUN(code_pushing, THOROUGH),
    RUN(code_folding, USUAL),
    RUN(simplify_control_flow, THOROUGH),
    RUN(const_hoisting, SHRINK),

    // Inlining and folding have brought calls together, and made more table indices constant.
    RUN_FOR_GC(gufa_optimizing, USUAL),
    RUN(once_reduction, USUAL),
    RUN(directize, USUAL),
    RUN(prune_tables, USUAL),
    RUN(duplicate_function_elimination, QUICK),
    RUN(remove_unused_module_elements, QUICK),

    // Dead code and duplicates have taken calls with them, so more functions have one caller.
    RUN(simplify_globals, THOROUGH),
    RUN(inlining, THOROUGH),
    RERUN(optimize_instructions, THOROUGH),
    RERUN(simplify_control_flow, THOROUGH),
    RERUN(code_folding, THOROUGH),
    RERUN(const_hoisting, SHRINK),
    RUN(duplicate_function_elimination, THOROUGH),
    RUN(remove_unused_module_elements, THOROUGH),

    RUN(memory_packing, QUICK),
    RUN(merge_similar_functions, SHRINK),
    RUN(outlining, SMALLEST),
    RUN(reorder_functions, USUAL),
    RUN(reorder_globals, USUAL),
    RUN(reorder_types, USUAL),
};

// A constant compresses better than the locals that would stand for it.
static bool serves_goal(const Pass *pass, const PassOptions *options) {
    return options->goal != GOAL_DOWNLOAD || pass != &const_hoisting_pass;
}

void pipeline_append(Arena *arena, Plan *plan, const PassOptions *options) {
    if (options->optimize_level == 0 && options->shrink_level == 0) {
        return;
    }
    static const Effort efforts[] = {QUICK, QUICK, USUAL, THOROUGH, THOROUGH};
    const Effort shrinking = options->shrink_level == 1 ? SHRINK : SMALLEST;
    const Effort effort = options->shrink_level != 0 ? shrinking : efforts[options->optimize_level];
    for (size_t i = 0; i < COUNT_OF(PIPELINE); i++) {
        const bool is_hampered = PIPELINE[i].only_for_gc && !options->closed_world;
        if ((is_hampered ? SMALLEST : PIPELINE[i].effort) <= effort &&
            serves_goal(PIPELINE[i].pass, options)) {
            VECTOR_PUSH(arena, *plan,
                        (PlannedPass){PIPELINE[i].pass, NULL, *options, .only_if_changed = true,
                                      .only_with_leader = PIPELINE[i].only_with_leader,
                                      .only_for_gc = PIPELINE[i].only_for_gc});
        }
    }
}
