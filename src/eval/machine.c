#include "eval/machine.h"

#include "eval/frames.h"
#include "eval/heap.h"
#include "eval/memory.h"
#include "eval/strings.h"
#include "eval/table.h"
#include "wasm/numeric_floats.h"

static Cursor call(Store *store, const Step *step, FunctionInstance *callee) {
    const Frame frame = prepare_call(store, step, callee->signature);
    return invoke(store, callee, frame.base, frame.call);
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
#include "eval/switching.h"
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
        case STEP_SWITCHING:
            cursor = switching_execute(store, step);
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
    const Step *const root = begin_run(store);
    if (start->function != NULL) {
        move_values(reserve_call(store, start->function->signature, 0), start->arguments,
                    start->function->signature->parameters.count);
    }
    if (start->routine != NULL) {
        run(store, enter(store, start->routine, 0, root));
    } else if (start->function != NULL) {
        run(store, invoke(store, start->function, 0, root));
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
    Start start = {function->instance->store, routine_from_function(function, MARKERS_CHECKPOINTS),
                   function, arguments};
    start.store->checkpoint = 0;
    start.store->pause = pause;
    return store_guard(start.store, run_from_start, &start);
}
