// What ties a graph to the source: the origins of its nodes, and the locals that held its values.
// See wasm/provenance.h. None of it is recorded unless it is wanted, and only watched locals have
// any effect on the code.
#ifndef IR_TRACE_H
#define IR_TRACE_H

#include "wasm/module.h"

typedef struct Trace {
    // Of the function's own body, whose locals are the first variables. NULL if none is kept.
    const Provenance *provenance;
    IndexVector origins;    // By value, as far as any has one.
    Origin end;             // Of the body's last `end`.
    const bool *is_watched; // By local; NULL if none is.
    uint32_t local_count;
    const uint32_t *shared_reads; // By local, a value or none: see ir/watched.h. Or NULL.

    InnerNames local_names; // Empty unless they are to be kept.
    IndexVector locals;     // By value, likewise: one more than the first local that held it.
} Trace;

static inline Origin origin_inverse(Origin origin) {
    return origin == NO_ORIGIN ? NO_ORIGIN : origin ^ ORIGIN_INVERTED;
}

// For the sparse tables above, where a missing entry is 0.
static inline uint32_t trace_lookup(const IndexVector *table, uint32_t value) {
    return value < table->count ? table->items[value] : 0;
}

uint32_t *trace_entry(IndexVector *table, uint32_t value, Arena *arena);

static inline bool trace_watches(const Trace *trace, uint32_t variable) {
    return trace->is_watched != NULL && variable < trace->local_count &&
           trace->is_watched[variable];
}

// For a body that has this many locals, with its parameters.
Trace trace_make(const Module *module, FunctionId id, uint32_t local_count, bool keeps_names,
                 Arena *arena);

#endif
