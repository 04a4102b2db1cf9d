// wasm-merge: see link/merge.h.
#include "link/merge.h"

#include "driver/linking.h"
#include "driver/tool.h"
#include "link/labels.h"
#include "passes/registry.h"

typedef struct Source {
    const char *path;
    const char *name;       // NULL until the next operand.
    const char *source_map; // Or NULL.
} Source;

typedef struct Settings {
    VECTOR(Source) sources;
    const char *manifest;
    bool renames;
    bool skips;
} Settings;

static void take_operand(Arena *arena, Options *options, const char *operand) {
    Settings *const settings = options->settings;
    if (settings->sources.count != 0 && VECTOR_LAST(settings->sources).name == NULL) {
        VECTOR_LAST(settings->sources).name = operand;
    } else {
        VECTOR_PUSH(arena, settings->sources, (Source){.path = operand});
    }
}

static void take_source_map(Arena *arena, Options *options, const char *path) {
    Settings *const settings = options->settings;
    if (settings->sources.count == 0 || VECTOR_LAST(settings->sources).source_map != NULL) {
        fail(arena->failure, "each --input-source-map must follow a FILE NAME of its own");
    }
    VECTOR_LAST(settings->sources).source_map = path;
}

static const Option OPTIONS[] = {
    {"--input-source-map", "-ism", "FILE", "Read the source map of the input before this option",
     OWN_CALL(take_source_map)},
    {"--rename-export-conflicts", "-rec", NULL, "Give the later of two equal exports a suffix _N",
     OWN(OPTION_FLAG, Settings, renames)},
    {"--skip-export-conflicts", "-sec", NULL, "Drop the later of two equal exports",
     OWN(OPTION_FLAG, Settings, skips)},
    {"--output-manifest", NULL, "FILE", "Write what wasm-split needs to undo this; implies -g",
     OWN(OPTION_TEXT, Settings, manifest)},
};

static void settle(Arena *arena, Options *options) {
    const Settings *const settings = options->settings;
    if (settings->sources.count == 0) {
        fail(arena->failure, "there is no input: give pairs of FILE NAME");
    }
    if (VECTOR_LAST(settings->sources).name == NULL) {
        fail(arena->failure, "the input '%s' needs a name after it: give pairs of FILE NAME",
             VECTOR_LAST(settings->sources).path);
    }
    if (settings->renames && settings->skips) {
        fail(arena->failure, "--rename-export-conflicts and --skip-export-conflicts contradict");
    }
    options->pass.keep_names |= settings->manifest != NULL;
    options->input_path = settings->sources.items[0].path;
    for (uint32_t i = 0; i < settings->sources.count; i++) {
        const Source source = settings->sources.items[i];
        if (strcmp(source.path, options->input_path) != 0) {
            side_files_request(options->pass.files, source.path);
        }
        if (source.source_map != NULL) {
            side_files_request(options->pass.files, source.source_map);
        }
    }
}

// While it is read, each is the run's own input, so that an error has its place there. What is
// unused goes at once, or a memory among it could push another from index 0.
static MergeInputs read_inputs(Run *run) {
    const Run original = *run;
    const Settings *const settings = run->options->settings;
    SideFiles *const files = run->options->pass.files;
    Options *const options = ARENA_COPY(files->arena, Options, run->options, 1);
    run->options = options;
    MergeInputs inputs = {0};
    for (uint32_t i = 0; i < settings->sources.count; i++) {
        const Source source = settings->sources.items[i];
        const bool is_first = strcmp(source.path, original.options->input_path) == 0;
        run->input = is_first ? original.input : side_files_input(files, source.path);
        run->input_lasts = !is_first || original.input_lasts;
        options->input_path = source.path;
        options->input_source_map = source.source_map;
        linking_read(run);
        linking_run_pass(run, run->module, &remove_unused_module_elements_pass, NULL);
        VECTOR_PUSH(files->arena, inputs, (MergeInput){run->module, bytes_of(source.name)});
    }
    *run = original;
    return inputs;
}

static bool has_several(const Module *module, Space space) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < module_entity_count(module, space); id++) {
        count += !module_entity(module, space, id)->removed;
    }
    return count > 1;
}

static void run_merge(Run *run) {
    const Options *const options = run->options;
    const Settings *const settings = options->settings;
    const ExportClash lenient = settings->renames ? CLASH_RENAMES : CLASH_SKIPS;
    const Merge merge = modules_merge(read_inputs(run),
                                      settings->renames || settings->skips ? lenient : CLASH_FAILS);
    Module *const module = run->module = merge.module;
    linking_run_pass(run, module, &remove_unused_module_elements_pass, NULL);
    linking_require(run, module,
                    (has_several(module, SPACE_MEMORY) ? FEATURE_MULTIMEMORY : 0U) |
                        (has_several(module, SPACE_TABLE) ? FEATURE_REFERENCE_TYPES : 0U),
                    FEATURE_REFERENCE_TYPES);
    if (settings->manifest != NULL) {
        name_functions_by_position(module);
    }
    if (options->pass.keep_names || options->emit_text) {
        merge_separate_names(module);
    }
    if (settings->manifest != NULL) {
        side_files_write(options->pass.files, settings->manifest,
                         manifest_write(merge_manifest(&merge), module->arena));
    }
    run_write_output(run);
}

const Tool merge_tool = {
    .name = "wasm-merge",
    .purpose = "join WebAssembly modules into one",
    .synopsis = "FILE NAME [FILE NAME...] [OPTION...] -o OUTPUT",
    .description = "Joins modules into one. An import NAME.X becomes what the input of that name "
                   "exports as X.",
    .example = "app.wasm app runtime.wasm env -o merged.wasm",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .borrowed = "--output --emit-text --debuginfo --no-validation --output-source-map "
                "--output-source-map-url",
    .settings_size = sizeof(Settings),
    .take_operand = take_operand,
    .settle = settle,
    .run = run_merge,
};
