#include "support/sort.h"

#include <stdlib.h>

// Most arrays hold a few keys, for which the calls that qsort makes cost more than the sorting.
enum { FEW_KEYS = 48 };

static int compare_keys(const void *left, const void *right) {
    const SortKey a = *(const SortKey *)left;
    const SortKey b = *(const SortKey *)right;
    return (a > b) - (a < b);
}

void sort_keys(SortKey *keys, size_t count) {
    if (count > FEW_KEYS) {
        qsort(keys, count, sizeof *keys, compare_keys);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const SortKey key = keys[i];
        size_t place = i;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
        }
        keys[place] = key;
    }
}
