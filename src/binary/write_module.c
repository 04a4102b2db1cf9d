// Lays out a module: the standard sections in their order, with the custom ones between them.
#include "binary/binary.h"
#include "binary/build_id.h"
#include "binary/custom_sections.h"
#include "binary/write_sections.h"
#include "support/platform.h"

// From this size on, the workers do better to share the cost of fresh pages.
enum { FILLED_BY_MANY = 4 << 20 };

typedef struct ModuleWriter {
    Output output;
    BodyPlan plan;
    bool keep_names;
    bool keep_module_name;
    bool has_target_features;
    bool has_stale_build_id;
    CustomSections sections; // Those to write, but for `name` and `target_features`.
    WriteReport report;
} ModuleWriter;

OffsetSections offsets_described(Bytes name) {
    if (bytes_start_with(name, ".debug_") || bytes_start_with(name, "reloc.")) {
        return OFFSETS_DWARF;
    }
    if (bytes_is(name, "external_debug_info")) {
        return OFFSETS_EXTERNAL_DWARF;
    }
    if (bytes_is(name, BUILD_ID_SECTION)) {
        return OFFSETS_BUILD_ID;
    }
    if (bytes_start_with(name, "metadata.code.") || bytes_start_with(name, "binaryen.")) {
        return OFFSETS_ANNOTATIONS;
    }
    return bytes_is(name, "sourceMappingURL") ? OFFSETS_SOURCE_MAP : 0;
}

// Loaders look for the description of a shared library in the first section only.
static SectionId place_of(const CustomSection *section) {
    const bool is_first = bytes_is(section->name, "dylink.0") || bytes_is(section->name, "dylink");
    return is_first ? SECTION_ID_COUNT : section->after;
}

static void write_custom_sections(ModuleWriter *writer, SectionId place) {
    Output *const output = &writer->output;
    for (uint32_t i = 0; i < writer->sections.count; i++) {
        const CustomSection *const section = &writer->sections.items[i];
        if (place_of(section) == place) {
            const OutputPart part = output_open(output, SECTION_CUSTOM);
            output_sized_bytes(output, section->name);
            output_bytes(output, section->contents);
            output_close(output, part);
        }
    }
}

static void write_code_section(ModuleWriter *writer) {
    Output *const output = &writer->output;
    const Numbering *const numbering = &output->numbering;
    if (numbering->ids[SPACE_FUNCTION].count == numbering->import_counts[SPACE_FUNCTION]) {
        return;
    }
    const OutputPart section = output_open(output, SECTION_CODE);
    if (writer->plan.is_copied) {
        output_bytes(output, output->module->input_code);
    } else {
        write_bodies(output, &writer->plan);
    }
    const size_t size = output->size - section.start;
    output_close(output, section);
    writer->report.code_offset = output->size - size;
}

static void write_module(ModuleWriter *writer, uint8_t *data) {
    Output *const output = &writer->output;
    output_restart(output, data);
    output_bytes(output, (Bytes){(const uint8_t *)MODULE_HEADER, MODULE_HEADER_SIZE});
    write_custom_sections(writer, SECTION_ID_COUNT);
    write_custom_sections(writer, SECTION_CUSTOM);
    for (uint32_t position = 1; position < SECTION_ID_COUNT; position++) {
        const SectionId id = section_at(position);
        if (id == SECTION_DATA && output->hollow != NULL) {
            output->hollow->section = output->size;
        }
        if (id == SECTION_CODE) {
            write_code_section(writer);
        } else {
            write_section(output, id, &writer->plan);
        }
        // The tool conventions want `name` before `producers`, and `target_features` after it.
        if (id == SECTION_DATA && (writer->keep_names || writer->keep_module_name)) {
            write_names(output, writer->keep_names);
        }
        write_custom_sections(writer, id);
    }
    if (writer->has_target_features) {
        write_target_features(output);
    }
}

// Returns false if nothing is left of a section that describes the old code.
static bool refresh(ModuleWriter *writer, const CustomSection *stale, Bytes *contents) {
    Output *const output = &writer->output;
    if (bytes_is(stale->name, BUILD_ID_SECTION)) {
        writer->has_stale_build_id = true;
        return true;
    }
    const HintKind kind = hint_kind_named(stale->name);
    if (kind == HINT_KIND_COUNT) {
        writer->report.dropped |= offsets_described(stale->name);
        return false;
    }
    const HintIndex index = hint_index_make(output->module, kind, output->arena);
    if (index.section != stale) {
        return false;
    }
    const CodeLayout layout = lay_out_bodies(output, &writer->plan);
    *contents = follow_hints(&layout, &index, output->arena);
    return contents->size != 0;
}

// `stale` are the kinds that no longer describe the code.
static void choose_sections(ModuleWriter *writer, CustomSections updated, OffsetSections stale) {
    const Module *const module = writer->output.module;
    Arena *const arena = writer->output.arena;
    bool *const is_placed = ARENA_ZEROS(arena, bool, updated.count);
    writer->sections.count = 0;
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        const CustomSection *const own = &module->custom_sections.items[i];
        CustomSection section = *own;
        uint32_t update = 0;
        while (update < updated.count && !bytes_equal(updated.items[update].name, own->name)) {
            update++;
        }
        bool is_written = false;
        if (bytes_is(own->name, TARGET_FEATURES_SECTION)) {
            writer->has_target_features = true;
        } else if (update < updated.count) {
            section.contents = updated.items[update].contents;
            is_written = !is_placed[update];
            is_placed[update] = true;
        } else {
            is_written = (offsets_described(own->name) & stale) == 0 ||
                         refresh(writer, own, &section.contents);
        }
        if (is_written) {
            VECTOR_PUSH(arena, writer->sections, section);
        }
    }
    for (uint32_t i = 0; i < updated.count; i++) {
        if (!is_placed[i]) {
            VECTOR_PUSH(arena, writer->sections, updated.items[i]);
            VECTOR_LAST(writer->sections).after = SECTION_DATA;
        }
    }
}

Bytes binary_write(const Module *module, WriteOptions options) {
    Arena *const scratch = &context_main_worker(module->context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    ModuleWriter writer = {.output = {.module = module,
                                      .numbering = numbering_make(module, scratch),
                                      .arena = scratch},
                           .keep_names = options.keep_names,
                           .keep_module_name = options.keep_module_name};
    writer.plan = plan_bodies(&writer.output);
    choose_sections(&writer, options.updated, writer.plan.is_copied ? 0 : ~(OffsetSections)0);
    // A build id is a hash of the whole.
    if (options.hollow != NULL && !writer.has_stale_build_id && hollow_is_worthwhile(module)) {
        writer.output.hollow = options.hollow;
        *options.hollow = (Hollow){.module = module};
        VECTOR_RESERVE(module->arena, options.hollow->holes, module->data.count);
    }
    write_module(&writer, NULL);
    // A source map counts from the start of the file, so the code must not have moved either.
    if (writer.plan.is_copied && writer.report.code_offset != 0 &&
        writer.report.code_offset != (size_t)(module->input_code.data - module->input.data)) {
        choose_sections(&writer, options.updated, OFFSETS_SOURCE_MAP);
        write_module(&writer, NULL);
    }

    uint8_t *const data = arena_allocate(module->arena, writer.output.size);
    if (writer.output.size < FILLED_BY_MANY) {
        platform_expect_filling(data, writer.output.size);
    }
    write_module(&writer, data);
    if (writer.has_stale_build_id) {
        build_id_renew(data, writer.output.size, scratch->failure);
    }
    if (writer.output.hollow != NULL) {
        hollow_measure(writer.output.hollow, (Bytes){data, writer.output.size});
        output_check_size(&writer.output, writer.output.size + writer.output.hollow->missing);
    }
    if (options.report != NULL) {
        *options.report = writer.report;
    }
    arena_release(scratch, mark);
    return (Bytes){writer.output.data, writer.output.size};
}

IndexVector binary_written_functions(const Module *module, Arena *arena) {
    return numbering_make(module, arena).ids[SPACE_FUNCTION];
}
