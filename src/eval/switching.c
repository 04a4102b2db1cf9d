// There is only one stack. A continuation runs on top of its `resume` as a callee would, and
// suspending copies its frames out.
#include "eval/switching.h"

#include "eval/heap.h"
#include "wasm/signature.h"

struct Continuation {
    FunctionInstance *function; // Until it has started.
    const Step *suspension;     // After that: where its top frame stopped.
    Frame *frames;              // Their bases count from the first.
    uint32_t frame_count;
    Value *slots;
    uint32_t slot_count;
    uint32_t next_argument; // The slot that it goes to.
};

static Value *operands_of(const Store *store, const Step *step) {
    return &store->stack.items[VECTOR_LAST(store->frames).base + step->result];
}

// Of the operands under the continuation, or of all those of a `suspend`.
static uint32_t argument_count(const Step *step) {
    Signature signature;
    instruction_signature(step->instance->module, step->instruction, TYPE_NONE, &signature);
    return signature_operand_count(&signature) - (step->instruction->opcode != OP_SUSPEND);
}

static Continuation *allocate(Store *store, uint32_t frame_count, uint32_t slot_count) {
    store_charge_bytes(store, sizeof(Continuation) + frame_count * sizeof(Frame) +
                                  slot_count * sizeof(Value));
    const Continuation made = {.frames = ARENA_ARRAY(store->arena, Frame, frame_count),
                               .frame_count = frame_count,
                               .slots = ARENA_ZEROS(store->arena, Value, slot_count),
                               .slot_count = slot_count};
    return ARENA_COPY(store->arena, Continuation, &made, 1);
}

static Continuation *consume(Store *store, Value reference) {
    store_trap_if(store, reference.low == 0, "null continuation reference");
    Object *const object = store_object(store, reference.low);
    Continuation *const continuation = object->continuation;
    store_trap_if(store, continuation == NULL, "continuation already consumed");
    object->continuation = NULL;
    return continuation;
}

static void bind(Continuation *continuation, const Value *arguments, uint32_t count) {
    move_values(&continuation->slots[continuation->next_argument], arguments, count);
    continuation->next_argument += count;
}

// Continuations cannot be cast, so any continuation type serves for the object.
static Value publish(Store *store, const Step *step, Continuation *continuation) {
    return (Value){
        continuation_create(store, step->instance->types[step->instruction->index], continuation),
        0};
}

// Leaving and entering

static const Step *find_clause(const Step *call, uint16_t operation, const TagInstance *tag) {
    if (call->operation != STEP_SWITCHING) {
        return NULL;
    }
    for (const Step *step = call + 2; step != call + 1 + call[1].distance; step++) {
        if (step->operation == operation && step->tag == tag) {
            return step;
        }
    }
    return NULL;
}

typedef struct Suspension {
    const Step *resume; // In the frame that is now on top.
    const Step *clause;
    Value continuation;
} Suspension;

// Takes off all the frames above the innermost `resume` that has such a clause.
static Suspension suspend(Store *store, const Step *step, uint16_t operation, uint64_t tag) {
    const Frame top = VECTOR_LAST(store->frames);
    uint32_t first = store->frames.count;
    const Step *clause = NULL;
    while (clause == NULL) {
        store_trap_if(store, --first == 0, "unhandled tag");
        store_charge_steps(store, CALL_STEPS);
        clause = find_clause(store->frames.items[first].call, operation, step->instance->tags[tag]);
    }
    const Frame bottom = store->frames.items[first];
    Continuation *const left = allocate(store, store->frames.count - first,
                                        top.base + top.routine->slot_count - bottom.base);
    for (uint32_t i = 0; i < left->frame_count; i++) {
        left->frames[i] = store->frames.items[first + i];
        left->frames[i].base -= bottom.base;
    }
    move_values(left->slots, &store->stack.items[bottom.base], left->slot_count);
    left->suspension = step;
    left->next_argument = top.base - bottom.base + step->result;
    store->frames.count = first;
    return (Suspension){bottom.call, clause, publish(store, bottom.call, left)};
}

// Goes on with the continuation under a `resume` of the top frame, or throws in it.
static Cursor enter_continuation(Store *store, const Step *resume, const Continuation *continuation,
                                 Handle exception) {
    const uint32_t base = VECTOR_LAST(store->frames).base + resume->result;
    store_charge_steps(store, continuation->slot_count);
    move_values(reserve_slots(store, base, continuation->slot_count), continuation->slots,
                continuation->slot_count);
    for (uint32_t i = 0; i < continuation->frame_count; i++) {
        const Frame frame = continuation->frames[i];
        push_frame(store, (Frame){frame.routine, i == 0 ? resume : frame.call, base + frame.base});
    }
    const bool has_started = continuation->function == NULL;
    if (exception != 0) {
        return throw_from(store, has_started ? continuation->suspension : resume, exception);
    }
    return has_started ? continue_at(store, continuation->suspension + 1)
                       : invoke(store, continuation->function, base, resume);
}

// The instructions

static Continuation *make_fresh(Store *store, Handle function) {
    store_trap_if(store, function == 0, "null function reference");
    FunctionInstance *const callee = store_function(store, function);
    Continuation *const fresh = allocate(store, 0, callee->signature->parameters.count);
    fresh->function = callee;
    return fresh;
}

static Cursor run_suspend(Store *store, const Step *step, const Value *payload, uint32_t count) {
    const Suspension suspension = suspend(store, step, STEP_ON_SUSPEND, step->instruction->index);
    Value *const received = operands_of(store, suspension.clause);
    move_values(received, payload, count);
    received[count] = suspension.continuation;
    return continue_at(store, suspension.clause + 1);
}

Cursor switching_execute(Store *store, const Step *step) {
    transfer(store, step, step);
    store_charge_reach(store);
    const Instruction *const instruction = step->instruction;
    Value *const operands = operands_of(store, step);
    const uint32_t count = argument_count(step);
    if (instruction->opcode == OP_SUSPEND) {
        return run_suspend(store, step, operands, count);
    }
    Continuation *const target = instruction->opcode == OP_CONT_NEW
                                     ? make_fresh(store, operands[0].low)
                                     : consume(store, operands[count]);
    switch (instruction->opcode) {
    case OP_RESUME:
        bind(target, operands, count);
        return enter_continuation(store, step, target, 0);
    case OP_RESUME_THROW: {
        const TagInstance *const tag = step->instance->tags[instruction->resume.tag];
        return enter_continuation(store, step, target, exception_create(store, tag, operands));
    }
    case OP_RESUME_THROW_REF:
        store_trap_if(store, operands[0].low == 0, "null exception reference");
        return enter_continuation(store, step, target, operands[0].low);
    case OP_SWITCH: {
        bind(target, operands, count);
        const Suspension suspension = suspend(store, step, STEP_ON_SWITCH, instruction->second);
        bind(target, &suspension.continuation, 1);
        return enter_continuation(store, suspension.resume, target, 0);
    }
    default:
        bind(target, operands, count);
        operands[0] = publish(store, step, target);
        return continue_at(store, step + 1);
    }
}
