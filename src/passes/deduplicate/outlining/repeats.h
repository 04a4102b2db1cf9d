// Finds the sequences that occur often enough to be worth a function.
#ifndef PASSES_DEDUPLICATE_OUTLINING_REPEATS_H
#define PASSES_DEDUPLICATE_OUTLINING_REPEATS_H

#include "passes/deduplicate/outlining/tokens.h"

// In bytes.
typedef struct Prices {
    uint32_t call;
    uint32_t least_saving; // At each site.
    uint32_t least_gain;   // From all the sites of a sequence, less its function.
} Prices;

typedef struct Repeat {
    const uint32_t *sites; // Token positions. They may overlap, and rarely one does not match.
    uint32_t site_count;
    uint16_t saving;   // The bytes saved at each site.
    uint16_t overhead; // The bytes that the function takes.
    uint8_t length;
    bool calls;
} Repeat;

typedef VECTOR(Repeat) Repeats;

static inline int64_t repeat_gain(const Repeat *repeat, uint32_t site_count) {
    return (int64_t)site_count * repeat->saving - repeat->overhead;
}

// The result lives in `arena`, and does not depend on the number of threads.
Repeats find_repeats(Context *context, const Tokens *tokens, Prices prices, Arena *arena);

#endif
