// A call to an open function is run. Any other is one of three kinds, by its effects:
//
//   - One that may throw is an event, since no pass may drop it or move it past a write.
//   - One that only writes renews those regions, with a digest of all that it saw. So it shows at
//     the next event, and may change places with another that touches nothing of its own.
//   - Any other is a function of its arguments, which passes may drop, move or share.
#include "binary/hints.h"
#include "check/effects.h"
#include "check/trial.h"
#include "eval/heap.h"
#include "wasm/signature.h"

enum { SMALL_BODY = 160, LARGE_BODY = 16 * 1024, CALL_COST = 12 };

// What an exception has if no module declares its tag.
static const TagInstance FOREIGN_TAG = {.id = NO_INDEX};

const Body *trial_translate(Trial *trial, FunctionId function) {
    HashProbe probe = hash_table_probe(&trial->body_table, function);
    for (uint32_t index; hash_probe_next(&probe, &index);) {
        if (trial->bodies.items[index]->function == function) {
            return trial->bodies.items[index];
        }
    }
    const size_t size = trial->instance.module->functions.items[function].body.bytes.size;
    const bool is_owned =
        function == trial->subject || trial->stage->owners[function] == trial->subject;
    if (!is_owned && size > LARGE_BODY && trial->side == BEFORE) {
        store_stop(trial->store, OUTCOME_UNKNOWN, "too large to translate for each of its callers");
    }
    Arena *const arena = trial->store->arena;
    FunctionInstance own = *trial->instance.functions[function];
    own.instance = &trial->instance;
    Body *const body = ARENA_ARRAY(arena, Body, 1);
    *body = (Body){*routine_from_function(&own, MARKERS_STRETCHES), function,
                   is_owned || size <= SMALL_BODY, NULL};
    if (trial->journal != NULL) {
        body->marks = ARENA_ZEROS(arena, Mark, (size_t)2 * body->routine.step_count);
    }
    hash_probe_insert(&probe, trial->bodies.count);
    VECTOR_PUSH(arena, trial->bodies, body);
    return body;
}

typedef struct Callee {
    FunctionId function; // Or NO_INDEX.
    uint64_t name;       // The same for all calls that go to one function, or through one type.
    uint64_t target;     // Which function it is, where the name does not say.
    const DefinedType *signature;
    Traits effects;
} Callee;

static Callee direct_callee(const Trial *trial, FunctionId id) {
    const Stage *const stage = trial->stage;
    const bool is_removable =
        function_is_marked(&stage->modules[AFTER]->functions.items[id], HINT_REMOVABLE);
    const Traits effects = stage->effects != NULL && id < stage->modules[BEFORE]->functions.count
                               ? stage->effects[id]
                               : ANY_EFFECT;
    return (Callee){id, scramble(STEP_CALL, stage->twins[id]), 0,
                    trial->instance.functions[id]->signature, is_removable ? 0 : effects};
}

static Callee find_callee(Trial *trial, const Step *step, Value operand) {
    if (step->operation == STEP_CALL) {
        return direct_callee(trial, step->function->id);
    }
    const StoreType *const types = trial->store->types.items;
    if (step->operation == STEP_CALL_INDIRECT) {
        return (Callee){NO_INDEX,
                        scramble(scramble(STEP_CALL_INDIRECT, step->type), step->table->id),
                        operand.low, types[step->type].definition, ANY_EFFECT};
    }
    if (operand.low == 0) {
        trial_stumble(trial, OUTCOME_TRAP, "on null", (Demand){operand, 0, true});
    }
    if (handle_kind(operand.low) == HANDLE_FUNCTION) {
        return direct_callee(trial, handle_number(operand.low));
    }
    const StoreTypeId type = foreign_heap(operand.low);
    return (Callee){NO_INDEX, scramble(STEP_CALL_REF, type), operand.low, types[type].definition,
                    ANY_EFFECT};
}

static bool is_open(const Trial *trial, FunctionId id) {
    if (id == NO_INDEX) {
        return false;
    }
    bool is_found = bit_set_has(trial->stage->open, id);
    for (uint32_t i = 0; i < trial->also_open->count; i++) {
        is_found |= trial->also_open->items[i] == trial->stage->twins[id];
    }
    return is_found && stage_has_body(trial->stage, trial->side, id);
}

// If a call that has effects may go anyway, nothing after it is certain.
static void refuse_removable(const Trial *trial, const Callee *callee) {
    const Module *const module = trial->instance.module;
    if (trial->side == AFTER || !module->has_removable_calls ||
        (callee->effects == 0 && !is_open(trial, callee->function))) {
        return;
    }
    const Code *const code = &module->functions.items[trial_body(trial)->function].body;
    const Origin origin =
        origin_cursor_advance(&(OriginCursor){code, 0}, code->bytes.data + trial->stretch->bits);
    if (call_is_removable(module, callee->function, origin)) {
        store_stop(trial->store, OUTCOME_UNKNOWN, "a removable call");
    }
}

// Does what the callee does to the state, and returns the owner of the places of its results.
static uint64_t take_effect(Trial *trial, const Callee *callee, const Value *arguments) {
    State *const state = &trial->state;
    const TypeList types = callee->signature->parameters;
    const Traits effects = callee->effects;
    if ((effects & (WRITES_STORE | THROWS)) == 0) {
        uint64_t owner = scramble(callee->name, digest_values(trial, types, arguments, 0));
        for (Region region = 0; region < REGION_COUNT; region++) {
            owner = effects_touch(effects, region) ? scramble(owner, state->epochs[region]) : owner;
        }
        return owner;
    }
    uint64_t seen = 0;
    if ((effects & THROWS) != 0) {
        trial_record(trial, EVENT_CALL, callee->function, scramble(callee->name, callee->target),
                     types, arguments, effects);
    } else {
        seen = scramble(callee->name, digest_values(trial, types, arguments, effects));
        seen = scramble(seen, digest_state(trial, effects));
    }
    const uint64_t occasion = scramble(callee->name, state_count(state, callee->name));
    for (Region region = 0; region < REGION_COUNT; region++) {
        if (effects_write(effects, region)) {
            state_renew(state, region, occasion, seen);
        }
    }
    return occasion;
}

static void read_values(Trial *trial, TypeList types, uint64_t owner, Value *values) {
    for (uint32_t i = 0; i < types.count; i++) {
        values[i] =
            trial_read(trial, (Place){REGION_FIXED, trial_type(trial, types.items[i]), owner, i});
    }
}

// The decision belongs to the innermost call that has a handler, from `step` of the top frame out.
static void note_chance_to_throw(const Trial *trial, const Step *step, uint64_t key, bool throws) {
    const Store *const store = trial->store;
    uint32_t frame = store->frames.count - 1;
    for (; frame != 0 && step->handler == NO_INDEX; frame--) {
        step = store->frames.items[frame].call;
    }
    if (frame != 0) {
        Journal *const journal = trial->journal;
        const Body *const body = (const Body *)store->frames.items[frame].routine;
        if (throws) {
            journal_visit(journal, body_mark(body, step, true));
        } else {
            VECTOR_PUSH(journal->arena, journal->decisions, (Decision){body, step, {key, 0}, 1, 0});
        }
    }
}

// A call throws only if the world has chosen a tag for it. Returns the exception, or null.
static Handle exception_of(Trial *trial, uint64_t occasion, const Step *call) {
    const uint64_t key = scramble(occasion, STEP_THROW);
    const Cell *const chosen = state_find(&trial->state, key);
    if (trial->journal != NULL) {
        note_chance_to_throw(trial, call, key, chosen != NULL);
    }
    if (chosen == NULL) {
        return 0;
    }
    const TagInstance *const tag =
        chosen->base.low == NO_INDEX ? &FOREIGN_TAG : trial->instance.tags[chosen->base.low];
    Value *const payload = ARENA_ARRAY(trial->store->arena, Value, tag->payload.count);
    read_values(trial, tag->payload, key, payload);
    return exception_create(trial->store, tag, payload);
}

Cursor trial_call(Trial *trial, const Step *step, Value *slots) {
    Store *const store = trial->store;
    const Callee callee = find_callee(trial, step, slots[step->a]);
    refuse_removable(trial, &callee);
    const Frame frame = prepare_call(store, step, callee.signature);
    if (is_open(trial, callee.function)) {
        return enter(store, &trial_translate(trial, callee.function)->routine, frame.base,
                     frame.call);
    }
    store_charge_steps(store, CALL_COST);
    Value *const values = reserve_call(store, callee.signature, frame.base);
    const uint64_t owner = take_effect(trial, &callee, values);
    const Handle exception =
        (callee.effects & THROWS) != 0 ? exception_of(trial, owner, frame.call) : 0;
    if (exception != 0) {
        return throw_from(store, frame.call, exception);
    }
    read_values(trial, callee.signature->results, owner, values);
    return continue_at(store, frame.call + 1);
}

Cursor trial_throw_reference(Trial *trial, const Step *step, Handle exception) {
    Store *const store = trial->store;
    return throw_from(store, transfer(store, step, step),
                      handle_kind(exception) == HANDLE_HOST
                          ? exception_create(store, &FOREIGN_TAG, NULL)
                          : exception);
}

// Alignment is only a hint, a type may go by several ids, and labels change.
static uint64_t name_of(const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    if (opcode_resumes(opcode)) {
        return scramble(opcode, instruction->resume.tag);
    }
    const uint32_t index = instruction_table[opcode].immediate == IMMEDIATE_ACCESS
                               ? instruction->access.memory
                           : instruction_names(opcode, SPACE_TYPE) ? 0
                                                                   : instruction->index;
    return scramble(scramble(opcode, index), instruction->second);
}

void trial_abstract(Trial *trial, const Instruction *instruction, Value *operands) {
    Signature signature;
    instruction_signature(trial->instance.module, instruction, TYPE_NONE, &signature);
    ValueType *const types =
        ARENA_ARRAY(trial->store->arena, ValueType, signature_operand_count(&signature));
    const DefinedType type = {.parameters = {types, signature_operand_count(&signature)}};
    for (uint32_t i = 0; i < type.parameters.count; i++) {
        types[i] = signature_operand(&signature, i);
    }
    const Callee callee = {NO_INDEX, name_of(instruction), 0, &type,
                           instruction_table[instruction->opcode].traits & ANY_EFFECT};
    store_charge_steps(trial->store, CALL_COST);
    read_values(trial, signature.results, take_effect(trial, &callee, operands), operands);
}
