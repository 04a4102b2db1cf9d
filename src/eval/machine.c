#include "eval/machine.h"

#include "eval/heap.h"
#include "eval/memory.h"
#include "eval/routine.h"
#include "eval/strings.h"
#include "eval/table.h"
#include "wasm/numeric_floats.h"

enum { LARGEST_STACK = 1 << 22 }; // In slots.

// Where the run is. It goes by value, so that it stays in registers.
typedef struct Cursor {
    const Step *next;
    Value *slots;
} Cursor;

// The frame under a run.
static const Step root_steps[] = {{.operation = STEP_CALL, .handler = NO_INDEX},
                                  {.operation = STEP_HALT}};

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

static void grow_stack(Store *store, uint64_t size) {
    if (size > LARGEST_STACK) {
        store_stop(store, OUTCOME_OUT_OF_STACK, "call stack exhausted");
    }
    const uint32_t more = (uint32_t)size - store->stack.count;
    VECTOR_RESERVE(store->arena, store->stack, more);
    memset(&store->stack.items[store->stack.count], 0, more * sizeof(Value));
    store->stack.count += more;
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

static Cursor catch_exception(Store *store, const Handler *handler, Handle exception) {
    const Cursor cursor =
        continue_at(store, &VECTOR_LAST(store->frames).routine->steps[handler->target]);
    const Object *const object = store_object(store, exception);
    cursor.slots[handler->slot].low = exception;
    for (uint32_t i = 0; handler->tag != NULL && i < object->length; i++) {
        cursor.slots[handler->slot + 1 + i] = object_get(object, i);
    }
    return cursor;
}

// `step` is in the top frame.
static Cursor throw_from(Store *store, const Step *step, Handle exception) {
    store_trap_if(store, exception == 0, "null exception reference");
    const TagInstance *const tag = store_object(store, exception)->tag;
    for (; store->frames.count != 0; step = VECTOR_POP(store->frames).call) {
        for (uint32_t next = step->handler; next != NO_INDEX;) {
            const Handler *const handler = &VECTOR_LAST(store->frames).routine->handlers[next];
            store_charge_steps(store, 1);
            if (handler->target != NO_INDEX && (handler->tag == NULL || handler->tag == tag)) {
                return catch_exception(store, handler, exception);
            }
            next = handler->next;
        }
    }
    store->exception = exception;
    store_stop(store, OUTCOME_EXCEPTION, "uncaught exception");
}

static Value *reserve_call(Store *store, const FunctionInstance *callee, uint32_t base) {
    const DefinedType *const signature = callee->signature;
    return reserve_slots(store, base,
                         max_u32(signature->parameters.count, signature->results.count));
}

// Calls from the step `call` of the top frame, with the arguments in place at `base`.
static Cursor invoke(Store *store, FunctionInstance *callee, uint32_t base, const Step *call) {
    while (callee->import != NULL) {
        store_charge_steps(store, CALL_STEPS);
        const HostReply reply =
            callee->host(callee->host_state, callee, reserve_call(store, callee, base));
        if (reply.exception != 0) {
            return throw_from(store, call, reply.exception);
        }
        if (reply.tail_call == NULL) {
            return continue_at(store, call + 1);
        }
        callee = reply.tail_call;
        if (reply.passes_zeros) {
            memset(reserve_call(store, callee, base), 0,
                   callee->signature->parameters.count * sizeof(Value));
        }
    }
    if (callee->routine == NULL) {
        callee->routine = routine_from_function(callee, false);
    }
    return enter(store, callee->routine, base, call);
}

static Cursor call(Store *store, const Step *step, FunctionInstance *callee) {
    transfer(store, step, step);
    if (!step->is_tail_call) {
        return invoke(store, callee, VECTOR_LAST(store->frames).base + step->result, step);
    }
    const Frame left = VECTOR_POP(store->frames);
    Value *const slots = &store->stack.items[left.base];
    move_values(slots, &slots[step->result], callee->signature->parameters.count);
    return invoke(store, callee, left.base, left.call);
}

static inline Cursor leave(Store *store, const Step *step, Value *slots) {
    transfer(store, step, step);
    store_charge_steps(store, step->count);
    move_values(slots, &slots[step->a], step->count);
    return continue_at(store, VECTOR_POP(store->frames).call + 1);
}

static FunctionInstance *indirect_callee(Store *store, const Step *step, uint64_t index) {
    store_trap_if(store, index >= step->table->elements.count, "undefined element");
    const Handle handle = step->table->elements.items[index];
    store_trap_if(store, handle == 0, "uninitialized element");
    FunctionInstance *const callee = store_function(store, handle);
    store_charge_steps(store, callee->signature->depth);
    store_trap_if(store, !store_is_subtype(store, callee->type, step->type),
                  "indirect call type mismatch");
    return callee;
}

static FunctionInstance *referenced_callee(Store *store, Handle handle) {
    store_trap_if(store, handle == 0, "null function reference");
    return store_function(store, handle);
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

static inline void select_value(Value *arms, uint64_t condition) {
    if (condition == 0) {
        arms[0] = arms[1];
    }
}

static void pass_checkpoint(Store *store, const Step *step) {
    store->checkpoint = (uint32_t)step->bits;
    if (store->checkpoint == store->pause) {
        store_stop(store, OUTCOME_PAUSED, "paused");
    }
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

static inline void load(Store *store, const Step *step, Value *slots, uint32_t size) {
    const uint64_t address = effective_address(slots[step->a].low, step->bits);
    slots[step->result].low = memory_load(store, step->memory, address, size);
}

static inline void save(Store *store, const Step *step, const Value *slots, uint32_t size) {
    const uint64_t address = effective_address(slots[step->a].low, step->bits);
    memory_store(store, step->memory, address, size, slots[step->b].low);
}

#define UNARY(name, value) OPERATOR(OP_##name, (void)0, (void)0, value)
#define CHECKED_UNARY(name, outcome, value)                                                        \
    OPERATOR(OP_##name, (void)0, check_numeric(store, outcome), value)
#define BINARY(name, value) BOTH_FORMS(OP_##name, (void)0, value)
#define CHECKED_BINARY(name, outcome, value)                                                       \
    BOTH_FORMS(OP_##name, check_numeric(store, outcome), value)
#define BOTH_FORMS(opcode, check, value)                                                           \
    OPERATOR(opcode, b = slots[step->b].low, check, value)                                         \
    OPERATOR(STEP_WITH_CONSTANT + (opcode), b = step->bits, check, value)
#define OPERATOR(operation, fetch, check, value)                                                   \
    case (operation):                                                                              \
        (fetch), (check), slots[step->result].low = (value);                                       \
        break;

static void run(Store *store, Cursor cursor) {
    for (;;) {
        const Step *const step = cursor.next++;
        Value *const slots = cursor.slots;
        const uint64_t a = slots[step->a].low;
        uint64_t b = 0;
        switch (step->operation) {
#include "wasm/numeric_scalars.def"
        case STEP_CONSTANT:
            slots[step->result].low = step->bits;
            break;
        case STEP_COPY:
            slots[step->result].low = a;
            break;
        case STEP_MOVE:
            slots[step->result] = slots[step->a];
            break;
        case STEP_SELECT:
            select_value(&slots[step->result], a);
            break;
        case STEP_GLOBAL_GET:
            slots[step->result] = step->global->value;
            break;
        case STEP_GLOBAL_SET:
            step->global->value = slots[step->a];
            break;
        case STEP_LOAD8:
            load(store, step, slots, 1);
            break;
        case STEP_LOAD16:
            load(store, step, slots, 2);
            break;
        case STEP_LOAD32:
            load(store, step, slots, 4);
            break;
        case STEP_LOAD64:
            load(store, step, slots, 8);
            break;
        case STEP_STORE8:
            save(store, step, slots, 1);
            break;
        case STEP_STORE16:
            save(store, step, slots, 2);
            break;
        case STEP_STORE32:
            save(store, step, slots, 4);
            break;
        case STEP_STORE64:
            save(store, step, slots, 8);
            break;
        case STEP_JUMP:
            cursor.next = jump(store, step, slots);
            break;
        case STEP_JUMP_IF:
            cursor.next = jump_if(store, step, a != 0);
            break;
        case STEP_JUMP_UNLESS:
            cursor.next = jump_if(store, step, a == 0);
            break;
        case STEP_JUMP_TABLE:
            cursor.next = transfer(store, step, step + 1 + min_u32((uint32_t)a, step->count));
            break;
        case STEP_RETURN:
            cursor = leave(store, step, slots);
            break;
        case STEP_CALL:
            cursor = call(store, step, step->function);
            break;
        case STEP_CALL_INDIRECT:
            cursor = call(store, step, indirect_callee(store, step, a));
            break;
        case STEP_CALL_REF:
            cursor = call(store, step, referenced_callee(store, a));
            break;
        case STEP_THROW:
            cursor = throw_from(store, transfer(store, step, step),
                                exception_create(store, step->tag, &slots[step->result]));
            break;
        case STEP_THROW_REF:
            cursor = throw_from(store, transfer(store, step, step), a);
            break;
        case STEP_NUMERIC:
            store_charge_steps(store, VECTOR_STEPS);
            numeric_evaluate(step->instruction, &slots[step->result], &slots[step->result]);
            break;
        case STEP_MEMORY:
            store_charge_steps(store, GENERAL_STEPS);
            memory_execute(step->instance, step->instruction, &slots[step->result]);
            break;
        case STEP_TABLE:
            store_charge_reach(store);
            table_execute(step->instance, step->instruction, &slots[step->result]);
            break;
        case STEP_HEAP:
            store_charge_reach(store);
            heap_execute(step->instance, step->instruction, &slots[step->result]);
            break;
        case STEP_STRING:
            store_charge_reach(store);
            string_execute(step->instance, step->instruction, &slots[step->result]);
            break;
        case STEP_CHECKPOINT:
            pass_checkpoint(store, step);
            break;
        case STEP_UNREACHABLE:
            store_stop(store, OUTCOME_TRAP, "unreachable");
        case STEP_UNKNOWN:
            store_stop(store, OUTCOME_UNKNOWN, step->reason);
        default:
            return;
        }
    }
}

// One of `routine` and `function`, or both to run that routine for the function.
typedef struct Start {
    Store *store;
    const Routine *routine;
    FunctionInstance *function;
    const Value *arguments;
} Start;

static void run_from_start(void *state) {
    const Start *const start = state;
    Store *const store = start->store;
    store->frames.count = 0;
    push_frame(store, (Frame){NULL, NULL, 0});
    if (start->function != NULL) {
        move_values(reserve_call(store, start->function, 0), start->arguments,
                    start->function->signature->parameters.count);
    }
    if (start->routine != NULL) {
        run(store, enter(store, start->routine, 0, root_steps));
    } else if (start->function != NULL) {
        run(store, invoke(store, start->function, 0, root_steps));
    }
}

Outcome machine_call(FunctionInstance *function, const Value *arguments) {
    Start start = {function->instance->store, NULL, function, arguments};
    return store_guard(start.store, run_from_start, &start);
}

Outcome machine_evaluate(Instance *instance, const Code *expression) {
    Start start = {instance->store, routine_from_expression(instance, expression), NULL, NULL};
    return store_guard(start.store, run_from_start, &start);
}

Outcome machine_call_until(FunctionInstance *function, const Value *arguments, uint32_t pause) {
    Start start = {function->instance->store, routine_from_function(function, true), function,
                   arguments};
    start.store->checkpoint = 0;
    start.store->pause = pause;
    return store_guard(start.store, run_from_start, &start);
}
