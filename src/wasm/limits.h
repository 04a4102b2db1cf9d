// The most that a module may hold. Each limit is above that of the engines, and input past one is
// refused. docs/reference/limits.md lists them for users.
#ifndef WASM_LIMITS_H
#define WASM_LIMITS_H

enum {
    MAX_MODULE_SIZE = 0x7FFFFFFF,

    // Passes add entities, so these stay well below what a HeapType (24 bits), a MemoryAccess (16)
    // and a Reference (27) can name.
    MAX_TYPES = 10000000,
    MAX_MEMORIES = 10000,
    MAX_ENTITIES = 50000000, // In one section; the imports add to a space.

    // An instruction of the IR has at most 65,535 operands.
    MAX_PARAMETERS = 10000, // And results.
    MAX_FIELDS = 65535,
    MAX_FIXED_ARRAY_LENGTH = 65535,

    // These bound the work that a few bytes can ask for.
    MAX_SUBTYPE_DEPTH = 1000,
    MAX_LOCALS = 1000000,          // In one function, with its parameters.
    MAX_MODULE_LOCALS = 250000000, // Summed over the functions that have more than MANY_LOCALS.
    MANY_LOCALS = 1000,
    MAX_WIDE_VALUES = 10000000, // In all the code, pushed more than MANY_VALUES at a time.
    MANY_VALUES = 16,
    MAX_STACK_HEIGHT = 10000000, // Values that wait on the operand stack at one time.
};

// What engines accept. The output is held to these in one place: see wasm/measures.h.
enum {
    ENGINE_MAX_BODY_SIZE = 7654321,
    ENGINE_MAX_LOCALS = 50000,
    ENGINE_MAX_PARAMETERS = 1000, // And results.
    ENGINE_MAX_FIELDS = 10000,    // And operands of `array.new_fixed`.
    ENGINE_MAX_DATA_SEGMENTS = 100000,
    ENGINE_MAX_SUBTYPE_DEPTH = 63,
    ENGINE_MAX_ENTITIES = 1000000, // Types, functions, globals, tags, imports or exports.
    ENGINE_MAX_TABLE_SIZE = 10000000,
    ENGINE_MAX_BRANCH_TABLE = 65520, // In V8, without the default.
};

#endif
