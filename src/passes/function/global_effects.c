// Switches for mod/ref analysis: while it is on, later passes know what each direct call can read,
// write or throw. The plan sets `uses_callee_effects`, and each group computes the effects afresh.
#include "passes/registry.h"

const Pass generate_global_effects_pass = {
    .name = "generate-global-effects",
    .summary = "Let later passes know what each direct call can do, as -O3 and -Os do",
};

const Pass discard_global_effects_pass = {
    .name = "discard-global-effects",
    .summary = "Undo generate-global-effects",
};
