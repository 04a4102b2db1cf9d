// Switches for the passes that are named after them. The plan sets `uses_callee_effects` by these,
// and the runner then finds the effects afresh for each group of passes.
#include "passes/registry.h"

const Pass generate_global_effects_pass = {
    .name = "generate-global-effects",
    .summary = "Let later passes know what each direct call can do, as -O3 and -Os do",
};

const Pass discard_global_effects_pass = {
    .name = "discard-global-effects",
    .summary = "Undo generate-global-effects",
};
