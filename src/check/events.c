#include <inttypes.h>
#include <stdlib.h>

#include "check/trial.h"
#include "eval/heap.h"
#include "eval/sample_values.h"
#include "eval/strings.h"

static void see_later(Trial *trial, ValueType type, Value value) {
    store_charge_steps(trial->store, 2);
    VECTOR_PUSH(trial->store->arena, trial->unseen, (TypedValue){type, value});
}

static void see_cells_later(Trial *trial, const Object *object, TypeList types, bool is_array) {
    for (uint32_t i = 0; i < object->length; i++) {
        see_later(trial, types.items[is_array ? 0 : i], object_get(object, i));
    }
}

static uint64_t publish(Trial *trial, Handle handle) {
    const Object *const object = store_object(trial->store, handle);
    const DefinedType *const type = trial->store->types.items[object->type].definition;
    while (trial->publications.count <= handle_number(handle)) {
        VECTOR_PUSH(trial->store->arena, trial->publications, (Publication){0});
    }
    trial->publications.items[handle_number(handle)] =
        (Publication){++trial->published_count, trial->state.epochs[REGION_HEAP]};
    see_cells_later(trial, object, type->fields, type->kind == KIND_ARRAY);
    if (type->descriptor != TYPE_NONE) {
        see_later(trial, type->descriptor, (Value){object->descriptor, NO_TERM});
    }
    return scramble(object->type, object->length);
}

// Exceptions and strings have no identity.
static uint64_t digest_reference(Trial *trial, Handle handle, bool sees_heap) {
    if (handle_kind(handle) == HANDLE_STRING) {
        const String string = store_string(trial->stage->store, handle);
        return hash_bytes(0, (Bytes){(const uint8_t *)string.units, string.length * (size_t)2});
    }
    if (handle_kind(handle) != HANDLE_OBJECT) {
        return foreign_heap(handle) == HEAP_EXN ? scramble(HEAP_EXN, NO_INDEX) : handle;
    }
    const Object *const object = store_object(trial->store, handle);
    if (object->type == NO_INDEX) {
        see_cells_later(trial, object, object->tag->payload, false);
        return scramble(HEAP_EXN, object->tag->id);
    }
    if (!sees_heap) {
        return scramble(HANDLE_OBJECT, object->type);
    }
    const Publication *const publication = trial_publication(trial, handle);
    return publication != NULL ? handle_make(HANDLE_OBJECT, publication->name)
                               : publish(trial, handle);
}

// Takes in `unseen`, which grows meanwhile by what the objects in it hold.
static uint64_t digest_unseen(Trial *trial, uint64_t digest, Traits effects) {
    for (uint32_t i = 0; i < trial->unseen.count; i++) {
        const TypedValue next = trial->unseen.items[i];
        digest = scramble(digest, type_is_reference(next.type)
                                      ? digest_reference(trial, next.value.low,
                                                         effects_touch(effects, REGION_HEAP))
                                      : next.value.low);
        digest = next.type == TYPE_V128 ? scramble(digest, next.value.high) : digest;
    }
    return digest;
}

uint64_t digest_values(Trial *trial, TypeList types, const Value *values, Traits effects) {
    trial->unseen.count = 0;
    for (uint32_t i = 0; i < types.count; i++) {
        see_later(trial, types.items[i], values[i]);
    }
    return digest_unseen(trial, 0, effects);
}

typedef struct Holder {
    uint64_t key;
    Handle handle;
} Holder;

static int compare_holders(const void *left, const void *right) {
    const uint64_t a = ((const Holder *)left)->key;
    const uint64_t b = ((const Holder *)right)->key;
    return (a > b) - (a < b);
}

// By key, since the two sides may have written in different orders.
static uint64_t digest_holders(Trial *trial, Region region, uint64_t digest, Traits effects) {
    const IndexVector cells = trial->state.holders[region];
    Holder *const holders = ARENA_ARRAY(trial->store->arena, Holder, cells.count);
    uint32_t count = 0;
    store_charge_steps(trial->store, cells.count);
    for (uint32_t i = 0; i < cells.count; i++) {
        const Cell *const cell = &trial->state.cells.items[cells.items[i]];
        if (handle_kind(cell->value.low) == HANDLE_OBJECT && cell->value.low != cell->base.low) {
            holders[count++] = (Holder){cell->key, cell->value.low};
        }
    }
    qsort(holders, count, sizeof *holders, compare_holders);
    trial->unseen.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        digest = scramble(digest, holders[i].key);
        see_later(trial, TYPE_EXTERNREF, (Value){holders[i].handle, NO_TERM});
    }
    return digest_unseen(trial, digest, effects);
}

uint64_t digest_state(Trial *trial, Traits effects) {
    uint64_t digest = 0;
    for (Region region = 0; region < REGION_COUNT; region++) {
        if (!effects_touch(effects, region)) {
            continue;
        }
        digest = scramble(digest, trial->state.digests[region]);
        if (trial->state.holders[region].count != 0) {
            digest = digest_holders(trial, region, digest, effects);
        }
    }
    return digest;
}

// In words

static void describe_shallowly(const Trial *trial, Buffer *text, ValueType type, Value value) {
    if (type_is_reference(type) && handle_kind(value.low) == HANDLE_FUNCTION) {
        buffer_printf(text, "function %" PRIu32, handle_number(value.low));
    } else {
        value_describe(trial->stage->store, text,
                       type == TYPE_NONE ? TYPE_I32 : type_unpacked(type), value, false);
    }
}

void trial_describe(const Trial *trial, Buffer *text, ValueType type, Value value) {
    enum { CELLS_SHOWN = 4 };
    if (!type_is_reference(type) || handle_kind(value.low) != HANDLE_OBJECT) {
        describe_shallowly(trial, text, type, value);
        return;
    }
    const Object *const object = store_object(trial->store, value.low);
    const bool is_exception = object->type == NO_INDEX;
    const TypeList types = is_exception
                               ? object->tag->payload
                               : trial->store->types.items[object->type].definition->fields;
    buffer_printf(text, "%s {", is_exception ? "exception" : "object");
    for (uint32_t i = 0; i < object->length && i < CELLS_SHOWN; i++) {
        buffer_printf(text, "%s", i != 0 ? ", " : "");
        describe_shallowly(trial, text, types.items[min_u32(i, types.count - 1)],
                           object_get(object, i));
    }
    buffer_printf(text, "%s}", object->length > CELLS_SHOWN ? ", ..." : "");
}

static void give_account(const Trial *trial, const Event *event, TypeList types,
                         const Value *values) {
    static const char *const verbs[] = {"calls", "returns", "throws", "traps"};
    Buffer *const text = trial->account;
    buffer_printf(text, "%s ", verbs[event->kind]);
    if (event->kind == EVENT_TRAP) {
        buffer_printf(text, "(%s", trial->store->reason);
    } else if (event->callee != NO_INDEX) {
        buffer_printf(text, "function %" PRIu32 " with (", event->callee);
    } else {
        buffer_printf(text, "%s(", event->kind == EVENT_CALL ? "indirectly with " : "");
    }
    for (uint32_t i = 0; i < types.count; i++) {
        buffer_printf(text, "%s", i != 0 ? ", " : "");
        trial_describe(trial, text, types.items[i], values[i]);
    }
    buffer_printf(text, ")");
}

void trial_record(Trial *trial, EventKind kind, FunctionId callee, uint64_t target, TypeList types,
                  const Value *values, Traits effects) {
    Event event = {.kind = kind,
                   .callee = callee,
                   .values = scramble(target, digest_values(trial, types, values, effects)),
                   .trail_count = trial->journal != NULL ? trial->journal->trail.count : 0};
    event.state = digest_state(trial, effects);
    VECTOR_PUSH(trial->store->arena, trial->events, event);
    if (trial->events.count == trial->event_limit) {
        if (trial->account != NULL) {
            give_account(trial, &event, types, values);
        }
        store_stop(trial->store, OUTCOME_PAUSED, "enough events");
    }
}
