#include "support/pattern.h"

// After a mismatch, only the latest `*` need take one more.
bool pattern_matches(Bytes pattern, Bytes name) {
    size_t p = 0;
    size_t star = SIZE_MAX;
    size_t resume = 0;
    for (size_t n = 0; n < name.size;) {
        if (p < pattern.size && pattern.data[p] == '*') {
            star = ++p;
            resume = n;
        } else if (p < pattern.size && pattern.data[p] == name.data[n]) {
            p++;
            n++;
        } else if (star != SIZE_MAX) {
            p = star;
            n = ++resume;
        } else {
            return false;
        }
    }
    while (p < pattern.size && pattern.data[p] == '*') {
        p++;
    }
    return p == pattern.size;
}
