// Threads on Windows.
#include "support/platform.h"

#ifdef _WIN32 // Elsewhere only checkers read this file.
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <stdlib.h>
#include <windows.h>

uint32_t platform_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static double filetime_seconds(FILETIME time) {
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 1e7;
}

double platform_thread_seconds(void) {
    FILETIME created;
    FILETIME exited;
    FILETIME kernel = {0};
    FILETIME user = {0};
    GetThreadTimes(GetCurrentThread(), &created, &exited, &kernel, &user);
    return filetime_seconds(kernel) + filetime_seconds(user);
}

struct PlatformThread {
    HANDLE handle;
    void (*run)(void *state);
    void *state;
};

static unsigned __stdcall enter_thread(void *argument) {
    const PlatformThread *const thread = argument;
    thread->run(thread->state);
    return 0;
}

PlatformThread *platform_thread_start(void (*run)(void *state), void *state) {
    PlatformThread *const thread = malloc(sizeof *thread);
    if (thread != NULL) {
        *thread = (PlatformThread){.run = run, .state = state};
        thread->handle = (HANDLE)_beginthreadex(NULL, PLATFORM_STACK_SIZE, enter_thread, thread,
                                                STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
        if (thread->handle != NULL) {
            return thread;
        }
    }
    free(thread);
    return NULL;
}

void platform_thread_join(PlatformThread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

struct PlatformMonitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

PlatformMonitor *platform_monitor_create(void) {
    PlatformMonitor *const monitor = malloc(sizeof *monitor);
    if (monitor != NULL) {
        *monitor = (PlatformMonitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    }
    return monitor;
}

void platform_monitor_destroy(PlatformMonitor *monitor) {
    free(monitor);
}

void platform_monitor_enter(PlatformMonitor *monitor) {
    AcquireSRWLockExclusive(&monitor->lock);
}

void platform_monitor_leave(PlatformMonitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->lock);
}

void platform_monitor_wait(PlatformMonitor *monitor) {
    platform_monitor_wait_at_most(monitor, INFINITE);
}

void platform_monitor_wait_at_most(PlatformMonitor *monitor, uint32_t milliseconds) {
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, milliseconds, 0);
}

void platform_monitor_notify_one(PlatformMonitor *monitor) {
    WakeConditionVariable(&monitor->condition);
}

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    WakeAllConditionVariable(&monitor->condition);
}
#endif
