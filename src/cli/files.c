#include "cli/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/platform.h"

// Much of a large module may be debug information that is never looked at.
enum { FIRST_READ_SIZE = 64 * 1024, LEAST_MAPPED_SIZE = 256 * 1024 };

const char *file_name(const char *path) {
    for (const char *next; (next = strpbrk(path, platform_path_separators)) != NULL;) {
        path = next + 1;
    }
    return path;
}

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
        platform_expect_filling(grown, contents->size == 0 ? (size_t)expected : 0);
        contents->size += fread(grown + contents->size, 1, capacity - contents->size, stream);
        if (contents->size < capacity) {
            return ferror(stream) == 0;
        }
        needed *= 2;
    }
    errno = EFBIG;
    return false;
}

static bool map_stream(FILE *stream, FileContents *contents) {
    const uint64_t size = platform_file_size(stream);
    uint8_t *const data = size >= LEAST_MAPPED_SIZE && size <= WASM_OPT_C_MAX_INPUT_SIZE
                              ? platform_map_file(stream, (size_t)size)
                              : NULL;
    if (data != NULL) {
        *contents = (FileContents){data, (size_t)size, true};
    }
    return data != NULL;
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
    return close_stream(stream, map_stream(stream, contents) || read_stream(stream, contents));
}

void file_release(FileContents contents) {
    if (contents.is_mapped) {
        platform_unmap_file(contents.data, contents.size);
    } else {
        free(contents.data);
    }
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
    size_t size;
    bool has_failed;
    int cause;
} Writing;

static void write_piece(void *state, WasmOptCBytes piece) {
    Writing *const writing = state;
    writing->size += piece.size;
    if (!writing->has_failed && !file_write_bytes(writing->stream, piece)) {
        *writing = (Writing){.has_failed = true, .cause = errno};
    }
}

typedef struct Output {
    WasmOptCSideOutput file;
    WasmOptCJob *job; // If it is the module, whose contents come in pieces.
    size_t size;      // Of those pieces.
    char target[FILENAME_MAX];
    char temporary[FILENAME_MAX];
    bool is_staged; // The temporary file exists.
} Output;

static bool write_output(FILE *stream, Output *output) {
    if (output->job == NULL) {
        return file_write_bytes(stream, output->file.contents);
    }
    Writing writing = {.stream = stream, .cause = ENOMEM};
    if (wasm_opt_c_stream_output(output->job, write_piece, &writing) && !writing.has_failed) {
        output->size = writing.size;
        return true;
    }
    errno = writing.cause;
    return false;
}

// Creates a new file in the folder of `path`, since renaming is atomic only within a file system.
static FILE *create_beside(const char *path, char name[FILENAME_MAX]) {
    const int folder_length = (int)(file_name(path) - path);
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

static bool stage(Output *output) {
    const char *const path = output->file.path;
    if (path == NULL) {
        return true;
    }
    if (strcmp(path, "-") == 0) {
        return write_output(stdout, output);
    }
    if (!platform_find_replaceable(path, output->target)) {
        FILE *const stream = fopen(path, "wb");
        return stream != NULL && close_stream(stream, write_output(stream, output));
    }
    FILE *const stream = create_beside(output->target, output->temporary);
    if (stream == NULL) {
        return false;
    }
    output->is_staged = true;
    setbuf(stream, NULL);
    return close_stream(stream, platform_succeed_file(stream, output->target) &&
                                    write_output(stream, output));
}

// Most files can be made again. One that was also an input cannot, and is worth the time that the
// file system takes to get it through a power cut too.
static bool commit(Output *output, const WasmOptCJob *job) {
    if (output->file.path == NULL || !output->is_staged) {
        return true;
    }
    bool was_input = strcmp(output->file.path, wasm_opt_c_files(job).input) == 0;
    for (size_t i = 0; wasm_opt_c_side_input(job, i) != NULL; i++) {
        was_input |= strcmp(output->file.path, wasm_opt_c_side_input(job, i)) == 0;
    }
    output->is_staged = !platform_replace_file(output->temporary, output->target, was_input);
    return !output->is_staged;
}

static const char *write_all(Output *outputs, size_t count, const WasmOptCJob *job) {
    const char *failed = NULL;
    for (size_t i = 0; failed == NULL && i < count; i++) {
        failed = stage(&outputs[i]) ? NULL : outputs[i].file.path;
    }
    for (size_t i = 0; failed == NULL && i < count; i++) {
        failed = commit(&outputs[i], job) ? NULL : outputs[i].file.path;
    }
    const int cause = errno;
    for (size_t i = 0; i < count; i++) {
        if (outputs[i].is_staged) {
            remove(outputs[i].temporary);
        }
    }
    errno = cause;
    return failed;
}

const char *file_write_outputs(WasmOptCJob *job, size_t *module_size) {
    size_t side_count = 0;
    while (wasm_opt_c_side_output(job, side_count).path != NULL) {
        side_count++;
    }
    const char *const path = wasm_opt_c_files(job).output;
    Output *const outputs = calloc(side_count + 1, sizeof *outputs);
    if (outputs == NULL) {
        errno = ENOMEM;
        return path != NULL ? path : "-";
    }
    for (size_t i = 0; i < side_count; i++) {
        outputs[i].file = wasm_opt_c_side_output(job, i);
    }
    outputs[side_count].file.path = path;
    outputs[side_count].job = job;
    const char *const failed = write_all(outputs, side_count + 1, job);
    *module_size = outputs[side_count].size;
    free(outputs);
    return failed;
}
