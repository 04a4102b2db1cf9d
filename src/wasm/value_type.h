// Value types, each in one 32-bit word.
#ifndef WASM_VALUE_TYPE_H
#define WASM_VALUE_TYPE_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t TypeId;

// A TypeId, or one of the abstract types: HEAP_ABSTRACT plus its byte in the binary format.
typedef uint32_t HeapType;

enum {
    HEAP_ABSTRACT = 1 << 24,
    HEAP_BOTTOM = HEAP_ABSTRACT, // Below every heap type; only unreachable code has it.
    FIRST_ABSTRACT_HEAP = HEAP_ABSTRACT + 0x67,
    HEAP_STRING = FIRST_ABSTRACT_HEAP, // Below `extern`.
    HEAP_CONT,
    HEAP_EXN,
    HEAP_ARRAY,
    HEAP_STRUCT,
    HEAP_I31,
    HEAP_EQ,
    HEAP_ANY,
    HEAP_EXTERN,
    HEAP_FUNC,
    HEAP_NONE,
    HEAP_NOEXTERN,
    HEAP_NOFUNC,
    HEAP_NOEXN,
    HEAP_NOCONT,
    LAST_ABSTRACT_HEAP = HEAP_NOCONT,
};

// One of the plain types below, or TYPE_REFERENCE with a heap type and perhaps TYPE_NULLABLE.
// A reference to a defined type may also have TYPE_EXACT, which leaves out its subtypes.
typedef uint32_t ValueType;

enum {
    TYPE_NONE, // No value.
    TYPE_I32,
    TYPE_I64,
    TYPE_F32,
    TYPE_F64,
    TYPE_V128,
    TYPE_I8, // This and the next: only in fields.
    TYPE_I16,
    TYPE_BOTTOM,  // Below every type; only unreachable code has it.
    TYPE_TUPLE,   // Several results.
    TYPE_ADDRESS, // This and the next: only in the instruction table.
    TYPE_DERIVED,

    TYPE_HEAP_MASK = (1 << 25) - 1,
    TYPE_NULLABLE = 1 << 25,
    TYPE_REFERENCE = 1 << 26,
    TYPE_EXACT = 1 << 27,
    TYPE_FUNCREF = TYPE_REFERENCE | TYPE_NULLABLE | HEAP_FUNC,
    TYPE_EXTERNREF = TYPE_REFERENCE | TYPE_NULLABLE | HEAP_EXTERN,
    TYPE_EXNREF = TYPE_REFERENCE | TYPE_NULLABLE | HEAP_EXN,
    TYPE_STRINGREF = TYPE_REFERENCE | TYPE_NULLABLE | HEAP_STRING,
};

// TYPE_NONE, the one result, or BLOCK_SIGNATURE with the id of a function type.
typedef uint32_t BlockType;

enum { BLOCK_SIGNATURE = 1 << 28 };

typedef struct TypeList {
    const ValueType *items;
    uint32_t count;
} TypeList;

static inline bool heap_is_defined(HeapType heap) {
    return heap < HEAP_ABSTRACT;
}

// Whether null is the only reference to it.
static inline bool heap_is_empty(HeapType heap) {
    return heap >= HEAP_NONE;
}

static inline ValueType type_reference(HeapType heap, bool nullable) {
    return TYPE_REFERENCE | (nullable ? TYPE_NULLABLE : 0) | heap;
}

static inline bool type_is_reference(ValueType type) {
    return (type & TYPE_REFERENCE) != 0;
}

static inline bool type_is_nullable(ValueType type) {
    return (type & TYPE_NULLABLE) != 0;
}

static inline bool type_is_exact(ValueType type) {
    return (type & TYPE_EXACT) != 0;
}

static inline HeapType type_heap(ValueType type) {
    return type & TYPE_HEAP_MASK;
}

// Whether it holds a TypeId.
static inline bool type_names_id(ValueType type) {
    return (type & (TYPE_REFERENCE | HEAP_ABSTRACT)) == TYPE_REFERENCE;
}

// The same kind of reference to another heap type. One to an abstract type cannot be exact.
static inline ValueType type_with_heap(ValueType type, HeapType heap) {
    return type_reference(heap, type_is_nullable(type)) |
           (heap_is_defined(heap) ? type & TYPE_EXACT : 0);
}

// A reference to an object of just this heap type, and of no subtype.
static inline ValueType type_exactly(HeapType heap) {
    return type_with_heap(TYPE_EXACT, heap);
}

static inline ValueType type_as_non_null(ValueType type) {
    return type & ~(ValueType)TYPE_NULLABLE;
}

static inline bool type_is_defaultable(ValueType type) {
    return !type_is_reference(type) || type_is_nullable(type);
}

// The type that a field has on the stack.
static inline ValueType type_unpacked(ValueType type) {
    return type == TYPE_I8 || type == TYPE_I16 ? TYPE_I32 : type;
}

// The bytes that a number or a vector takes, in a memory or in a field.
static inline uint32_t storage_size(ValueType type) {
    static const uint8_t sizes[] = {
        [TYPE_I32] = 4,   [TYPE_I64] = 8, [TYPE_F32] = 4, [TYPE_F64] = 8,
        [TYPE_V128] = 16, [TYPE_I8] = 1,  [TYPE_I16] = 2};
    return sizes[type];
}

#endif
