// The interpreter's steps once more, over a world in place of a store, and keeping a journal.
#include "check/trial.h"

#include "check/effects.h"
#include "eval/heap.h"
#include "wasm/numeric_floats.h"

enum {
    LEAST_PATIENCE = 250,
    MOST_ACCESSES = 1 << 12,
    LARGEST_DRAWN_SIZE = 64,
    LARGEST_TOLERATED_SIZE = 4096,
    REMEDIAL_SIZE = 3,
    ENDING_FUEL = 1 << 20,
    VECTOR_COST = 10
};

static const StoreLimits LIMITS = {.call_depth = 1000, .bytes = 16 << 20};

void trial_prepare(Trial *trial, const Stage *stage, StageSide side, FunctionId subject,
                   Arena *arena) {
    *trial = (Trial){.stage = stage,
                     .side = side,
                     .subject = subject,
                     .store = store_create(arena, LIMITS),
                     .instance = *stage->instances[side],
                     .body_table = hash_table_make(arena, 0),
                     .state = {.arena = arena, .pointer_mask = stage->pointer_mask}};
    trial->store->types = stage->store->types;
    trial->instance.store = trial->store;
    trial_attach_memories(trial);
}

void trial_stumble(Trial *trial, Outcome outcome, const char *reason, Demand remedy) {
    if (trial->journal != NULL) {
        trial->journal->obstacle = body_mark(trial_body(trial), trial->step, false);
        trial->journal->remedy = remedy;
    }
    store_stop(trial->store, outcome, reason);
}

void trial_require_small(Trial *trial, Value size) {
    if (size.low > LARGEST_DRAWN_SIZE && journal_term_of(trial->journal, size) != NO_TERM &&
        (size.low > LARGEST_TOLERATED_SIZE ||
         body_mark(trial_body(trial), trial->step, false)->remedies < 2)) {
        trial_stumble(trial, OUTCOME_UNKNOWN, "a large size", (Demand){size, REMEDIAL_SIZE, false});
    }
}

void trial_note_access(const Trial *trial, Access access) {
    Journal *const journal = trial->journal;
    if (journal_term_of(journal, access.address) != NO_TERM &&
        journal->accesses.count < MOST_ACCESSES) {
        access.mark = body_mark(trial_body(trial), trial->step, true);
        VECTOR_PUSH(journal->arena, journal->accesses, access);
    }
}

// Operators

static void check_operator(Trial *trial, const Step *step, NumericOutcome outcome, Value a,
                           Value b) {
    if (outcome != NUMERIC_OK) {
        trial->step = step;
        trial_stumble(trial, OUTCOME_TRAP, "in arithmetic",
                      outcome == NUMERIC_DIVIDE_BY_ZERO ? (Demand){b, 0, true}
                                                        : (Demand){a, 0, false});
    }
}

// Under `--fast-math` the bits of such a NaN are free, and with them all that follows.
static void refuse_nan(const Trial *trial, uint64_t bits) {
    if (bits == F64_CANONICAL_NAN || (uint32_t)bits == F32_CANONICAL_NAN ||
        bits >> 32 == F32_CANONICAL_NAN) {
        store_stop(trial->store, OUTCOME_UNKNOWN, "a NaN");
    }
}

static bool is_float_arithmetic(Opcode opcode) {
    return (opcode >= OP_F32_ADD && opcode <= OP_F32_DIV) ||
           (opcode >= OP_F64_ADD && opcode <= OP_F64_DIV);
}

// Arithmetic with 0 or 1 looks like an identity, but for a signalling NaN it is none.
static void note_identity(const Trial *trial, const Step *step, Opcode opcode, Value a, Value b) {
    Journal *const journal = trial->journal;
    const bool is_double = opcode >= OP_F64_ADD;
    const uint64_t fixed = a.high == NO_TERM ? a.low : b.low;
    const double magnitude = fabs(is_double ? f64_value(fixed) : f32_value(fixed));
    if ((a.high == NO_TERM) != (b.high == NO_TERM) && (magnitude == 0 || magnitude == 1) &&
        journal->strains.count < MOST_ACCESSES) {
        const uint64_t nan = (is_double ? f64_result(INFINITY) : f32_result(INFINITY)) | 1;
        VECTOR_PUSH(journal->arena, journal->strains,
                    (Strain){{a.high == NO_TERM ? b : a, nan, false},
                             body_mark(trial_body(trial), step, true)});
    }
}

static bool watches_nans(const Trial *trial) {
    return trial->stage->licence.fast_math && trial->side == BEFORE;
}

static void compute_vector(const Trial *trial, const Instruction *instruction, Value *operands) {
    store_charge_steps(trial->store, VECTOR_COST);
    numeric_evaluate(instruction, operands, operands);
    if (watches_nans(trial)) {
        refuse_nan(trial, operands[0].low);
        refuse_nan(trial, operands[0].high);
    }
}

static void use_string(const Trial *trial, const Instruction *instruction, Value *operands) {
    if (instruction->opcode != OP_STRING_CONST ||
        trial->instance.strings[instruction->index] == 0) {
        store_stop(trial->store, OUTCOME_UNKNOWN, "an instruction on strings");
    }
    operands[0] = (Value){trial->instance.strings[instruction->index], NO_TERM};
}

// The journal

static void pass_stretch(Trial *trial, const Step *step) {
    Journal *const journal = trial->journal;
    trial->stretch = step;
    if (journal == NULL) {
        return;
    }
    if (journal_visit(journal, body_mark(trial_body(trial), step, false)) == 1) {
        journal->fuel_at_news = trial->store->steps_left;
        journal->cycle = (Cycle){0};
    } else if (journal->fuel_at_news - trial->store->steps_left > (int64_t)LEAST_PATIENCE
                                                                      << journal->cycle.patience) {
        journal->has_stalled = true;
        journal->obstacle = body_mark(trial_body(trial), step, false);
        store_stop(trial->store, OUTCOME_OUT_OF_STEPS, "a long loop");
    }
}

// The mark of the way that it went is one of those of `marked`.
static void decide(const Trial *trial, const Step *step, Value value, const Step *marked,
                   bool is_second) {
    Journal *const journal = trial->journal;
    if (journal == NULL) {
        return;
    }
    const Body *const body = trial_body(trial);
    const uint32_t visit = journal_visit(journal, body_mark(body, marked, is_second));
    if (visit <= VISITS_RECORDED) {
        VECTOR_PUSH(journal->arena, journal->decisions,
                    (Decision){body, step, value, visit, journal->conditions.count});
    }
    journal_require(journal, value, step->operation == STEP_JUMP_TABLE ? step->count : 1);
}

// Returns `to`.
static const Step *note_jump(const Trial *trial, const Step *from, const Step *to) {
    if (to > from || trial->journal == NULL) {
        return to;
    }
    Cycle *const cycle = &trial->journal->cycle;
    const uint32_t depth = trial->store->frames.count;
    if (cycle->body == NULL || depth < cycle->depth) {
        *cycle = (Cycle){trial_body(trial), to, from, depth, cycle->patience};
    } else if (cycle->body == trial_body(trial)) {
        cycle->first = to < cycle->first ? to : cycle->first;
        cycle->last = from > cycle->last ? from : cycle->last;
    }
    cycle->patience =
        (uint8_t)max_u32(cycle->patience, body_mark(trial_body(trial), from, false)->patience);
    return to;
}

static const Step *branch(const Trial *trial, const Step *step, Value condition) {
    decide(trial, step, condition, step, condition.low != 0);
    const bool is_taken = (condition.low != 0) == (step->operation == STEP_JUMP_IF);
    return note_jump(trial, step, jump_if(trial->store, step, is_taken));
}

// Cases with one target share a mark. An index with its top bit set has the table's own too.
static const Step *branch_by_table(const Trial *trial, const Step *step, Value index) {
    const Step *const jump = step + 1 + min_u32((uint32_t)index.low, step->count);
    decide(trial, step, index, jump + jump->distance, true);
    if (trial->journal != NULL && index.low > INT32_MAX) {
        journal_visit(trial->journal, body_mark(trial_body(trial), step, true));
    }
    return transfer(trial->store, step, jump);
}

// Runs any step but an operator or a copy.
static Cursor execute(Trial *trial, const Step *step, Value *slots) {
    Store *const store = trial->store;
    Value *const result = &slots[step->result];
    const Value a = slots[step->a];
    trial->step = step;
    switch (step->operation) {
    case STEP_SELECT:
        decide(trial, step, a, step, a.low != 0);
        result[0] = result[a.low == 0];
        break;
    case STEP_GLOBAL_GET:
        *result = trial_get_global(trial, step->global);
        break;
    case STEP_GLOBAL_SET:
        trial_set_global(trial, step->global, a);
        break;
    case STEP_LOAD8:
    case STEP_LOAD16:
    case STEP_LOAD32:
    case STEP_LOAD64:
        *result = trial_load(trial, step, a, 1U << (step->operation - STEP_LOAD8));
        break;
    case STEP_STORE8:
    case STEP_STORE16:
    case STEP_STORE32:
    case STEP_STORE64:
        trial_store(trial, step, a, 1U << (step->operation - STEP_STORE8), slots[step->b]);
        break;
    case STEP_JUMP:
        return (Cursor){note_jump(trial, step, jump(store, step, slots)), slots};
    case STEP_JUMP_IF:
    case STEP_JUMP_UNLESS:
        return (Cursor){branch(trial, step, a), slots};
    case STEP_JUMP_TABLE:
        return (Cursor){branch_by_table(trial, step, a), slots};
    case STEP_RETURN:
        return leave(store, step, slots);
    case STEP_CALL:
    case STEP_CALL_INDIRECT:
    case STEP_CALL_REF:
        return trial_call(trial, step, slots);
    case STEP_THROW:
        return throw_from(store, transfer(store, step, step),
                          exception_create(store, step->tag, result));
    case STEP_THROW_REF:
        return trial_throw_reference(trial, step, a.low);
    case STEP_NUMERIC:
        compute_vector(trial, step->instruction, result);
        break;
    case STEP_MEMORY:
        trial_use_memory(trial, step->instruction, result);
        break;
    case STEP_TABLE:
        trial_use_table(trial, step->instruction, result);
        break;
    case STEP_HEAP:
        trial_use_heap(trial, step->instruction, result);
        break;
    case STEP_SWITCHING: // The other stack is part of the world, so no handler runs.
        trial_abstract(trial, step->instruction, result);
        break;
    case STEP_STRING:
        use_string(trial, step->instruction, result);
        break;
    default:
        trial->stretch = NULL; // All of it has run.
        store_stop(store, OUTCOME_TRAP, "at unreachable");
    }
    return (Cursor){step + 1, slots};
}

#define UNARY(name, value) OPERATOR(OP_##name, OP_##name, (void)0, (void)0, value)
#define CHECKED_UNARY(name, outcome, value)                                                        \
    OPERATOR(OP_##name, OP_##name, (void)0, CHECK(outcome), value)
#define BINARY(name, value) BOTH_FORMS(OP_##name, (void)0, value)
#define CHECKED_BINARY(name, outcome, value) BOTH_FORMS(OP_##name, CHECK(outcome), value)
#define CHECK(outcome) check_operator(trial, step, outcome, left, right)
#define BOTH_FORMS(opcode, check, value)                                                           \
    OPERATOR(opcode, opcode, right = cursor.slots[step->b], check, value)                          \
    OPERATOR(STEP_WITH_CONSTANT + (opcode), opcode, right.low = step->bits, check, value)
#define OPERATOR(operation, its_opcode, fetch, check, value)                                       \
    case (operation):                                                                              \
        (fetch), b = right.low, (check), bits = (value), opcode = (its_opcode);                    \
        break;

static void run(Trial *trial, Cursor cursor) {
    Journal *const journal = trial->journal;
    const bool refuses_nans = watches_nans(trial);
    for (;;) {
        const Step *const step = cursor.next++;
        const Value left = cursor.slots[step->a];
        const uint64_t a = left.low;
        Value right = {0, NO_TERM};
        uint64_t b = 0;
        uint64_t bits = 0;
        Opcode opcode = OP_NOP;
        switch (step->operation) {
#include "wasm/numeric_scalars.def"
        case STEP_CONSTANT:
            cursor.slots[step->result] = (Value){step->bits, NO_TERM};
            continue;
        case STEP_COPY:
        case STEP_MOVE:
            cursor.slots[step->result] = left;
            continue;
        case STEP_STRETCH:
            pass_stretch(trial, step);
            continue;
        case STEP_HALT:
            return;
        default:
            cursor = execute(trial, step, cursor.slots);
            continue;
        }
        cursor.slots[step->result] = journal_derive(journal, opcode, left, right, bits);
        if (refuses_nans) {
            refuse_nan(trial, bits);
        } else if (is_float_arithmetic(opcode) && journal != NULL) {
            note_identity(trial, step, opcode, left, right);
        }
    }
}

static const DefinedType *subject_type(const Trial *trial) {
    return trial->instance.functions[trial->subject]->signature;
}

static void run_from_start(void *state) {
    Trial *const trial = state;
    const TypeList parameters = subject_type(trial)->parameters;
    const Step *const root = begin_run(trial->store);
    Value *const arguments = reserve_call(trial->store, subject_type(trial), 0);
    for (uint32_t i = 0; i < parameters.count; i++) {
        arguments[i] =
            trial_read(trial, (Place){REGION_FIXED, trial_type(trial, parameters.items[i]), 0, i});
    }
    run(trial, enter(trial->store, &trial_translate(trial, trial->subject)->routine, 0, root));
}

// A trap may leave some of its stretch undone, which must then not count.
static void forget_last_stretch(const Trial *trial) {
    Journal *const journal = trial->journal;
    if (journal != NULL && trial->stretch != NULL && trial->store->frames.count > 1) {
        const Mark *const mark = body_mark(trial_body(trial), trial->stretch, false);
        for (uint32_t i = journal->trail.count; mark->visits == 1 && i-- > 0;) {
            if (journal->trail.items[i] == mark) {
                journal->trail.count = i;
                return;
            }
        }
    }
}

static void record_ending(void *state) {
    static const ValueType exception_type = TYPE_EXNREF;
    Trial *const trial = state;
    const Store *const store = trial->store;
    if (store->outcome == OUTCOME_OK) {
        trial_record(trial, EVENT_RETURN, NO_INDEX, 0, subject_type(trial)->results,
                     store->stack.items, ANY_EFFECT);
    } else if (store->outcome == OUTCOME_EXCEPTION) {
        trial_record(trial, EVENT_THROW, NO_INDEX, 0, (TypeList){&exception_type, 1},
                     &(Value){store->exception, NO_TERM}, ANY_EFFECT);
    } else if (store->outcome == OUTCOME_TRAP &&
               !(trial->side == BEFORE && trial->stage->licence.traps_never_happen)) {
        forget_last_stretch(trial);
        trial_record(trial, EVENT_TRAP, NO_INDEX, 0, (TypeList){NULL, 0}, NULL, ANY_EFFECT);
    }
}

static void journal_reset(Journal *journal, uint64_t fuel) {
    journal->run++;
    journal->terms.count = 0;
    journal_add(journal, (Term){0});
    memset(journal->field_terms, 0, sizeof journal->field_terms);
    journal->trail.count = 0;
    journal->decisions.count = 0;
    journal->conditions.count = 0;
    journal->accesses.count = 0;
    journal->strains.count = 0;
    journal->has_written_import = false;
    journal->first_new_term = NO_TERM;
    journal->fuel_at_news = (int64_t)fuel;
    journal->cycle = (Cycle){0};
    journal->obstacle = NULL;
    journal->has_stalled = false;
}

Outcome trial_run(Trial *trial, const World *world, uint64_t fuel, uint32_t event_limit) {
    Store *const store = trial->store;
    state_reset(&trial->state, world);
    if (trial->journal != NULL) {
        journal_reset(trial->journal, fuel);
    }
    const uint32_t choice_count = trial->state.cells.count;
    trial->publications.count = 0;
    trial->published_count = 0;
    trial->events.count = 0;
    trial->event_limit = event_limit;
    store->objects.count = 0;
    store->bytes_used = 0;
    store->steps_left = (int64_t)fuel;
    const Outcome outcome = store_guard(store, run_from_start, trial);
    store->steps_left += ENDING_FUEL;
    const Outcome ending = store_guard(store, record_ending, trial);
    trial->steps_taken = fuel + ENDING_FUEL - (uint64_t)store->steps_left + choice_count;
    return ending == OUTCOME_OK || ending == OUTCOME_PAUSED ? outcome : OUTCOME_UNKNOWN;
}
