// What an option is, and the common table: all of wasm-opt's but the passes and the feature flags.
#ifndef DRIVER_OPTION_TABLE_H
#define DRIVER_OPTION_TABLE_H

#include "driver/options.h"

typedef enum OptionKind {
    // These store into a field of Options, or of a tool's settings.
    OPTION_FLAG,   // bool
    OPTION_TEXT,   // const char *
    OPTION_LIST,   // const char *, which may be empty
    OPTION_NUMBER, // uint64_t
    OPTION_LIMIT,  // uint64_t, up to UINT32_MAX, which -1 gives too
    OPTION_LEVEL,  // uint8_t, up to `maximum`

    OPTION_CALL, // It has `apply`.
    OPTION_TOOL,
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
    OPTION_IDLE,    // Has no effect in Binaryen either.
    OPTION_MISSING, // One of Binaryen's, whose job nothing here does.
} OptionKind;

typedef enum OptionGroup {
    GROUP_UNLISTED,
    GROUP_OWN, // Of one tool.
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
    // The value lives in the arena, and is empty if the option takes none.
    void (*apply)(Arena *arena, Options *options, const char *value);
    bool is_setting; // The field is in `Options.settings`.
    uint8_t maximum;
    uint8_t optimize_level; // Of a pipeline, as is the next.
    uint8_t shrink_level;
} Option;

// These end a row of a tool's own table.
#define OWN(option_kind, Settings, member)                                                         \
    GROUP_OWN, option_kind, .field = offsetof(Settings, member), .is_setting = true
#define OWN_COMMON(option_kind, member) GROUP_OWN, option_kind, .field = offsetof(Options, member)
#define OWN_CALL(function) GROUP_OWN, OPTION_CALL, .apply = (function)

// What a tool borrows if it makes one module of another.
#define MODULE_OPTIONS                                                                             \
    "--output --emit-text --debuginfo --no-validation --input-source-map --output-source-map "     \
    "--output-source-map-url"

extern const Option option_table[];
extern const uint32_t option_count;

#endif
