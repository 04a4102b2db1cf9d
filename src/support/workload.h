// How the processor time of a run divides between its main thread and its parallel phases, and what
// follows from that for a machine with more cores.
#ifndef SUPPORT_WORKLOAD_H
#define SUPPORT_WORKLOAD_H

#include <stdint.h>

enum { ESTIMATED_CORES = 16 };

// In seconds. Each of the last three includes the serial time.
typedef struct Workload {
    uint32_t phase_count;
    double serial;        // Outside the phases.
    double total;         // What one core takes.
    double critical_path; // What any number of cores take: each phase counts as its longest task.
    double estimate;      // What ESTIMATED_CORES cores would take, if none slowed the others down.
} Workload;

void workload_add_serial(Workload *workload, double seconds);

// The tasks are in the order in which they start.
void workload_add_phase(Workload *workload, const float *task_seconds, uint32_t count);

// What was added after `earlier`.
Workload workload_since(Workload now, Workload earlier);

// Times the tasks of one thread in its processor time, which other processes do not disturb.
typedef struct TaskClock {
    double wall;
    double processor;
} TaskClock;

TaskClock task_clock_start(void);

// The time since the last lap that was not 0. Reading it is a system call, which costs more than
// many tasks do. So this gives 0 until a few of those have added up.
float task_clock_lap(TaskClock *clock);

// Likewise, however short the time.
float task_clock_stop(TaskClock *clock);

// The time of day, which is cheap to read.
double wall_seconds(void);

#endif
