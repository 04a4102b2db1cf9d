// Patterns of names, as command lines give them.
#ifndef SUPPORT_PATTERN_H
#define SUPPORT_PATTERN_H

#include "support/bytes.h"

// `*` matches any run of bytes, and every other byte itself.
bool pattern_matches(Bytes pattern, Bytes name);

#endif
