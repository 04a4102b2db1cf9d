// What ISO C11 lacks for memory and threads. platform.c calls POSIX, and platform_windows.c
// Windows. The `iso` files stand in for them, as well as the standard library can. Only these and
// the files of platform_process.h may call the operating system.
#ifndef SUPPORT_PLATFORM_H
#define SUPPORT_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

// The cores that this process may use; at least 1.
uint32_t platform_core_count(void);

// The processor time that this thread has used. ISO C has only that of the whole process.
double platform_thread_seconds(void);

static inline double timespec_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// How many bytes the process may reserve, whether or not it uses them. UINT64_MAX for no limit.
uint64_t platform_address_space_limit(void);

// Says that a large allocation will be used densely, so that it may get large pages.
void platform_expect_dense_use(void *memory, size_t size);

// Says that fresh memory is about to be filled. Its pages cost half as much when mapped at once.
void platform_expect_filling(void *memory, size_t size);

typedef struct PlatformThread PlatformThread;

// Nothing here recurses, so a thread needs little of the megabytes that systems reserve by default.
enum { PLATFORM_STACK_SIZE = 256 * 1024 };

// Returns NULL if the system has no thread to give. Signals to the process go to other threads.
PlatformThread *platform_thread_start(void (*run)(void *state), void *state);
void platform_thread_join(PlatformThread *thread);

// A lock with one condition.
typedef struct PlatformMonitor PlatformMonitor;

// Returns NULL if memory is short.
PlatformMonitor *platform_monitor_create(void);
void platform_monitor_destroy(PlatformMonitor *monitor);
void platform_monitor_enter(PlatformMonitor *monitor);
void platform_monitor_leave(PlatformMonitor *monitor);
void platform_monitor_wait(PlatformMonitor *monitor);
void platform_monitor_wait_at_most(PlatformMonitor *monitor, uint32_t milliseconds);
void platform_monitor_notify_one(PlatformMonitor *monitor);
void platform_monitor_notify_all(PlatformMonitor *monitor);

// For the two implementations whose waits take a time of day.
static inline struct timespec platform_time_after(uint32_t milliseconds) {
    struct timespec time = {0};
    timespec_get(&time, TIME_UTC);
    const uint64_t nanoseconds = (uint64_t)time.tv_nsec + (uint64_t)milliseconds * 1000000;
    time.tv_sec += (time_t)(nanoseconds / 1000000000);
    time.tv_nsec = (long)(nanoseconds % 1000000000);
    return time;
}

#endif
