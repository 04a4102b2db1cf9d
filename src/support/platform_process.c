// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's own switch for leases and statx
#define _GNU_SOURCE
#include "support/platform_process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef M_ARENA_MAX
    // glibc would reserve 64 MB for each thread, and ours ask it only for a few large chunks.
    mallopt(M_ARENA_MAX, 1);
#endif
}

// Signals. They are blocked, so no handler is needed. Other threads always block them.

static const int ENDING_SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGTERM,
                                     SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM};
enum { ENDING_SIGNAL_COUNT = sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS };

static bool is_held(SignalHold hold, uint32_t index) {
    return (hold.signals >> index & 1) != 0;
}

static sigset_t held_signals(SignalHold hold) {
    sigset_t signals;
    sigemptyset(&signals);
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        if (is_held(hold, i)) {
            sigaddset(&signals, ENDING_SIGNALS[i]);
        }
    }
    return signals;
}

// What the parent process left blocked is no part of the hold.
SignalHold platform_hold_signals(void) {
    const sigset_t all = held_signals((SignalHold){UINT32_MAX});
    sigset_t previous;
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    SignalHold hold = {0};
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        hold.signals |= (uint32_t)(sigismember(&previous, ENDING_SIGNALS[i]) == 0) << i;
    }
    return hold;
}

// A blocked signal is pending even if it is ignored, as under nohup.
bool platform_is_interrupted(SignalHold hold) {
    sigset_t pending;
    sigpending(&pending);
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        struct sigaction action;
        if (is_held(hold, i) && sigismember(&pending, ENDING_SIGNALS[i]) == 1 &&
            sigaction(ENDING_SIGNALS[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            return true;
        }
    }
    return false;
}

void platform_release_signals(SignalHold hold) {
    const sigset_t signals = held_signals(hold);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

// Files

const char platform_path_separators[] = "/";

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
static bool follow_links(const char *path, char target[FILENAME_MAX]) {
    enum { MOST_LINKS = 64 };
    bool fits = snprintf(target, FILENAME_MAX, "%s", path) < FILENAME_MAX;
    for (uint32_t i = 0; fits && i < MOST_LINKS; i++) {
        char link[FILENAME_MAX];
        const ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0) {
            return true;
        }
        const size_t kept = link[0] == '/' ? 0 : folder_length(target);
        fits = kept + (size_t)length < FILENAME_MAX;
        if (fits) {
            memcpy(target + kept, link, (size_t)length);
            target[kept + (size_t)length] = '\0';
        }
    }
    errno = fits ? ELOOP : ENAMETOOLONG;
    return false;
}

FileStatus platform_locate(const char *path, char target[FILENAME_MAX]) {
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
    char folder[FILENAME_MAX + 1];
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

FILE *platform_create_file(const char *path, bool is_private) {
    return open_for_writing(path, O_CREAT | O_EXCL, is_private ? 0600 : 0666);
}

bool platform_succeed_file(FILE *successor, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 &&
           fchown(fileno(successor), status.st_uid, status.st_gid) == 0 &&
           fchmod(fileno(successor), status.st_mode & 07777) == 0;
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
    return folder != NULL && folder[0] != '\0' ? folder : "/tmp";
}
