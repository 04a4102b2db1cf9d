// Fills a report from the bytes of valid modules.
#include "binary/format.h"
#include "binary/reader.h"
#include "report/report.h"

Report *report_create(Arena *arena) {
    Report *const report = ARENA_ZEROS(arena, Report, 1);
    report->arena = arena;
    report->sections_by_name = hash_table_make(arena, SECTION_ID_COUNT);
    return report;
}

static Bytes copy_name(const Report *report, Bytes name) {
    return (Bytes){arena_copy(report->arena, name.data, name.size), name.size};
}

static SectionRow *find_section(Report *report, Bytes name, bool is_custom) {
    HashProbe probe = hash_table_probe(&report->sections_by_name, hash_bytes(is_custom, name));
    for (uint32_t id; hash_probe_next(&probe, &id);) {
        SectionRow *const row = &report->sections.items[id];
        if (row->is_custom == is_custom && bytes_equal(row->name, name)) {
            return row;
        }
    }
    hash_probe_insert(&probe, report->sections.count);
    VECTOR_PUSH(report->arena, report->sections,
                (SectionRow){copy_name(report, name), is_custom, {0}});
    return &VECTOR_LAST(report->sections);
}

static FunctionRow *function_row(const Report *report, FunctionId id) {
    return &report->functions.items[report->first_function + id];
}

// Gives a row to each function that has none yet.
static void add_functions(Report *report, const Module *module) {
    for (FunctionId id = report->functions.count - report->first_function;
         id < module->functions.count; id++) {
        VECTOR_PUSH(
            report->arena, report->functions,
            (FunctionRow){.name = copy_name(report, module->functions.items[id].entity.name),
                          .module = report->module_count - 1});
    }
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *const export = &module->exports.items[i];
        if (export->space == SPACE_FUNCTION && function_row(report, export->id)->name.size == 0) {
            function_row(report, export->id)->name = copy_name(report, export->name);
        }
    }
}

// In the input, a function's index is its id, and `order` has no items.
static void measure_bodies(const Report *report, Side side, Reader *code, IndexVector order) {
    for (uint32_t index = order.count - read_count(code); index < order.count; index++) {
        FunctionRow *const row =
            function_row(report, side == SIDE_INPUT ? index : order.items[index]);
        const size_t start = reader_offset(code);
        read_sized_bytes(code);
        row->indices[side] = index;
        row->sizes[side] = (uint32_t)(reader_offset(code) - start);
    }
}

static void measure(Report *report, Side side, Bytes binary, IndexVector order) {
    Reader reader = reader_make(binary, report->arena->failure);
    read_bytes(&reader, MODULE_HEADER_SIZE);
    while (!reader_at_end(&reader)) {
        const size_t start = reader_offset(&reader);
        const SectionId id = read_byte(&reader);
        Reader contents = read_nested(&reader);
        const bool is_custom = id == SECTION_CUSTOM;
        const Bytes name = is_custom ? read_sized_bytes(&contents) : bytes_of(section_name(id));
        find_section(report, name, is_custom)->sizes[side] += reader_offset(&reader) - start;
        if (id == SECTION_CODE) {
            measure_bodies(report, side, &contents, order);
        }
    }
}

void report_add_input(Report *report, const Module *module) {
    report->module_count++;
    report->first_function = report->functions.count;
    add_functions(report, module);
    measure(report, SIDE_INPUT, module->input, (IndexVector){.count = module->functions.count});
}

void report_add_output(Report *report, const Module *module, Bytes binary,
                       IndexVector function_order) {
    add_functions(report, module);
    measure(report, SIDE_OUTPUT, binary, function_order);
}
