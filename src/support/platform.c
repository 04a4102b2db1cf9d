// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's own switch for sched_getaffinity
#define _GNU_SOURCE
#include "support/platform.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef MADV_HUGEPAGE
#define MADV_HUGEPAGE MADV_NORMAL
#endif
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE MADV_NORMAL
#endif

enum { LARGE_PAGE_SIZE = 2 << 20 };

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

double platform_thread_seconds(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return timespec_seconds(time);
}

uint64_t platform_address_space_limit(void) {
    struct rlimit all = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit writable = all;
    getrlimit(RLIMIT_AS, &all);
    getrlimit(RLIMIT_DATA, &writable);
    const rlim_t least = all.rlim_cur < writable.rlim_cur ? all.rlim_cur : writable.rlim_cur;
    return least == RLIM_INFINITY ? UINT64_MAX : (uint64_t)least;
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

static bool make_attributes(pthread_attr_t *attributes) {
    if (pthread_attr_init(attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(attributes, PLATFORM_STACK_SIZE);
    return true;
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
        CPU_COUNT(&thread->allowed) < 2 || !make_attributes(&attributes)) {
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

static bool start_anywhere(PlatformThread *thread) {
    pthread_attr_t attributes;
    if (!make_attributes(&attributes)) {
        return false;
    }
    const bool started = pthread_create(&thread->handle, &attributes, enter_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

// All but those that a thread raises itself, and a profiler's.
static sigset_t outside_signals(void) {
    static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        sigdelset(&signals, own[i]);
    }
    return signals;
}

PlatformThread *platform_thread_start(void (*run)(void *state), void *state) {
    PlatformThread *const thread = malloc(sizeof *thread);
    if (thread == NULL) {
        return NULL;
    }
    thread->run = run;
    thread->state = state;
    const sigset_t blocked = outside_signals(); // A thread inherits its creator's mask.
    sigset_t previous;
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const bool started = start_on_other_core(thread) || start_anywhere(thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!started) {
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

void platform_monitor_notify_one(PlatformMonitor *monitor) {
    pthread_cond_signal(&monitor->condition);
}

void platform_monitor_notify_all(PlatformMonitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}
