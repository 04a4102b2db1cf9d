// The proposals that a module may use, under wasm-opt's names.
#ifndef WASM_FEATURES_H
#define WASM_FEATURES_H

#include "support/bytes.h"

typedef uint32_t FeatureSet;

enum {
    FEATURE_MVP = 0,
    FEATURE_SIGN_EXT = 1 << 0,
    FEATURE_THREADS = 1 << 1,
    FEATURE_MUTABLE_GLOBALS = 1 << 2,
    FEATURE_NONTRAPPING_FLOAT_TO_INT = 1 << 3,
    FEATURE_SIMD = 1 << 4,
    FEATURE_BULK_MEMORY = 1 << 5,
    FEATURE_BULK_MEMORY_OPT = 1 << 6,
    FEATURE_CALL_INDIRECT_OVERLONG = 1 << 7,
    FEATURE_EXCEPTION_HANDLING = 1 << 8,
    FEATURE_TAIL_CALL = 1 << 9,
    FEATURE_REFERENCE_TYPES = 1 << 10,
    FEATURE_MULTIVALUE = 1 << 11,
    FEATURE_GC = 1 << 12, // With typed function references.
    FEATURE_MEMORY64 = 1 << 13,
    FEATURE_RELAXED_SIMD = 1 << 14,
    FEATURE_EXTENDED_CONST = 1 << 15,
    FEATURE_MULTIMEMORY = 1 << 16,
    FEATURE_CUSTOM_PAGE_SIZES = 1 << 17,
    FEATURE_WIDE_ARITHMETIC = 1 << 18,
    FEATURE_STRINGS = 1 << 19,
    FEATURE_STACK_SWITCHING = 1 << 20,
    FEATURE_CUSTOM_DESCRIPTORS = 1 << 23, // With exact types.

    // Known by name only: their flags are accepted, and a module that uses one is refused.
    FEATURE_SHARED_EVERYTHING = 1 << 21,
    FEATURE_FP16 = 1 << 22,
    FEATURE_MULTIBYTE = 1 << 24,
    FEATURE_ACQUIRE_RELEASE_ATOMICS = 1 << 25,
    FEATURE_COMPACT_IMPORTS = 1 << 26, // But this one is read. No flag makes the writer use it.
    FEATURE_RELAXED_ATOMICS = 1 << 27,

    FEATURE_COUNT = 28,
    FEATURES_ALL = (1 << FEATURE_COUNT) - 1,
    FEATURES_OFFERED = FEATURE_STACK_SWITCHING - 1, // Those that a pass may introduce.
};

// What the command line said.
typedef struct FeatureFlags {
    FeatureSet enabled;  // The output may use these.
    FeatureSet disabled; // The input may not use these, unless its `target_features` names them.
} FeatureFlags;

// For reading a module that has been accepted before, or that we wrote.
#define ANY_FEATURES ((FeatureFlags){.enabled = FEATURES_ALL})

// The name of one feature: in `--enable-X`, and in the `target_features` section.
const char *feature_name(FeatureSet feature);
const char *feature_section_name(FeatureSet feature);

// FEATURE_MVP for an unknown name.
FeatureSet feature_from_name(Bytes name);
FeatureSet feature_from_section_name(Bytes name);

// Adds what the features include, as bulk-memory does bulk-memory-opt.
FeatureSet features_with_implied(FeatureSet features);

// What the input may use, given what its `target_features` section declares.
FeatureSet features_accepted(FeatureSet declared, FeatureFlags flags);

// What the output may use.
FeatureSet features_allowed(FeatureSet used, FeatureSet declared, FeatureFlags flags);

#endif
