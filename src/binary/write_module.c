// Lays out a module: the standard sections in their order, with the custom ones between them.
#include "binary/binary.h"
#include "binary/custom_sections.h"
#include "binary/write_sections.h"

typedef struct ModuleWriter {
    Output output;
    BodyPlan plan;
    bool keep_names;
    bool has_target_features;
    OffsetSections kept;
    HintIndex hints[HINT_KIND_COUNT]; // Of the kinds that may be on whole functions.
    size_t code_offset;               // Of the contents of the code section, in the latest run.
} ModuleWriter;

OffsetSections offsets_described(Bytes name) {
    if (bytes_start_with(name, ".debug_") || bytes_start_with(name, "reloc.") ||
        bytes_is(name, "external_debug_info")) {
        return OFFSETS_DWARF;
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

static void write_lasting_part(ModuleWriter *writer, const CustomSection *stale) {
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        if (writer->hints[kind].section == stale) {
            write_function_hints(&writer->output, &writer->hints[kind]);
        }
    }
}

static void write_custom_sections(ModuleWriter *writer, SectionId place) {
    Output *const output = &writer->output;
    for (uint32_t i = 0; i < output->module->custom_sections.count; i++) {
        const CustomSection *const section = &output->module->custom_sections.items[i];
        if (place_of(section) != place || bytes_is(section->name, TARGET_FEATURES_SECTION)) {
            continue;
        }
        if ((offsets_described(section->name) & ~writer->kept) != 0) {
            write_lasting_part(writer, section);
        } else {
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
    if (writer->kept != 0) {
        output_bytes(output, output->module->input_code);
    } else {
        write_bodies(output, &writer->plan);
    }
    const size_t size = output->size - section.start;
    output_close(output, section);
    writer->code_offset = output->size - size;
}

static void write_module(ModuleWriter *writer, uint8_t *data) {
    Output *const output = &writer->output;
    output_restart(output, data);
    output_bytes(output, (Bytes){(const uint8_t *)MODULE_HEADER, MODULE_HEADER_SIZE});
    write_custom_sections(writer, SECTION_ID_COUNT);
    write_custom_sections(writer, SECTION_CUSTOM);
    for (uint32_t position = 1; position < SECTION_ID_COUNT; position++) {
        const SectionId id = section_at(position);
        if (id == SECTION_CODE) {
            write_code_section(writer);
        } else {
            write_section(output, id, &writer->plan);
        }
        // The tool conventions want `name` before `producers`, and `target_features` after it.
        if (id == SECTION_DATA && writer->keep_names) {
            write_names(output);
        }
        write_custom_sections(writer, id);
    }
    if (writer->has_target_features) {
        write_target_features(output);
    }
}

Bytes binary_write(const Module *module, WriteOptions options) {
    Arena *const scratch = &context_main_worker(module->context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    ModuleWriter writer = {.output = {.module = module,
                                      .numbering = numbering_make(module, scratch),
                                      .arena = scratch},
                           .keep_names = options.keep_names};
    writer.plan = plan_bodies(&writer.output);
    for (HintKind kind = HINT_ENGINE_INLINE; kind < HINT_KIND_COUNT; kind++) {
        writer.hints[kind] = hint_index_make(module, kind, scratch);
    }

    OffsetSections present = 0;
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        const Bytes name = module->custom_sections.items[i].name;
        present |= offsets_described(name);
        writer.has_target_features |= bytes_is(name, TARGET_FEATURES_SECTION);
    }
    writer.kept = present != 0 && code_is_unchanged(&writer.output, &writer.plan) ? present : 0;
    write_module(&writer, NULL);
    // A source map counts from the start of the file, so the code must not have moved either.
    if ((writer.kept & OFFSETS_SOURCE_MAP) != 0 && writer.code_offset != 0 &&
        writer.code_offset != (size_t)(module->input_code.data - module->input.data)) {
        writer.kept -= OFFSETS_SOURCE_MAP;
        write_module(&writer, NULL);
    }
    if (options.dropped != NULL) {
        *options.dropped = present & ~writer.kept;
    }

    write_module(&writer, arena_allocate(module->arena, writer.output.size));
    arena_release(scratch, mark);
    return (Bytes){writer.output.data, writer.output.size};
}

IndexVector binary_written_functions(const Module *module, Arena *arena) {
    return numbering_make(module, arena).ids[SPACE_FUNCTION];
}
