// An algorithm whose worst case is not linear has a budget, past which it settles for less.
#ifndef SUPPORT_BUDGET_H
#define SUPPORT_BUDGET_H

// Small programs never use up a budget, so one build for the fuzzer takes the `tiny` values.
#ifdef WASM_OPT_C_TINY_BUDGETS
#define BUDGET(usual, tiny) (tiny)
#else
#define BUDGET(usual, tiny) (usual)
#endif

#endif
