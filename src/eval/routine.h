// A function body or constant expression, decoded once for one instance.
//
// The height of the operand stack is fixed at each instruction, so a frame is a row of slots, the
// locals and then the stack, and each step names the slots that it reads and writes. Blocks leave
// no trace but jumps. A step may read a local, or write one, directly.
#ifndef EVAL_ROUTINE_H
#define EVAL_ROUTINE_H

#include "eval/store.h"

// These follow the opcodes. A scalar operator keeps its opcode, and computes result = a op b.
// In the comments, `result`, `a` and `b` stand for the slots that they name.
enum {
    STEP_CONSTANT = OPCODE_COUNT, // result = bits
    STEP_COPY,                    // result = a, which is not a vector
    STEP_MOVE,                    // result = a, whatever it is
    STEP_SELECT,                  // result = the slot after it, unless a
    STEP_GLOBAL_GET,
    STEP_GLOBAL_SET,

    // result = memory[a + bits], or memory[a + bits] = b.
    STEP_LOAD8,
    STEP_LOAD16,
    STEP_LOAD32,
    STEP_LOAD64,
    STEP_STORE8,
    STEP_STORE16,
    STEP_STORE32,
    STEP_STORE64,

    STEP_JUMP,        // Moves `count` slots from a on to result on, and jumps by `distance`.
    STEP_JUMP_IF,     // On a.
    STEP_JUMP_UNLESS, // On a.
    STEP_JUMP_TABLE,  // Skips min(a, count) of the jumps that follow.
    STEP_RETURN,      // Moves `count` slots from a on to the first.

    // The arguments start at result, and a is the index or the reference. These have a `handler`.
    STEP_CALL,
    STEP_CALL_INDIRECT,
    STEP_CALL_REF,
    STEP_THROW,
    STEP_THROW_REF,

    // These run `instruction` on the operands from result on.
    STEP_NUMERIC,
    STEP_MEMORY,
    STEP_TABLE,
    STEP_HEAP,
    STEP_STRING,
    // Likewise, for stack switching, with a `handler`. A `resume` is followed by a jump over its
    // clauses, each of which is one of the next two.
    STEP_SWITCHING,
    STEP_ON_SUSPEND, // With `tag`. The next step is its branch, which finds its values from result
                     // on.
    STEP_ON_SWITCH,  // With `tag`.

    STEP_UNREACHABLE,
    STEP_UNKNOWN,    // Stops with `reason`.
    STEP_CHECKPOINT, // At the offset `bits`: see `machine_call_until`.
    STEP_STRETCH,    // `count` instructions run in a row, the last at the offset `bits`.
    STEP_HALT,

    STEP_WITH_CONSTANT, // Plus the opcode of a binary operator: result = a op bits.
};

struct Step {
    uint16_t operation;
    bool is_tail_call;
    uint32_t result;
    uint32_t a;
    union {
        uint32_t b;
        uint32_t count;
        uint32_t handler; // The first to try, or NO_INDEX.
    };
    union {
        uint64_t bits;
        int64_t distance; // From this step.
        StoreTypeId type; // That an indirect call expects.
        const Instruction *instruction;
    };
    union {
        Instance *instance;
        FunctionInstance *function;
        TableInstance *table;
        MemoryInstance *memory;
        GlobalInstance *global;
        const TagInstance *tag;
        const char *reason;
    };
};

// One catch clause, in a list that goes outwards. It puts the exception in the slot `slot`, and the
// payload, if it has a tag, after that.
typedef struct Handler {
    const TagInstance *tag; // NULL catches everything.
    uint32_t slot;
    uint32_t target; // The index of a step; NO_INDEX makes this a mere link in the list.
    uint32_t next;   // Or NO_INDEX.
} Handler;

struct Routine {
    const Step *steps;
    const Handler *handlers;
    uint32_t step_count;
    uint32_t parameter_count;
    uint32_t local_count; // With the parameters.
    uint32_t slot_count;
};

// The steps that a routine can have besides those that do its work.
typedef enum Markers {
    MARKERS_NONE,
    MARKERS_CHECKPOINTS,
    // One wherever control can arrive, after calls too. `end` and the like count for nothing.
    MARKERS_STRETCHES,
} Markers;

const Routine *routine_from_function(const FunctionInstance *function, Markers markers);
const Routine *routine_from_expression(Instance *instance, const Code *expression);

#endif
