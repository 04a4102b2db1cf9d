#include "pipeline/levels.h"

#include "passes/registry.h"

// The least effort at which a pass earns its time.
typedef enum Effort {
    QUICK,    // -O1
    USUAL,    // -O2
    THOROUGH, // -O3 and -O4
    SHRINK,   // -Os
    SMALLEST, // -Oz
    NEVER,
} Effort;

typedef struct Entry {
    const Pass *pass;
    Effort linear; // For a module that does not use GC.
    Effort open;   // For one that does, in an open world.
    Effort closed;
    Audience audience;
} Entry;

#define RUN(name, linear, open, closed)                                                            \
    { &name##_pass, linear, open, closed, FOR_ALL }
#define RERUN(name, linear, open, closed)                                                          \
    { &name##_pass, linear, open, closed, FOR_LEADER }
#define LEAD(name, linear, open, closed)                                                           \
    { &name##_pass, linear, open, closed, FOR_CHANGED }

// clang-format off
static const Entry OPENING[] = {
    RUN(remove_unused_module_elements,  QUICK,    QUICK,    QUICK),
    RUN(duplicate_import_elimination,   USUAL,    USUAL,    USUAL),
    RUN(fold_headers,                   NEVER,    THOROUGH, USUAL),
};

// With GC each of these finds work for the others, so the round is repeated while it gains.
static const Entry ROUND[] = {
    RUN(simplify_globals,               QUICK,    QUICK,    QUICK),
    RUN(dae,                            USUAL,    USUAL,    NEVER),
    RUN(duplicate_function_elimination, USUAL,    USUAL,    USUAL),

    LEAD(inlining,                      USUAL,    USUAL,    USUAL),
    RUN(expand_copies,                  THOROUGH, NEVER,    NEVER),
    RUN(redundant_loads,                THOROUGH, THOROUGH, THOROUGH),
    RUN(optimize_instructions,          QUICK,    QUICK,    QUICK),
    RUN(precompute_propagate,           THOROUGH, THOROUGH, THOROUGH),
    RUN(value_ranges,                   THOROUGH, THOROUGH, THOROUGH),
    RUN(simplify_control_flow,          QUICK,    QUICK,    QUICK),
    RUN(heap2local,                     NEVER,    USUAL,    USUAL),
    RUN(heap_store_optimization,        NEVER,    USUAL,    USUAL),
    RUN(dead_stores,                    THOROUGH, THOROUGH, THOROUGH),
    RUN(redundant_loads,                THOROUGH, THOROUGH, THOROUGH),
    RUN(rotate_loops,                   THOROUGH, THOROUGH, THOROUGH),
    RUN(optimize_instructions,          THOROUGH, THOROUGH, THOROUGH),
    RUN(code_pushing,                   THOROUGH, NEVER,    NEVER),
    RUN(licm,                           THOROUGH, NEVER,    NEVER),
    RUN(code_folding,                   USUAL,    USUAL,    USUAL),
    RUN(simplify_control_flow,          THOROUGH, THOROUGH, THOROUGH),
    RUN(const_hoisting,                 SHRINK,   NEVER,    NEVER),

    // Inlining and folding have brought calls together, and made more table indices constant.
    RUN(gufa_optimizing,                NEVER,    THOROUGH, USUAL),
    RUN(optimize_slots,                 NEVER,    THOROUGH, USUAL),
    RUN(once_reduction,                 USUAL,    USUAL,    USUAL),
    RUN(directize,                      USUAL,    USUAL,    USUAL),
    RUN(prune_tables,                   USUAL,    USUAL,    USUAL),
    RUN(duplicate_function_elimination, QUICK,    QUICK,    QUICK),
    RUN(remove_unused_module_elements,  QUICK,    QUICK,    QUICK),
    RUN(abstract_type_refining,         NEVER,    USUAL,    USUAL),
    RUN(unsubtyping,                    NEVER,    USUAL,    USUAL),

    RUN(propagate_ranges,               THOROUGH, NEVER,    NEVER),

    // Dead code and duplicates have taken calls with them, so more functions have one caller.
    RUN(simplify_globals,               THOROUGH, NEVER,    NEVER),
    RUN(inlining,                       THOROUGH, NEVER,    NEVER),
    RERUN(redundant_loads,              THOROUGH, NEVER,    NEVER),
    RERUN(optimize_instructions,        THOROUGH, NEVER,    NEVER),
    RERUN(simplify_control_flow,        THOROUGH, NEVER,    NEVER),
    RERUN(licm,                         THOROUGH, NEVER,    NEVER),
    RERUN(code_folding,                 THOROUGH, NEVER,    NEVER),
    RERUN(const_hoisting,               SHRINK,   NEVER,    NEVER),
    RUN(duplicate_function_elimination, THOROUGH, NEVER,    NEVER),
    RUN(remove_unused_module_elements,  THOROUGH, NEVER,    NEVER),
};

// These trade bytes for time, once the code is as small as the rounds make it.
static const Entry SPEEDING[] = {
    RUN(guard_calls,                    NEVER,    THOROUGH, THOROUGH),
    RUN(inline_hot_calls,               THOROUGH, THOROUGH, THOROUGH),
    RERUN(simplify_control_flow,        THOROUGH, THOROUGH, THOROUGH),
    RERUN(optimize_instructions,        THOROUGH, THOROUGH, THOROUGH),
    RERUN(precompute_propagate,         THOROUGH, THOROUGH, THOROUGH),
    RERUN(value_ranges,                 THOROUGH, THOROUGH, THOROUGH),
    RERUN(simplify_control_flow,        THOROUGH, THOROUGH, THOROUGH),
    RERUN(heap2local,                   NEVER,    THOROUGH, THOROUGH),
    RERUN(heap_store_optimization,      NEVER,    THOROUGH, THOROUGH),
    RERUN(dead_stores,                  THOROUGH, THOROUGH, THOROUGH),
    RERUN(redundant_loads,              THOROUGH, THOROUGH, THOROUGH),
    RERUN(optimize_instructions,        THOROUGH, THOROUGH, THOROUGH),
    RERUN(code_pushing,                 THOROUGH, THOROUGH, THOROUGH),
    RERUN(code_folding,                 THOROUGH, THOROUGH, THOROUGH),
    RERUN(simplify_control_flow,        THOROUGH, THOROUGH, THOROUGH),
    RUN(remove_unused_module_elements,  THOROUGH, THOROUGH, THOROUGH),
};

// These run last: each would hide facts from the other passes, or have its work undone by them.
static const Entry CLOSING[] = {
    RUN(propagate_ranges,               NEVER,    THOROUGH, THOROUGH),
    RUN(type_merging,                   NEVER,    USUAL,    USUAL),
    RUN(remove_needless_casts,          NEVER,    USUAL,    USUAL),
    RUN(code_pushing,                   NEVER,    THOROUGH, THOROUGH),
    RUN(licm,                           NEVER,    THOROUGH, THOROUGH),
    RUN(const_hoisting,                 NEVER,    SHRINK,   SHRINK),
    RUN(unsubtyping,                    NEVER,    USUAL,    USUAL),
    RUN(type_merging,                   NEVER,    USUAL,    USUAL),
    RUN(type_finalizing,                NEVER,    USUAL,    USUAL),
    RUN(duplicate_function_elimination, NEVER,    USUAL,    USUAL),

    RUN(share_constants,                NEVER,    THOROUGH, USUAL),
    RUN(simplify_globals,               NEVER,    THOROUGH, USUAL),
    RUN(memory_packing,                 QUICK,    QUICK,    QUICK),
    RUN(merge_similar_functions,        SHRINK,   SHRINK,   SHRINK),
    RUN(outlining,                      SMALLEST, SMALLEST, SMALLEST),
    RUN(pool_constants,                 SMALLEST, SMALLEST, SMALLEST),
    RUN(reorder_functions,              USUAL,    USUAL,    USUAL),
    RUN(recolour_locals,                USUAL,    USUAL,    USUAL),
    RUN(reorder_globals,                USUAL,    USUAL,    USUAL),
    RUN(reorder_types,                  USUAL,    USUAL,    USUAL),
    RUN(filter_data,                    USUAL,    USUAL,    USUAL),
};
// clang-format on

// The passes on loops, loads and copies only serve speed. Hoisted and pooled constants compress
// worse than repeated ones. Recolouring only serves the download, and takes too long for those who
// have not asked for size.
static bool serves_goal(const Pass *pass, const PassOptions *options) {
    if (pass == &recolour_locals_pass) {
        return options->shrink_level != 0 || options->goal == GOAL_DOWNLOAD;
    }
    if (pass == &filter_data_pass) {
        return options->goal == GOAL_DOWNLOAD;
    }
    if (pass == &licm_pass || pass == &rotate_loops_pass || pass == &redundant_loads_pass ||
        pass == &expand_copies_pass) {
        return pass_favours_speed(options);
    }
    return options->goal != GOAL_DOWNLOAD ||
           (pass != &const_hoisting_pass && pass != &pool_constants_pass);
}

typedef struct Planner {
    Arena *arena;
    Plan *plan;
    PassOptions options;
    Effort effort;
    bool uses_gc;
} Planner;

static void append_entries(const Planner *planner, const Entry *entries, size_t count,
                           Phase phase) {
    const uint32_t first = planner->plan->count;
    for (const Entry *entry = entries; entry != entries + count; entry++) {
        const Effort with_gc = planner->options.closed_world ? entry->closed : entry->open;
        if ((planner->uses_gc ? with_gc : entry->linear) <= planner->effort &&
            serves_goal(entry->pass, &planner->options) &&
            !(planner->options.keeps_dwarf && entry->pass->breaks_dwarf)) {
            VECTOR_PUSH(planner->arena, *planner->plan,
                        (PlannedPass){.pass = entry->pass,
                                      .options = planner->options,
                                      .phase = phase,
                                      .part = first,
                                      .audience = entry->audience});
        }
    }
}

void level_append(Arena *arena, Plan *plan, const Module *module, const PassOptions *options,
                  bool is_last) {
    static const Effort efforts[] = {QUICK, QUICK, USUAL, THOROUGH, THOROUGH};
    static const uint8_t most_rounds[] = {
        [QUICK] = 1, [USUAL] = 2, [THOROUGH] = 4, [SHRINK] = 6, [SMALLEST] = 6};
    if (options->optimize_level == 0 && options->shrink_level == 0) {
        return;
    }
    const Effort shrinking = options->shrink_level == 1 ? SHRINK : SMALLEST;
    Planner planner = {arena, plan, *options,
                       options->shrink_level != 0 ? shrinking : efforts[options->optimize_level],
                       (module->used_features & FEATURE_GC) != 0};
    planner.options.uses_callee_effects |= planner.effort >= (planner.uses_gc ? USUAL : THOROUGH);

    append_entries(&planner, OPENING, COUNT_OF(OPENING), PHASE_OPENING);
    for (uint32_t i = 0; i < (planner.uses_gc ? most_rounds[planner.effort] : 1); i++) {
        append_entries(&planner, ROUND, COUNT_OF(ROUND), PHASE_ROUND);
    }
    if (is_last && pass_favours_speed(options) && !options->keeps_dwarf) {
        append_entries(&planner, SPEEDING, COUNT_OF(SPEEDING), PHASE_SPEEDING);
    }
    append_entries(&planner, CLOSING, COUNT_OF(CLOSING), PHASE_CLOSING);
}
