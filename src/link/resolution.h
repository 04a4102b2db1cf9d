// Which export of which input each import of a merge stands for.
#ifndef LINK_RESOLUTION_H
#define LINK_RESOLUTION_H

#include "link/copier.h"
#include "link/merge.h"

// An entity of one input.
typedef struct Provider {
    uint32_t input;
    uint32_t id;
} Provider;

// By input and then by import: the definition at the end of its chain of re-exports, or the import
// there that no input provides, which may be itself. A loop fails.
const Provider *const *resolve_imports(MergeInputs inputs, Arena *arena);

// Fails where instantiation would. The copiers, one for each input, have finished with all types.
void check_resolved_types(MergeInputs inputs, const Provider *const *providers,
                          const Copier *copiers);

#endif
