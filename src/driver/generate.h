// `--generate`: the manual page, and the completions for three shells.
#ifndef DRIVER_GENERATE_H
#define DRIVER_GENERATE_H

#include "support/bytes.h"

// `kind` is man, bash, zsh or fish. Any other fails the buffer's thread.
void generate_document(Buffer *output, const char *kind);

#endif
