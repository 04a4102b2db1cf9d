// Takes a run's source map, DWARF and hints from its input to its output.
#ifndef DRIVER_DEBUG_INFORMATION_H
#define DRIVER_DEBUG_INFORMATION_H

#include "driver/optimize.h"

// Whether anything will show source locations: a map, or text.
bool wants_source_locations(const Options *options);

// Before the plan runs: reads the source map and the DWARF, and has the code track what they need.
void debug_information_read(Run *run, const Plan *plan);

typedef struct Written {
    Bytes module;
    const SourceMap *source_map; // Or NULL.
    OffsetSections dropped;
} Written;

// The module as it is now, with all that still describes it. `hollow` is as in WriteOptions.
Written debug_information_write(const Run *run, Hollow *hollow);

// For the result that is kept: hands over its source map, and says what was dropped.
void debug_information_finish(const Run *run);

#endif
