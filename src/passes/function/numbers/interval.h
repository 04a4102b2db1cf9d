// Intervals of integers that may wrap around. One such interval is what any comparison with a
// constant says of a number, whether it tests equality, signed order or unsigned order.
#ifndef PASSES_FUNCTION_NUMBERS_INTERVAL_H
#define PASSES_FUNCTION_NUMBERS_INTERVAL_H

#include "passes/function/numbers/integers.h"

// From `first`, up to `span` more. It is never empty.
typedef struct Interval {
    uint64_t first;
    uint64_t span;
} Interval;

static inline Interval interval_between(ValueType type, uint64_t first, uint64_t last) {
    return (Interval){first & all_ones(type), (last - first) & all_ones(type)};
}

static inline Interval interval_full(ValueType type) {
    return (Interval){0, all_ones(type)};
}

static inline bool interval_is_full(ValueType type, Interval interval) {
    return interval.span == all_ones(type);
}

static inline uint64_t interval_last(ValueType type, Interval interval) {
    return (interval.first + interval.span) & all_ones(type);
}

static inline Interval interval_shifted(ValueType type, Interval interval, uint64_t offset) {
    return (Interval){(interval.first + offset) & all_ones(type), interval.span};
}

// The interval must not be full.
static inline Interval interval_complement(ValueType type, Interval interval) {
    return interval_between(type, interval.first + interval.span + 1, interval.first - 1);
}

static inline bool interval_has(ValueType type, Interval interval, uint64_t number) {
    return ((number - interval.first) & all_ones(type)) <= interval.span;
}

static inline bool interval_contains(ValueType type, Interval outer, Interval inner) {
    const uint64_t start = (inner.first - outer.first) & all_ones(type);
    return (start <= outer.span && inner.span <= outer.span - start) ||
           interval_is_full(type, outer);
}

// The least and the greatest member, as distances from the `origin` of an order.
typedef struct Extremes {
    uint64_t least;
    uint64_t most;
} Extremes;

static inline Extremes interval_extremes(ValueType type, Interval interval, uint64_t origin) {
    const uint64_t least = interval.first ^ origin;
    return interval.span > all_ones(type) - least ? (Extremes){0, all_ones(type)}
                                                  : (Extremes){least, least + interval.span};
}

// The smallest interval that holds both.
Interval interval_join(ValueType type, Interval a, Interval b);

// Narrows `a` to the smallest interval that holds what they share. Returns false, having done
// nothing, if they share no number.
bool interval_meet(ValueType type, Interval *a, Interval b);

// Where `x op c` holds. If it holds nowhere, the result is full, as if it held everywhere.
Interval interval_where(Opcode narrow, ValueType type, uint64_t c);

// A value that is not zero just when its subject is in an interval, which is not full.
typedef struct Test {
    ValueId subject;
    ValueType type; // Of the subject.
    Interval interval;
    uint32_t size; // In bytes, without the subject.
} Test;

// Whether the value compares an integer with a constant, and may go either way. An offset that
// nothing else uses is a part of the test: `x - 48 < 10` has the subject `x`.
bool test_read(const Graph *graph, ValueId value, Test *test);

// Any i32 as a test: of itself, if it is no other.
Test test_of_condition(const Graph *graph, ValueId condition);

// `x + offset op constant`, or `x + offset == 0` by `eqz`.
typedef struct Comparison {
    uint64_t offset;
    Opcode opcode; // In its i32 form.
    uint64_t constant;
    uint32_t size; // In bytes, without x.
} Comparison;

// The shortest that holds just in the interval, which must not be full.
Comparison interval_comparison(ValueType type, Interval interval);

#endif
