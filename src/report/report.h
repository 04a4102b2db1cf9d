// `--report`: where the bytes are before and after a run, by section and by function.
//
// Sizes are measured on the bytes themselves, and functions are matched by their ids. A report
// keeps nothing that points into a module.
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "wasm/module.h"

typedef enum Side { SIDE_INPUT, SIDE_OUTPUT, SIDE_COUNT } Side;

// All the sections of one name, with their headers.
typedef struct SectionRow {
    Bytes name;
    bool is_custom;
    size_t sizes[SIDE_COUNT];
} SectionRow;

// A size includes the prefix that states it, and is 0 on a side where the function has no body.
typedef struct FunctionRow {
    Bytes name; // Or, failing that, one under which it is exported; or empty.
    uint32_t module;
    uint32_t indices[SIDE_COUNT];
    uint32_t sizes[SIDE_COUNT];
} FunctionRow;

typedef struct Report {
    Arena *arena;
    uint32_t module_count; // A component may have several.
    VECTOR(SectionRow) sections;
    HashTable sections_by_name;
    VECTOR(FunctionRow) functions; // By module, then by id.
    uint32_t first_function;       // Of the latest module.
} Report;

Report *report_create(Arena *arena);

// For each module, call the first when it has been read, and the second when it has been written.
// `function_order` is what `binary_written_functions` said when `binary` was written.
void report_add_input(Report *report, const Module *module);
void report_add_output(Report *report, const Module *module, Bytes binary,
                       IndexVector function_order);

typedef enum ReportFormat { REPORT_UNKNOWN, REPORT_JSON, REPORT_PAGE } ReportFormat;

// By the end of the path.
ReportFormat report_format(const char *path);

// What the sections leave of its size is headers, and a component's own sections.
typedef struct ReportedFile {
    const char *path; // Or NULL.
    size_t size;
} ReportedFile;

// The text of the report, in its arena.
Bytes report_write(const Report *report, ReportFormat format, const ReportedFile files[SIDE_COUNT]);

#endif
