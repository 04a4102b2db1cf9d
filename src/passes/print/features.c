// Two ways to tell the next tool which features a module may use.
#include "passes/registry.h"

static void print_features(const PassRun *run, Module *module) {
    const FeatureSet features = module->declared_features | module->allowed_features;
    for (FeatureSet feature = 1; feature <= features; feature <<= 1) {
        if ((features & feature) != 0) {
            buffer_printf(run->printed, "--enable-%s\n", feature_name(feature));
        }
    }
}

// The writer makes the section afresh, and only once, if the module has one at all.
static void emit_target_features(const PassRun *run, Module *module) {
    (void)run;
    VECTOR_PUSH(module->arena, module->custom_sections,
                (CustomSection){.name = bytes_of("target_features")});
}

const Pass print_features_pass = {
    .name = "print-features",
    .summary = "Print the flag of each feature that the module uses, declares or was allowed",
    .run_module = print_features,
};

const Pass emit_target_features_pass = {
    .name = "emit-target-features",
    .summary = "Write a target_features section, even if the input had none",
    .run_module = emit_target_features,
};
