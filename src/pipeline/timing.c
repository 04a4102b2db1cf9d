#include "pipeline/timing.h"

#include <inttypes.h>

struct Cost {
    double seconds;
    size_t arena_bytes; // The most that the worker's scratch arenas held after it.
};

Timing timing_make(const Module *module, const Plan *plan) {
    const uint32_t stage_count = plan->count + EXTRA_STAGES;
    const size_t count = (size_t)context_worker_count(module->context) * stage_count;
    return (Timing){ARENA_ZEROS(module->arena, Cost, count), stage_count,
                    ARENA_ZEROS(module->arena, Workload, stage_count),
                    context_workload(module->context)};
}

double timing_now(const Timing *timing) {
    return timing->costs != NULL ? wall_seconds() : 0;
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

void timing_end_step(Timing *timing, Context *context, uint32_t stage) {
    if (timing->costs != NULL) {
        const Workload now = context_workload(context);
        timing->steps[stage] = workload_since(now, timing->workload);
        timing->workload = now;
    }
}

static const char *stage_name(const Plan *plan, uint32_t stage) {
    if (stage < plan->count) {
        return plan->items[stage].pass->name;
    }
    return stage == plan->count + STAGE_LIFT ? "(lift)" : "(back end)";
}

static void report_step(const Workload *step, Buffer *log) {
    if (step->total != 0) {
        buffer_printf(log, " %10.3f %10.3f %11.3f %6" PRIu32, step->total * 1e3, step->serial * 1e3,
                      step->estimate * 1e3, step->phase_count);
    }
    buffer_printf(log, "\n");
}

// A pass that never ran has no line.
void timing_report(const Timing *timing, const Context *context, const Plan *plan, Buffer *log) {
    buffer_printf(log, "%-32s %12s %10s %10s %10s %11s %6s\n", "pass", "milliseconds", "arena KiB",
                  "step ms", "serial ms", "estimate ms", "phases");
    for (uint32_t stage = 0; stage < timing->stage_count; stage++) {
        Cost total = {0};
        for (uint32_t i = 0; i < context_worker_count(context); i++) {
            total.seconds += cost_of(timing, i, stage)->seconds;
            total.arena_bytes += cost_of(timing, i, stage)->arena_bytes;
        }
        if (total.seconds != 0 || total.arena_bytes != 0) {
            buffer_printf(log, "%-32s %12.3f %10zu", stage_name(plan, stage), total.seconds * 1e3,
                          total.arena_bytes / 1024);
            report_step(&timing->steps[stage], log);
        }
    }
}

void timing_conclude(Context *context, Buffer *log) {
    const Workload run = context_workload(context);
    buffer_printf(log,
                  "processor time: %.1f ms, with %" PRIu32 " parallel phases and %.1f ms serial\n",
                  run.total * 1e3, run.phase_count, run.serial * 1e3);
    buffer_printf(log, "critical path: %.1f ms, the serial time plus each phase's longest task\n",
                  run.critical_path * 1e3);
    buffer_printf(log, "estimate for %d cores, not a measurement: %.1f ms, %.1fx one core\n",
                  ESTIMATED_CORES, run.estimate * 1e3,
                  run.estimate != 0 ? run.total / run.estimate : 1);
}
