// What tables hold, and who can see or change that.
#ifndef ANALYSIS_TABLES_H
#define ANALYSIS_TABLES_H

#include "wasm/module.h"

typedef struct TableUsage {
    bool is_shared;  // Imported or exported.
    bool is_read;    // By code, other than through an indirect call.
    bool is_written; // By code.
} TableUsage;

// By table.
const TableUsage *table_usage_of(const Module *module);

static inline bool table_may_change(TableUsage usage) {
    return usage.is_shared || usage.is_written;
}

// Otherwise what is in it can only ever be called.
static inline bool table_is_exposed(TableUsage usage) {
    return table_may_change(usage) || usage.is_read;
}

// What a slot holds, if not a FunctionId.
#define SLOT_UNKNOWN NO_INDEX
#define SLOT_NULL (NO_INDEX - 1)

// A table as instantiation leaves it.
typedef struct TableImage {
    FunctionId *slots; // From index 0 up to at least the last that a segment fills.
    uint32_t count;
    FunctionId rest; // What the others hold.
    uint64_t size;
    bool is_exact; // No slot is unknown.
} TableImage;

// By table.
const TableImage *table_images_of(const Module *module);

// A slot past the end counts as null, since a call through either traps.
static inline FunctionId table_image_slot(const TableImage *image, uint64_t index) {
    if (index < image->count) {
        return image->slots[index];
    }
    return index < image->size || image->rest == SLOT_UNKNOWN ? image->rest : SLOT_NULL;
}

static inline bool slot_holds_function(FunctionId slot) {
    return slot < SLOT_NULL;
}

#endif
