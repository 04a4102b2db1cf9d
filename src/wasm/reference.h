// A place where code names an entity, and what it does with it there.
#ifndef WASM_REFERENCE_H
#define WASM_REFERENCE_H

#include <assert.h>
#include <stddef.h>

#include "wasm/instructions.h"

typedef enum Use {
    // Of a type.
    USE_SIGNED_TYPE, // As a heap type or a block type, which are signed LEB128.
    USE_EXACT_TYPE,  // As an exact heap type.
    USE_OBJECT_TYPE, // By an instruction on structs, arrays or continuations.
    USE_CALL_INDIRECT,
    USE_RETURN_CALL_INDIRECT,
    USE_CALL_REF,
    USE_RETURN_CALL_REF,

    USE_CALL,
    USE_RETURN_CALL,
    USE_REF_FUNC,

    USE_TABLE_CALL, // It comes straight after the type of that call.
    USE_TABLE_READ,
    USE_TABLE_WRITE,

    USE_GLOBAL_GET,
    USE_GLOBAL_SET,

    USE_MEMORY,
    USE_TAG,
    USE_ELEMENT,
    USE_DATA,
    USE_STRING,
    USE_COUNT,
} Use;

// A bit for each Use.
typedef uint32_t UseSet;

enum {
    USES_DIRECT_CALL = 1 << USE_CALL | 1 << USE_RETURN_CALL,
    USES_TABLE_CALL_TYPE = 1 << USE_CALL_INDIRECT | 1 << USE_RETURN_CALL_INDIRECT,
    USES_INDIRECT_CALL = USES_TABLE_CALL_TYPE | 1 << USE_CALL_REF | 1 << USE_RETURN_CALL_REF,
    USES_TAIL_CALL =
        1 << USE_RETURN_CALL | 1 << USE_RETURN_CALL_INDIRECT | 1 << USE_RETURN_CALL_REF,
    USES_VALUE_TYPE = 1 << USE_SIGNED_TYPE | 1 << USE_EXACT_TYPE,
    USES_TYPE = USES_INDIRECT_CALL | USES_VALUE_TYPE | 1 << USE_OBJECT_TYPE,
    // These follow an opcode of one byte, so they tell where their instruction starts.
    USES_ANCHOR = USES_DIRECT_CALL | USES_INDIRECT_CALL | 1 << USE_REF_FUNC | 1 << USE_GLOBAL_GET |
                  1 << USE_GLOBAL_SET,
};

enum { REFERENCE_ID_BITS = 27, REFERENCE_USE_BITS = 5 };

typedef struct Reference {
    uint32_t offset; // Of the id's LEB128 in the bytes.
    unsigned id : REFERENCE_ID_BITS;
    unsigned use : REFERENCE_USE_BITS;
} Reference;

_Static_assert(USE_COUNT <= 1 << REFERENCE_USE_BITS, "a use fits its field");

static inline Reference reference_make(size_t offset, Use use, uint32_t id) {
    return (Reference){(uint32_t)offset, id & ((1U << REFERENCE_ID_BITS) - 1),
                       use & ((1U << REFERENCE_USE_BITS) - 1)};
}

extern const uint8_t use_spaces[USE_COUNT];

static inline Space reference_space(Reference reference) {
    return use_spaces[reference.use];
}

static inline bool reference_is(Reference reference, UseSet uses) {
    return (uses >> reference.use & 1) != 0;
}

static inline size_t anchor_start(Reference anchor) {
    assert(reference_is(anchor, USES_ANCHOR));
    return anchor.offset - 1;
}

// What an instruction does with its first index, or its second, which must name an entity.
Use instruction_use(Opcode opcode, bool is_second);

#endif
