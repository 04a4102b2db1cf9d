#include "wasm/measures.h"

#include <inttypes.h>

#include "support/vector.h"
#include "wasm/limits.h"

typedef struct Limit {
    Measure measure;
    uint32_t most;
    // What is counted, for the error. NULL for a host's limit, which is no error to pass: the
    // optimizations keep it, but a pass that adds code on request need not.
    const char *things;
} Limit;

// For each measure, from the lowest up.
static const Limit LIMITS[] = {
    {MEASURE_MODULE_SIZE, 1U << 30, "bytes"},
    {MEASURE_TYPES, ENGINE_MAX_ENTITIES, "types"},
    {MEASURE_FUNCTIONS, ENGINE_MAX_ENTITIES, "functions"},
    {MEASURE_TABLES, 100000, "tables"},
    {MEASURE_MEMORIES, 100, "memories"},
    {MEASURE_GLOBALS, ENGINE_MAX_ENTITIES, "globals"},
    {MEASURE_TAGS, ENGINE_MAX_ENTITIES, "tags"},
    {MEASURE_DATA_SEGMENTS, ENGINE_MAX_DATA_SEGMENTS, "data segments"},
    {MEASURE_IMPORTS, 100000, NULL}, // Older engines, as for exports.
    {MEASURE_IMPORTS, ENGINE_MAX_ENTITIES, "imports"},
    {MEASURE_EXPORTS, 100000, NULL},
    {MEASURE_EXPORTS, ENGINE_MAX_ENTITIES, "exports"},
    {MEASURE_BODY_SIZE, ENGINE_MAX_BODY_SIZE, "bytes in one function"},
    {MEASURE_LOCALS, ENGINE_MAX_LOCALS, "locals in one function"},
    {MEASURE_DECLARED_LOCALS, 100, NULL}, // CosmWasm.
    {MEASURE_PARAMETERS, 32, NULL},       // Soroban.
    {MEASURE_PARAMETERS, 100, NULL},      // The JVM has 255 slots, and a wide value takes two.
    {MEASURE_PARAMETERS, ENGINE_MAX_PARAMETERS, "parameters in one type"},
    {MEASURE_RESULTS, ENGINE_MAX_PARAMETERS, "results in one type"},
    {MEASURE_FIELDS, ENGINE_MAX_FIELDS, "fields in one struct"},
    {MEASURE_SUBTYPE_DEPTH, ENGINE_MAX_SUBTYPE_DEPTH, "supertypes above one type"},
    {MEASURE_TABLE_SIZE, ENGINE_MAX_TABLE_SIZE, "slots in one table"},
    {MEASURE_SEGMENT_ITEMS, ENGINE_MAX_TABLE_SIZE, "items in one element segment"},
    {MEASURE_BRANCH_TABLE, ENGINE_MAX_BRANCH_TABLE, "cases in one br_table"},
    {MEASURE_FIXED_ARRAY, ENGINE_MAX_FIELDS, "operands of one array.new_fixed"},
};

uint32_t measures_limit(const Measures *input, Measure measure) {
    for (const Limit *limit = LIMITS; limit != LIMITS + COUNT_OF(LIMITS); limit++) {
        if (limit->measure == measure && input->of[measure] <= limit->most) {
            return limit->most;
        }
    }
    return UINT32_MAX;
}

void measures_hold(const Measures *input, const Measures *output, Failure *failure) {
    for (const Limit *limit = LIMITS; limit != LIMITS + COUNT_OF(LIMITS); limit++) {
        if (limit->things != NULL && input->of[limit->measure] <= limit->most &&
            output->of[limit->measure] > limit->most) {
            fail(failure, "the output would have %" PRIu32 " %s, and engines accept %" PRIu32,
                 output->of[limit->measure], limit->things, limit->most);
        }
    }
}
