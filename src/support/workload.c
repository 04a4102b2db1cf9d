#include "support/workload.h"

#include "support/bits.h"
#include "support/platform.h"

// What we take it to cost to wake a sleeping thread, and the least time worth a lap.
static const double WAKING_SECONDS = 25e-6;
static const double LAP_SECONDS = 20e-6;

void workload_add_serial(Workload *workload, double seconds) {
    workload->serial += seconds;
    workload->total += seconds;
    workload->critical_path += seconds;
    workload->estimate += seconds;
}

static double *earliest(double free_at[ESTIMATED_CORES]) {
    double *best = free_at;
    for (uint32_t core = 1; core < ESTIMATED_CORES; core++) {
        best = free_at[core] < *best ? &free_at[core] : best;
    }
    return best;
}

// Plays the phase as `context_run` would: each thread wakes two more, and each task goes to the
// first that is free.
void workload_add_phase(Workload *workload, const float *task_seconds, uint32_t count) {
    double free_at[ESTIMATED_CORES];
    for (uint32_t core = 0; core < ESTIMATED_CORES; core++) {
        free_at[core] = WAKING_SECONDS * (bit_length(core + 1) - 1);
    }
    double longest = 0;
    double end = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double seconds = task_seconds[i];
        if (seconds != 0) {
            double *const core = earliest(free_at);
            *core += seconds;
            end = *core > end ? *core : end;
            longest = seconds > longest ? seconds : longest;
            workload->total += seconds;
        }
    }
    workload->phase_count++;
    workload->critical_path += longest;
    workload->estimate += end;
}

Workload workload_since(Workload now, Workload earlier) {
    return (Workload){now.phase_count - earlier.phase_count, now.serial - earlier.serial,
                      now.total - earlier.total, now.critical_path - earlier.critical_path,
                      now.estimate - earlier.estimate};
}

double wall_seconds(void) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return timespec_seconds(now);
}

TaskClock task_clock_start(void) {
    return (TaskClock){wall_seconds(), platform_thread_seconds()};
}

float task_clock_stop(TaskClock *clock) {
    const double start = clock->processor;
    *clock = task_clock_start();
    return (float)(clock->processor - start);
}

float task_clock_lap(TaskClock *clock) {
    return wall_seconds() - clock->wall < LAP_SECONDS ? 0 : task_clock_stop(clock);
}
