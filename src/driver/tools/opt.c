// wasm-opt, whose options are the common table.
#include "driver/tool.h"

const Tool opt_tool = {
    .name = "wasm-opt",
    .purpose = "optimize a WebAssembly module",
    .synopsis = "[INPUT] [OPTION...] -o OUTPUT",
    .description = "Optimizes a WebAssembly module. With no INPUT, or -, reads standard input.",
    .example = "-Oz app.wasm -o app.min.wasm",
    .takes_everything = true,
};
