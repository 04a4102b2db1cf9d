#include "support/arena.h"

#include <stdlib.h>

#include "support/platform.h"

enum { CHUNK_SIZE = 256 * 1024, LARGE_CHUNK_SIZE = 4 * 1024 * 1024 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) uint8_t memory[];
};

static size_t align_up(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

static void free_chunks(Arena *arena, ArenaChunk **list) {
    while (*list != NULL) {
        ArenaChunk *const chunk = *list;
        *list = chunk->next;
        arena->reserved -= chunk->size;
        free(chunk);
    }
}

// When no spare is large enough they all go back to the system, so that an arena holds about as
// much as its largest job needed and not the sum over its jobs.
static ArenaChunk *take_chunk(Arena *arena, size_t size) {
    for (ArenaChunk **link = &arena->spares; *link != NULL; link = &(*link)->next) {
        ArenaChunk *const spare = *link;
        if (spare->size >= size) {
            *link = spare->next;
            return spare;
        }
    }
    free_chunks(arena, &arena->spares);

    // Chunks grow with the arena, which keeps their number logarithmic.
    const size_t usual = CHUNK_SIZE + align_up(arena->reserved / 4);
    const size_t chunk_size = size > usual ? size : usual;
    ArenaChunk *const chunk = malloc(sizeof(ArenaChunk) + chunk_size);
    if (chunk == NULL) {
        fail_out_of_memory(arena->failure);
    }
    if (chunk_size >= LARGE_CHUNK_SIZE) {
        platform_expect_dense_use(chunk, chunk_size);
    }
    chunk->size = chunk_size;
    arena->reserved += chunk_size;
    return chunk;
}

void *arena_allocate_slowly(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        fail_out_of_memory(arena->failure);
    }
    const size_t rounded = align_up(size);
    ArenaChunk *const chunk = take_chunk(arena, rounded);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->memory + rounded;
    arena->room = chunk->size - rounded;
    return chunk->memory;
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    if (old_size == 0) {
        return arena_allocate(arena, new_size);
    }
    const size_t held = align_up(old_size);
    if ((uintptr_t)memory + held == (uintptr_t)arena->next && new_size <= held + arena->room) {
        const size_t more = align_up(new_size) - held;
        arena->next += more;
        arena->room -= more;
        return memory;
    }
    return memcpy(arena_allocate(arena, new_size), memory, old_size);
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->chunks != mark.chunks) {
        ArenaChunk *const chunk = arena->chunks;
        arena->chunks = chunk->next;
        chunk->next = arena->spares;
        arena->spares = chunk;
    }
    arena->next = mark.next;
    arena->room = mark.room;
}

void arena_destroy(Arena *arena) {
    free_chunks(arena, &arena->chunks);
    free_chunks(arena, &arena->spares);
    arena->next = NULL;
    arena->room = 0;
}
