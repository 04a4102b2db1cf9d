// `--fuzz-exec`: checks the output against the input by running both.
#ifndef DRIVER_FUZZ_EXEC_H
#define DRIVER_FUZZ_EXEC_H

#include "driver/optimize.h"
#include "eval/comparison.h"

// What passes may assume of `before`. The list is that of `--eval-ctors`, or NULL.
ComparisonOptions comparison_options(const Module *before, const PassOptions *options,
                                     const char *constructor_list);

// Fails the main worker if the two differ; otherwise logs how much was compared.
void fuzz_exec(const Run *run, Bytes output);

#endif
