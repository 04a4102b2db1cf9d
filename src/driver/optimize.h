// One run: read the module, run the plan, write the result and check it.
#ifndef DRIVER_OPTIMIZE_H
#define DRIVER_OPTIMIZE_H

#include "debuginfo/dwarf.h"
#include "driver/options.h"
#include "report/report.h"

// What `--check` offers after a difference.
typedef struct Reproducer {
    SideFile file;    // Without a path if there is none.
    const char *note; // Follows the error.
} Reproducer;

typedef struct Run {
    const Options *options;
    Context *context;
    Bytes input;
    bool input_lasts; // As long as the job.
    bool is_final;    // Its output goes straight to the client.
    Buffer *printed;
    Buffer *log;
    Report *report;         // Or NULL.
    Reproducer *reproducer; // Or NULL, if none is wanted.

    Module *module; // NULL until the input has been read.
    Bytes output;   // In the context's memory.
    Hollow hollow;  // What that lacks, if the run is final.
    // For text output: the result as it was read, which is printed when a client asks for it.
    Module *to_print;
    const SourceMap *source_map; // Of the output, or NULL.
    OffsetSections dropped;
    IndexVector function_order; // Of the output, if there is a report.
    StepObserver observer;
    const Dwarf *dwarf; // NULL unless it is to be updated.
    SideFile blamed;    // While it has a path, a failure is in this text and not in the input.
} Run;

// Fills in the last fields, or fails the context's main worker.
void optimize(Run *run);

// Its two halves, for a tool that has work between them. The second starts from `run->module`.
Module *run_read_input(const Run *run);
void optimize_module(Run *run);

// In place of the second, for a tool that has done all its work: writes and checks `run->module`.
void run_write_output(Run *run);

// Adds a line to the log, unless the run is quiet.
void run_remark(const Run *run, const char *message);

#endif
