// The platform in ISO C11 alone. It cannot count cores, follow links, keep a file's mode or see a
// terminal.
#include "support/platform.h"

#include <stdlib.h>
#include <string.h>

const char platform_path_separators[] = "/";

uint32_t platform_core_count(void) {
    return 1;
}

void platform_expect_filling(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

void platform_expect_dense_use(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

#if defined(__STDC_NO_THREADS__) || defined(__wasi__)

// No thread starts, so the one that there is has nobody to lock out or to wait for.
struct PlatformMonitor {
    char unused;
};

PlatformThread *platform_thread_start(void (*run)(void *state), void *state) {
    (void)run;
    (void)state;
    return NULL;
}

void platform_thread_join(PlatformThread *thread) {
    (void)thread;
}

PlatformMonitor *platform_monitor_create(void) {
    return malloc(sizeof(PlatformMonitor));
}

void platform_monitor_destroy(PlatformMonitor *monitor) {
    free(monitor);
}

void platform_monitor_enter(PlatformMonitor *monitor) {
    (void)monitor;
}

void platform_monitor_leave(PlatformMonitor *monitor) {
    (void)monitor;
}

void platform_monitor_wait(PlatformMonitor *monitor) {
    (void)monitor;
}

void platform_monitor_wait_at_most(PlatformMonitor *monitor, uint32_t milliseconds) {
    (void)monitor;
    (void)milliseconds;
}

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    (void)monitor;
}

#else

#include <threads.h>

struct PlatformThread {
    thrd_t handle;
    void (*run)(void *state);
    void *state;
};

static int enter_thread(void *argument) {
    const PlatformThread *const thread = argument;
    thread->run(thread->state);
    return 0;
}

PlatformThread *platform_thread_start(void (*run)(void *state), void *state) {
    PlatformThread *const thread = malloc(sizeof *thread);
    if (thread != NULL) {
        *thread = (PlatformThread){.run = run, .state = state};
        if (thrd_create(&thread->handle, enter_thread, thread) == thrd_success) {
            return thread;
        }
    }
    free(thread);
    return NULL;
}

void platform_thread_join(PlatformThread *thread) {
    thrd_join(thread->handle, NULL);
    free(thread);
}

struct PlatformMonitor {
    mtx_t mutex;
    cnd_t condition;
};

PlatformMonitor *platform_monitor_create(void) {
    PlatformMonitor *const monitor = malloc(sizeof *monitor);
    if (monitor != NULL && mtx_init(&monitor->mutex, mtx_plain) == thrd_success) {
        if (cnd_init(&monitor->condition) == thrd_success) {
            return monitor;
        }
        mtx_destroy(&monitor->mutex);
    }
    free(monitor);
    return NULL;
}

void platform_monitor_destroy(PlatformMonitor *monitor) {
    cnd_destroy(&monitor->condition);
    mtx_destroy(&monitor->mutex);
    free(monitor);
}

void platform_monitor_enter(PlatformMonitor *monitor) {
    mtx_lock(&monitor->mutex);
}

void platform_monitor_leave(PlatformMonitor *monitor) {
    mtx_unlock(&monitor->mutex);
}

void platform_monitor_wait(PlatformMonitor *monitor) {
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller loops
    cnd_wait(&monitor->condition, &monitor->mutex);
}

void platform_monitor_wait_at_most(PlatformMonitor *monitor, uint32_t milliseconds) {
    const struct timespec end = platform_time_after(milliseconds);
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller loops
    cnd_timedwait(&monitor->condition, &monitor->mutex, &end);
}

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    cnd_broadcast(&monitor->condition);
}

#endif

void platform_prepare_process(void) {
    // The signals that a write can raise are not ISO C's.
}

bool platform_is_terminal(FILE *stream) {
    (void)stream;
    return false;
}

uint8_t *platform_map_file(FILE *stream, size_t size) {
    (void)stream;
    (void)size;
    return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the interface is shared
void platform_unmap_file(uint8_t *bytes, size_t size) {
    (void)bytes;
    (void)size;
}

uint64_t platform_file_size(FILE *stream) {
    (void)stream;
    return 0;
}

// The path is all there is to go by.
bool platform_find_replaceable(const char *path, char target[FILENAME_MAX]) {
    return strncmp(path, "/dev/", 5) != 0 && strncmp(path, "/proc/", 6) != 0 &&
           snprintf(target, FILENAME_MAX, "%s", path) < FILENAME_MAX;
}

bool platform_succeed_file(FILE *successor, const char *path) {
    (void)successor;
    (void)path;
    return true;
}

bool platform_replace_file(const char *from, const char *to, bool must_last) {
    (void)must_last;
    return rename(from, to) == 0;
}
