// A Horn solver, by unit propagation in linear time: each clause waits for one premise at a time. A
// body's clauses join in only once its function is found to run, so dead code keeps nothing alive.
#include "passes/gc/slots/slots.h"

// Replaces a fact's list of waiting clauses, once the fact is proven.
#define HOLDS (NO_INDEX - 1)

typedef struct Waiter {
    Fact also;
    Fact then;
    uint32_t next; // Or NO_INDEX.
} Waiter;

typedef struct Solver {
    Slots *slots;
    Arena *arena;
    uint32_t *lists; // By fact: the first that waits for it.
    uint32_t fact_count;
    Waiter *waiters;
    uint32_t waiter_count;
    IndexVector pending; // Facts that are proven, but perhaps not yet marked.
} Solver;

// A clause that has waited before takes the same `place` again; a new one has NO_INDEX.
static void consider(Solver *solver, Clause clause, uint32_t place) {
    uint32_t *const lists = solver->lists;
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
    place = place != NO_INDEX ? place : solver->waiter_count++;
    solver->waiters[place] = (Waiter){clause.also, clause.then, lists[clause.given]};
    lists[clause.given] = place;
}

static void add_facts(Solver *solver, uint32_t count) {
    for (; count != 0; count--) {
        solver->lists[solver->fact_count++] = NO_INDEX;
    }
}

static void add_clauses(Solver *solver, const Survey *survey) {
    const Fact first_private = solver->slots->count * ASPECT_COUNT;
    const uint32_t shift = solver->fact_count - first_private;
    add_facts(solver, survey->private_fact_count);
    for (uint32_t i = 0; i < survey->clauses.count; i++) {
        Clause clause = survey->clauses.items[i];
        clause.given += clause.given >= first_private ? shift : 0;
        clause.also += clause.also >= first_private ? shift : 0;
        clause.then += clause.then >= first_private ? shift : 0;
        consider(solver, clause, NO_INDEX);
    }
}

// Reading a constant needs what the constant names, and not the slot.
static Fact needed_to_read(const Slots *slots, SlotId slot) {
    const Contents contents = slots->items[slot].contents;
    const uint32_t id = (uint32_t)contents.value.low;
    if (contents.kind == CONTENTS_GLOBAL) {
        return fact_about(slots->first_global + id, READ);
    }
    if (contents_are_function(contents)) {
        return fact_about(slots->first_function + id, READ);
    }
    return contents.kind == CONTENTS_LITERAL ? ALWAYS : fact_about(slot, KEPT);
}

static void establish(Solver *solver, Fact fact) {
    const Slots *const slots = solver->slots;
    uint32_t link = solver->lists[fact];
    if (link == HOLDS) {
        return;
    }
    solver->lists[fact] = HOLDS;
    while (link != NO_INDEX) {
        const Waiter waiter = solver->waiters[link];
        consider(solver, (Clause){waiter.also, ALWAYS, waiter.then}, link);
        link = waiter.next;
    }
    const SlotId slot = fact / ASPECT_COUNT;
    if (slot >= slots->count) {
        return;
    }
    bit_set_add(slots->facts, fact);
    const FunctionId function = slot - slots->first_function;
    const bool is_function = function < slots->old->functions.count;
    if (is_function && fact % ASPECT_COUNT == KEPT) {
        add_clauses(solver, &slots->bodies[function]);
    } else if (!is_function && fact % ASPECT_COUNT == READ && slot != NO_SLOT) {
        VECTOR_PUSH(solver->arena, solver->pending, needed_to_read(slots, slot));
    }
}

void slots_solve(Slots *slots) {
    Solver solver = {.slots = slots, .arena = &context_main_worker(slots->old->context)->temporary};
    const ArenaMark mark = arena_mark(solver.arena);
    size_t fact_count = (size_t)slots->count * ASPECT_COUNT + slots->outside.private_fact_count;
    size_t clause_count = slots->outside.clauses.count;
    for (FunctionId id = 0; id < slots->old->functions.count; id++) {
        fact_count += slots->bodies[id].private_fact_count;
        clause_count += slots->bodies[id].clauses.count;
    }
    solver.lists = ARENA_ARRAY(solver.arena, uint32_t, fact_count);
    solver.waiters = ARENA_ARRAY(solver.arena, Waiter, clause_count);
    add_facts(&solver, slots->count * ASPECT_COUNT);
    establish(&solver, ALWAYS);
    add_clauses(&solver, &slots->outside);
    while (solver.pending.count != 0) {
        establish(&solver, VECTOR_POP(solver.pending));
    }
    arena_release(solver.arena, mark);
}
