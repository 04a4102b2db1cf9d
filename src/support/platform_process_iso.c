// Files in ISO C11 alone. It cannot follow links, keep a file's mode, tell who has one open, or see
// a terminal.
#include "support/platform_process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

const char platform_path_separators[] = "/";

void platform_prepare_process(void) {
#if defined(SIGPIPE) && defined(SIGXFSZ) // ISO C lets a system define more signals.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#endif
}

bool platform_is_terminal(FILE *stream) {
    (void)stream;
    return false;
}

FileStatus platform_stream_status(FILE *stream) {
    (void)stream;
    return (FileStatus){0};
}

// Leaves out each `./` and second slash, so that more spellings of one path are equal.
static bool simplify_path(const char *path, char simple[PATH_SIZE]) {
    size_t length = 0;
    for (; *path != '\0' && length < PATH_SIZE - 1; path++) {
        const bool follows_slash = length != 0 && simple[length - 1] == '/';
        if ((length == 0 || follows_slash) && strncmp(path, "./", 2) == 0) {
            path += strspn(path + 1, "/");
        } else if (!follows_slash || *path != '/') {
            simple[length++] = *path;
        }
    }
    simple[length] = '\0';
    return *path == '\0';
}

FileStatus platform_locate(const char *path, char target[PATH_SIZE]) {
    if (!simplify_path(path, target)) {
        errno = ENAMETOOLONG;
        return (FileStatus){0};
    }
    if (strncmp(target, "/dev/", 5) == 0 || strncmp(target, "/proc/", 6) == 0) {
        return (FileStatus){.kind = FILE_KIND_DEVICE};
    }
    FILE *const stream = fopen(path, "r+b"); // To open a pipe for reading alone would wait.
    if (stream == NULL) {
        return (FileStatus){.kind = errno == ENOENT ? FILE_KIND_ABSENT : FILE_KIND_UNKNOWN};
    }
    const long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    fclose(stream);
    return size < 0 ? (FileStatus){.kind = FILE_KIND_OTHER}
                    : (FileStatus){.kind = FILE_KIND_REGULAR, .size = (uint64_t)size};
}

bool platform_is_replaceable(const char *path) {
    (void)path;
    return false;
}

FILE *platform_open_to_read(const char *path) {
    return fopen(path, "rb");
}

void platform_remove_file(const char *path) {
    remove(path);
}

FILE *platform_create_file(const char *path, bool is_private) {
    (void)is_private;
    return fopen(path, "wbx");
}

bool platform_succeed_file(FILE *successor, const char *path) {
    (void)successor;
    (void)path;
    return false;
}

bool platform_replace_file(const char *from, const char *to, bool must_last) {
    (void)must_last;
    return rename(from, to) == 0;
}

// This is the only way to shorten a file.
FILE *platform_open_in_place(const char *path) {
    return fopen(path, "wb");
}

bool platform_end_file(FILE *stream) {
    (void)stream;
    return true;
}

bool platform_make_last(FILE *stream) {
    (void)stream;
    return true;
}

// No file is private here, so none goes to a folder that the user has not chosen.
const char *platform_temporary_folder(void) {
    const char *const folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : ".";
}
