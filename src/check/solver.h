// Works back from what a value should be to choices that might make it so.
//
// It undoes one operator at a time, and takes the other operand to stay as it was. The answer is
// only a guess, which the next run tests: no branch is ever forced, since the code after the step
// may rely on what a condition implies.
#ifndef CHECK_SOLVER_H
#define CHECK_SOLVER_H

#include "check/trial.h"

typedef struct Solver {
    Trial *trial; // With the journal and the state of its last run.
    uint64_t random;
    VECTOR(Demand) demands;
    VECTOR(Choice) choices;
} Solver;

static inline uint64_t solver_random(Solver *solver) {
    return scramble(++solver->random, 0);
}

// Leaves the answer in `choices`, and returns whether there is one. Unless `is_first_try`, it
// varies from call to call; the first is as near to the boundary of a comparison as it can be.
bool solver_solve(Solver *solver, Demand demand, bool is_first_try);

#endif
