// `--generate`: a tool's manual page, and its completions for three shells.
#ifndef DRIVER_GENERATE_H
#define DRIVER_GENERATE_H

#include "driver/options.h"

// `kind` is man, bash, zsh or fish. Any other fails the buffer's thread.
void generate_document(Buffer *output, const Tool *tool, const char *kind);

#endif
