#include "pipeline/timing.h"

#include <time.h>

struct Cost {
    double seconds;
    double serial_seconds;
    size_t arena_bytes; // The most that the worker's scratch arenas held after it.
};

Timing timing_make(const Module *module, const Plan *plan) {
    const uint32_t stage_count = plan->count + EXTRA_STAGES;
    const size_t count = (size_t)context_worker_count(module->context) * stage_count;
    return (Timing){ARENA_ZEROS(module->arena, Cost, count), stage_count,
                    context_serial_seconds(module->context)};
}

double timing_now(const Timing *timing) {
    struct timespec now = {0};
    if (timing->costs != NULL) {
        timespec_get(&now, TIME_UTC);
    }
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static Cost *cost_of(const Timing *timing, uint32_t worker, uint32_t stage) {
    return &timing->costs[(size_t)worker * timing->stage_count + stage];
}

void timing_charge(const Timing *timing, const Worker *worker, uint32_t stage, double start) {
    if (timing->costs != NULL) {
        Cost *const cost = cost_of(timing, worker->index, stage);
        const size_t bytes = worker->scratch.reserved + worker->temporary.reserved;
        cost->seconds += timing_now(timing) - start;
        cost->arena_bytes = bytes > cost->arena_bytes ? bytes : cost->arena_bytes;
    }
}

void timing_end_step(Timing *timing, const Context *context, uint32_t stage) {
    if (timing->costs != NULL) {
        const double now = context_serial_seconds(context);
        cost_of(timing, 0, stage)->serial_seconds = now - timing->serial_seconds;
        timing->serial_seconds = now;
    }
}

static const char *stage_name(const Plan *plan, uint32_t stage) {
    if (stage < plan->count) {
        return plan->items[stage].pass->name;
    }
    return stage == plan->count + STAGE_LIFT ? "(lift)" : "(back end)";
}

// A pass that never ran has no line.
void timing_report(const Timing *timing, const Context *context, const Plan *plan, Buffer *log) {
    buffer_printf(log, "%-36s %12s %12s %12s\n", "pass", "milliseconds", "arena KiB", "serial ms");
    for (uint32_t stage = 0; stage < timing->stage_count; stage++) {
        Cost total = {0};
        for (uint32_t i = 0; i < context_worker_count(context); i++) {
            total.seconds += cost_of(timing, i, stage)->seconds;
            total.arena_bytes += cost_of(timing, i, stage)->arena_bytes;
        }
        if (total.seconds != 0 || total.arena_bytes != 0) {
            buffer_printf(log, "%-36s %12.3f %12zu %12.3f\n", stage_name(plan, stage),
                          total.seconds * 1e3, total.arena_bytes / 1024,
                          cost_of(timing, 0, stage)->serial_seconds * 1e3);
        }
    }
}
