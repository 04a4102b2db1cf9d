// The memory and the threads of one run. Destroying the context frees all of both.
#ifndef SUPPORT_CONTEXT_H
#define SUPPORT_CONTEXT_H

#include "support/arena.h"
#include "support/workload.h"

typedef struct Context Context;

// What one thread owns.
typedef struct Worker {
    Failure failure;
    Arena lasting;    // Lives as long as the context; any thread may read it after a barrier.
    Arena bodies;     // Likewise, for the code of functions alone: see wasm/compaction.h.
    Arena old_bodies; // Empty, except while `bodies` is being compacted.
    Arena answers;    // The main worker's alone, for analysis/cache.h.
    Arena step;      // For what tasks hand to the main worker. The runner releases it after a pass.
    Arena scratch;   // Released after each task.
    Arena temporary; // Likewise, and sooner by whoever marks it: the side tables of one step.
    uint32_t index;  // Below `context_worker_count`.
    Context *context;
} Worker;

// There are fewer workers under a limit on address space. Threads start when there is first work
// for them. Returns NULL if memory is short.
Context *context_create(uint32_t most_workers);
void context_destroy(Context *context);

// Times every task from now on. What the calling thread has done so far counts as serial.
void context_measure(Context *context);

// What has been measured so far. For the main worker, between parallel phases.
Workload context_workload(Context *context);

uint32_t context_worker_count(const Context *context);

// For the main worker, between parallel phases.
Worker *context_worker(Context *context, uint32_t index);

// The worker of the thread that drives the run. It takes its share of tasks too.
static inline Worker *context_main_worker(Context *context) {
    return context_worker(context, 0);
}

// Empties every worker's `step` arena, for the others to use.
void context_release_step(Context *context);

typedef void Task(void *state, Worker *worker, uint32_t item);

// Runs `task` for every item below `count` and returns when all are done: a barrier.
//
// `order`, unless NULL, lists the items in the order to start them. If tasks fail, the caller
// fails with the diagnostic of the lowest such item, whatever the timing. Only the main worker may
// call this, and not from a task. What it has in its own scratch arenas stays valid.
void context_run(Context *context, uint32_t count, const uint32_t *order, Task *task, void *state);

#endif
