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

#endif
