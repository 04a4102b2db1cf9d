// Seeded random numbers, the same on every host. C leaves the order of a call's arguments and of an
// initializer's items open, so no expression may draw twice.
#ifndef MUTATE_RANDOM_H
#define MUTATE_RANDOM_H

#include "support/hash.h"
#include "support/vector.h"

typedef struct Random {
    uint64_t state;
} Random;

static inline Random random_make(uint64_t seed) {
    return (Random){hash_mix(hash_mix(1, seed), 2)};
}

static inline uint64_t random_word(Random *random) {
    random->state++;
    return hash_mix(hash_mix(hash_mix(0, random->state), 1), 2);
}

// 0 if the limit is 0.
static inline uint32_t random_below(Random *random, size_t limit) {
    return (uint32_t)((random_word(random) >> 32) * limit >> 32);
}

static inline bool one_in(Random *random, uint32_t count) {
    return random_below(random, count) == 0;
}

#define PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

// Picks one of some ids as they go by, each with the same chance.
typedef struct Raffle {
    uint32_t winner; // NO_INDEX until one has entered.
    uint32_t count;
} Raffle;

#define EMPTY_RAFFLE ((Raffle){NO_INDEX, 0})

static inline void raffle_enter(Raffle *raffle, Random *random, uint32_t id) {
    raffle->winner = one_in(random, ++raffle->count) ? id : raffle->winner;
}

#endif
