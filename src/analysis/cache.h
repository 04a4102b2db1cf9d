// Keeps the answer of each analysis until the module changes.
//
// Giving a function new code and adding an entity make the answers stale by themselves. After any
// other change, the runner does so at the end of the pass; a pass that asks again before that calls
// `module_invalidate_analyses`, and test builds assert that it has.
//
// Only the main worker may ask, between parallel phases. An answer is a snapshot, which any worker
// may read until the pass ends.
#ifndef ANALYSIS_CACHE_H
#define ANALYSIS_CACHE_H

#include "wasm/module.h"

typedef enum Question {
    QUESTION_CENSUS, // And one more for each further space.
    QUESTION_CALL_GRAPH = QUESTION_CENSUS + ENTITY_SPACE_COUNT,
    QUESTION_CALLERS,
    QUESTION_CYCLES,
    QUESTION_TABLE_USAGE,
    QUESTION_TABLE_IMAGES,
    QUESTION_BOUNDARY,
    QUESTION_COUNT,
} Question;

// Puts its answer in `arena`, and may use `temporary`.
typedef const void *Analyzer(const Module *module, Question question, Arena *arena,
                             Arena *temporary);

const void *analysis_answer(const Module *module, Question question, Analyzer *analyze);

// Between passes: frees the answers if they are stale.
void analyses_collect(const Module *module);

#endif
