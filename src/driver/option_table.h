// Every option but the passes and the feature flags, for the parser and for `--help`.
#ifndef DRIVER_OPTION_TABLE_H
#define DRIVER_OPTION_TABLE_H

#include "driver/options.h"

typedef enum OptionKind {
    // These store into a field of Options.
    OPTION_FLAG,   // bool
    OPTION_TEXT,   // const char *
    OPTION_LIST,   // const char *, which may be empty
    OPTION_NUMBER, // uint64_t
    OPTION_LIMIT,  // uint64_t, up to UINT32_MAX, which -1 gives too
    OPTION_LEVEL,  // uint8_t, up to `maximum`

    OPTION_PIPELINE,
    OPTION_PASS,
    OPTION_PASS_ARGUMENT,
    OPTION_SKIP_PASS,
    OPTION_NO_FEATURES,
    OPTION_ALL_FEATURES,
    OPTION_JOBS,
    OPTION_GOAL,
    OPTION_FUNCTION_RANGE,
    OPTION_DEBUG,
    OPTION_IDLE,    // Has no effect in wasm-opt either.
    OPTION_MISSING, // One of wasm-opt's, whose job nothing here does.
} OptionKind;

typedef enum OptionGroup {
    GROUP_UNLISTED,
    GROUP_COMMON,
    GROUP_SOURCE_MAPS,
    GROUP_PASSES,
    GROUP_ASSUMPTIONS,
    GROUP_CONSTRUCTORS,
    GROUP_FEATURES,
    GROUP_DEBUGGING,
    GROUP_OTHER,
    OPTION_GROUP_COUNT,
} OptionGroup;

typedef struct Option {
    const char *name;       // With its dashes, as is the next.
    const char *short_name; // Or NULL.
    const char *value_name; // NULL if it takes no value. Choices have `|` between them.
    const char *summary;
    OptionGroup group;
    OptionKind kind;
    size_t field; // Its offset.
    uint8_t maximum;
    uint8_t optimize_level; // Of a pipeline, as is the next.
    uint8_t shrink_level;
} Option;

extern const Option option_table[];
extern const uint32_t option_count;

// Only wasm-ctor-eval has this one, and it goes before those of the table.
extern const Option ctors_option;

#endif
