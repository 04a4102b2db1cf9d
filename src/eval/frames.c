#include "eval/frames.h"

#include "eval/heap.h"

enum { LARGEST_STACK = 1 << 22 }; // In slots.

const Step *begin_run(Store *store) {
    static const Step root[] = {{.operation = STEP_CALL, .handler = NO_INDEX},
                                {.operation = STEP_HALT}};
    store->frames.count = 0;
    push_frame(store, (Frame){NULL, NULL, 0});
    return root;
}

void grow_stack(Store *store, uint64_t size) {
    if (size > LARGEST_STACK) {
        store_stop(store, OUTCOME_OUT_OF_STACK, "call stack exhausted");
    }
    const uint32_t more = (uint32_t)size - store->stack.count;
    VECTOR_RESERVE(store->arena, store->stack, more);
    memset(&store->stack.items[store->stack.count], 0, more * sizeof(Value));
    store->stack.count += more;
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

Cursor throw_from(Store *store, const Step *step, Handle exception) {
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

Cursor invoke(Store *store, FunctionInstance *callee, uint32_t base, const Step *call) {
    while (callee->import != NULL) {
        store_charge_steps(store, CALL_STEPS);
        const HostReply reply =
            callee->host(callee->host_state, callee, reserve_call(store, callee->signature, base));
        if (reply.exception != 0) {
            return throw_from(store, call, reply.exception);
        }
        if (reply.tail_call == NULL) {
            return continue_at(store, call + 1);
        }
        callee = reply.tail_call;
        if (reply.passes_zeros) {
            memset(reserve_call(store, callee->signature, base), 0,
                   callee->signature->parameters.count * sizeof(Value));
        }
    }
    if (callee->routine == NULL) {
        callee->routine = routine_from_function(callee, MARKERS_NONE);
    }
    return enter(store, callee->routine, base, call);
}
