// The files of a run other than the module: lists, source maps, symbol maps. The library opens no
// file, so its client supplies the inputs before the run, and takes the outputs after it.
#ifndef PASSES_SIDE_FILES_H
#define PASSES_SIDE_FILES_H

#include "support/bytes.h"
#include "support/vector.h"
#include "text/text.h"

typedef struct SideFile {
    const char *path;
    Bytes contents; // `data` is NULL for an input that has not been supplied.
} SideFile;

// Paths must last as long as the arena. Only the main worker may use these.
typedef struct SideFiles {
    Arena *arena;
    VECTOR(SideFile) inputs;
    VECTOR(SideFile) outputs;
    // Takes a long text for standard output at once, after all that was printed before it.
    TextSink standard_output;
} SideFiles;

// While the arguments are parsed: asks the client for a file.
void side_files_request(SideFiles *files, const char *path);

// A file that was requested. Fails if the client has not supplied it.
Bytes side_files_input(const SideFiles *files, const char *path);

// The contents must last as long as the run's context. `path` is an option's own string, whose
// address tells a later round of that option, which replaces the contents, from another option with
// an equal path. Only the client can tell whether two outputs would destroy each other.
void side_files_write(SideFiles *files, const char *path, Bytes contents);

#endif
