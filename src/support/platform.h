// What ISO C11 lacks. This is the only place that may call the operating system.
#ifndef SUPPORT_PLATFORM_H
#define SUPPORT_PLATFORM_H

#include <stdint.h>

// The cores that this process may use; at least 1.
uint32_t platform_core_count(void);

typedef struct PlatformThread PlatformThread;

// Returns NULL if the system has no thread to give.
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
void platform_monitor_notify_all(PlatformMonitor *monitor);

#endif
