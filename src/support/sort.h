// Sorting by packed keys. A key holds the rank above the id, so equal ranks keep the order of their
// ids and the result is the same on every host.
#ifndef SUPPORT_SORT_H
#define SUPPORT_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t SortKey;

static inline SortKey sort_key(uint32_t rank, uint32_t id) {
    return (uint64_t)rank << 32 | id;
}

static inline uint32_t sort_key_rank(SortKey key) {
    return (uint32_t)(key >> 32);
}

static inline uint32_t sort_key_id(SortKey key) {
    return (uint32_t)key;
}

// Ascending. For the highest rank first, use `~rank`.
void sort_keys(SortKey *keys, size_t count);

// Moves the `wanted` least keys to the front, in no order. It takes linear time.
void select_least_keys(SortKey *keys, size_t count, size_t wanted);

// Searching items that start with a `uint32_t` key, by which they are sorted.

static inline uint32_t sorted_key_at(const void *items, size_t size, uint32_t index) {
    return *(const uint32_t *)((const char *)items + index * size);
}

static inline uint32_t sorted_count_up_to(const void *items, size_t size, uint32_t low,
                                          uint32_t high, uint32_t key) {
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (sorted_key_at(items, size, middle) <= key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static inline uint32_t sorted_count_near(const void *items, size_t size, uint32_t count,
                                         uint32_t key, uint32_t guess) {
    enum { REACH = 4 };
    guess = guess < count ? guess : count;
    const uint32_t low = guess > REACH ? guess - REACH : 0;
    const uint32_t high = count - guess > REACH ? guess + REACH : count;
    return sorted_count_up_to(
        items, size, low != 0 && sorted_key_at(items, size, low - 1) <= key ? low : 0,
        high != count && sorted_key_at(items, size, high) > key ? high : count, key);
}

// How many have a key up to this one. The second form is quicker if its guess is about right.
#define SORTED_COUNT_UP_TO(items, count, key)                                                      \
    sorted_count_up_to(items, sizeof *(items), 0, count, key)
#define SORTED_COUNT_NEAR(items, count, key, guess)                                                \
    sorted_count_near(items, sizeof *(items), count, key, guess)

#endif
