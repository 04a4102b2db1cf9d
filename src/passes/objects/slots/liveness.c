// Unit propagation, in time linear in the clauses: each waits for one premise at a time. Those of a
// body join in when its function is found to run, so code that is dead keeps nothing alive.
#include "passes/objects/slots/slots.h"

// In place of a fact's list, once it holds.
#define HOLDS (NO_INDEX - 1)

typedef struct Waiter {
    Fact also;
    Fact then;
    uint32_t next; // Or NO_INDEX.
} Waiter;

typedef struct Solver {
    Slots *slots;
    Arena *arena;
    IndexVector lists; // By fact: the first that waits for it.
    VECTOR(Waiter) waiters;
    IndexVector pending; // Facts that are proven, but perhaps not yet marked.
} Solver;

static void consider(Solver *solver, Clause clause) {
    uint32_t *const lists = solver->lists.items;
    if (lists[clause.then] == HOLDS) {
        return;
    }
    if (lists[clause.given] == HOLDS) {
        clause = (Clause){clause.also, ALWAYS, clause.then};
    }
    if (lists[clause.given] == HOLDS) {
        VECTOR_PUSH(solver->arena, solver->pending, clause.then);
        return;
    }
    VECTOR_PUSH(solver->arena, solver->waiters,
                (Waiter){clause.also, clause.then, lists[clause.given]});
    lists[clause.given] = solver->waiters.count - 1;
}

static void add_facts(Solver *solver, uint32_t count) {
    VECTOR_RESERVE(solver->arena, solver->lists, count);
    for (; count != 0; count--) {
        solver->lists.items[solver->lists.count++] = NO_INDEX;
    }
}

static void add_clauses(Solver *solver, const Survey *survey) {
    const Fact first_private = solver->slots->count * ASPECT_COUNT;
    const uint32_t shift = solver->lists.count - first_private;
    add_facts(solver, survey->private_fact_count);
    for (uint32_t i = 0; i < survey->clauses.count; i++) {
        Clause clause = survey->clauses.items[i];
        clause.given += clause.given >= first_private ? shift : 0;
        clause.also += clause.also >= first_private ? shift : 0;
        clause.then += clause.then >= first_private ? shift : 0;
        consider(solver, clause);
    }
}

static void establish(Solver *solver, Fact fact) {
    const Slots *const slots = solver->slots;
    uint32_t link = solver->lists.items[fact];
    if (link == HOLDS) {
        return;
    }
    solver->lists.items[fact] = HOLDS;
    while (link != NO_INDEX) {
        const Waiter waiter = solver->waiters.items[link];
        consider(solver, (Clause){waiter.also, ALWAYS, waiter.then});
        link = waiter.next;
    }
    if (fact < slots->count * ASPECT_COUNT) {
        bit_set_add(slots->facts, fact);
    }
    const FunctionId function = fact / ASPECT_COUNT - slots->first_function;
    if (fact % ASPECT_COUNT == KEPT && function < slots->old->functions.count) {
        add_clauses(solver, &slots->bodies[function]);
    }
}

void slots_solve(Slots *slots) {
    Solver solver = {.slots = slots, .arena = &context_main_worker(slots->old->context)->temporary};
    const ArenaMark mark = arena_mark(solver.arena);
    add_facts(&solver, slots->count * ASPECT_COUNT);
    establish(&solver, ALWAYS);
    add_clauses(&solver, &slots->outside);
    while (solver.pending.count != 0) {
        establish(&solver, VECTOR_POP(solver.pending));
    }
    arena_release(solver.arena, mark);
}
