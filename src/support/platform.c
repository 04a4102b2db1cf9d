// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's own switch for sched_getaffinity
#define _GNU_SOURCE
#include "support/platform.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef MADV_HUGEPAGE
#define MADV_HUGEPAGE MADV_NORMAL
#endif
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE MADV_NORMAL
#endif

enum { MOST_LINKS = 40, LARGE_PAGE_SIZE = 2 << 20 };

const char platform_path_separators[] = "/";

uint32_t platform_core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

// For the whole pages of the memory, unless they are too few to be worth a call.
static void advise(void *memory, size_t size, int advice) {
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    const size_t skipped = page_size - (uintptr_t)memory % page_size;
    if (advice != MADV_NORMAL && size >= 4 * page_size) {
        madvise((char *)memory + skipped, (size - skipped) / page_size * page_size, advice);
    }
}

void platform_expect_dense_use(void *memory, size_t size) {
    advise(memory, size, MADV_HUGEPAGE);
}

void platform_expect_filling(void *memory, size_t size) {
    if (size >= LARGE_PAGE_SIZE) {
        advise(memory, size, MADV_HUGEPAGE);
    }
    advise(memory, size, MADV_POPULATE_WRITE);
}

struct PlatformThread {
    pthread_t handle;
    void (*run)(void *state);
    void *state;
#ifdef __GLIBC__
    cpu_set_t allowed; // The creator's cores.
#endif
};

static void *enter_thread(void *argument) {
    const PlatformThread *const thread = argument;
    thread->run(thread->state);
    return NULL;
}

// Linux may queue a new thread behind its creator, and take longer to move it than a small module
// takes to optimize. So a thread starts on some other core, and is then free to go anywhere.
#ifdef __GLIBC__
static void *enter_thread_freely(void *argument) {
    const PlatformThread *const thread = argument;
    sched_setaffinity(0, sizeof thread->allowed, &thread->allowed);
    return enter_thread(argument);
}

static bool start_on_other_core(PlatformThread *thread) {
    const int here = sched_getcpu();
    pthread_attr_t attributes;
    if (here < 0 || sched_getaffinity(0, sizeof thread->allowed, &thread->allowed) != 0 ||
        CPU_COUNT(&thread->allowed) < 2 || pthread_attr_init(&attributes) != 0) {
        return false;
    }
    cpu_set_t others = thread->allowed;
    CPU_CLR((size_t)here, &others);
    const bool started =
        pthread_attr_setaffinity_np(&attributes, sizeof others, &others) == 0 &&
        pthread_create(&thread->handle, &attributes, enter_thread_freely, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}
#else
static bool start_on_other_core(PlatformThread *thread) {
    (void)thread;
    return false;
}
#endif

PlatformThread *platform_thread_start(void (*run)(void *state), void *state) {
    PlatformThread *const thread = malloc(sizeof *thread);
    if (thread == NULL) {
        return NULL;
    }
    thread->run = run;
    thread->state = state;
    if (!start_on_other_core(thread) &&
        pthread_create(&thread->handle, NULL, enter_thread, thread) != 0) {
        free(thread);
        return NULL;
    }
    return thread;
}

void platform_thread_join(PlatformThread *thread) {
    pthread_join(thread->handle, NULL);
    free(thread);
}

struct PlatformMonitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

PlatformMonitor *platform_monitor_create(void) {
    PlatformMonitor *const monitor = malloc(sizeof *monitor);
    if (monitor != NULL) {
        *monitor = (PlatformMonitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    }
    return monitor;
}

void platform_monitor_destroy(PlatformMonitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
    free(monitor);
}

void platform_monitor_enter(PlatformMonitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

void platform_monitor_leave(PlatformMonitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void platform_monitor_wait(PlatformMonitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void platform_monitor_wait_at_most(PlatformMonitor *monitor, uint32_t milliseconds) {
    const struct timespec end = platform_time_after(milliseconds);
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &end);
}

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}

void platform_prepare_process(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool platform_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) != 0;
}

uint8_t *platform_map_file(FILE *stream, size_t size) {
    void *const bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
    return bytes != MAP_FAILED ? bytes : NULL;
}

void platform_unmap_file(uint8_t *bytes, size_t size) {
    munmap(bytes, size);
}

uint64_t platform_file_size(FILE *stream) {
    struct stat status;
    const bool is_regular = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode);
    return is_regular ? (uint64_t)status.st_size : 0;
}

// Such a link stands for an open file, whose holder would not see a replacement.
static bool is_descriptor_link(const char *path) {
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static bool follow_link(char path[FILENAME_MAX]) {
    char link[FILENAME_MAX];
    const ssize_t length = readlink(path, link, sizeof link);
    if (length <= 0) {
        return false;
    }
    const char *const slash = strrchr(path, '/');
    const size_t kept = link[0] == '/' || slash == NULL ? 0 : (size_t)(slash + 1 - path);
    if (kept + (size_t)length >= FILENAME_MAX) {
        return false;
    }
    memcpy(path + kept, link, (size_t)length);
    path[kept + (size_t)length] = '\0';
    return true;
}

bool platform_find_replaceable(const char *path, char target[FILENAME_MAX]) {
    if (snprintf(target, FILENAME_MAX, "%s", path) >= FILENAME_MAX) {
        return false;
    }
    for (uint32_t i = 0; i < MOST_LINKS; i++) {
        struct stat status;
        if (lstat(target, &status) != 0 || S_ISREG(status.st_mode)) {
            return true;
        }
        if (!S_ISLNK(status.st_mode) || is_descriptor_link(target) || !follow_link(target)) {
            break;
        }
    }
    return false;
}

bool platform_succeed_file(FILE *successor, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return true;
    }
    if (access(path, W_OK) != 0) {
        return false;
    }
    // The set-id bits are safe only with the owner that chose them. Some file systems have no
    // modes.
    const bool same_owner = fchown(fileno(successor), status.st_uid, status.st_gid) == 0;
    fchmod(fileno(successor), status.st_mode & (same_owner ? 07777 : 0777));
    return true;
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
