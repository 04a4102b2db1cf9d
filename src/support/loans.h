// Memory for what tasks hand to the main worker, which must outlive the task but not the pass. It
// is borrowed from the end of each worker's lasting arena, so nothing else may go there meanwhile.
#ifndef SUPPORT_LOANS_H
#define SUPPORT_LOANS_H

#include "support/context.h"

typedef struct Loan {
    Arena *arena;
    ArenaMark mark;
} Loan;

// One for each worker.
static inline Loan *loans_make(const Context *context, Arena *arena) {
    return ARENA_ZEROS(arena, Loan, context_worker_count(context));
}

static inline Arena *loans_borrow(Loan *loans, Worker *worker) {
    if (loans[worker->index].arena == NULL) {
        loans[worker->index] = (Loan){&worker->lasting, arena_mark(&worker->lasting)};
    }
    return &worker->lasting;
}

static inline void loans_return(const Loan *loans, const Context *context) {
    for (uint32_t i = 0; i < context_worker_count(context); i++) {
        if (loans[i].arena != NULL) {
            arena_release(loans[i].arena, loans[i].mark);
        }
    }
}

#endif
