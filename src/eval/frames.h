// The stack of a run, and how control moves: jumps, calls, returns and exceptions. Every loop that
// runs steps is built of these.
#ifndef EVAL_FRAMES_H
#define EVAL_FRAMES_H

#include "eval/routine.h"
#include "support/bits.h"

// Where the run is. It goes by value, so that it stays in registers.
typedef struct Cursor {
    const Step *next;
    Value *slots;
} Cursor;

// Empties the stack. Returns the call from which to enter the first routine: STEP_HALT follows it.
const Step *begin_run(Store *store);

// Calls from the step `call` of the top frame, with the arguments in place at `base`.
Cursor invoke(Store *store, FunctionInstance *callee, uint32_t base, const Step *call);

// `step` is in the top frame. Stops the store if nothing catches the exception.
Cursor throw_from(Store *store, const Step *step, Handle exception);

void grow_stack(Store *store, uint64_t size);

// Steps are charged a straight run at a time, when control leaves it.
static inline const Step *transfer(Store *store, const Step *from, const Step *to) {
    store_charge_steps(store, (uint64_t)(from - store->uncharged) + 1);
    store->uncharged = to;
    return to;
}

static inline Cursor continue_at(Store *store, const Step *next) {
    store->uncharged = next;
    return (Cursor){next, &store->stack.items[VECTOR_LAST(store->frames).base]};
}

// Downwards, or between ranges that do not overlap.
static inline void move_values(Value *target, const Value *source, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        target[i] = source[i];
    }
}

static inline Value *reserve_slots(Store *store, uint32_t base, uint32_t count) {
    if ((uint64_t)base + count >= store->stack.count) {
        grow_stack(store, (uint64_t)base + count + 1);
    }
    return &store->stack.items[base];
}

static inline void push_frame(Store *store, Frame frame) {
    if (store->frames.count > store->limits.call_depth) {
        store_stop(store, OUTCOME_OUT_OF_STACK, "call stack exhausted");
    }
    VECTOR_PUSH(store->arena, store->frames, frame);
}

// The arguments are in place at `base`.
static inline Cursor enter(Store *store, const Routine *routine, uint32_t base, const Step *call) {
    Value *const slots = reserve_slots(store, base, routine->slot_count);
    const uint32_t fresh = routine->local_count - routine->parameter_count;
    store_charge_steps(store, CALL_STEPS + routine->local_count / 4);
    memset(&slots[routine->parameter_count], 0, fresh * sizeof(Value));
    push_frame(store, (Frame){routine, call, base});
    store->uncharged = routine->steps;
    return (Cursor){routine->steps, slots};
}

static inline Value *reserve_call(Store *store, const DefinedType *signature, uint32_t base) {
    return reserve_slots(store, base,
                         max_u32(signature->parameters.count, signature->results.count));
}

// Returns where the arguments of a call are, and the step that it returns to. For a tail call that
// means leaving the top frame.
static inline Frame prepare_call(Store *store, const Step *step, const DefinedType *signature) {
    transfer(store, step, step);
    if (!step->is_tail_call) {
        return (Frame){NULL, step, VECTOR_LAST(store->frames).base + step->result};
    }
    const Frame left = VECTOR_POP(store->frames);
    Value *const slots = &store->stack.items[left.base];
    move_values(slots, &slots[step->result], signature->parameters.count);
    return left;
}

static inline Cursor leave(Store *store, const Step *step, Value *slots) {
    transfer(store, step, step);
    store_charge_steps(store, step->count);
    move_values(slots, &slots[step->a], step->count);
    return continue_at(store, VECTOR_POP(store->frames).call + 1);
}

static inline const Step *jump(Store *store, const Step *step, Value *slots) {
    if (step->count != 0) {
        store_charge_steps(store, step->count);
        move_values(&slots[step->result], &slots[step->a], step->count);
    }
    return transfer(store, step, step + step->distance);
}

static inline const Step *jump_if(Store *store, const Step *step, bool condition) {
    return condition ? transfer(store, step, step + step->distance) : step + 1;
}

static inline void check_numeric(Store *store, NumericOutcome outcome) {
    static const char *const reasons[] = {
        [NUMERIC_DIVIDE_BY_ZERO] = "integer divide by zero",
        [NUMERIC_OVERFLOW] = "integer overflow",
        [NUMERIC_INVALID_CONVERSION] = "invalid conversion to integer",
    };
    store_trap_if(store, outcome != NUMERIC_OK, reasons[outcome]);
    store_charge_steps(store, 2);
}

#endif
