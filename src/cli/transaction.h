// Writes a set of files so that no error, full disk or signal loses what they held.
//
// A file that nobody could tell from a new one is *staged*: written beside its place, and renamed
// at the end. Any other is *rewritten* in place, because someone has it open, or it has a second
// name, or it cannot be renamed. Its old contents are put back after a failure; they also wait in a
// backup file, for a kill that cannot be caught. Streams, devices and pipes are just written.
#ifndef CLI_TRANSACTION_H
#define CLI_TRANSACTION_H

#include "cli/files.h"

// Zeros but for the first four fields are an output that has not been written.
typedef struct Output {
    Place place;
    WasmOptCBytes contents;
    WasmOptCJob *job; // If it is this job's module, whose contents come in pieces.
    bool was_input;   // It cannot be made again, so it is worth guarding against a power cut too.

    size_t size; // Once it is written.

    FileContents old;
    bool is_staged;
    bool is_rewritten;         // If only in part.
    char temporary[PATH_SIZE]; // The staged file or the backup, while there is one.
} Output;

typedef struct WriteFailure {
    const Output *output; // NULL if all are written.
    const char *cause;
} WriteFailure;

// An output whose old contents could not be put back keeps its backup in `temporary`. A signal to
// end the process does so, once every file is as it was or every file is new.
WriteFailure transaction_run(Output *outputs, size_t count);

#endif
