// Cuts out of a module what one function needs in order to go through a step again.
#ifndef CHECK_EXCERPT_H
#define CHECK_EXCERPT_H

#include "check/stage.h"

// The module before the step, with the subject as its one export. The callees whose code mattered
// stay, and all other functions become imports. Nothing is removed, but most is then unused.
const Module *excerpt_make(const Stage *stage, FunctionId subject, Arena *arena);

#endif
