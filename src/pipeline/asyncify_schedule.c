// Instrumented code has twice the edges and optimizes badly, and each function that is inlined
// first is one frame fewer to save. So `-O` runs before Asyncify, in whichever order they are
// given. Only the passes that share code and assign indices run after it.
#include "pipeline/asyncify_schedule.h"

#include "passes/instrument/asyncify/asyncify.h"
#include "passes/registry.h"

static void assign_realms(const PassRun *run, Module *module) {
    asyncify_assign_realms(run, module, run->argument != NULL);
}

static void hold_memory(const PassRun *run, Module *module) {
    (void)run;
    runtime_hold_memory(module);
}

// It has an argument if the command line inlines before Asyncify.
static const Pass assign_realms_pass = {.name = "asyncify-lists", .run_module = assign_realms};
static const Pass hold_memory_pass = {
    .name = "asyncify-memory", .run_module = hold_memory, .changes_behaviour = true};

static bool is_from_level(const PlannedPass *planned) {
    return planned->phase != PHASE_NAMED;
}

static const Pass *const FINISHING[] = {&merge_similar_functions_pass,
                                        &outlining_pass,
                                        &pool_constants_pass,
                                        &reorder_functions_pass,
                                        &recolour_locals_pass,
                                        &reorder_globals_pass,
                                        &reorder_types_pass};

static uint32_t finishing_rank(const PlannedPass *planned) {
    uint32_t rank = 0;
    while (rank < COUNT_OF(FINISHING) &&
           !(is_from_level(planned) && FINISHING[rank] == planned->pass)) {
        rank++;
    }
    return rank;
}

// Under a scheduler within the module, a call may return unfinished and then be made again. These
// passes assume that neither can happen.
static bool trusts_calls_to_finish(const Pass *pass) {
    return pass == &gufa_optimizing_pass || pass == &optimize_slots_pass ||
           pass == &once_reduction_pass || pass == &propagate_ranges_pass;
}

void asyncify_schedule(Arena *arena, Plan *plan) {
    const Plan old = *plan;
    uint32_t place = 0;
    const char *inlines_first = NULL;
    for (; place < old.count && old.items[place].pass != &asyncify_pass; place++) {
        if (passes_are_variants(old.items[place].pass, &inlining_pass)) {
            inlines_first = "";
        }
    }
    if (place == old.count) {
        return;
    }
    uint32_t end = place + 1;
    while (end < old.count && is_from_level(&old.items[end])) {
        end++;
    }

    const PlannedPass asyncify = old.items[place];
    const PlannedPass *finishing[COUNT_OF(FINISHING) + 1] = {NULL};
    *plan = (Plan){0};
    VECTOR_PUSH(arena, *plan,
                (PlannedPass){.pass = &assign_realms_pass,
                              .argument = inlines_first,
                              .options = asyncify.options});
    for (uint32_t i = 0; i < end; i++) {
        const PlannedPass *const planned = &old.items[i];
        const uint32_t rank = finishing_rank(planned);
        finishing[rank] = planned;
        if (i == place) {
            VECTOR_PUSH(arena, *plan,
                        (PlannedPass){.pass = &hold_memory_pass, .options = asyncify.options});
        } else if (rank == COUNT_OF(FINISHING) &&
                   (i < place || !trusts_calls_to_finish(planned->pass))) {
            VECTOR_PUSH(arena, *plan, *planned);
        }
    }
    VECTOR_PUSH(arena, *plan,
                (PlannedPass){.pass = &asyncify_callees_pass, .options = asyncify.options});
    VECTOR_PUSH(arena, *plan, asyncify);
    for (uint32_t rank = 0; rank < COUNT_OF(FINISHING); rank++) {
        if (finishing[rank] != NULL) {
            VECTOR_PUSH(arena, *plan, *finishing[rank]);
        }
    }
    for (uint32_t i = end; i < old.count; i++) {
        VECTOR_PUSH(arena, *plan, old.items[i]);
    }
}
