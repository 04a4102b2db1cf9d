#include "eval/store.h"

Store *store_create(Arena *arena, StoreLimits limits) {
    Store *const store = ARENA_ZEROS(arena, Store, 1);
    store->arena = arena;
    store->limits = limits;
    store->type_groups = hash_table_make(arena, 0);
    return store;
}

Outcome store_guard(Store *store, void (*body)(void *state), void *state) {
    jmp_buf handler;
    jmp_buf *const outer = store->handler;
    store->handler = &handler;
    if (setjmp(handler) == 0) {
        body(state);
        store->outcome = OUTCOME_OK;
    }
    store->handler = outer;
    return store->outcome;
}

void store_stop(Store *store, Outcome outcome, const char *reason) {
    store->outcome = outcome;
    store->reason = reason;
    longjmp(*store->handler, 1);
}

void store_charge_bytes(Store *store, uint64_t bytes) {
    if (bytes > store->limits.bytes - store->bytes_used) {
        store_stop(store, OUTCOME_OUT_OF_MEMORY, "the memory budget ran out");
    }
    store->bytes_used += bytes;
    store_charge_steps(store, bytes / 8);
}
