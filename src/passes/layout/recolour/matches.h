// What an LZ compressor would make of each choice of a local, given the code before it.
#ifndef PASSES_LAYOUT_RECOLOUR_MATCHES_H
#define PASSES_LAYOUT_RECOLOUR_MATCHES_H

#include "passes/layout/recolour/webs.h"

enum { CONTEXT_COUNT = 2 };

// The words of some bodies in a row. Their accesses are chained by the shapes around them.
typedef struct History {
    Word *words;
    uint32_t base; // Where the present body starts.
    uint32_t table_bits;
    uint32_t *heads[CONTEXT_COUNT];
    uint32_t *chains[CONTEXT_COUNT];
} History;

// With room for this many bytes of code.
History history_make(size_t size, Arena *arena);

// Once the words of the present body are written: contexts reach a little past them.
void history_end_body(const History *history, uint32_t word_count);

// For the access at this place of the present body, once its local is final.
void history_record(History *history, uint32_t place);

// A web that is about to get its local. The accesses before it have theirs.
typedef struct Choice {
    const Access *accesses;
    uint32_t start;
    LocalSet candidates;
    const uint8_t *renaming; // By old local: the new one, for the webs that are under way.
} Choice;

// Adds to the score of each candidate what the matches through the web's accesses would save.
void history_score(const History *history, const Choice *choice, int32_t *scores);

#endif
