// Reading whole files, writing to streams, and telling files apart. The path "-" is the standard
// stream.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "support/platform_process.h"
#include "wasm_opt_c.h"

// The last part of a path.
const char *file_name(const char *path);

typedef struct FileContents {
    uint8_t *data;
    size_t size;
} FileContents;

// Copies the file, where a mapping would show what others do to it later. Returns NULL, or why it
// cannot. The caller frees `data` either way.
const char *file_read(const char *path, FileContents *contents);

// Writes until the first failure.
typedef struct Writing {
    FILE *stream;
    size_t size;
    bool has_failed;
    int cause; // From `errno`.
} Writing;

// Standard output gets the piece at once. A file may get its end only when flushed or closed.
void writing_add(Writing *writing, WasmOptCBytes piece);
void writing_flush(Writing *writing);

// Makes a step that has not `succeeded` the failure, unless there is one.
void writing_require(Writing *writing, bool succeeded);

// Returns false, with `errno` set, if any step has failed.
bool writing_close(Writing *writing);

// Where a path leads.
typedef struct Place {
    const char *path;
    FileStatus status;
    char target[PATH_SIZE]; // With symbolic links followed.
} Place;

// "-" is `standard_stream`. Returns false, with `errno` set, if no file can be there.
bool place_find(Place *place, const char *path, FILE *standard_stream);

bool place_is_standard_stream(const Place *place);

// By any spelling or link.
bool places_are_same(const Place *a, const Place *b);

#endif
