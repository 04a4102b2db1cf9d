// guards.mjs adds this to its copy of the library. GUARD names the guard that is removed, and the
// file GUARD_LOG gets the number of each guard that would have mattered.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_GUARDS = 10000 };

// The mutating fuzzer has its own, and steers by it.
__attribute__((weak)) bool coverage_has_met_guard;

bool guard_is_removed(int id);

static void log_guard(int id) {
    const char *const path = getenv("GUARD_LOG");
    FILE *const log = path != NULL ? fopen(path, "a") : NULL;
    if (log != NULL) {
        fprintf(log, "%d\n", id);
        fclose(log);
    }
}

bool guard_is_removed(int id) {
    static bool is_known[MOST_GUARDS];
    static bool is_removed[MOST_GUARDS];
    if (!is_known[id]) {
        const char *const removed = getenv("GUARD");
        is_removed[id] = removed != NULL && strtol(removed, NULL, 10) == id;
        is_known[id] = true;
        log_guard(id);
    }
    coverage_has_met_guard |= is_removed[id];
    return is_removed[id];
}
