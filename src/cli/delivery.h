// Writes what a job has made to the files that its arguments name. Nothing is written if one output
// would destroy another, or an input that it is not a new version of. A failure is reported here.
#ifndef CLI_DELIVERY_H
#define CLI_DELIVERY_H

#include "cli/status.h"
#include "wasm_opt_c.h"

// The side outputs, and the module if a file is named for it: `module_size` gets the size of that.
// `has_printed` says that standard output has text, which is then an output too.
bool deliver_outputs(WasmOptCJob *job, Status *status, bool has_printed, size_t *module_size);

// One module from the middle of the run.
bool deliver_snapshot(const WasmOptCJob *job, Status *status, const char *path,
                      WasmOptCBytes module);

#endif
