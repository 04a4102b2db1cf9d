// The way into SSA and back does a job of its own, and this pass asks for just that.
#include "passes/registry.h"

const Pass roundtrip_pass = {
    .name = "roundtrip",
    .summary = "Run the back end alone: rebuild each body's blocks, stack use and locals",
    .run_function = pass_change_nothing,
};
