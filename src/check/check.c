#include "check/check.h"

#include "analysis/exposure.h"
#include "binary/decode.h"
#include "check/search.h"

// Steps of the interpreter for each instruction: in the first function passes, and in other steps.
static const Effort FULL_EFFORT = {300, 30};
static const Effort LIGHT_EFFORT = {40, 5};

enum {
    MOST_REFERRALS = 4,
    BYTES_PER_INSTRUCTION = 2,
    SMALLEST_FUNCTION = 20, // In instructions, as far as effort goes.
    LARGEST_FUNCTION = 200000,
    SMALL_MODULE = 20000,     // One with fewer gets as much effort as if it had this many,
    GREATEST_GENEROSITY = 30, // within reason.
};

static uint32_t count_instructions(const Code *body, Failure *failure) {
    Reader reader = reader_make(body->bytes, failure);
    decode_local_count(&reader);
    uint32_t count = 0;
    while (!reader_at_end(&reader)) {
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        count += !opcode_ends_arm(instruction.opcode);
    }
    return count;
}

static void open_credit(void *state, Worker *worker, FunctionId id) {
    const Check *const check = state;
    check->credits[id] =
        (Credit){count_instructions(&check->module->functions.items[id].body, &worker->failure),
                 .twin = NO_INDEX};
}

Check check_make(const Module *module) {
    const uint32_t count = module->functions.count;
    Check check = {module, ARENA_ARRAY(module->arena, Credit, count), .credit_count = count};
    for (FunctionId id = 0; id < count; id++) {
        check.credits[id] = (Credit){.twin = NO_INDEX, .is_dead = true};
    }
    module_for_each_body(module, open_credit, &check);
    for (FunctionId id = 0; id < count; id++) {
        check.instruction_count += check.credits[id].instruction_count;
    }
    return check;
}

void check_begin_step(Check *check, Arena *arena) {
    const Module *const module = check->module;
    check->before = *module;
    check->before.functions.items =
        ARENA_COPY(arena, Function, module->functions.items, module->functions.count);
    check->before.types.items =
        ARENA_COPY(arena, DefinedType, module->types.items, module->types.count);
    check->before.globals.items =
        ARENA_COPY(arena, Global, module->globals.items, module->globals.count);
}

static bool was_removed(const Check *check, FunctionId id) {
    return function_has_body(&check->before.functions.items[id]) &&
           check->module->functions.items[id].entity.removed;
}

void check_pass_over_step(Check *check) {
    for (FunctionId id = 0; id < check->credit_count; id++) {
        check->credits[id].is_dead |= was_removed(check, id);
    }
}

typedef struct StepCheck {
    Check *check;
    Stage *stage;
    bool lifts;
    BitSet subjects;
    const uint32_t *sizes;
    uint32_t **compared;      // By worker, then by function.
    BitSet private_functions; // This and the next, if the step knows callers.
    bool *is_referred;
} StepCheck;

static bool is_owed(const StepCheck *step, FunctionId id) {
    return step->lifts && id < step->check->credit_count && !step->check->credits[id].is_final;
}

static void search_subject(void *state, Worker *worker, FunctionId id) {
    const StepCheck *const step = state;
    if (!bit_set_has(step->subjects, id)) {
        return;
    }
    const uint64_t generosity = min_u32(
        (uint32_t)(1 + SMALL_MODULE / (step->check->instruction_count + 1)), GREATEST_GENEROSITY);
    const uint64_t size =
        min_u32(step->sizes[id] / BYTES_PER_INSTRUCTION + SMALLEST_FUNCTION, LARGEST_FUNCTION) *
        generosity;
    const Effort rate = is_owed(step, id) ? FULL_EFFORT : LIGHT_EFFORT;
    const char *const difference =
        search_function(step->stage, id, (Effort){rate.steering * size, rate.probing * size},
                        &worker->scratch, step->compared[worker->index]);
    if (difference != NULL && step->stage->licence.knows_callers &&
        bit_set_has(step->private_functions, id)) {
        step->is_referred[id] = true;
    } else if (difference != NULL) {
        fail(&worker->failure, "%s", difference);
    }
}

// A function may differ given arguments that no caller passes. It is then opened, and its callers
// are the next subjects. Returns whether there are any.
static bool refer_to_callers(StepCheck *step, Arena *arena) {
    const Module *const before = &step->check->before;
    bool has_any = false;
    for (FunctionId id = 0; id < before->functions.count; id++) {
        if (step->is_referred[id]) {
            has_any |= bit_set_add(step->stage->open, id);
        }
    }
    step->subjects = bit_set_make(arena, step->check->module->functions.count);
    for (FunctionId id = 0; has_any && id < before->functions.count; id++) {
        const Code *const body = &before->functions.items[id].body;
        const bool may_be_subject = stage_keeps(step->stage, id) && !step->is_referred[id];
        for (uint32_t i = 0; may_be_subject && i < body->reference_count; i++) {
            if (reference_is(body->references[i], USES_DIRECT_CALL) &&
                bit_set_has(step->stage->open, body->references[i].id)) {
                bit_set_add(step->subjects, id);
            }
        }
    }
    return has_any;
}

// Where an earlier step has added instructions, those of the input have their share of the credit.
static void settle_credit(void *state, Worker *worker, FunctionId id) {
    const StepCheck *const step = state;
    if (id >= step->check->credit_count || step->check->credits[id].is_final) {
        return;
    }
    Credit *const credit = &step->check->credits[id];
    uint64_t compared = 0;
    for (uint32_t i = 0; i < context_worker_count(worker->context); i++) {
        compared = max_u32((uint32_t)compared, step->compared[i][id]);
    }
    const Code *const body = &step->check->before.functions.items[id].body;
    const Bytes input = step->check->module->input;
    if (compared != 0 && credit->instruction_count != 0 &&
        (uintptr_t)body->bytes.data - (uintptr_t)input.data >= input.size) {
        compared = compared * credit->instruction_count /
                   max_u32(credit->instruction_count, count_instructions(body, &worker->failure));
    }
    const bool is_dissolved = was_removed(step->check, id);
    credit->is_final = step->lifts && (is_dissolved || bit_set_has(step->subjects, id));
    credit->compared =
        credit->is_final ? (uint32_t)compared : max_u32(credit->compared, (uint32_t)compared);
    if (is_dissolved && step->stage->twins[id] != id &&
        step->stage->twins[id] < step->check->credit_count) {
        credit->twin = step->stage->twins[id];
    }
}

bool check_compare_step(Check *check, Licence licence, bool lifts, Arena *arena) {
    const Module *const after = check->module;
    if (!stage_is_possible(&check->before, after)) {
        return false;
    }
    const uint32_t count = after->functions.count;
    Stage *const stage = stage_make(&check->before, after, licence, arena);
    const uint32_t worker_count = context_worker_count(after->context);
    StepCheck step = {check,
                      stage,
                      lifts,
                      bit_set_make(arena, count),
                      NULL,
                      ARENA_ARRAY(arena, uint32_t *, worker_count),
                      .is_referred = ARENA_ZEROS(arena, bool, count)};
    if (licence.knows_callers) {
        step.private_functions = directly_called_functions(after, arena);
    }
    for (FunctionId id = 0; id < count; id++) {
        if (bit_set_has(stage->changed, id) || (is_owed(&step, id) && stage_keeps(stage, id))) {
            bit_set_add(step.subjects, id);
        }
    }
    for (uint32_t i = 0; i < worker_count; i++) {
        step.compared[i] = ARENA_ZEROS(arena, uint32_t, count);
    }
    check->stage = stage;
    uint32_t round = 0;
    do {
        step.sizes = stage_assign_owners(stage, step.subjects, arena);
        module_for_each_body_sized(after, step.sizes, search_subject, &step);
    } while (licence.knows_callers && round++ < MOST_REFERRALS && refer_to_callers(&step, arena));
    check->stage = NULL;
    module_for_each_body(&check->before, settle_credit, &step);
    return true;
}

CheckTotals check_totals(const Check *check) {
    CheckTotals totals = {0};
    for (FunctionId id = 0; id < check->credit_count; id++) {
        const Credit *const own = &check->credits[id];
        const Credit *credit = own;
        while (credit->twin != NO_INDEX) {
            credit = &check->credits[credit->twin];
        }
        if (!credit->is_dead) {
            totals.instruction_count += own->instruction_count;
            totals.compared += min_u32(own->instruction_count, credit->compared);
            totals.function_count += credit->compared != 0;
        }
    }
    return totals;
}
