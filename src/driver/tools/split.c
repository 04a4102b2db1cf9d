// wasm-split's command line. Its modes are in split_modes.c.
#include <stdlib.h>

#include "driver/list_files.h"
#include "driver/tool.h"
#include "driver/tools/split_settings.h"
#include "support/number.h"
#include "support/utf8.h"

static const char *const MODE_NAMES[MODE_COUNT] = {"--split", "--multi-split", "--instrument",
                                                   "--merge-profiles", "--print-profile"};

static void choose_mode(Arena *arena, Options *options, SplitMode mode) {
    SplitSettings *const settings = options->settings;
    if (settings->has_mode && settings->mode != mode) {
        fail(arena->failure, "%s and %s are different modes: give one", MODE_NAMES[settings->mode],
             MODE_NAMES[mode]);
    }
    settings->mode = mode;
    settings->has_mode = true;
}

#define MODE_OPTION(function, mode)                                                                \
    static void function(Arena *arena, Options *options, const char *value) {                      \
        (void)value;                                                                               \
        choose_mode(arena, options, mode);                                                         \
    }

MODE_OPTION(choose_two_way, MODE_TWO_WAY)
MODE_OPTION(choose_multi_way, MODE_MULTI_WAY)
MODE_OPTION(choose_instrument, MODE_INSTRUMENT)
MODE_OPTION(choose_merge_profiles, MODE_MERGE_PROFILES)

#define SETTING(kind, member) OWN(OPTION_##kind, SplitSettings, member)

static const Option OPTIONS[] = {
    {"--split", NULL, NULL, "Make a primary and a secondary module (the default)",
     OWN_CALL(choose_two_way)},
    {"--primary-output", "-o1", "FILE", "Write the primary module here", SETTING(TEXT, primary)},
    {"--secondary-output", "-o2", "FILE", "Write the secondary module here",
     SETTING(TEXT, secondary)},
    {"--profile", NULL, "FILE", "Move the functions that this profile never saw",
     SETTING(TEXT, profile)},
    {"--keep-funcs", NULL, "A,B", "Keep these; without a profile, move all others",
     SETTING(LIST, kept)},
    {"--split-funcs", NULL, "A,B", "Move these, whatever else says", SETTING(LIST, moved)},

    {"--multi-split", NULL, NULL, "Make a primary module, and those of a manifest",
     OWN_CALL(choose_multi_way)},
    {"--manifest", NULL, "FILE", "Which functions go to which module", SETTING(TEXT, manifest)},
    {"--out-prefix", NULL, "PREFIX", "Write the module NAME to PREFIX NAME.wasm",
     SETTING(LIST, output_prefix)},

    {"--export-prefix", NULL, "PREFIX", "Start the primary's new exports with this",
     SETTING(LIST, split.export_prefix)},
    {"--import-namespace", NULL, "NAME",
     "Import from the primary as this (primary), or the marks' memory (env)",
     SETTING(TEXT, split.import_namespace)},
    {"--placeholder-namespace-prefix", NULL, "NAME",
     "Import placeholders from NAME.MODULE (placeholder)", SETTING(TEXT, split.placeholder_prefix)},
    {"--placeholder-namespace", NULL, "NAME", "The same", SETTING(TEXT, split.placeholder_prefix)},
    {"--no-placeholders", NULL, NULL, "Leave the slots of moved functions empty",
     SETTING(FLAG, omits_placeholders)},
    {"--initial-table", NULL, "N", "Give the table N slots", SETTING(TEXT, initial_table)},
    {"--symbolmap", NULL, NULL, "Write index:name lines to FILE.symbols, for each module",
     SETTING(FLAG, writes_symbol_maps)},
    {"--placeholdermap", NULL, NULL, "Write slot:name lines to PRIMARY.placeholders",
     SETTING(FLAG, writes_placeholder_map)},
    {"--strip-debug", NULL, NULL, "Write no names or other debug information, even with -g",
     SETTING(FLAG, strips_debug_information)},
    {"--jspi", .kind = OPTION_MISSING},
    {"--verbose", "-v", NULL, "Print which functions go where", SETTING(FLAG, is_verbose)},

    {"--instrument", NULL, NULL, "Have the module gather a profile", OWN_CALL(choose_instrument)},
    {"--profile-export", NULL, "NAME", "Export the profile's writer as this (__write_profile)",
     SETTING(TEXT, instrument.export_name)},
    {"--in-memory", NULL, NULL, "For threads: mark functions in memory, from address 0",
     SETTING(FLAG, in_memory)},
    {"--in-secondary-memory", NULL, NULL, "For threads: mark them in an imported memory",
     SETTING(FLAG, in_secondary_memory)},
    {"--secondary-memory-name", NULL, "NAME", "Import that memory as this (profile-data)",
     SETTING(TEXT, instrument.memory_name)},

    {"--merge-profiles", NULL, NULL, "Join the inputs, which are profiles of one module",
     OWN_CALL(choose_merge_profiles)},
    {"--print-profile", NULL, "FILE", "Print which functions of the input this profile saw",
     SETTING(TEXT, printed_profile)},
    {"--unescape", "-u", NULL, "Print their names without escapes", SETTING(FLAG, unescapes)},
};

static void take_operand(Arena *arena, Options *options, const char *operand) {
    SplitSettings *const settings = options->settings;
    VECTOR_PUSH(arena, settings->inputs, operand);
}

enum {
    TWO_WAY = 1 << MODE_TWO_WAY,
    MULTI_WAY = 1 << MODE_MULTI_WAY,
    INSTRUMENT = 1 << MODE_INSTRUMENT,
    MERGE_PROFILES = 1 << MODE_MERGE_PROFILES,
    PRINT_PROFILE = 1 << MODE_PRINT_PROFILE,
    SPLITS = TWO_WAY | MULTI_WAY,
    MAKES_MODULES = SPLITS | INSTRUMENT,
};

typedef struct Rule {
    const char *option;
    bool is_given;
    uint32_t allowed_in; // Modes.
    uint32_t required_in;
} Rule;

static void check_rules(Failure *failure, const Options *options) {
    const SplitSettings *const s = options->settings;
    const Rule rules[] = {
        {"--primary-output", s->primary != NULL, TWO_WAY, TWO_WAY},
        {"--secondary-output", s->secondary != NULL, TWO_WAY, TWO_WAY},
        {"--output", options->output_path != NULL, MULTI_WAY | INSTRUMENT | MERGE_PROFILES,
         MULTI_WAY},
        {"--profile", s->profile != NULL, TWO_WAY, 0},
        {"--keep-funcs", s->kept != NULL, TWO_WAY, 0},
        {"--split-funcs", s->moved != NULL, TWO_WAY, 0},
        {"--manifest", s->manifest != NULL, MULTI_WAY, MULTI_WAY},
        {"--out-prefix", s->output_prefix != NULL, MULTI_WAY, 0},
        {"--export-prefix", s->split.export_prefix != NULL, SPLITS, 0},
        {"--import-namespace", s->split.import_namespace != NULL, MAKES_MODULES, 0},
        {"--placeholder-namespace-prefix", s->split.placeholder_prefix != NULL, SPLITS, 0},
        {"--no-placeholders", s->omits_placeholders, SPLITS, 0},
        {"--initial-table", s->initial_table != NULL, MAKES_MODULES, 0},
        {"--symbolmap", s->writes_symbol_maps, SPLITS, 0},
        {"--placeholdermap", s->writes_placeholder_map, SPLITS, 0},
        {"--emit-module-names", options->emit_module_names, MAKES_MODULES, 0},
        {"--strip-debug", s->strips_debug_information, MAKES_MODULES, 0},
        {"--emit-text", options->emit_text, MAKES_MODULES, 0},
        {"--input-source-map", options->input_source_map != NULL, MAKES_MODULES, 0},
        {"--output-source-map", options->output_source_map != NULL, MAKES_MODULES, 0},
        {"--profile-export", s->instrument.export_name != NULL, INSTRUMENT, 0},
        {"--in-memory", s->in_memory, INSTRUMENT, 0},
        {"--in-secondary-memory", s->in_secondary_memory, INSTRUMENT, 0},
        {"--secondary-memory-name", s->instrument.memory_name != NULL, INSTRUMENT, 0},
        {"--unescape", s->unescapes, PRINT_PROFILE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].is_given && (rules[i].allowed_in >> s->mode & 1) == 0) {
            fail(failure, "%s cannot be used with %s", rules[i].option, MODE_NAMES[s->mode]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!rules[i].is_given && (rules[i].required_in >> s->mode & 1) != 0) {
            fail(failure, "%s needs %s", MODE_NAMES[s->mode], rules[i].option);
        }
    }
    if (s->in_memory && s->in_secondary_memory) {
        fail(failure, "--in-memory and --in-secondary-memory contradict");
    }
    if (s->strips_debug_information &&
        (options->input_source_map != NULL || options->output_source_map != NULL)) {
        fail(failure, "--strip-debug leaves nothing for a source map to say");
    }
    if (s->inputs.count > 1 && s->mode != MODE_MERGE_PROFILES) {
        fail(failure, "there is more than one input: '%s' and '%s'", s->inputs.items[0],
             s->inputs.items[1]);
    }
}

// For a text that becomes a name in a module.
static const char *name_or(Failure *failure, const char *given, const char *usual) {
    if (given != NULL && !bytes_are_utf8(bytes_of(given))) {
        fail(failure, "the name '%s' is not in UTF-8", given);
    }
    return given != NULL ? given : usual;
}

static void fill_in_defaults(Failure *failure, const Options *options) {
    SplitSettings *const settings = options->settings;
    SplitOptions *const split = &settings->split;
    InstrumentOptions *const instrument = &settings->instrument;
    instrument->export_name = name_or(failure, instrument->export_name, "__write_profile");
    instrument->memory_module = name_or(failure, split->import_namespace, "env");
    instrument->memory_name = name_or(failure, instrument->memory_name, "profile-data");
    if (settings->in_memory || settings->in_secondary_memory) {
        instrument->storage = settings->in_memory ? MARKS_IN_MEMORY : MARKS_IN_OWN_MEMORY;
    }
    split->import_namespace = name_or(failure, split->import_namespace, "primary");
    split->export_prefix = name_or(failure, split->export_prefix, "");
    split->placeholder_prefix = settings->omits_placeholders
                                    ? NULL
                                    : name_or(failure, split->placeholder_prefix, "placeholder");
    // The loader of an Emscripten that pins such a release knows only the module `placeholder`.
    split->has_bare_placeholders =
        settings->manifest == NULL && strtoul(tools_release(), NULL, 10) <= 123;
    split->keeps_names = options->pass.keep_names;
    split->initial_table_size =
        settings->initial_table != NULL
            ? number_parse(failure, "--initial-table", settings->initial_table, 0, UINT32_MAX)
            : UNCHANGED_SIZE;
}

static void request_files(SideFiles *files, const SplitSettings *settings) {
    const char *const paths[] = {settings->profile, settings->printed_profile, settings->manifest};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i] != NULL) {
            side_files_request(files, paths[i]);
        }
    }
    for (uint32_t i = 1; i < settings->inputs.count; i++) {
        side_files_request(files, settings->inputs.items[i]);
    }
    list_file_request(files, settings->kept);
    list_file_request(files, settings->moved);
}

static void settle(Arena *arena, Options *options) {
    const SplitSettings *const settings = options->settings;
    if (settings->printed_profile != NULL) {
        choose_mode(arena, options, MODE_PRINT_PROFILE);
    }
    check_rules(arena->failure, options);
    fill_in_defaults(arena->failure, options);
    options->pass.keep_names &= !settings->strips_debug_information; // `-g` still names exports.
    request_files(options->pass.files, settings);
    options->input_path = settings->inputs.count != 0 ? settings->inputs.items[0] : NULL;
    options->output_path = settings->primary != NULL ? settings->primary : options->output_path;
    if ((SPLITS >> settings->mode & 1) != 0 && options->input_source_map != NULL &&
        options->output_source_map == NULL) {
        options->output_source_map = split_path(arena, options->output_path, ".map");
    }
}

const Tool split_tool = {
    .name = "wasm-split",
    .purpose = "move a WebAssembly module's functions into modules that load later",
    .synopsis = "[INPUT] [MODE] [OPTION...]",
    .description = "Moves functions into secondary modules, which a host loads on their first "
                   "call. A profile, lists or a manifest say which.",
    .example = "app.wasm --profile=app.profile -o1 first.wasm -o2 first.deferred.wasm",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .borrowed = MODULE_OPTIONS " --emit-module-names",
    .settings_size = sizeof(SplitSettings),
    .take_operand = take_operand,
    .settle = settle,
    .run = split_run,
};
