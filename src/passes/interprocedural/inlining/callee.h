// What inlining one function would do, judged from its bytes.
#ifndef PASSES_INTERPROCEDURAL_INLINING_CALLEE_H
#define PASSES_INTERPROCEDURAL_INLINING_CALLEE_H

#include "passes/pass.h"

bool callee_may_be_inlined(const Function *function);

// How many instructions a body may have and be inlined for speed, though the module grows.
uint64_t callee_size_allowance(const PassOptions *options);

typedef enum Extent { INLINE_NOWHERE, INLINE_IN_LOOPS, INLINE_EVERYWHERE } Extent;

typedef struct Judgement {
    Extent extent; // Where it is worth inlining.
    uint64_t cost; // If that is for speed: the most bytes that it adds.
} Judgement;

// For a function with this many `calls`. If it `escapes`, it stays as well.
Judgement callee_judge(const Module *module, FunctionId id, uint32_t calls, bool escapes,
                       const PassOptions *options);

// For partial inlining: a body that makes the function's first cheap tests, returns if they settle
// the matter, and otherwise calls it. NULL if it has no such tests or the options allow none.
const Code *callee_guards(const Module *module, FunctionId id, const PassOptions *options,
                          Arena *arena);

#endif
