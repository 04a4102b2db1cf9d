#include "ir/trace.h"

uint32_t *trace_entry(IndexVector *table, uint32_t value, Arena *arena) {
    while (table->count <= value) {
        VECTOR_PUSH(arena, *table, 0);
    }
    return &table->items[value];
}

Trace trace_make(const Function *function, uint32_t local_count, bool keeps_names, Arena *arena) {
    const Provenance *const provenance = function->body.provenance;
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

Origin origin_cursor_advance(OriginCursor *cursor, const uint8_t *instruction) {
    const Provenance *const provenance = cursor->code->provenance;
    if (provenance == NULL) {
        return NO_ORIGIN;
    }
    const ptrdiff_t offset = instruction - cursor->code->bytes.data;
    while (cursor->passed < provenance->landmark_count &&
           provenance->landmarks[cursor->passed].offset <= offset) {
        cursor->passed++;
    }
    return cursor->passed != 0 ? provenance->landmarks[cursor->passed - 1].origin : NO_ORIGIN;
}
