#include "cli/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"
#include "support/platform.h"

enum { FIRST_READ_SIZE = 64 * 1024 };

const char *file_name(const char *path) {
    for (const char *next; (next = strpbrk(path, platform_path_separators)) != NULL;) {
        path = next + 1;
    }
    return path;
}

// One byte beyond the expected size lets a single read find the end too.
static bool read_to_end(FILE *stream, uint64_t expected, FileContents *contents) {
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

// Fails if the file changes meanwhile, since a mix of two versions might still be valid.
static const char *read_stream(FILE *stream, FileContents *contents) {
    const FileStatus before = platform_stream_status(stream);
    if (!read_to_end(stream, before.size, contents)) {
        return describe_cause(errno);
    }
    const FileStatus after = platform_stream_status(stream);
    const bool has_changed = after.size != before.size || after.modified != before.modified;
    return has_changed ? "the file changed while it was being read" : NULL;
}

const char *file_read(const char *path, FileContents *contents) {
    *contents = (FileContents){0};
    if (strcmp(path, "-") == 0) {
        return read_stream(stdin, contents);
    }
    FILE *const stream = platform_open_to_read(path);
    if (stream == NULL) {
        return describe_cause(errno);
    }
    setbuf(stream, NULL);
    const char *const cause = read_stream(stream, contents);
    fclose(stream);
    return cause;
}

void writing_require(Writing *writing, bool succeeded) {
    if (!succeeded && !writing->has_failed) {
        writing->has_failed = true;
        writing->cause = errno;
    }
}

void writing_add(Writing *writing, WasmOptCBytes piece) {
    writing->size += piece.size;
    if (piece.size != 0 && !writing->has_failed) {
        writing_require(writing, fwrite(piece.data, 1, piece.size, writing->stream) == piece.size);
        if (writing->stream == stdout) {
            writing_flush(writing);
        }
    }
}

void writing_flush(Writing *writing) {
    writing_require(writing, writing->has_failed || fflush(writing->stream) == 0);
}

bool writing_close(Writing *writing) {
    if (writing->stream != NULL && writing->stream != stdout) {
        writing_require(writing, fclose(writing->stream) == 0);
    }
    writing->stream = NULL;
    errno = writing->cause;
    return !writing->has_failed;
}

bool place_is_standard_stream(const Place *place) {
    return strcmp(place->path, "-") == 0;
}

bool place_find(Place *place, const char *path, FILE *standard_stream) {
    place->path = path;
    place->target[0] = '\0';
    if (place_is_standard_stream(place)) {
        place->status = platform_stream_status(standard_stream);
        return true;
    }
    place->status = platform_locate(path, place->target);
    return place->status.kind != FILE_KIND_UNKNOWN;
}

bool places_are_same(const Place *a, const Place *b) {
    if (a->status.kind != b->status.kind || a->status.volume != b->status.volume ||
        a->status.number != b->status.number) {
        return false;
    }
    if (a->status.number == 0) {
        return strcmp(a->target, b->target) == 0;
    }
    return a->status.kind != FILE_KIND_ABSENT ||
           strcmp(file_name(a->target), file_name(b->target)) == 0;
}
