// Runs code. Calls within a run use the store's own stack, never C's.
//
// A host function may not start another run; it asks for a tail call instead.
#ifndef EVAL_MACHINE_H
#define EVAL_MACHINE_H

#include "eval/store.h"

// After OUTCOME_OK, the results are at `machine_values` until the next run.
Outcome machine_call(FunctionInstance *function, const Value *arguments);
Outcome machine_evaluate(Instance *instance, const Code *expression);

// Like `machine_call` on a function with a body, but notes in `Store.checkpoint` the last
// checkpoint that this one call passes, or 0. It stops with OUTCOME_PAUSED at the checkpoint
// `pause`, and its locals are then at `machine_values`.
//
// A checkpoint is an offset in the body, between two instructions, where the operand stack is empty
// and no loop, catch body or block with parameters is open. A call passes each at most once, and
// the rest of it needs only the locals.
Outcome machine_call_until(FunctionInstance *function, const Value *arguments, uint32_t pause);

static inline const Value *machine_values(const Store *store) {
    return store->stack.items;
}

#endif
