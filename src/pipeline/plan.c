#include "pipeline/plan.h"

#include "debuginfo/dwarf.h"
#include "passes/registry.h"
#include "pipeline/asyncify_schedule.h"
#include "pipeline/levels.h"

static bool is_skipped(Request request, const Pass *pass) {
    for (uint32_t i = 0; i < request.skipped.count; i++) {
        const Pass *const skipped = request.skipped.items[i];
        if (passes_are_variants(skipped->plain_form != NULL ? skipped->plain_form : skipped,
                                pass) ||
            (passes_are_variants(skipped, &inlining_pass) && pass == &inline_hot_calls_pass)) {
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

static void append_with_clean_up(Arena *arena, Plan *plan, Request request, PlannedPass planned) {
    if (is_skipped(request, planned.pass->plain_form)) {
        return;
    }
    const Pass *const passes[] = {planned.pass->plain_form, &optimize_instructions_pass,
                                  &simplify_control_flow_pass};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        planned.pass = passes[i];
        VECTOR_PUSH(arena, *plan, planned);
    }
}

// Whether this is a closing pass that a later `-O` runs again.
static bool is_superseded(const Plan *plan, uint32_t index) {
    const PlannedPass *const planned = &plan->items[index];
    for (uint32_t i = index + 1; planned->phase == PHASE_CLOSING && i < plan->count; i++) {
        const PlannedPass *const later = &plan->items[i];
        if (later->phase == PHASE_CLOSING && later->part != planned->part &&
            later->pass == planned->pass) {
            return true;
        }
    }
    return false;
}

static void drop_needless(Plan *plan, Request request) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        if (!is_skipped(request, plan->items[i].pass) && !is_superseded(plan, i)) {
            plan->items[kept++] = plan->items[i];
        }
    }
    plan->count = kept;
}

static bool is_requested(Request request, const Pass *pass) {
    for (uint32_t i = 0; i < request.steps.count; i++) {
        if (request.steps.items[i].pass == pass) {
            return true;
        }
    }
    return false;
}

static bool is_last_level(Request request, uint32_t index) {
    for (uint32_t i = index + 1; i < request.steps.count; i++) {
        if (request.steps.items[i].pass == NULL) {
            return false;
        }
    }
    return true;
}

// Some passes go before the first `-O`, wherever they are named. Until `--fpcast-emu` has run, a
// call through a cast pointer is a trap, which the level would make final wherever it can tell the
// callee. `--snip` must find its functions before they are inlined.
static void run_before_levels(Plan *plan, const Pass *pass) {
    uint32_t first = 0;
    while (first < plan->count && plan->items[first].phase == PHASE_NAMED) {
        first++;
    }
    for (uint32_t i = first; i < plan->count; i++) {
        const PlannedPass planned = plan->items[i];
        if (planned.pass == pass) {
            memmove(&plan->items[first + 1], &plan->items[first], (i - first) * sizeof planned);
            plan->items[first++] = planned;
        }
    }
}

// A level's filters wait for the passes that read the data or would instrument the decoder.
static void filter_data_late(Plan *plan) {
    uint32_t place = NO_INDEX;
    for (uint32_t i = 0; i < plan->count; i++) {
        const PlannedPass *const planned = &plan->items[i];
        if (planned->pass == &filter_data_pass && planned->phase != PHASE_NAMED) {
            place = i;
        } else if (place != NO_INDEX &&
                   (planned->pass->changes_behaviour || planned->pass == &eval_ctors_pass)) {
            const PlannedPass filter = plan->items[place];
            memmove(&plan->items[place], &plan->items[place + 1], (i - place) * sizeof filter);
            plan->items[place = i] = filter;
        }
    }
}

bool plan_keeps_dwarf(const Module *module, Request request) {
    for (uint32_t i = 0; i < request.steps.count; i++) {
        const Pass *const pass = request.steps.items[i].pass;
        if ((pass == &strip_dwarf_pass || pass == &strip_debug_pass) &&
            !is_skipped(request, pass)) {
            return false;
        }
    }
    return request.options->keep_names && module_has_dwarf(module);
}

Plan plan_make(const Module *module, Request request, bool is_repeat) {
    Arena *const arena = module->arena;
    Plan plan = {0};
    bool uses_callee_effects = false;
    const bool keeps_dwarf = plan_keeps_dwarf(module, request);
    PassOptions options = *request.options;
    // Only the code that Go's linker wrote has the shapes that this pass knows, so it goes first.
    if (is_requested(request, &assume_go_pass)) {
        options.low_memory_unused = options.assumes_go = true;
        if (!is_repeat) {
            VECTOR_PUSH(arena, plan, (PlannedPass){.pass = &assume_go_pass, .options = options});
        }
    }
    for (uint32_t i = 0; i < request.steps.count; i++) {
        const Step *const step = &request.steps.items[i];
        if (step->pass == &assume_go_pass) {
            continue;
        }
        PlannedPass planned = {.pass = step->pass, .argument = step->argument, .options = options};
        planned.options.uses_callee_effects = uses_callee_effects;
        planned.options.keeps_dwarf = keeps_dwarf;
        if (step->pass == &generate_global_effects_pass ||
            step->pass == &discard_global_effects_pass) {
            uses_callee_effects =
                step->pass == &generate_global_effects_pass && !is_skipped(request, step->pass);
        } else if (step->pass == &eval_ctors_pass) {
            if (!is_repeat) {
                append_evaluation(arena, &plan, planned);
            }
        } else if (step->pass != NULL && step->pass->plain_form != NULL) {
            append_with_clean_up(arena, &plan, request, planned);
        } else if (step->pass != NULL) {
            if (!is_repeat || !step->pass->changes_behaviour) {
                VECTOR_PUSH(arena, plan, planned);
            }
        } else {
            planned.options.optimize_level = step->optimize_level;
            planned.options.shrink_level = step->shrink_level;
            level_append(arena, &plan, module, &planned.options,
                         !is_repeat && is_last_level(request, i));
        }
    }

    drop_needless(&plan, request);
    run_before_levels(&plan, &snip_pass);
    run_before_levels(&plan, &fpcast_emu_pass);
    asyncify_schedule(arena, &plan);
    filter_data_late(&plan);
    if (request.emits_exnref && module->uses_legacy_exceptions) {
        VECTOR_PUSH(arena, plan,
                    (PlannedPass){.pass = &translate_to_exnref_pass, .options = *request.options});
    }
    return plan;
}
