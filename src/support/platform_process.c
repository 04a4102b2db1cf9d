// Files in POSIX, and in WASI, which follows it but knows no owners or modes.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's own switch for leases and statx
#define _GNU_SOURCE
#include "support/platform_process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef __wasi__
#include <signal.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

void platform_prepare_process(void) {
#ifdef __wasi__
    // It has no current folder: the C library keeps one, which starts as the root.
    const char *const folder = getenv("PWD");
    if (folder != NULL) {
        chdir(folder);
    }
#else
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#endif
#ifdef M_ARENA_MAX
    // glibc would reserve 64 MB for each thread, and ours ask it only for a few large chunks.
    mallopt(M_ARENA_MAX, 1);
    // An outsize chunk that is freed then goes back to the system, and leaves no hole in the heap.
    mallopt(M_MMAP_THRESHOLD, 48 * 1024);
#endif
}

#ifdef __wasi__
const char platform_path_separators[] = "/\\"; // The host may be Windows.
#define TEMPORARY_FOLDER "." // No file is private, so none goes where the user has not chosen.
#else
const char platform_path_separators[] = "/";
#define TEMPORARY_FOLDER "/tmp"
#endif

bool platform_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) != 0;
}

static FileStatus describe(const struct stat *status) {
    FileStatus file = {.kind = S_ISCHR(status->st_mode) ? FILE_KIND_DEVICE : FILE_KIND_OTHER,
                       .volume = (uint64_t)status->st_dev,
                       .number = (uint64_t)status->st_ino};
    if (S_ISREG(status->st_mode)) {
        file.kind = FILE_KIND_REGULAR;
        file.size = (uint64_t)status->st_size;
        file.modified =
            (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
    }
    return file;
}

FileStatus platform_stream_status(FILE *stream) {
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? describe(&status) : (FileStatus){0};
}

// With its closing slash.
static size_t folder_length(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash == NULL ? 0 : (size_t)(slash + 1 - path);
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static bool follow_links(const char *path, char target[PATH_SIZE]) {
    enum { MOST_LINKS = 64 };
    bool fits = snprintf(target, PATH_SIZE, "%s", path) < PATH_SIZE;
    for (uint32_t i = 0; fits && i < MOST_LINKS; i++) {
        char link[PATH_SIZE];
        const ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0) {
            return true;
        }
        const size_t kept = link[0] == '/' ? 0 : folder_length(target);
        fits = kept + (size_t)length < PATH_SIZE;
        if (fits) {
            memcpy(target + kept, link, (size_t)length);
            target[kept + (size_t)length] = '\0';
        }
    }
    errno = fits ? ELOOP : ENAMETOOLONG;
    return false;
}

FileStatus platform_locate(const char *path, char target[PATH_SIZE]) {
    struct stat status;
    if (!follow_links(path, target)) {
        return (FileStatus){0};
    }
    if (stat(path, &status) == 0) {
        return describe(&status);
    }
    if (errno != ENOENT || path[0] == '\0') {
        return (FileStatus){0};
    }
    char folder[PATH_SIZE + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(target), target);
    FileStatus absent = {0};
    if (stat(folder, &status) == 0) {
        absent = describe(&status);
        absent.kind = FILE_KIND_ABSENT;
    }
    return absent;
}

#ifdef __linux__
static bool is_mount(int file) {
#ifdef STATX_ATTR_MOUNT_ROOT
    struct statx status;
    return statx(file, "", AT_EMPTY_PATH, 0, &status) == 0 &&
           (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
#else
    (void)file;
    return false; // The renaming will be refused.
#endif
}

// An access control list is one. Security labels are not: the system gives them to every file.
static bool has_attributes(int file) {
    static const char LABEL[] = "security.";
    char names[1024];
    const ssize_t size = flistxattr(file, names, sizeof names);
    for (ssize_t i = 0; i < size; i += (ssize_t)strlen(names + i) + 1) {
        if (strncmp(names + i, LABEL, strlen(LABEL)) != 0) {
            return true;
        }
    }
    return size < 0 && errno == ERANGE;
}

// Only a file that is open nowhere else is granted a write lease. Whoever opens it meanwhile sends
// a signal, so that is set to one that is ignored.
static bool is_open_only_here(int file) {
    return fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_WRLCK) == 0;
}

bool platform_is_replaceable(const char *path) {
    const int file = access(path, W_OK) == 0 ? open(path, O_RDONLY | O_NONBLOCK) : -1;
    if (file < 0) {
        return false;
    }
    struct stat status;
    const bool is_replaceable = fstat(file, &status) == 0 && status.st_nlink == 1 &&
                                !is_mount(file) && !has_attributes(file) && is_open_only_here(file);
    close(file);
    return is_replaceable;
}
#else
bool platform_is_replaceable(const char *path) {
    (void)path;
    return false;
}
#endif

static FILE *open_for_writing(const char *path, int flags, mode_t mode) {
    const int file = open(path, O_WRONLY | flags, mode);
    FILE *const stream = file >= 0 ? fdopen(file, "wb") : NULL;
    if (file >= 0 && stream == NULL) {
        close(file);
        if ((flags & O_EXCL) != 0) {
            unlink(path);
        }
        errno = ENOMEM;
    }
    return stream;
}

FILE *platform_open_to_read(const char *path) {
    return fopen(path, "rb");
}

void platform_remove_file(const char *path) {
    remove(path);
}

FILE *platform_create_file(const char *path, bool is_private) {
    return open_for_writing(path, O_CREAT | O_EXCL, is_private ? 0600 : 0666);
}

bool platform_succeed_file(FILE *successor, const char *path) {
#ifdef __wasi__
    (void)successor;
    (void)path;
    return false;
#else
    struct stat status;
    return stat(path, &status) == 0 &&
           fchown(fileno(successor), status.st_uid, status.st_gid) == 0 &&
           fchmod(fileno(successor), status.st_mode & 07777) == 0;
#endif
}

bool platform_replace_file(const char *from, const char *to, bool must_last) {
#ifdef RENAME_EXCHANGE
    if (!must_last && renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) == 0) {
        unlink(from);
        return true;
    }
#else
    (void)must_last;
#endif
    return rename(from, to) == 0;
}

FILE *platform_open_in_place(const char *path) {
    return open_for_writing(path, 0, 0);
}

bool platform_end_file(FILE *stream) {
    const off_t size = ftello(stream);
    return size >= 0 && ftruncate(fileno(stream), size) == 0;
}

// Some file systems have no such wait.
bool platform_make_last(FILE *stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

const char *platform_temporary_folder(void) {
    const char *const folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : TEMPORARY_FOLDER;
}
