// Patterns of names, as command lines give them: `*` matches any run of bytes, and every other
// byte itself.
#ifndef SUPPORT_PATTERN_H
#define SUPPORT_PATTERN_H

#include "support/name_set.h"

bool pattern_matches(Bytes pattern, Bytes name);

static inline bool pattern_has_wildcard(Bytes pattern) {
    return pattern.size != 0 && memchr(pattern.data, '*', pattern.size) != NULL;
}

// Matches a name against many patterns at once, and tries only those that might match.
typedef struct PatternSet PatternSet;

// It shares the items of `patterns`.
PatternSet *pattern_set_make(Arena *arena, Names patterns);

// Whether any pattern matches. The set remembers each that does.
bool pattern_set_match(PatternSet *set, Bytes name);

// Whether this pattern of the set has matched any name so far.
bool pattern_set_has_matched(const PatternSet *set, Bytes pattern);

// Writes "warning: COMPLAINT: PATTERN" for each that has not.
void pattern_set_warn_of_unmatched(const PatternSet *set, const char *complaint, Buffer *log);

#endif
