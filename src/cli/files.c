#include "cli/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/platform.h"

enum { FIRST_READ_SIZE = 64 * 1024 };

// One byte beyond the expected size lets a single read find the end too.
static bool read_stream(FILE *stream, FileContents *contents) {
    const uint64_t expected = platform_file_size(stream);
    uint64_t needed = expected != 0 ? expected : FIRST_READ_SIZE;
    while (expected <= WASM_OPT_C_MAX_INPUT_SIZE && contents->size <= WASM_OPT_C_MAX_INPUT_SIZE) {
        const size_t capacity =
            1 + (needed < WASM_OPT_C_MAX_INPUT_SIZE ? (size_t)needed : WASM_OPT_C_MAX_INPUT_SIZE);
        uint8_t *const grown = realloc(contents->data, capacity);
        if (grown == NULL) {
            errno = ENOMEM;
            return false;
        }
        contents->data = grown;
        contents->size += fread(grown + contents->size, 1, capacity - contents->size, stream);
        if (contents->size < capacity) {
            return ferror(stream) == 0;
        }
        needed *= 2;
    }
    errno = EFBIG;
    return false;
}

// Keeps the cause of an earlier failure.
static bool close_stream(FILE *stream, bool succeeded) {
    const int cause = errno;
    const bool closed = fclose(stream) == 0;
    if (!succeeded) {
        errno = cause;
    }
    return succeeded && closed;
}

bool file_read(const char *path, FileContents *contents) {
    *contents = (FileContents){0};
    if (strcmp(path, "-") == 0) {
        return read_stream(stdin, contents);
    }
    FILE *const stream = fopen(path, "rb");
    if (stream == NULL) {
        return false;
    }
    setbuf(stream, NULL);
    return close_stream(stream, read_stream(stream, contents));
}

bool file_write_bytes(FILE *stream, WasmOptCBytes bytes) {
    return bytes.size == 0 ||
           (fwrite(bytes.data, 1, bytes.size, stream) == bytes.size && fflush(stream) == 0);
}

bool file_write(const char *path, WasmOptCBytes bytes) {
    FILE *const stream = fopen(path, "wb");
    return stream != NULL && close_stream(stream, file_write_bytes(stream, bytes));
}

typedef struct Writing {
    FILE *stream;
    bool has_failed;
    int cause;
} Writing;

static void write_piece(void *state, WasmOptCBytes piece) {
    Writing *const writing = state;
    if (!writing->has_failed && !file_write_bytes(writing->stream, piece)) {
        *writing = (Writing){.has_failed = true, .cause = errno};
    }
}

static bool write_output(FILE *stream, WasmOptCJob *job) {
    Writing writing = {.stream = stream, .cause = ENOMEM};
    if (wasm_opt_c_stream_output(job, write_piece, &writing) && !writing.has_failed) {
        return true;
    }
    errno = writing.cause;
    return false;
}

// Creates a new file in the folder of `path`, since renaming is atomic only within a file system.
static FILE *create_beside(const char *path, char name[FILENAME_MAX]) {
    const char *const slash = strrchr(path, '/');
    const int folder_length = slash != NULL ? (int)(slash + 1 - path) : 0;
    for (unsigned number = 0;; number++) {
        if (snprintf(name, FILENAME_MAX, "%.*s.wasm-opt-c.%u.tmp", folder_length, path, number) >=
            FILENAME_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *const stream = fopen(name, "wbx");
        if (stream != NULL || errno != EEXIST) {
            return stream;
        }
    }
}

static bool replace_file(const char *path, WasmOptCJob *job, bool is_source) {
    char temporary[FILENAME_MAX];
    FILE *const stream = create_beside(path, temporary);
    if (stream == NULL) {
        return false;
    }
    setbuf(stream, NULL);
    if (close_stream(stream, platform_succeed_file(stream, path) && write_output(stream, job)) &&
        (is_source ? rename(temporary, path) == 0 : platform_rename_quickly(temporary, path))) {
        return true;
    }
    const int cause = errno;
    remove(temporary);
    errno = cause;
    return false;
}

bool file_write_output(const char *path, WasmOptCJob *job, bool is_source) {
    if (strcmp(path, "-") == 0) {
        return write_output(stdout, job);
    }
    char target[FILENAME_MAX];
    if (platform_find_replaceable(path, target)) {
        return replace_file(target, job, is_source);
    }
    FILE *const stream = fopen(path, "wb");
    return stream != NULL && close_stream(stream, write_output(stream, job));
}
