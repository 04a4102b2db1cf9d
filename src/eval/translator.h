// What the files that build a Routine share.
#ifndef EVAL_TRANSLATOR_H
#define EVAL_TRANSLATOR_H

#include "binary/reader.h"
#include "eval/routine.h"

// An open block, loop, `if` or `try`, or the function itself.
typedef struct Construct {
    uint32_t base; // The slot of its first parameter or result.
    uint32_t parameter_count;
    uint32_t result_count;
    uint32_t loop_start;   // A step, or NO_INDEX if this is no loop.
    uint32_t exits;        // The last jump to its end; each holds the one before in `bits`.
    uint32_t else_jump;    // The jump over the first arm of an `if`, until that arm ends.
    uint32_t handler;      // The first that an exception in here meets.
    uint32_t last_handler; // The last of a legacy `try`'s own.
    bool is_in_catch;      // Then the exception is in the slot `base`, under the stack.
    bool allows_checkpoints;
} Construct;

typedef struct Translator {
    Arena *arena;
    Instance *instance;
    Reader reader;
    VECTOR(Step) steps;
    VECTOR(Handler) handlers;
    VECTOR(Construct) constructs;
    uint32_t local_count;
    uint32_t top; // The first free slot.
    uint32_t slot_count;
    uint32_t sealed;  // A jump lands after this many steps, so they may no longer change.
    uint32_t stretch; // The STEP_STRETCH that is counting, or NO_INDEX if there are none.
    bool has_vector_local;
    bool is_reachable;
} Translator;

static inline void translator_emit(Translator *translator, Step step) {
    VECTOR_PUSH(translator->arena, translator->steps, step);
}

// Returns the first of the slots.
static inline uint32_t translator_push(Translator *translator, uint32_t count) {
    translator->top += count;
    if (translator->top >= translator->slot_count) {
        translator->slot_count = translator->top + 1;
    }
    return translator->top - count;
}

// The last step, if it has this operation, gave the top of the stack and may still change.
static inline Step *translator_producer(const Translator *translator, uint32_t operation) {
    if (translator->steps.count == translator->sealed) {
        return NULL;
    }
    Step *const last = &VECTOR_LAST(translator->steps);
    return last->operation == operation && last->result == translator->top - 1 ? last : NULL;
}

// Pops a scalar and returns the slot to read. If it was just copied from a local, that is the
// local.
static inline uint32_t translator_pop(Translator *translator) {
    const Step *const copy = translator_producer(translator, STEP_COPY);
    translator->top--;
    if (copy == NULL) {
        return translator->top;
    }
    translator->steps.count--;
    return copy->a;
}

// Opens the construct that a function or an expression is.
void translate_entry(Translator *translator, uint32_t result_count, bool with_checkpoints);

// Returns false, and does nothing, unless the instruction is about blocks, branches or exceptions.
bool translate_control(Translator *translator, const Instruction *instruction);

// Emits the clauses of a `resume` whose operands started at the slot `base`.
void translate_resume_clauses(Translator *translator, const Instruction *instruction,
                              uint32_t base);

// Why the outcome of an instruction cannot be known ahead of time, or NULL if it can.
const char *instruction_unknown_reason(const Instance *instance, const Instruction *instruction);

#endif
