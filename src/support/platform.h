// What ISO C11 lacks. Only platform.c, for POSIX, and platform_windows.c may call the operating
// system. platform_iso.c stands in for them, as well as the standard library can.
#ifndef SUPPORT_PLATFORM_H
#define SUPPORT_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

// The cores that this process may use; at least 1.
uint32_t platform_core_count(void);

// Says that a large allocation will be used densely, so that it may get large pages.
void platform_expect_dense_use(void *memory, size_t size);

// Says that fresh memory is about to be filled. Its pages cost half as much when mapped at once.
void platform_expect_filling(void *memory, size_t size);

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
void platform_monitor_wait_at_most(PlatformMonitor *monitor, uint32_t milliseconds);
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

// The rest is for the program alone, never the library.

// Makes a closed pipe or a file size limit fail a write, where it would kill the process, and the
// standard streams carry bytes as they are.
void platform_prepare_process(void);

// Each character after which a path may have a file's own name.
extern const char platform_path_separators[];

bool platform_is_terminal(FILE *stream);

// 0 if it is not known, as for a pipe.
uint64_t platform_file_size(FILE *stream);

// A regular file's bytes, which take memory only as they are read; or NULL, to read them instead.
uint8_t *platform_map_file(FILE *stream, size_t size);
void platform_unmap_file(uint8_t *bytes, size_t size);

// Whether `path` leads to a regular file, or to none yet, so that renaming may put one there. If
// so, `target` gets its path with symbolic links followed.
bool platform_find_replaceable(const char *path, char target[FILENAME_MAX]);

// Gives the file that will replace `path` the mode and, where allowed, the owner of the one that is
// there, if any. Returns false, with `errno` set, if that one may not be written.
bool platform_succeed_file(FILE *successor, const char *path);

// Renames a file onto a regular file or none, in one step. Unless it `must_last`, this skips the
// wait for the disk that some file systems add to guard against a power cut.
bool platform_replace_file(const char *from, const char *to, bool must_last);

#endif
