// What a person at a terminal sees on standard error: a line that says what is going on, once that
// has taken a second, and a closing line. A thread of its own keeps the first one moving.
#ifndef CLI_STATUS_H
#define CLI_STATUS_H

#include "support/platform.h"

// Zeros are a status that shows nothing.
typedef struct Status {
    PlatformMonitor *monitor; // Guards all that changes.
    PlatformThread *thread;   // NULL if the system has none to give.
    double start;             // In seconds.
    char activity[64];        // Empty while the line is hidden.
    int width;                // Of the line on the screen.
    bool is_over;
} Status;

// Does nothing unless both standard output and standard error are terminals.
void status_start(Status *status);
void status_stop(Status *status);

// `count` is 0 if the activity is not one of several passes.
void status_show(Status *status, const char *activity, size_t done, size_t count);

// Call this before printing anything else. It keeps `errno`.
void status_hide(Status *status);

void status_conclude(Status *status, const char *path, size_t before, size_t after);

#endif
