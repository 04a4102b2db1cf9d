// Orders functions so that similar bodies sit together, where a compressor finds them cheaply.
#ifndef PASSES_LAYOUT_SIMILARITY_H
#define PASSES_LAYOUT_SIMILARITY_H

#include "wasm/module.h"

// Permutes `functions`, which all have bodies. Those that resemble no other keep their neighbours.
// It looks at one string in `spacing`, at most. Only the main worker may call this.
void order_by_similarity(const Module *module, FunctionId *functions, uint32_t count,
                         uint32_t spacing);

#endif
