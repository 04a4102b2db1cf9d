// The texts of `--help` and `--version`.
#ifndef DRIVER_HELP_H
#define DRIVER_HELP_H

#include "driver/options.h"

// Generated from the option table, the features and the registry.
void help_print(Buffer *output, const Tool *tool);

void help_print_version(Buffer *output, const Tool *tool);

#endif
