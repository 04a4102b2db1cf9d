#include "driver/spelling.h"

#include <stdio.h>

#include "support/bits.h"

// The fewest insertions, deletions and replacements that turn `a` into `b`.
static uint32_t edit_distance(Bytes a, Bytes b) {
    uint32_t row[LONGEST_SPELLING + 1];
    for (uint32_t j = 0; j <= b.size; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < a.size; i++) {
        uint32_t diagonal = row[0]++;
        for (size_t j = 0; j < b.size; j++) {
            const uint32_t replaced = diagonal + (a.data[i] != b.data[j]);
            diagonal = row[j + 1];
            row[j + 1] = min_u32(replaced, min_u32(row[j], row[j + 1]) + 1);
        }
    }
    return row[b.size];
}

Speller speller_make(Bytes word) {
    // About one slip in three letters still leaves a word recognisable.
    return (Speller){word, word.size > LONGEST_SPELLING ? 0 : (uint32_t)word.size / 3 + 1, ""};
}

void speller_offer(Speller *speller, const char *prefix, const char *name) {
    if (speller->distance == 0) {
        return;
    }
    char candidate[sizeof speller->nearest];
    snprintf(candidate, sizeof candidate, "%s%s", prefix, name);
    const uint32_t distance = edit_distance(speller->word, bytes_of(candidate));
    if (distance < speller->distance) {
        speller->distance = distance;
        memcpy(speller->nearest, candidate, sizeof candidate);
    }
}

const char *speller_hint(const Speller *speller, Arena *arena) {
    if (speller->nearest[0] == '\0') {
        return "";
    }
    Buffer hint = {.arena = arena};
    buffer_printf(&hint, "; did you mean '%s'?", speller->nearest);
    return (const char *)hint.data;
}
