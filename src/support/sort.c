#include "support/sort.h"

#include <stdlib.h>

#include "support/bits.h"

// Most arrays hold a few keys or are nearly in order, and then the calls that qsort makes cost more
// than the sorting. So insertion goes first, for as long as it moves each key only a little.
enum { FEW_KEYS = 48, MOVES_PER_KEY = 4 };

static int compare_keys(const void *left, const void *right) {
    const SortKey a = *(const SortKey *)left;
    const SortKey b = *(const SortKey *)right;
    return (a > b) - (a < b);
}

void sort_keys(SortKey *keys, size_t count) {
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        if (count > FEW_KEYS && moves > FEW_KEYS + MOVES_PER_KEY * i) {
            qsort(keys, count, sizeof *keys, compare_keys);
            return;
        }
        const SortKey key = keys[i];
        size_t place = i;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
        }
        keys[place] = key;
        moves += i - place;
    }
}

// Each step parts the keys that are still in doubt by the highest bit in which they differ.
void select_least_keys(SortKey *keys, size_t count, size_t wanted) {
    while (wanted != 0 && wanted < count) {
        SortKey differing = 0;
        for (size_t i = 1; i < count; i++) {
            differing |= keys[i] ^ keys[0];
        }
        if (differing == 0) {
            return;
        }
        const SortKey bit = (SortKey)1 << (bit_length(differing) - 1);
        size_t low = 0;
        for (size_t i = 0; i < count; i++) {
            const SortKey key = keys[i];
            keys[i] = keys[low];
            keys[low] = key;
            low += (key & bit) == 0;
        }
        const size_t chosen = low <= wanted ? low : 0;
        count = low <= wanted ? count - low : low;
        keys += chosen;
        wanted -= chosen;
    }
}
