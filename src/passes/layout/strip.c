// The passes that drop custom sections.
#include "binary/hints.h"
#include "passes/registry.h"

static void drop_sections(Module *module, bool (*is_dropped)(Bytes name)) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        if (!is_dropped(module->custom_sections.items[i].name)) {
            module->custom_sections.items[kept++] = module->custom_sections.items[i];
        }
    }
    module->custom_sections.count = kept;
}

static bool is_dwarf(Bytes name) {
    return bytes_start_with(name, ".debug") || bytes_start_with(name, "reloc..debug");
}

static bool is_debug_information(Bytes name) {
    return is_dwarf(name) || bytes_is(name, "sourceMappingURL") ||
           bytes_is(name, "external_debug_info");
}

static bool is_producers(Bytes name) {
    return bytes_is(name, "producers");
}

static bool is_target_features(Bytes name) {
    return bytes_is(name, "target_features");
}

static bool is_toolchain_annotation(Bytes name) {
    return bytes_start_with(name, "binaryen.") && hint_kind_named(name) != HINT_KIND_COUNT;
}

// The names of entities stay, for `-g` to write.
static void strip_debug(const PassRun *run, Module *module) {
    (void)run;
    drop_sections(module, is_debug_information);
    module->source_map = NULL;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].local_names = (InnerNames){0};
        module->functions.items[id].label_names = (InnerNames){0};
    }
}

static void strip_dwarf(const PassRun *run, Module *module) {
    (void)run;
    drop_sections(module, is_dwarf);
}

static void strip_producers(const PassRun *run, Module *module) {
    (void)run;
    drop_sections(module, is_producers);
}

static void strip_target_features(const PassRun *run, Module *module) {
    (void)run;
    drop_sections(module, is_target_features);
}

// What they said stays true, so later passes of this run still use it.
static void strip_toolchain_annotations(const PassRun *run, Module *module) {
    (void)run;
    drop_sections(module, is_toolchain_annotation);
}

const Pass strip_debug_pass = {
    .name = "strip-debug",
    .summary = "Drop DWARF, source locations and the names of locals",
    .run_module = strip_debug,
};

const Pass strip_dwarf_pass = {
    .name = "strip-dwarf",
    .summary = "Drop DWARF",
    .run_module = strip_dwarf,
};

const Pass strip_producers_pass = {
    .name = "strip-producers",
    .summary = "Drop the producers section",
    .run_module = strip_producers,
};

const Pass strip_target_features_pass = {
    .name = "strip-target-features",
    .summary = "Drop the target_features section",
    .run_module = strip_target_features,
};

const Pass strip_toolchain_annotations_pass = {
    .name = "strip-toolchain-annotations",
    .summary = "Drop the binaryen.* annotations, and keep the hints for engines",
    .run_module = strip_toolchain_annotations,
};
