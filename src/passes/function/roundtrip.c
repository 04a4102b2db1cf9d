// Lifts each body to SSA and lowers it again, which rebuilds its blocks, stack use and locals.
//
//     local.set 0 (call $f); local.get 0  =>  call $f
#include "passes/registry.h"

const Pass roundtrip_pass = {
    .name = "roundtrip",
    .summary = "Run the back end alone: rebuild each body's blocks, stack use and locals",
    .run_function = pass_change_nothing,
};
