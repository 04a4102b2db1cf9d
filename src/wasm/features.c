#include "wasm/features.h"

#include "support/bits.h"

typedef struct FeatureNames {
    const char *flag;
    const char *in_section; // NULL where it is the same.
} FeatureNames;

// By bit.
static const FeatureNames names[FEATURE_COUNT] = {
    {"sign-ext", NULL},
    {"threads", "atomics"},
    {"mutable-globals", NULL},
    {"nontrapping-float-to-int", "nontrapping-fptoint"},
    {"simd", "simd128"},
    {"bulk-memory", NULL},
    {"bulk-memory-opt", NULL},
    {"call-indirect-overlong", NULL},
    {"exception-handling", NULL},
    {"tail-call", NULL},
    {"reference-types", NULL},
    {"multivalue", NULL},
    {"gc", NULL},
    {"memory64", NULL},
    {"relaxed-simd", NULL},
    {"extended-const", NULL},
    {"multimemory", NULL},
    {"custom-page-sizes", NULL},
    {"wide-arithmetic", NULL},
    {"strings", NULL},
    {"stack-switching", NULL},
    {"shared-everything", NULL},
    {"fp16", NULL},
    {"custom-descriptors", NULL},
    {"multibyte", NULL},
    {"acquire-release-atomics", NULL},
    {"compact-imports", NULL},
    {"relaxed-atomics", NULL},
};

const char *feature_name(FeatureSet feature) {
    return feature == FEATURE_MVP ? "mvp" : names[count_trailing_zeros(feature)].flag;
}

const char *feature_section_name(FeatureSet feature) {
    const char *const name =
        feature == FEATURE_MVP ? NULL : names[count_trailing_zeros(feature)].in_section;
    return name != NULL ? name : feature_name(feature);
}

static FeatureSet find_feature(Bytes name, const char *(*name_of)(FeatureSet feature)) {
    for (FeatureSet feature = 1; feature <= FEATURES_ALL; feature <<= 1) {
        if (bytes_is(name, name_of(feature))) {
            return feature;
        }
    }
    return FEATURE_MVP;
}

FeatureSet feature_from_name(Bytes name) {
    return find_feature(name, feature_name);
}

FeatureSet feature_from_section_name(Bytes name) {
    return find_feature(name, feature_section_name);
}

FeatureSet features_with_implied(FeatureSet features) {
    if ((features & FEATURE_BULK_MEMORY) != 0) {
        features |= FEATURE_BULK_MEMORY_OPT;
    }
    if ((features & FEATURE_RELAXED_SIMD) != 0) {
        features |= FEATURE_SIMD;
    }
    if ((features & FEATURE_GC) != 0) {
        features |= FEATURE_REFERENCE_TYPES;
    }
    return features;
}

FeatureSet features_accepted(FeatureSet declared, FeatureFlags flags) {
    return ~flags.disabled | features_with_implied(declared);
}

FeatureSet features_allowed(FeatureSet used, FeatureSet declared, FeatureFlags flags) {
    FeatureSet offered = features_with_implied(used | declared | flags.enabled) &
                         features_accepted(declared, flags) & FEATURES_OFFERED;
    // Toolchains declare these two without using them, and later tools then refuse them.
    offered &= ~(FeatureSet)(FEATURE_MULTIVALUE | FEATURE_REFERENCE_TYPES);
    if ((used & FEATURE_REFERENCE_TYPES) == 0) {
        offered &= ~(FeatureSet)FEATURE_GC;
    }
    return used | offered;
}
