// How large a module is, in each way that engines or hosts limit. An input may exceed any of those
// limits, but the output must stay within each that the input did.
#ifndef WASM_MEASURES_H
#define WASM_MEASURES_H

#include "support/failure.h"

// Each is a total for the module, or the most that one function, type, table or instruction has.
typedef enum Measure {
    MEASURE_MODULE_SIZE,
    MEASURE_TYPES,
    MEASURE_FUNCTIONS,
    MEASURE_TABLES,
    MEASURE_MEMORIES,
    MEASURE_GLOBALS,
    MEASURE_TAGS,
    MEASURE_DATA_SEGMENTS,
    MEASURE_IMPORTS,
    MEASURE_EXPORTS,

    MEASURE_BODY_SIZE,
    MEASURE_LOCALS, // With the parameters.
    MEASURE_DECLARED_LOCALS,
    MEASURE_PARAMETERS,
    MEASURE_RESULTS,
    MEASURE_FIELDS,
    MEASURE_SUBTYPE_DEPTH,
    MEASURE_TABLE_SIZE,
    MEASURE_SEGMENT_ITEMS,
    MEASURE_BRANCH_TABLE,
    MEASURE_FIXED_ARRAY,
    MEASURE_COUNT,
} Measure;

typedef struct Measures {
    uint32_t of[MEASURE_COUNT];
} Measures;

static inline void measures_raise(Measures *measures, Measure measure, uint64_t value) {
    if (value > measures->of[measure]) {
        measures->of[measure] = value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
    }
}

// What a pass may grow to: the lowest limit of any engine or host that the input keeps, or else
// UINT32_MAX.
uint32_t measures_limit(const Measures *input, Measure measure);

// Fails if the output is past a limit of the engines that the input keeps.
void measures_hold(const Measures *input, const Measures *output, Failure *failure);

#endif
