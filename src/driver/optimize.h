// One run: read the module, run the plan, write the result and check it.
#ifndef DRIVER_OPTIMIZE_H
#define DRIVER_OPTIMIZE_H

#include "binary/binary.h"
#include "driver/options.h"
#include "report/report.h"

typedef struct Run {
    const Options *options;
    Context *context;
    Bytes input;
    Buffer *printed;
    Buffer *log;
    Report *report; // Or NULL.

    Module *module; // NULL until the input has been read.
    Bytes output;   // In the context's memory.
    // For text output: the result as it was read, which is printed when a client asks for it.
    const Module *to_print;
    OffsetSections dropped;
    IndexVector function_order; // Of the output, if there is a report.
} Run;

// Fills in the last fields, or fails the context's main worker.
void optimize(Run *run);

#endif
