// Reading and writing whole files. The path "-" is the standard stream. On failure these return
// false, with the cause in `errno`.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdio.h>

#include "wasm_opt_c.h"

// The last part of a path.
const char *file_name(const char *path);

typedef struct FileContents {
    uint8_t *data;
    size_t size;
    bool is_mapped;
} FileContents;

// The caller releases the contents, even after a failure.
bool file_read(const char *path, FileContents *contents);
void file_release(FileContents contents);

bool file_write_bytes(FILE *stream, WasmOptCBytes bytes);

// Creates the file, or overwrites it.
bool file_write(const char *path, WasmOptCBytes bytes);

// Writes the job's side outputs and its module, if it names a file for that. Regular files are all
// written beside their places first, and then each is replaced in one step and keeps its mode:
// whatever goes wrong, it has either its old contents or the new. Symbolic links are followed.
// Devices and pipes are written directly. Returns NULL, or the path that could not be written.
// `module_size` gets the size of the module's file.
const char *file_write_outputs(WasmOptCJob *job, size_t *module_size);

#endif
