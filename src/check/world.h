// A *world* is all that a function can find around it: its arguments, the bytes of memory, globals,
// fields, table slots, and what each call returns or throws.
//
// None of that is stored. Each place has a key, and its value is drawn from the key by hashing,
// unless the world or one that it descends from has chosen it.
#ifndef CHECK_WORLD_H
#define CHECK_WORLD_H

#include "eval/store.h"

// Every bit of the result depends on every bit of both.
static inline uint64_t scramble(uint64_t hash, uint64_t word) {
    return hash_mix(hash_mix(hash * 0xD6E8FEB86659FD93U, word), 0x632BE59BD9B4E019U);
}

typedef struct Choice {
    uint64_t key;
    uint64_t bits;
} Choice;

enum { WILDEST = 16 };

typedef struct World {
    const struct World *parent; // Or NULL.
    const Choice *choices;
    uint32_t choice_count;
    uint32_t seed;
    uint32_t wildness;  // How many values in WILDEST are awkward. The others would do as pointers.
    bool joins_imports; // The imported mutable globals of one type are all the same global.
} World;

// Only for an inhabited type. Its ids are StoreTypeIds, here and throughout this folder.
Value world_draw(const World *world, uint64_t pointer_mask, ValueType type, uint64_t key);

// Zero, null, a boundary, a NaN or the like. For TYPE_NONE: a word of memory.
uint64_t awkward_bits(ValueType type, uint64_t random);

static inline bool type_is_inhabited(ValueType type) {
    return type_is_defaultable(type) || !heap_is_empty(type_heap(type));
}

// References that the run did not make are host handles that describe themselves. One is either
// an object of `Stage.store`, or *foreign*: a name and an exact heap type. An abstract type stands
// for something below it that the module has no type for.

enum { FOREIGN_HEAP_SHIFT = 32 + HANDLE_KIND_BITS, CONSTANT_SHIFT = 63 };

static inline Handle foreign_make(HeapType heap, uint32_t name) {
    return heap == HEAP_I31 ? handle_make(HANDLE_I31, name >> 1)
                            : (Handle)heap << FOREIGN_HEAP_SHIFT | handle_make(HANDLE_HOST, name);
}

static inline HeapType foreign_heap(Handle handle) {
    return (HeapType)(handle >> FOREIGN_HEAP_SHIFT);
}

static inline bool handle_is_constant(Handle handle) {
    return handle >> CONSTANT_SHIFT != 0;
}

// A value of `Stage.store`, as a run holds it.
static inline Value value_from_constant(ValueType type, Value value) {
    if (type_is_reference(type) && handle_kind(value.low) == HANDLE_OBJECT) {
        value.low =
            (Handle)1 << CONSTANT_SHIFT | handle_make(HANDLE_HOST, handle_number(value.low));
    }
    return (Value){value.low, type == TYPE_V128 ? value.high : 0};
}

#endif
