// The two sides of one step of the optimizer, and what a comparison of their functions must know.
//
// A call is normally an event, and is not run. That works only if both sides make it, so a callee
// that the step has added, removed, inlined or given another type is *open*: calls to it are run.
#ifndef CHECK_STAGE_H
#define CHECK_STAGE_H

#include "eval/store.h"
#include "support/bits.h"

typedef enum StageSide { BEFORE, AFTER, BOTH_SIDES } StageSide;

// What the step was allowed to do.
typedef struct Licence {
    bool traps_never_happen;
    bool low_memory_unused;
    bool fast_math;
    bool knows_callee_effects;
    bool redirects_calls; // It may call another function that does the same.
    bool knows_callers;   // It may rely on the arguments of a function that is only called by name.
    const Code *const *inlinees; // By function, or NULL: not NULL for those that it may inline.
} Licence;

// Once it is made, workers only read it.
typedef struct Stage {
    const Module *modules[BOTH_SIDES];
    Licence licence;
    const Store *store; // It has the types, and the objects of immutable globals.
    const Instance *instances[BOTH_SIDES];
    uint64_t pointer_mask; // Numbers within it are aligned addresses of the first memory.

    // The rest is by function.
    const FunctionId *twins; // One of those that have the same code, and call the same.
    const Traits *effects;   // That a call may have; or NULL, if any call may have any.
    BitSet open;
    BitSet changed;     // Those on both sides, with one type, whose code differs.
    FunctionId *owners; // Of an open one: the function whose search is to reach all of it.
} Stage;

// Whether the functions of the two can be compared: all else that code names is the same.
bool stage_is_possible(const Module *before, const Module *after);

Stage *stage_make(const Module *before, const Module *after, Licence licence, Arena *arena);

static inline bool stage_has_body(const Stage *stage, StageSide side, FunctionId id) {
    const Module *const module = stage->modules[side];
    return id < module->functions.count && function_has_body(&module->functions.items[id]);
}

// Whether it has a body on both sides, and one type.
bool stage_keeps(const Stage *stage, FunctionId id);

// Gives each open function that the subjects reach to the first of them. Returns how many bytes of
// code each subject then has to answer for.
uint32_t *stage_assign_owners(Stage *stage, BitSet subjects, Arena *arena);

// The size that a memory has in every world.
uint64_t stage_memory_size(const Memory *memory);

#endif
