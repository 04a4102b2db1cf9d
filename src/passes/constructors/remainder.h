// The part of a function's body that comes after a checkpoint, as a function of the same type.
#ifndef PASSES_CONSTRUCTORS_REMAINDER_H
#define PASSES_CONSTRUCTORS_REMAINDER_H

#include "passes/constructors/snapshot.h"

// A range of the body's bytes.
typedef struct Span {
    uint32_t start;
    uint32_t end;
} Span;

// A construct that is open at the checkpoint.
typedef struct OpenConstruct {
    Span opening;
    Opcode arm; // The instruction that began the arm which the checkpoint is in.
} OpenConstruct;

typedef struct SavedLocal {
    uint32_t index;
    ValueType type;
    Value value;
} SavedLocal;

typedef struct Remainder {
    FunctionId function;
    uint32_t checkpoint;
    Span declarations;
    VECTOR(OpenConstruct) constructs;
    VECTOR(SavedLocal) locals;
} Remainder;

// Has the snapshot, which is not yet written, keep what the remainder needs of `locals`.
Remainder remainder_find(Snapshot *snapshot, FunctionId function, uint32_t checkpoint,
                         const Value *locals);

// Adds the function, once the snapshot is written.
FunctionId remainder_write(const Snapshot *snapshot, const Remainder *remainder);

#endif
