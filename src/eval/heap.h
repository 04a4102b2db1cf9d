// Structs, arrays, exceptions and continuations, and the instructions on references.
#ifndef EVAL_HEAP_H
#define EVAL_HEAP_H

#include "eval/store.h"

// Engines take no more operands than this for `array.new_fixed`.
enum { LONGEST_FIXED_ARRAY = 10000 };

// A row of equal cells: the fields of a struct, the elements of an array or an exception's payload.
struct Object {
    StoreTypeId type;
    uint32_t length;
    uint32_t cell_size;
    Handle descriptor; // Of a struct, or null.
    union {
        const TagInstance *tag;     // Of an exception.
        Continuation *continuation; // NULL once it is consumed.
        // Ahead of time, for a type with a mutable field that cannot be null: the object as it was
        // made, when it referred only to older objects. An array keeps only its first element.
        const Object *original;
    };
    uint8_t cells[];
};

static inline Object *store_object(const Store *store, Handle handle) {
    return store->objects.items[handle_number(handle)];
}

// A packed field comes back zero-extended.
Value object_get(const Object *object, uint32_t index);
void object_set(Object *object, uint64_t index, ValueType type, Value value);

Handle exception_create(Store *store, const TagInstance *tag, const Value *payload);

Handle continuation_create(Store *store, StoreTypeId type, Continuation *continuation);

// Whether a reference of the right hierarchy has a type, which is given with a StoreTypeId.
bool handle_has_type(Store *store, Handle handle, ValueType type);

// Runs a cast, or an instruction on structs, arrays or i31. Its result replaces its operands.
// For a branch on a descriptor, whether the cast succeeds replaces the descriptor.
void heap_execute(Instance *instance, const Instruction *instruction, Value *operands);

#endif
