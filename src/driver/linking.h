// What the tools share that have several modules at once.
#ifndef DRIVER_LINKING_H
#define DRIVER_LINKING_H

#include "driver/optimize.h"

// Reads `run->module`, and its source map if it has one.
void linking_read(Run *run);

// Runs a module pass. The runner could not, as it reclaims the code of every other module.
void linking_run_pass(const Run *run, Module *module, const Pass *pass, const char *argument);

// Fails unless the command line or `target_features` has enabled the features, or just has not
// disabled those that are `presumed`. They are then allowed in the module.
void linking_require(const Run *run, Module *module, FeatureSet features, FeatureSet presumed);

#endif
