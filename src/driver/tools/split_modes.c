// What wasm-split does in each mode: see link/split.h and link/instrument.h.
#include <inttypes.h>

#include "driver/linking.h"
#include "driver/list_files.h"
#include "driver/tools/split_settings.h"
#include "link/labels.h"
#include "link/slots.h"
#include "passes/registry.h"
#include "text/characters.h"

// A split may use these unless they are disabled, as the mode asks for them or all engines have
// them.
enum { PRESUMED_FEATURES = FEATURE_MUTABLE_GLOBALS | FEATURE_THREADS | FEATURE_MULTIMEMORY };

static Arena *run_arena(const Run *run) {
    return &context_main_worker(run->context)->lasting;
}

const char *split_path(Arena *arena, const char *start, const char *end) {
    Buffer path = {.arena = arena};
    buffer_printf(&path, "%s%s", start, end);
    return (const char *)path.data;
}

static const char *without_folder(const char *path) {
    const char *name = path;
    for (const char *next = path; *next != '\0'; next++) {
        name = *next == '/' || *next == '\\' ? next + 1 : name;
    }
    return name;
}

// Until the caller clears `run->blamed`, a failure is in this file.
static Bytes blame(Run *run, const char *path) {
    run->blamed = (SideFile){path, side_files_input(run->options->pass.files, path)};
    return run->blamed.contents;
}

// Profiles

static Profile read_module_profile(Run *run, const char *path) {
    const Profile profile = profile_read(blame(run, path), run_arena(run));
    profile_check(profile, run->module);
    run->blamed = (SideFile){0};
    return profile;
}

static void merge_profiles(Run *run, const SplitSettings *settings) {
    Arena *const arena = run_arena(run);
    Profile merged = profile_read(run->input, arena);
    for (uint32_t i = 1; i < settings->inputs.count; i++) {
        profile_merge(&merged, profile_read(blame(run, settings->inputs.items[i]), arena), arena);
    }
    run->blamed = (SideFile){0};
    run->output = profile_write(merged, arena);
}

static void print_profile(Run *run, const SplitSettings *settings) {
    linking_read(run);
    const Profile profile = read_module_profile(run, settings->printed_profile);
    name_functions_by_position(run->module);
    const Function *const functions =
        run->module->functions.items + imported_function_count(run->module);
    for (uint32_t group = 0; group < 2; group++) {
        const bool is_kept = group == 0;
        buffer_printf(run->printed, "%s functions: \n", is_kept ? "Keeping" : "Splitting out");
        for (uint32_t i = 0; i < profile.times.count; i++) {
            if ((profile.times.items[i] != NEVER_CALLED) == is_kept) {
                buffer_append(run->printed, bytes_of(is_kept ? "+ " : "- "));
                (settings->unescapes ? buffer_append_shown
                                     : label_append)(run->printed, functions[i].entity.name);
                buffer_append_byte(run->printed, '\n');
            }
        }
        buffer_append_byte(run->printed, '\n');
    }
}

// Modules

static Module *read_module(Run *run, const SplitSettings *settings) {
    linking_read(run);
    if (settings->strips_debug_information) {
        linking_run_pass(run, run->module, &strip_debug_pass, NULL);
    }
    return run->module;
}

// Takes the module to `run->output`, or to `run->to_print`.
static void write_module(Run *run, const SplitSettings *settings, const char *path) {
    Module *const module = run->module;
    Options *const options = ARENA_COPY(module->arena, Options, run->options, 1);
    run->options = options;
    if (options->emit_module_names && module->name.size == 0 && path != NULL &&
        bytes_are_utf8(bytes_of(without_folder(path)))) {
        module->name = bytes_of(without_folder(path));
    }
    if (settings->mode != MODE_INSTRUMENT && options->output_source_map != NULL &&
        options->source_map_url == NULL) {
        options->source_map_url = without_folder(options->output_source_map);
    }
    if (settings->writes_symbol_maps) {
        linking_run_pass(run, module, &print_function_map_pass,
                         split_path(module->arena, path, ".symbols"));
    }
    run_write_output(run);
}

static void instrument(Run *run, const SplitSettings *settings) {
    Module *const module = read_module(run, settings);
    if (settings->split.initial_table_size != UNCHANGED_SIZE) {
        set_initial_table_size(module, settings->split.initial_table_size);
    }
    instrument_for_profile(module, &settings->instrument);
    linking_require(run, module, module->used_features, PRESUMED_FEATURES);
    write_module(run, settings, run->options->output_path);
}

static Partition choose_partition(Run *run, const SplitSettings *settings, Buffer *warnings) {
    if (settings->mode == MODE_MULTI_WAY) {
        const Partition partition =
            partition_by_manifest(run->module, blame(run, settings->manifest), warnings);
        run->blamed = (SideFile){0};
        return partition;
    }
    SideFiles *const files = run->options->pass.files;
    Choice choice = {NULL, list_file_text(files, settings->kept),
                     list_file_text(files, settings->moved)};
    Profile profile;
    if (settings->profile != NULL) {
        profile = read_module_profile(run, settings->profile);
        choice.profile = &profile;
    }
    return partition_in_two(run->module, choice, warnings);
}

static void print_partition(const Run *run, Partition partition) {
    const Module *const module = run->module;
    const uint32_t count = partition.secondaries.count;
    Buffer *const lists = ARENA_ZEROS(module->arena, Buffer, count + 1);
    for (FunctionId id = imported_function_count(module); id < module->functions.count; id++) {
        Buffer *const list = &lists[partition.homes[id] == PRIMARY ? 0 : partition.homes[id] + 1];
        list->arena = module->arena;
        buffer_append(list, bytes_of(list->size != 0 ? ", " : ""));
        label_append(list, module->functions.items[id].entity.name);
    }
    for (uint32_t i = 0; i <= count; i++) {
        buffer_printf(run->printed, "%s functions", i == 0 ? "Keeping" : "Splitting out");
        if (i != 0 && count > 1) {
            buffer_printf(run->printed, " to ");
            buffer_append_shown(run->printed, partition.secondaries.items[i - 1]);
        }
        buffer_printf(run->printed, ": ");
        buffer_append(run->printed, buffer_bytes(&lists[i]));
        buffer_append_byte(run->printed, '\n');
    }
}

static void write_placeholder_map(const Run *run, const Split *split) {
    const Module *const module = run->module;
    Buffer text = {.arena = module->arena};
    uint32_t table = 0;
    for (TableId id = 0; split->placeholders.count != 0 && id < split->table; id++) {
        table += !module->tables.items[id].entity.removed;
    }
    if (split->placeholders.count != 0) {
        buffer_printf(&text, "table %" PRIu32 "\n", table);
    }
    for (uint32_t i = 0; i < split->placeholders.count; i++) {
        buffer_printf(&text, "%" PRIu32 ":", split->placeholders.items[i].slot);
        buffer_append_escaped(&text, split->placeholders.items[i].function);
        buffer_append_byte(&text, '\n');
    }
    side_files_write(run->options->pass.files,
                     split_path(module->arena, run->options->output_path, ".placeholders"),
                     buffer_bytes(&text));
}

static const char *secondary_path(const Run *run, const SplitSettings *settings, Bytes name) {
    if (settings->mode == MODE_TWO_WAY) {
        return settings->secondary;
    }
    Buffer path = {.arena = run_arena(run)};
    buffer_printf(&path, "%s", settings->output_prefix != NULL ? settings->output_prefix : "");
    buffer_append(&path, name);
    buffer_printf(&path, "%s", run->options->emit_text ? ".wast" : ".wasm");
    return (const char *)path.data;
}

// Like the primary, but as a side file.
static void write_secondary(const Run *primary, Module *module, const char *path) {
    Options options = *primary->options;
    options.source_map_url = NULL;
    if (options.output_source_map != NULL) {
        options.output_source_map = split_path(module->arena, path, ".map");
    }
    Run run = {.options = &options,
               .context = primary->context,
               .printed = primary->printed,
               .log = primary->log,
               .module = module};
    module->allowed_features = primary->module->allowed_features;
    write_module(&run, options.settings, path);
    Buffer text = {.arena = module->arena};
    if (run.to_print != NULL) {
        text_stream(run.to_print, text_sink_into(&text));
    }
    side_files_write(options.pass.files, path,
                     run.to_print != NULL ? buffer_bytes(&text) : run.output);
}

static void split(Run *run, const SplitSettings *settings) {
    Module *const module = read_module(run, settings);
    Buffer warnings = {.arena = module->arena};
    const Partition partition = choose_partition(run, settings, &warnings);
    buffer_append(run->log, run->options->quiet ? (Bytes){0} : buffer_bytes(&warnings));
    if (settings->is_verbose || settings->writes_symbol_maps || settings->writes_placeholder_map) {
        name_functions_by_position(module);
    }
    if (settings->is_verbose) {
        print_partition(run, partition);
    }

    SplitOptions options = settings->split;
    options.may_add_table =
        ((module->used_features | run->options->features.enabled) & FEATURE_REFERENCE_TYPES) != 0;
    const Split result = module_split(module, partition, &options);
    linking_require(run, module, module->used_features, PRESUMED_FEATURES);
    linking_run_pass(run, module, &remove_unused_nonfunction_module_elements_pass, NULL);
    if (settings->writes_placeholder_map) {
        write_placeholder_map(run, &result);
    }
    for (Home home = 0; home < partition.secondaries.count; home++) {
        write_secondary(run, result.secondaries[home],
                        secondary_path(run, settings, partition.secondaries.items[home]));
    }
    write_module(run, settings, run->options->output_path);
}

void split_run(Run *run) {
    static void (*const modes[MODE_COUNT])(Run *, const SplitSettings *) = {
        split, split, instrument, merge_profiles, print_profile};
    const SplitSettings *const settings = run->options->settings;
    modes[settings->mode](run, settings);
}
