// The platform on Windows. It does not follow links, and a new file gets its folder's permissions.
#include "support/platform.h"

#ifdef _WIN32 // Elsewhere only checkers read this file.
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

const char platform_path_separators[] = "/\\:";

uint32_t platform_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

void platform_expect_filling(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

void platform_expect_dense_use(void *memory, size_t size) {
    (void)memory;
    (void)size;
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
        thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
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

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    WakeAllConditionVariable(&monitor->condition);
}

void platform_prepare_process(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

// `_isatty` would say yes to NUL.
bool platform_is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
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
    LARGE_INTEGER size;
    const bool is_known =
        GetFileType(handle_of(stream)) == FILE_TYPE_DISK && GetFileSizeEx(handle_of(stream), &size);
    return is_known ? (uint64_t)size.QuadPart : 0;
}

// The full name of a pipe, or of a device such as NUL, starts with `\\.\`.
bool platform_find_replaceable(const char *path, char target[FILENAME_MAX]) {
    return _fullpath(target, path, FILENAME_MAX) != NULL && strncmp(target, "\\\\.\\", 4) != 0;
}

bool platform_succeed_file(FILE *successor, const char *path) {
    enum { WRITE_ACCESS = 2 };
    (void)successor;
    return _access(path, WRITE_ACCESS) == 0 || errno == ENOENT;
}

bool platform_replace_file(const char *from, const char *to, bool must_last) {
    if (MoveFileExA(from, to,
                    MOVEFILE_REPLACE_EXISTING | (must_last ? MOVEFILE_WRITE_THROUGH : 0))) {
        return true;
    }
    errno = EACCES;
    return false;
}
#endif
