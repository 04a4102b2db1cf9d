// Changes to a module as a whole.
#ifndef MUTATE_SURGERY_H
#define MUTATE_SURGERY_H

#include "wasm/module.h"

// Removes what the exports and the start function have no need of, and every custom section. This
// shares nothing with the pass, which is under test.
void module_prune(Module *module);

// A copy of the module with `function` for its only exported function. Of the bodies that it needs,
// the first `budget` bytes stay, and the others are imported. Segments stay only under SIZE_MAX.
Module *module_cut(const Module *module, FunctionId function, size_t budget, Arena *arena);

// Adds the entities of `donor`, which is of no use afterwards. The two share their first memory.
void module_join(Module *module, Module *donor);

// Names each function, local and field by its index.
void module_name_everything(Module *module);

#endif
