#include "ir/trace.h"

uint32_t *trace_entry(IndexVector *table, uint32_t value, Arena *arena) {
    while (table->count <= value) {
        VECTOR_PUSH(arena, *table, 0);
    }
    return &table->items[value];
}

Trace trace_make(const Module *module, FunctionId id, uint32_t local_count, bool keeps_names,
                 Arena *arena) {
    static const Provenance blank; // For a body without origins: code inlined into it has some.
    const Function *const function = &module->functions.items[id];
    const Provenance *provenance = function->body.provenance;
    provenance = provenance == NULL && module->tracks_origins ? &blank : provenance;
    Trace trace = {.provenance = provenance, .local_count = local_count};
    if (keeps_names) {
        trace.local_names = function->local_names;
    }
    if (provenance != NULL && provenance->watched_count != 0) {
        bool *const is_watched = ARENA_ZEROS(arena, bool, local_count);
        for (uint32_t i = 0; i < provenance->watched_count; i++) {
            if (provenance->watched[i].index < local_count) {
                is_watched[provenance->watched[i].index] = true;
            }
        }
        trace.is_watched = is_watched;
    }
    return trace;
}
