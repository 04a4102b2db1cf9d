// Finds the known name that a misspelt one was meant to be.
#ifndef DRIVER_SPELLING_H
#define DRIVER_SPELLING_H

#include "support/bytes.h"

enum { LONGEST_SPELLING = 63 };

typedef struct Speller {
    Bytes word;
    uint32_t distance;                  // What a better candidate must beat.
    char nearest[LONGEST_SPELLING + 1]; // Empty until a candidate is near enough.
} Speller;

Speller speller_make(Bytes word);

// The candidate is `prefix` and `name` joined. The first of equally near ones wins.
void speller_offer(Speller *speller, const char *prefix, const char *name);

// "; did you mean 'NEAREST'?", or the empty string.
const char *speller_hint(const Speller *speller, Arena *arena);

#endif
