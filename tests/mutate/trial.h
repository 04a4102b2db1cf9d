// One module and one command line: does the optimizer keep the module's behaviour?
#ifndef MUTATE_TRIAL_H
#define MUTATE_TRIAL_H

#include "mutate/random.h"

typedef VECTOR(const char *) Words;

typedef struct Case {
    Bytes module;
    Words words;
} Case;

typedef struct Verdict {
    const char *fault; // The optimizer's error, or NULL.
    Bytes output;
} Verdict;

static inline Bytes bytes_copy(Arena *arena, Bytes bytes) {
    return (Bytes){arena_copy(arena, bytes.data, bytes.size), bytes.size};
}

// Command lines (words.c)

// Those of a test's words that suit any mutant of it.
Words words_from_line(Bytes line, Arena *arena);

Words words_draw(Random *random, Arena *arena);
Words words_copy(Words words, Arena *arena);

// Trials (trial.c)

Verdict case_run(Case subject, Arena *arena);

// A small case with a fault of the same kind.
Case case_reduce(Case subject, const char *fault, Arena *arena);

// Equal for two faults that are taken for one, if their reduced command lines are equal too.
uint64_t fault_kind(const char *fault);

// Writes NAME.wasm, and NAME.wat with the command line and the fault on its first line.
void case_save(Case subject, const char *fault, const char *name, Arena *arena);

// From now on a trial that crashes, or is interrupted, leaves its module in `path`.
void cases_save_crashes(const char *path);

#endif
