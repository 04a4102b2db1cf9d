#include "support/vector.h"

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    const uint64_t doubled = *capacity < 2 ? 4 : (uint64_t)*capacity * 2;
    const uint64_t grown = needed > doubled ? needed : doubled;
    if (grown > UINT32_MAX || grown > SIZE_MAX / item_size) {
        fail_out_of_memory(arena->failure);
    }
    void *const moved = arena_grow(arena, items, *capacity * item_size, (size_t)grown * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
