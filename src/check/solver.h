// Works back from what a value should be to choices that might make it so.
//
// It works on the terms of the last run: it changes some of the places that they start from,
// computes them anew, and then does the same for any condition of the way there that has broken.
// The answer is only a guess, which the next run tests. No branch is ever forced, since the code
// after the step may rely on what a condition implies.
#ifndef CHECK_SOLVER_H
#define CHECK_SOLVER_H

#include "check/trial.h"

typedef struct Revision {
    TermId id;
    Term old;
} Revision;

typedef struct Solver {
    Trial *trial; // With the journal and the state of its last run.
    uint64_t random;
    uint64_t work; // In steps of the interpreter, about.
    VECTOR(Demand) demands;
    VECTOR(Term) leaves; // Places and loads, with the values that they are to have.
    VECTOR(Revision) revisions;
    VECTOR(Choice) choices;
} Solver;

static inline uint64_t solver_random(Solver *solver) {
    return scramble(++solver->random, 0);
}

typedef enum Solution {
    SOLUTION_NONE,
    SOLUTION_ASTRAY, // It breaks a condition.
    SOLUTION_NEAR,   // It keeps to the way, but does not quite meet the demand.
    SOLUTION_WHOLE,
} Solution;

// Keeps the first `condition_count` conditions if it can, and leaves the answer in `choices`. If
// `is_first_try`, that is as near to the boundary of a comparison as it can be; others vary.
Solution solver_solve(Solver *solver, Demand demand, uint32_t condition_count, bool is_first_try);

// Zero if it traps.
static inline uint64_t operator_apply(Opcode opcode, uint64_t a, uint64_t b) {
    Number result = {0, 0};
    const Number operands[] = {{a, 0}, {b, 0}};
    return numeric_evaluate(&(Instruction){.opcode = opcode}, operands, &result) == NUMERIC_OK
               ? result.low
               : 0;
}

// In inversion.c: adds to `leaves` what would meet one demand.
void solver_invert(Solver *solver, Demand demand, bool is_first_try);

#endif
