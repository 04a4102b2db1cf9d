// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's own switch for sched_getaffinity
#define _GNU_SOURCE
#include "support/platform.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

uint32_t platform_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

struct PlatformThread {
    pthread_t handle;
    void (*run)(void *state);
    void *state;
};

static void *enter_thread(void *argument) {
    const PlatformThread *const thread = argument;
    thread->run(thread->state);
    return NULL;
}

PlatformThread *platform_thread_start(void (*run)(void *state), void *state) {
    PlatformThread *const thread = malloc(sizeof *thread);
    if (thread == NULL) {
        return NULL;
    }
    thread->run = run;
    thread->state = state;
    if (pthread_create(&thread->handle, NULL, enter_thread, thread) != 0) {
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

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}
