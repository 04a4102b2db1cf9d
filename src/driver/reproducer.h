// What `--check` says of a difference: which pass made it, and how to see it again.
//
// Each module and command line that is offered has been run, and has shown a difference.
#ifndef DRIVER_REPRODUCER_H
#define DRIVER_REPRODUCER_H

#include "driver/optimize.h"

typedef struct Difference {
    Diagnostic cause;
    const PlannedPass *passes; // Of which one made it.
    uint32_t pass_count;
    // The module before them. Either it has been written, or there is an excerpt too.
    Bytes whole;
    const Module *before;
    const Module *excerpt;
} Difference;

// Fills in `run->reproducer`, unless that is NULL.
_Noreturn void fail_with_reproducer(const Run *run, const Difference *difference);

#endif
