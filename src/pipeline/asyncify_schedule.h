// Asyncify's place in the plan.
#ifndef PIPELINE_ASYNCIFY_SCHEDULE_H
#define PIPELINE_ASYNCIFY_SCHEDULE_H

#include "pipeline/plan.h"

// If the plan has Asyncify, moves it to where it makes the least code, and adds the steps that it
// needs.
void asyncify_schedule(Arena *arena, Plan *plan);

#endif
