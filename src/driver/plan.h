// From the steps of a command line to the passes that run.
#ifndef DRIVER_PLAN_H
#define DRIVER_PLAN_H

#include "driver/options.h"

// Each `-O` flag becomes its pipeline, at its own levels. Named passes get the levels in force at
// the end of the line. Skipped passes are left out of both. A repeat, for `--converge`, does not
// evaluate constructors again, nor run a pass that changes behaviour.
Plan plan_make(const Module *module, const Options *options, bool is_repeat);

// Whether the module has DWARF, `-g` is given, and no pass strips it.
bool plan_keeps_dwarf(const Module *module, const Options *options);

#endif
