// How much the code may grow for the sake of speed.
#ifndef PASSES_INTERPROCEDURAL_GROWTH_H
#define PASSES_INTERPROCEDURAL_GROWTH_H

#include "wasm/module.h"

// In bytes: one part in `share` of the code, as long as that leaves it at most an eighth larger
// than it was in the input.
static inline uint32_t growth_budget(const Module *module, uint32_t share) {
    enum { SHARE_OF_INPUT = 8, FREE_GROWTH = 1024 };
    const uint64_t size = module_code_size(module);
    const uint64_t own = size + size / share;
    const uint64_t overall = module->input_code.size + module->input_code.size / SHARE_OF_INPUT;
    const uint64_t ceiling = (own < overall ? own : overall) + FREE_GROWTH;
    return ceiling > size ? (uint32_t)(ceiling - size) : 0;
}

#endif
