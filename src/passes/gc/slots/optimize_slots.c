// Dead field, global and argument elimination, with constant propagation and type refinement, for a
// whole module that uses GC. See slots.h, and docs/reference/passes/gc.md.
//
//     struct { unread, always_7, any_holding_cats }  =>  struct { cat }
#include "code/entities.h"
#include "code/expression.h"
#include "code/locals.h"
#include "passes/gc/slots/slots.h"
#include "passes/registry.h"
#include "types/regroup.h"
#include "wasm/limits.h"
#include "wasm/mentions.h"

typedef struct Optimization {
    Slots slots;
    bool edits_types;
} Optimization;

// Every body that is affected has to be lowered again, which must not fail.
static bool is_near_limits(const Module *module, Failure *failure) {
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        if (function_has_body(function) &&
            (function->body.bytes.size > ENGINE_MAX_BODY_SIZE / 4 ||
             locals_count(&function->body, failure) > ENGINE_MAX_LOCALS / 2)) {
            return true;
        }
    }
    return false;
}

static void survey_body(void *state, Worker *worker, FunctionId function) {
    const Optimization *const optimization = state;
    slots_survey_body(&optimization->slots, function, worker, &worker->step);
}

static void analyze(Optimization *optimization) {
    Slots *const slots = &optimization->slots;
    const Module *const module = slots->module;
    slots_number(slots);
    slots_survey_initializers(slots);
    slots->bodies = ARENA_ZEROS(slots->arena, Survey, module->functions.count);
    module_for_each_body(module, survey_body, optimization);
    slots_join_supplies(slots);
    slots_solve(slots);
    context_release_step(module->context);
}

static const Module *copy_declarations(const Module *module, Arena *arena) {
    Module *const copy = ARENA_COPY(arena, Module, module, 1);
    copy->types.items = ARENA_COPY(arena, DefinedType, module->types.items, module->types.count);
    copy->globals.items = ARENA_COPY(arena, Global, module->globals.items, module->globals.count);
    copy->functions.items =
        ARENA_COPY(arena, Function, module->functions.items, module->functions.count);
    return copy;
}

static void rewrite_expression(void *state, Code *code, GlobalId global) {
    const Slots *const slots = state;
    // A null that names a type is longer than it need be, and keeps that type alive. One may also
    // have to get the least type, to fit a global that has become narrower.
    if (slots_affect(slots, code) || code_has_use(code, USES_VALUE_TYPE) ||
        (global != NO_INDEX && bit_set_has(slots->changed[SPACE_GLOBAL], global))) {
        Arena *const scratch = &context_main_worker(slots->module->context)->temporary;
        const ArenaMark mark = arena_mark(scratch);
        *code = slots_rewrite_expression(slots, code, scratch);
        arena_release(scratch, mark);
    }
}

static Need plan_body(const Slots *slots, FunctionId id) {
    if (!slot_is_kept(slots, slots->first_function + id)) {
        module_replace_body(slots->module, id, unreachable_body());
        return NEED_SKIP;
    }
    return bit_set_has(slots->changed[SPACE_FUNCTION], id) ||
                   slots_affect(slots, &slots->module->functions.items[id].body)
               ? NEED_RUN
               : NEED_NOTHING;
}

static Preparation prepare(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->scratch;
    uint8_t *const needs = memset(ARENA_ARRAY(arena, uint8_t, module->functions.count),
                                  NEED_NOTHING, module->functions.count);
    if ((module->used_features & FEATURE_GC) == 0 || is_near_limits(module, arena->failure)) {
        return (Preparation){.needs = needs};
    }
    module_redirect_duplicate_types(module, &run->worker->temporary);
    Optimization *const optimization = ARENA_ZEROS(arena, Optimization, 1);
    Slots *const slots = &optimization->slots;
    *slots = (Slots){.module = module,
                     .old = copy_declarations(module, arena),
                     .options = run->options,
                     .arena = arena,
                     .public_types = public_types_find(module, run->options->closed_world, arena)};
    slots->hierarchy = hierarchy_make(slots->old, arena);
    analyze(optimization);
    optimization->edits_types = slots_reshape(slots);
    module_visit_expressions(module, rewrite_expression, slots);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            needs[id] = (uint8_t)plan_body(slots, id);
        }
    }
    return (Preparation){.state = optimization, .needs = needs, .former = slots->old};
}

static bool rewrite_body(const PassRun *run, Graph *graph) {
    const Optimization *const optimization = run->preparation;
    slots_rewrite_body(&optimization->slots, graph);
    return true;
}

static void finish(const PassRun *run, Module *module) {
    const Optimization *const optimization = run->preparation;
    if (optimization != NULL && optimization->edits_types) {
        types_regroup(module, &optimization->slots.public_types, GROUPS_KEPT,
                      &run->worker->temporary);
    }
}

const Pass optimize_slots_pass = {
    .name = "optimize-slots",
    .summary = "Remove unused and constant fields, globals and parameters, and refine the rest",
    .run_function = rewrite_body,
    .prepare = prepare,
    .finish = finish,
    .breaks_dwarf = true,
    .is_required = true,
    .analyzes_module = true,
};
