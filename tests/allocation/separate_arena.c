// Takes the place of support/arena.c, and asks `malloc` for each allocation by itself. Any of them
// can then be the one that fails, and a sanitizer sees the bounds and the end of each.
#include "support/arena.h"

#include <stdlib.h>

struct ArenaChunk {
    ArenaChunk *next;
    _Alignas(ARENA_ALIGNMENT) uint8_t memory[];
};

// The arena's room stays 0, so every allocation comes here.
void *arena_allocate_slowly(Arena *arena, size_t size) {
    ArenaChunk *const chunk = size <= SIZE_MAX / 2 ? malloc(sizeof *chunk + size) : NULL;
    if (chunk == NULL) {
        fail_out_of_memory(arena->failure);
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->memory;
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    void *const grown = arena_allocate(arena, new_size);
    return old_size == 0 ? grown : memcpy(grown, memory, old_size);
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->chunks != mark.chunks) {
        ArenaChunk *const chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
}

void arena_destroy(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
}

// No chunk is ever spare.

void arena_share_spares(Arena *arena) {
    (void)arena;
}

void arena_share_surplus(Arena *arena) {
    (void)arena;
}

void arena_pool_destroy(ArenaPool *pool) {
    (void)pool;
}
