#include "driver/debug_information.h"

#include "binary/encode.h"
#include "debuginfo/origins.h"
#include "debuginfo/source_map.h"
#include "passes/registry.h"
#include "pipeline/plan.h"
#include "text/text.h"

bool wants_source_locations(const Options *options) {
    bool prints = options->emit_text;
    for (uint32_t i = 0; i < options->steps.count; i++) {
        prints |= options->steps.items[i].pass == &print_pass;
    }
    return prints || options->output_source_map != NULL;
}

static void read_source_map(Run *run) {
    const Options *const options = run->options;
    if (text_is_likely(run->input)) {
        run_remark(run,
                   "warning: the input is text, so its locations are those of its comments, not "
                   "of the source map");
        return;
    }
    Worker *const worker = context_main_worker(run->context);
    const ArenaMark mark = arena_mark(&worker->scratch);
    run->blamed = (SideFile){options->input_source_map,
                             side_files_input(options->pass.files, options->input_source_map)};
    const SourceMap *const map =
        source_map_read(run->blamed.contents, run->module->arena, &worker->scratch);
    run->blamed = (SideFile){0};
    if (wants_source_locations(options)) {
        source_map_attach(run->module, map);
    }
    arena_release(&worker->scratch, mark);
}

void debug_information_read(Run *run, const Plan *plan) {
    if (run->options->input_source_map != NULL) {
        read_source_map(run);
    }
    const bool updates_dwarf =
        plan->count != 0 && plan_keeps_dwarf(run->module, options_request(run->options));
    origins_track(run->module, updates_dwarf);
    if (!updates_dwarf) {
        return;
    }
    const Pass *breaker = NULL;
    for (uint32_t i = plan->count; i-- > 0;) {
        breaker = plan->items[i].pass->breaks_dwarf ? plan->items[i].pass : breaker;
    }
    if (breaker != NULL && !run->options->quiet) {
        buffer_printf(run->log,
                      "warning: DWARF cannot follow local variables through --%s, so they lose "
                      "their locations\n",
                      breaker->name);
    }
    run->dwarf = dwarf_read(run->module, breaker == NULL);
}

// The address that the module has stays right if its map is rewritten.
static void add_source_map_url(const Run *run, CustomSections *sections) {
    const Module *const module = run->module;
    CustomSection section = {.name = bytes_of("sourceMappingURL")};
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        if (bytes_equal(module->custom_sections.items[i].name, section.name)) {
            section = module->custom_sections.items[i];
        }
    }
    if (run->options->source_map_url != NULL) {
        const Bytes url = bytes_of(run->options->source_map_url);
        Buffer contents = {.arena = module->arena};
        write_unsigned(&contents, url.size);
        buffer_append(&contents, url);
        section.contents = buffer_bytes(&contents);
    }
    if (section.contents.size != 0) {
        VECTOR_PUSH(module->arena, *sections, section);
    }
}

Written debug_information_write(const Run *run, Hollow *hollow) {
    const Options *const options = run->options;
    WriteReport report;
    WriteOptions writing = {options->pass.keep_names || options->emit_text,
                            options->emit_module_names, .report = &report, .hollow = hollow};
    if (run->dwarf != NULL) {
        writing.updated = dwarf_update(run->dwarf);
    }
    if (options->output_source_map != NULL) {
        add_source_map_url(run, &writing.updated);
    }
    const Bytes module = binary_write(run->module, writing);
    return (Written){module, source_map_follow(run->module, report.code_offset), report.dropped};
}

void debug_information_finish(const Run *run) {
    const Options *const options = run->options;
    if (options->output_source_map != NULL) {
        side_files_write(options->pass.files, options->output_source_map,
                         source_map_write(run->source_map, run->module->arena));
    } else if (options->source_map_url != NULL) {
        run_remark(run,
                   "warning: --output-source-map-url has no effect without --output-source-map");
    }
    if ((run->dropped & OFFSETS_DWARF) != 0) {
        run_remark(run, options->pass.keep_names
                            ? "note: debug information that cannot follow the code is dropped"
                            : "note: the code has changed, so its DWARF is dropped; -g updates it");
    }
    if ((run->dropped & OFFSETS_EXTERNAL_DWARF) != 0) {
        run_remark(run,
                   "note: the external debug file no longer matches, so its address is dropped");
    }
    if ((run->dropped & OFFSETS_SOURCE_MAP) != 0) {
        run_remark(run,
                   "note: the source map no longer matches, so its address is dropped; -ism and "
                   "-osm update it");
    }
}
