// Seeded random numbers, the same on every host.
#ifndef TESTS_UNIT_RANDOM_H
#define TESTS_UNIT_RANDOM_H

#include "support/hash.h"

// Advances the state, which starts as the seed.
static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = hash_mix(*state, 0xF10);
    return (uint32_t)(*state >> 32) % limit;
}

#endif
