// Threads in ISO C11 alone. It cannot count cores or choose the size of a stack.
#include "support/platform.h"

#include <stdlib.h>

uint32_t platform_core_count(void) {
    return 1;
}

double platform_thread_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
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

void platform_monitor_notify_one(PlatformMonitor *monitor) {
    (void)monitor;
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

void platform_monitor_notify_one(PlatformMonitor *monitor) {
    cnd_signal(&monitor->condition);
}

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    cnd_broadcast(&monitor->condition);
}

#endif
