// `--check`: compares each function across a step of the optimizer, by running both of its bodies
// in made-up worlds. It runs bytes, with the interpreter, and shares nothing with the IR.
//
//   stage.h   the two sides, and which calls must be run
//   world.h   what a function finds around it
//   trial.h   one run, and its events
//   journal.h what a run records of how it came to each branch
//   solver.h  from there to other worlds
//   search.h  which worlds to run
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "check/stage.h"

// What has been compared of one function of the input.
typedef struct Credit {
    uint32_t instruction_count;
    uint32_t compared;
    FunctionId twin; // That has taken its place; or NO_INDEX.
    bool is_final; // Function passes have rewritten it, so its instructions are no longer its own.
    bool is_dead;
} Credit;

typedef struct Check {
    const Module *module;
    Credit *credits;
    uint32_t credit_count;
    uint64_t instruction_count;
    Module before;      // The module before the step that is running.
    const Stage *stage; // After a difference: of the step that made it.
} Check;

// Before any step. It lives in the module's arena.
Check check_make(const Module *module);

// Remembers the functions, in an arena that must last until the step has been compared. Bodies must
// not move meanwhile.
void check_begin_step(Check *check, Arena *arena);

// A difference fails the main worker, in the function at fault. A step that `lifts` ran function
// passes. Returns false if the step has changed more than functions, so that they cannot be
// compared.
bool check_compare_step(Check *check, Licence licence, bool lifts, Arena *arena);

// For a step whose functions are not compared: those that it has removed were unreachable.
void check_pass_over_step(Check *check);

typedef struct CheckTotals {
    uint64_t instruction_count; // Of the input, without the unreachable functions.
    uint64_t compared;
    uint32_t function_count; // Of which something was compared.
} CheckTotals;

CheckTotals check_totals(const Check *check);

#endif
