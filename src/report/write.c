// Writes a report as JSON, alone or at the end of the page that draws it.
#include <inttypes.h>

#include "report/page.h"
#include "report/report.h"
#include "support/json_string.h"
#include "wasm_opt_c.h"

static const char *const SIDE_NAMES[SIDE_COUNT] = {"input", "output"};

ReportFormat report_format(const char *path) {
    const char *const extension = strrchr(path, '.');
    if (extension != NULL && strcmp(extension, ".json") == 0) {
        return REPORT_JSON;
    }
    return extension != NULL && strcmp(extension, ".html") == 0 ? REPORT_PAGE : REPORT_UNKNOWN;
}

static void write_name(Buffer *json, Bytes name) {
    if (name.size != 0) {
        buffer_append_json_string(json, name);
    } else {
        buffer_append(json, bytes_of("null"));
    }
}

static void write_files(Buffer *json, const ReportedFile files[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char *const path = files[side].path;
        buffer_printf(json, "  \"%s\": {\"path\": ", SIDE_NAMES[side]);
        write_name(json, path != NULL ? bytes_of(path) : (Bytes){0});
        buffer_printf(json, ", \"size\": %zu},\n", files[side].size);
    }
}

static void write_sections(Buffer *json, const Report *report) {
    for (uint32_t i = 0; i < report->sections.count; i++) {
        const SectionRow *const row = &report->sections.items[i];
        buffer_printf(json, "%s\n    {\"name\": ", i != 0 ? "," : "");
        buffer_append_json_string(json, row->name);
        buffer_printf(json, ", \"custom\": %s, \"before\": %zu, \"after\": %zu}",
                      row->is_custom ? "true" : "false", row->sizes[SIDE_INPUT],
                      row->sizes[SIDE_OUTPUT]);
    }
}

static void write_function(Buffer *json, const FunctionRow *row, bool has_modules) {
    write_name(json, row->name);
    buffer_printf(json, ", \"before\": %" PRIu32 ", \"after\": %" PRIu32, row->sizes[SIDE_INPUT],
                  row->sizes[SIDE_OUTPUT]);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (row->sizes[side] != 0) {
            buffer_printf(json, ", \"%s_index\": %" PRIu32, SIDE_NAMES[side], row->indices[side]);
        }
    }
    if (has_modules) {
        buffer_printf(json, ", \"module\": %" PRIu32, row->module);
    }
}

// Imports have no body on either side, nor has what one pass added and another removed.
static void write_functions(Buffer *json, const Report *report) {
    const char *separator = "";
    for (uint32_t i = 0; i < report->functions.count; i++) {
        const FunctionRow *const row = &report->functions.items[i];
        if (row->sizes[SIDE_INPUT] != 0 || row->sizes[SIDE_OUTPUT] != 0) {
            buffer_printf(json, "%s\n    {\"name\": ", separator);
            write_function(json, row, report->module_count > 1);
            buffer_append_byte(json, '}');
            separator = ",";
        }
    }
}

Bytes report_write(const Report *report, ReportFormat format,
                   const ReportedFile files[SIDE_COUNT]) {
    Buffer text = {.arena = report->arena};
    if (format == REPORT_PAGE) {
        buffer_append(&text, (Bytes){report_page_opening, report_page_opening_size});
    }
    buffer_printf(&text, "{\n  \"version\": \"%s\",\n", WASM_OPT_C_VERSION);
    write_files(&text, files);
    buffer_printf(&text, "  \"sections\": [");
    write_sections(&text, report);
    buffer_printf(&text, "\n  ],\n  \"functions\": [");
    write_functions(&text, report);
    buffer_printf(&text, "\n  ]\n}\n");
    if (format == REPORT_PAGE) {
        buffer_append(&text, (Bytes){report_page_closing, report_page_closing_size});
    }
    return buffer_bytes(&text);
}
