// How much a function may take of the engine's stack, and of its compiler.
//
// A baseline compiler gives a slot in the frame to every parameter and local, and to every value
// that waits on the operand stack across a call. An optimizing one takes time and memory in
// proportion to locals times merges. So a function that can recur may not have a larger frame than
// it came with, and no function may multiply its locals.
#ifndef IR_FRAME_H
#define IR_FRAME_H

#include "wasm/module.h"

// What a call takes besides: the return address, the frame pointer and the engine's own slots.
enum { FRAME_HEADER_WORDS = 10 };

// A waiting value counts as one word, whatever its type.
static inline uint32_t frame_words(ValueType type) {
    if (type == TYPE_I32 || type == TYPE_F32) {
        return 1;
    }
    return type == TYPE_V128 ? 4 : 2;
}

// Whether a call in the function may lead back to it.
static inline bool call_may_recur(const Module *module, FunctionId caller,
                                  const Instruction *call) {
    const CycleId cycle = module->functions.items[caller].cycle;
    return cycle != NO_CYCLE && (!instruction_names(call->opcode, SPACE_FUNCTION) ||
                                 module->functions.items[call->index].cycle == cycle);
}

// What the lifter finds.
typedef struct FrameSurvey {
    FrameSize own;         // Of the body as it was.
    uint32_t most_waiting; // Values on the stack across one of its calls, or one that was inlined.
    // The fewest words that the frames of inlined callees had at a call that may recur: what
    // inlining has saved at each level of the recursion. UINT32_MAX if there is no such call.
    uint32_t saved_words;
} FrameSurvey;

static inline bool frame_recurs(FrameSurvey survey) {
    return survey.saved_words != UINT32_MAX;
}

// The most that the function's new body may have.
FrameSize frame_allowance(const Module *module, FunctionId id, FrameSurvey survey);

// How many values the back end may keep on the stack across a call, and still expect to fit.
uint32_t frame_waiting_room(const Module *module, FunctionId id, FrameSurvey survey);

// Guesses, from the survey so far, whether the function stays within its allowance if `code` takes
// the place of a call. A wrong yes costs a second, thrifty lifting of the whole body.
bool frame_may_take_in(const Module *module, FunctionId id, FrameSurvey survey, FunctionId callee,
                       const Code *code, Failure *failure);

// Records that the function has a new body, so that later ones are held to the same allowance.
void frame_settle(Module *module, FunctionId id, FrameSurvey survey);

static inline bool frame_fits(FrameSize frame, FrameSize allowance) {
    return frame.locals <= allowance.locals && frame.words <= allowance.words;
}

#endif
