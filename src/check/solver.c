#include "check/solver.h"

enum { MOST_REPAIRS = 3, WORD = 4, TERMS_PER_STEP = 3 };

// The value of a place or a load, once the leaves from `first` on have theirs.
static uint64_t revised_leaf(const Solver *solver, const Term *term, uint32_t first) {
    uint64_t value = term->value;
    for (const Term *leaf = &solver->leaves.items[first];
         leaf != &solver->leaves.items[solver->leaves.count]; leaf++) {
        if (leaf->operation != term->operation || leaf->b != term->b) {
            continue;
        }
        if (term->operation == TERM_PLACE) {
            value = leaf->a == term->a ? leaf->value : value;
        } else if (leaf->a - term->a < term->load.size) {
            const uint64_t shift = 8 * (leaf->a - term->a);
            value = (value & ~(low_bits(8U * leaf->load.size) << shift)) | leaf->value << shift;
        } else if (term->a - leaf->a < leaf->load.size) {
            const uint64_t shift = 8 * (term->a - leaf->a);
            value = (value & ~(low_bits(8U * leaf->load.size) >> shift)) | leaf->value >> shift;
        }
    }
    return term->operation == TERM_LOAD ? value & low_bits(8U * term->load.size) : value;
}

static void save(Solver *solver, TermId id) {
    const Journal *const journal = solver->trial->journal;
    VECTOR_PUSH(journal->arena, solver->revisions, (Revision){id, journal->terms.items[id]});
    solver->work += 2;
}

// Brings the terms up to `last` in line with the leaves from `first` on.
static void recompute(Solver *solver, uint32_t first, TermId last) {
    Term *const terms = solver->trial->journal->terms.items;
    solver->work += last / TERMS_PER_STEP;
    for (TermId id = 1; id <= last; id++) {
        Term *const term = &terms[id];
        if (term->operation == TERM_PLACE || term->operation == TERM_LOAD) {
            const uint64_t value = revised_leaf(solver, term, first);
            if (value != term->value) {
                save(solver, id);
                term->value = value;
            }
            continue;
        }
        const uint64_t a = term->from_a != NO_TERM ? terms[term->from_a].value : term->a;
        const uint64_t b = term->from_b != NO_TERM ? terms[term->from_b].value : term->b;
        if (a == term->a && b == term->b) {
            continue;
        }
        save(solver, id);
        term->a = a;
        term->b = b;
        term->value = term->operation == TERM_TEST ? trial_has_type(solver->trial, a, term->type)
                                                   : operator_apply(term->operation, a, b);
    }
}

static void restore(Solver *solver) {
    while (solver->revisions.count != 0) {
        const Revision *const revision = &VECTOR_POP(solver->revisions);
        solver->trial->journal->terms.items[revision->id] = revision->old;
    }
}

static void choose(Solver *solver, uint64_t key, uint64_t bits) {
    VECTOR_PUSH(solver->trial->journal->arena, solver->choices, (Choice){key, bits});
}

static void choose_bytes(Solver *solver, const Term *leaf) {
    const uint64_t end = leaf->a + leaf->load.size;
    uint64_t bits = leaf->value;
    for (uint64_t address = leaf->a; address < end;) {
        const uint64_t word = address / WORD;
        const uint64_t key = scramble(leaf->b, word);
        uint64_t value = trial_base_word(solver->trial, leaf->load.memory, word, key);
        for (uint32_t i = 0; i < solver->choices.count; i++) {
            value = solver->choices.items[i].key == key ? solver->choices.items[i].bits : value;
        }
        for (; address < end && address / WORD == word; address++, bits >>= 8) {
            const uint32_t shift = 8 * (uint32_t)(address % WORD);
            value = (value & ~((uint64_t)UINT8_MAX << shift)) | (bits & UINT8_MAX) << shift;
        }
        choose(solver, key, value);
    }
}

static void choose_leaves(Solver *solver) {
    solver->choices.count = 0;
    for (uint32_t i = 0; i < solver->leaves.count; i++) {
        const Term *const leaf = &solver->leaves.items[i];
        if (leaf->operation == TERM_LOAD) {
            choose_bytes(solver, leaf);
        } else {
            choose(solver, leaf->a, leaf->value);
        }
    }
}

typedef struct Problem {
    Demand demand; // On the value that the term had in the run.
    TermId term;
    uint32_t condition_count;
    TermId last; // Of the terms that matter.
} Problem;

static bool find_broken(const Solver *solver, const Problem *problem, Demand *demand) {
    const Journal *const journal = solver->trial->journal;
    for (uint32_t i = 0; i < problem->condition_count; i++) {
        const Condition *const condition = &journal->conditions.items[i];
        const uint64_t value = journal->terms.items[condition->term].value;
        if ((value < condition->limit ? value : condition->limit) != condition->value) {
            *demand = (Demand){{value, condition->term},
                               condition->value,
                               condition->limit == 1 && condition->value == 1};
            return true;
        }
    }
    return false;
}

static bool is_unmet(const Solver *solver, const Problem *problem, Demand *demand) {
    const uint64_t value = solver->trial->journal->terms.items[problem->term].value;
    *demand = problem->demand;
    demand->value.low = value;
    return demand->is_any_change ? value == problem->demand.value.low : value != demand->bits;
}

static Solution attempt(Solver *solver, const Problem *problem, bool is_first_try) {
    Demand demand = problem->demand;
    Solution best = SOLUTION_NONE;
    solver->leaves.count = 0;
    for (uint32_t repair = 0; repair <= MOST_REPAIRS; repair++) {
        const uint32_t first = solver->leaves.count;
        solver_invert(solver, demand, is_first_try);
        if (solver->leaves.count == first) {
            break;
        }
        recompute(solver, first, problem->last);
        const bool keeps_way = !find_broken(solver, problem, &demand);
        const bool is_whole = keeps_way && !is_unmet(solver, problem, &demand);
        if (is_whole || best == SOLUTION_NONE || (keeps_way && best == SOLUTION_ASTRAY)) {
            choose_leaves(solver);
            best = keeps_way ? SOLUTION_NEAR : SOLUTION_ASTRAY;
        }
        if (is_whole) {
            return SOLUTION_WHOLE;
        }
    }
    return best;
}

Solution solver_solve(Solver *solver, Demand demand, uint32_t condition_count, bool is_first_try) {
    const Journal *const journal = solver->trial->journal;
    const TermId term = journal_term_of(journal, demand.value);
    if (term == NO_TERM) {
        return SOLUTION_NONE;
    }
    Problem problem = {demand, term, condition_count, term};
    for (uint32_t i = 0; i < condition_count; i++) {
        problem.last = max_u32(problem.last, journal->conditions.items[i].term);
    }
    const Solution solution = attempt(solver, &problem, is_first_try);
    restore(solver);
    return solution;
}
