// What wasm-split's command line said, and the work of each of its modes.
#ifndef DRIVER_TOOLS_SPLIT_SETTINGS_H
#define DRIVER_TOOLS_SPLIT_SETTINGS_H

#include "driver/optimize.h"
#include "link/instrument.h"
#include "link/split.h"

typedef enum SplitMode {
    MODE_TWO_WAY,
    MODE_MULTI_WAY,
    MODE_INSTRUMENT,
    MODE_MERGE_PROFILES,
    MODE_PRINT_PROFILE,
    MODE_COUNT,
} SplitMode;

// A text is NULL if it was not given and has no default.
typedef struct SplitSettings {
    SplitMode mode;
    bool has_mode;
    VECTOR(const char *) inputs;
    const char *primary;
    const char *secondary;
    const char *profile;
    const char *printed_profile;
    const char *kept;
    const char *moved;
    const char *manifest;
    const char *output_prefix;
    const char *initial_table;
    SplitOptions split;
    InstrumentOptions instrument;
    bool in_memory;
    bool in_secondary_memory;
    bool omits_placeholders;
    bool writes_symbol_maps;
    bool writes_placeholder_map;
    bool strips_debug_information;
    bool unescapes;
    bool is_verbose;
} SplitSettings;

// The two joined, in the arena.
const char *split_path(Arena *arena, const char *start, const char *end);

void split_run(Run *run);

#endif
