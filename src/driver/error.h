// The one error of a job, as the user sees it:
//
//     app.wasm:0x4f2: error: in function 12 (main): unknown local 7
#ifndef DRIVER_ERROR_H
#define DRIVER_ERROR_H

#include "driver/optimize.h"

// Appends the message, with a newline. `run` is NULL for an error in the arguments.
void error_format(Buffer *output, const Diagnostic *diagnostic, const Run *run);

#endif
