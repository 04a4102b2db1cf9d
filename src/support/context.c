#include "support/context.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "support/platform.h"

// Workers sit on cache lines of their own: each bumps its arenas all the time.
typedef struct Seat {
    Worker worker;
    PlatformThread *thread;
    uint8_t padding[64];
} Seat;

typedef struct Job {
    Task *task;
    void *state;
    const uint32_t *order;
    uint32_t count;
    float *seconds;                    // By position, or NULL if nothing is measured.
    atomic_uint_least32_t next;        // The first position that nobody has claimed.
    atomic_uint_least32_t failed_item; // The lowest so far, or NO_INDEX.
    Diagnostic diagnostic;             // Of `failed_item`.
} Job;

struct Context {
    PlatformMonitor *monitor; // Guards the next five fields and the job's diagnostic.
    Job *job;                 // NULL unless threads may join it.
    uint32_t sleeping;        // Threads that wait for a call, and have not had one.
    uint32_t calls;           // That no thread has answered yet.
    uint32_t started;         // Seats that were given a thread, counting the main one.
    bool closing;
    PlatformMonitor *finish; // The main thread waits here until no other is busy.
    atomic_uint_least32_t busy_threads;
    uint32_t worker_count;
    bool is_measured;
    double measured_until; // In the main thread's processor time.
    Workload workload;
    ArenaPool pool;
    Seat seats[];
};

// One worker's progress through a job. It outlives a failure, so that the worker can carry on.
typedef struct Shift {
    Job *job;
    Worker *worker;
    uint32_t position;
    uint32_t end;
    uint32_t item;
    ArenaMark scratch;
    ArenaMark temporary;
    TaskClock clock;
} Shift;

// Claims start at one item, since the large items come first. They grow, to spare the shared
// counter, and shrink again so that the workers end together.
static bool claim_items(Shift *shift) {
    Job *const job = shift->job;
    const uint32_t seen = atomic_load_explicit(&job->next, memory_order_relaxed);
    if (seen >= job->count) {
        return false;
    }
    const uint32_t margin = seen < job->count - seen ? seen : job->count - seen;
    const uint32_t size = 1 + margin / (64 * shift->worker->context->worker_count);
    shift->position = atomic_fetch_add_explicit(&job->next, size, memory_order_relaxed);
    shift->end = shift->position + size < job->count ? shift->position + size : job->count;
    return shift->position < shift->end;
}

// The large tasks come first, and what they needed can then hold the results of the others.
static void release_scratch(const Shift *shift) {
    arena_release(&shift->worker->scratch, shift->scratch);
    arena_release(&shift->worker->temporary, shift->temporary);
    arena_share_surplus(&shift->worker->scratch);
    arena_share_surplus(&shift->worker->temporary);
}

static void run_items(void *state) {
    Shift *const shift = state;
    Job *const job = shift->job;
    uint32_t position = NO_INDEX;
    while (shift->position < shift->end || claim_items(shift)) {
        position = shift->position++;
        shift->item = job->order != NULL ? job->order[position] : position;
        if (shift->item < atomic_load_explicit(&job->failed_item, memory_order_relaxed)) {
            job->task(job->state, shift->worker, shift->item);
            release_scratch(shift);
        }
        if (job->seconds != NULL) {
            job->seconds[position] = task_clock_lap(&shift->clock);
        }
    }
    if (job->seconds != NULL && position != NO_INDEX) {
        job->seconds[position] += task_clock_stop(&shift->clock);
    }
}

static void work_on(Job *job, Worker *worker) {
    Shift shift = {.job = job,
                   .worker = worker,
                   .scratch = arena_mark(&worker->scratch),
                   .temporary = arena_mark(&worker->temporary),
                   .clock = job->seconds != NULL ? task_clock_start() : (TaskClock){0}};
    while (!failure_guard(&worker->failure, run_items, &shift)) {
        release_scratch(&shift);
        platform_monitor_enter(worker->context->monitor);
        if (shift.item < atomic_load(&job->failed_item)) {
            atomic_store(&job->failed_item, shift.item);
            job->diagnostic = worker->failure.diagnostic;
        }
        platform_monitor_leave(worker->context->monitor);
    }
}

static void serve(void *state);

// Wakes a thread, or else starts one. One that the system refuses is no error: the others do its
// share.
static void call_thread(Context *context) {
    platform_monitor_enter(context->monitor);
    const bool wakes = context->sleeping != 0;
    Seat *const seat = !wakes && context->started < context->worker_count
                           ? &context->seats[context->started++]
                           : NULL;
    context->sleeping -= wakes;
    context->calls += wakes;
    platform_monitor_leave(context->monitor);
    if (wakes) {
        platform_monitor_notify_one(context->monitor);
    } else if (seat != NULL) {
        seat->thread = platform_thread_start(serve, &seat->worker);
    }
}

// Each thread that joins a job calls two more while there are items for them. So a long job soon
// has all the threads, and a short one is over before it has disturbed many.
static void join_job(Job *job, Worker *worker) {
    enum { CALLS_PER_THREAD = 2 };
    for (uint32_t i = 1; i <= CALLS_PER_THREAD; i++) {
        if ((uint64_t)atomic_load_explicit(&job->next, memory_order_relaxed) + i < job->count) {
            call_thread(worker->context);
        }
    }
    work_on(job, worker);
}

static void leave_job(Context *context) {
    platform_monitor_enter(context->finish);
    if (atomic_fetch_sub(&context->busy_threads, 1) == 1) {
        platform_monitor_notify_one(context->finish);
    }
    platform_monitor_leave(context->finish);
}

static void serve(void *state) {
    Worker *const worker = state;
    Context *const context = worker->context;
    platform_monitor_enter(context->monitor);
    while (!context->closing) {
        Job *const job = context->job;
        if (job != NULL && atomic_load_explicit(&job->next, memory_order_relaxed) < job->count) {
            atomic_fetch_add(&context->busy_threads, 1);
            platform_monitor_leave(context->monitor);
            join_job(job, worker);
            leave_job(context);
            platform_monitor_enter(context->monitor);
            continue;
        }
        context->sleeping++;
        while (context->calls == 0 && !context->closing) {
            platform_monitor_wait(context->monitor);
        }
        context->calls -= !context->closing;
    }
    platform_monitor_leave(context->monitor);
}

static void offer_job(Context *context, Job *job) {
    platform_monitor_enter(context->monitor);
    context->job = job;
    platform_monitor_leave(context->monitor);
}

static void await_threads(Context *context) {
    platform_monitor_enter(context->finish);
    while (atomic_load(&context->busy_threads) != 0) {
        platform_monitor_wait(context->finish);
    }
    platform_monitor_leave(context->finish);
}

static void share_spares(Context *context) {
    for (uint32_t i = 0; i < context->started; i++) {
        Worker *const worker = &context->seats[i].worker;
        arena_share_spares(&worker->lasting);
        arena_share_spares(&worker->scratch);
        arena_share_spares(&worker->temporary);
    }
}

void context_release_step(Context *context) {
    for (uint32_t i = 0; i < context_worker_count(context); i++) {
        Arena *const step = &context_worker(context, i)->step;
        arena_release(step, (ArenaMark){0});
        arena_share_spares(step);
    }
}

void context_measure(Context *context) {
    context->is_measured = true;
}

Workload context_workload(Context *context) {
    const double now = platform_thread_seconds();
    workload_add_serial(&context->workload, now - context->measured_until);
    context->measured_until = now;
    return context->workload;
}

void context_run(Context *context, uint32_t count, const uint32_t *order, Task *task, void *state) {
    Worker *const worker = context_main_worker(context);
    const ArenaMark mark = arena_mark(&worker->temporary);
    Job job = {.task = task, .state = state, .order = order, .count = count};
    atomic_init(&job.next, 0);
    atomic_init(&job.failed_item, NO_INDEX);
    share_spares(context);
    if (context->is_measured) {
        context_workload(context);
        job.seconds = ARENA_ZEROS(&worker->temporary, float, count);
    }

    offer_job(context, &job);
    join_job(&job, worker);
    offer_job(context, NULL);
    await_threads(context);

    if (context->is_measured) {
        workload_add_phase(&context->workload, job.seconds, count);
        context->measured_until = platform_thread_seconds();
    }
    arena_release(&worker->temporary, mark);
    share_spares(context);
    if (atomic_load(&job.failed_item) != NO_INDEX) {
        fail_with(&worker->failure, &job.diagnostic);
    }
}

// A worker reserves a stack, a chunk for each arena, and room for the largest function that it
// meets: a few megabytes. Under a limit, most of the address space must stay for the module.
static uint32_t affordable_workers(uint32_t wanted) {
    enum { SPACE_PER_WORKER = 64 << 20 };
    const uint64_t affordable = 1 + platform_address_space_limit() / SPACE_PER_WORKER;
    return wanted < affordable ? wanted : (uint32_t)affordable;
}

static void free_context(Context *context) {
    PlatformMonitor *const monitors[] = {context->monitor, context->finish, context->pool.monitor};
    for (size_t i = 0; i < sizeof monitors / sizeof(PlatformMonitor *); i++) {
        if (monitors[i] != NULL) {
            platform_monitor_destroy(monitors[i]);
        }
    }
    free(context);
}

Context *context_create(uint32_t most_workers) {
    const uint32_t worker_count = affordable_workers(most_workers);
    Context *const context = calloc(1, sizeof(Context) + worker_count * sizeof(Seat));
    if (context == NULL) {
        return NULL;
    }
    context->monitor = platform_monitor_create();
    context->finish = platform_monitor_create();
    context->pool.monitor = platform_monitor_create();
    if (context->monitor == NULL || context->finish == NULL || context->pool.monitor == NULL) {
        free_context(context);
        return NULL;
    }
    atomic_init(&context->busy_threads, 0);
    context->started = 1;
    context->worker_count = worker_count;
    for (uint32_t i = 0; i < worker_count; i++) {
        Worker *const worker = &context->seats[i].worker;
        const Arena empty = {.failure = &worker->failure, .pool = &context->pool};
        *worker = (Worker){
            {.function = NO_INDEX}, empty, empty, empty, empty, empty, empty, empty, i, context};
    }
    return context;
}

void context_destroy(Context *context) {
    platform_monitor_enter(context->monitor);
    context->closing = true;
    platform_monitor_notify_all(context->monitor);
    platform_monitor_leave(context->monitor);
    for (uint32_t i = 0; i < context->started; i++) {
        Seat *const seat = &context->seats[i];
        if (seat->thread != NULL) {
            platform_thread_join(seat->thread);
        }
        arena_destroy(&seat->worker.lasting);
        arena_destroy(&seat->worker.bodies);
        arena_destroy(&seat->worker.old_bodies);
        arena_destroy(&seat->worker.answers);
        arena_destroy(&seat->worker.step);
        arena_destroy(&seat->worker.scratch);
        arena_destroy(&seat->worker.temporary);
    }
    arena_pool_destroy(&context->pool);
    free_context(context);
}

uint32_t context_worker_count(const Context *context) {
    return context->worker_count;
}

Worker *context_worker(Context *context, uint32_t index) {
    return &context->seats[index].worker;
}
