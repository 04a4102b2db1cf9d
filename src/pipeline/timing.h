// What each pass costs, for `--time-passes`.
#ifndef PIPELINE_TIMING_H
#define PIPELINE_TIMING_H

#include "pipeline/plan.h"

// The stages are the passes of the plan, and then these.
enum { STAGE_LIFT, STAGE_LOWER, EXTRA_STAGES };

typedef struct Cost Cost;

// With zeros it measures nothing, at no cost.
typedef struct Timing {
    Cost *costs; // By worker, then by stage.
    uint32_t stage_count;
    Workload *steps;   // By the stage that starts each.
    Workload workload; // At the last `timing_end_step`.
} Timing;

Timing timing_make(const Module *module, const Plan *plan);

double timing_now(const Timing *timing);

// Adds the time since `start` to what the stage has cost the worker.
void timing_charge(const Timing *timing, const Worker *worker, uint32_t stage, double start);

// Charges the stage with all the processor time since the last step ended.
void timing_end_step(Timing *timing, Context *context, uint32_t stage);

void timing_report(const Timing *timing, const Context *context, const Plan *plan, Buffer *log);

// Sums up the whole run, reading and encoding included.
void timing_conclude(Context *context, Buffer *log);

#endif
