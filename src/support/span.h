// Stretches of addresses or offsets.
#ifndef SUPPORT_SPAN_H
#define SUPPORT_SPAN_H

#include "support/vector.h"

// From `start` up to `end`.
typedef struct Span {
    uint64_t start;
    uint64_t end;
} Span;

typedef VECTOR(Span) Spans;

#endif
