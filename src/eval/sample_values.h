// Values for a host to pass in, and how a host sees those that come out.
#ifndef EVAL_SAMPLE_VALUES_H
#define EVAL_SAMPLE_VALUES_H

#include "eval/store.h"

// The value of `type` for a seed: zero or null for seed 0, and otherwise often a small or an
// awkward one. Stops with OUTCOME_UNKNOWN if the host could not make one, as of a struct.
Value value_sample(Store *store, ValueType type, uint64_t seed);

// Appends text such as `i32 7` or `object`. It shows no identity, and nothing inside an object.
void value_describe(const Store *store, Buffer *text, ValueType type, Value value,
                    bool ignores_nan_bits);

#endif
