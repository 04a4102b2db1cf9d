#include "cli/status.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "cli/messages.h"
#include "support/platform_process.h"

enum { TICK_MILLISECONDS = 100 };
static const double SILENT_SECONDS = 1;

static double now(void) {
    struct timespec time = {0};
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// Spaces rub out a longer line, so that no terminal needs to know an escape code.
static void draw(Status *status, const char *line) {
    if (line[0] != '\0' || status->width != 0) {
        status->width = fprintf(stderr, "\r%-*s", status->width, line) - 1;
        fflush(stderr);
    }
}

static void tick(void *state) {
    Status *const status = state;
    platform_monitor_enter(status->monitor);
    while (!status->is_over) {
        const double seconds = now() - status->start;
        if (seconds >= SILENT_SECONDS && status->activity[0] != '\0') {
            char line[sizeof status->activity + 16];
            snprintf(line, sizeof line, "%.1f s  %s", seconds, status->activity);
            draw(status, line);
        }
        platform_monitor_wait_at_most(status->monitor, TICK_MILLISECONDS);
    }
    platform_monitor_leave(status->monitor);
}

void status_start(Status *status) {
    if (platform_is_terminal(stdout) && platform_is_terminal(stderr)) {
        status->start = now();
        status->monitor = platform_monitor_create();
        status->thread = status->monitor != NULL ? platform_thread_start(tick, status) : NULL;
    }
}

void status_stop(Status *status) {
    if (status->monitor == NULL) {
        return;
    }
    status_hide(status);
    platform_monitor_enter(status->monitor);
    status->is_over = true;
    platform_monitor_notify_all(status->monitor);
    platform_monitor_leave(status->monitor);
    if (status->thread != NULL) {
        platform_thread_join(status->thread);
    }
    platform_monitor_destroy(status->monitor);
}

void status_show(Status *status, const char *activity, size_t done, size_t count) {
    if (status->monitor == NULL) {
        return;
    }
    platform_monitor_enter(status->monitor);
    if (count != 0) {
        snprintf(status->activity, sizeof status->activity, "pass %zu of %zu: %s", done + 1, count,
                 activity);
    } else {
        snprintf(status->activity, sizeof status->activity, "%s", activity);
    }
    platform_monitor_leave(status->monitor);
}

void status_hide(Status *status) {
    if (status->monitor == NULL) {
        return;
    }
    const int cause = errno;
    platform_monitor_enter(status->monitor);
    if (status->width != 0) {
        fprintf(stderr, "\r%*s\r", status->width, "");
        fflush(stderr);
    }
    status->width = 0;
    status->activity[0] = '\0';
    platform_monitor_leave(status->monitor);
    errno = cause;
}

enum { NUMBER_SIZE = 32 };

// With commas between the thousands.
static const char *format_number(char text[NUMBER_SIZE], size_t number) {
    char *next = text + NUMBER_SIZE;
    *--next = '\0';
    for (unsigned digits = 0; digits == 0 || number != 0; digits++, number /= 10) {
        if (digits != 0 && digits % 3 == 0) {
            *--next = ',';
        }
        *--next = (char)('0' + number % 10);
    }
    return next;
}

void status_conclude(Status *status, const char *path, size_t before, size_t after) {
    if (status->monitor == NULL) {
        return;
    }
    status_hide(status);
    char texts[2][NUMBER_SIZE];
    const double seconds = now() - status->start;
    const bool is_quick = seconds < 1;
    message_show_path(path);
    fprintf(stderr, ": %s -> %s bytes (%+.1f%%) in %.*f %s\n", format_number(texts[0], before),
            format_number(texts[1], after), 100 * ((double)after / (double)before - 1),
            is_quick ? 0 : 1, is_quick ? seconds * 1e3 : seconds, is_quick ? "ms" : "s");
}
