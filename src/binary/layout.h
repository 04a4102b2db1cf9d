// Where the writer puts each body, for whatever describes code by its offsets.
#ifndef BINARY_LAYOUT_H
#define BINARY_LAYOUT_H

#include "wasm/module.h"

typedef struct PlacedBody {
    FunctionId function;
    uint32_t start; // Of its locals, from the start of the code section's contents.
    uint32_t size;
} PlacedBody;

typedef struct CodeLayout {
    const Module *module;
    const PlacedBody *bodies; // In the order written.
    uint32_t count;
    uint32_t first_index; // That of the first of them.
    IdMaps indices;       // The final index of each entity, or NO_INDEX.
    bool is_copied;       // The section is the input's, byte for byte.
} CodeLayout;

// The layout that `binary_write` gives the module as it is now.
CodeLayout binary_lay_out_code(const Module *module, Arena *arena);

// It turns offsets in the body at rest into offsets in the body as written.
static inline PatchCursor layout_cursor(const CodeLayout *layout, const PlacedBody *body) {
    return (PatchCursor){.code = &layout->module->functions.items[body->function].body,
                         .maps = layout->is_copied ? NULL : &layout->indices};
}

#endif
