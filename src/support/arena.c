#include "support/arena.h"

#include <stdlib.h>

#include "support/platform.h"

enum { CHUNK_SIZE = 32 * 1024, KEPT_SPARES_SIZE = 64 * 1024, LARGE_CHUNK_SIZE = 4 * 1024 * 1024 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) uint8_t memory[];
};

static size_t align_up(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

// Returns their size.
static size_t free_chunks(ArenaChunk **list) {
    size_t size = 0;
    while (*list != NULL) {
        ArenaChunk *const chunk = *list;
        *list = chunk->next;
        size += chunk->size;
        free(chunk);
    }
    return size;
}

// The smallest that is large enough. If none is, they all go back to the system, so that what is
// held follows the largest job and not the sum over the jobs.
static ArenaChunk *take_spare(ArenaChunk **list, size_t size, size_t *reserved) {
    ArenaChunk **best = NULL;
    for (ArenaChunk **link = list; *link != NULL; link = &(*link)->next) {
        if ((*link)->size >= size && (best == NULL || (*link)->size < (*best)->size)) {
            best = link;
        }
    }
    if (best == NULL) {
        *reserved -= free_chunks(list);
        return NULL;
    }
    ArenaChunk *const spare = *best;
    *best = spare->next;
    return spare;
}

static ArenaChunk *take_from_pool(ArenaPool *pool, size_t size) {
    size_t unrecorded = SIZE_MAX;
    platform_monitor_enter(pool->monitor);
    ArenaChunk *const chunk = take_spare(&pool->chunks, size, &unrecorded);
    platform_monitor_leave(pool->monitor);
    return chunk;
}

static ArenaChunk *make_chunk(const Arena *arena, size_t size) {
    // Chunks grow with the arena, which keeps their number logarithmic.
    const size_t usual = CHUNK_SIZE + align_up(arena->reserved / 16);
    const size_t chunk_size = size > usual ? size : usual;
    ArenaChunk *const chunk = malloc(sizeof(ArenaChunk) + chunk_size);
    if (chunk == NULL) {
        fail_out_of_memory(arena->failure);
    }
    if (chunk_size >= LARGE_CHUNK_SIZE) {
        platform_expect_dense_use(chunk, chunk_size);
    }
    chunk->size = chunk_size;
    return chunk;
}

static ArenaChunk *take_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = take_spare(&arena->spares, size, &arena->reserved);
    if (chunk == NULL) {
        chunk = arena->pool != NULL ? take_from_pool(arena->pool, size) : NULL;
        chunk = chunk != NULL ? chunk : make_chunk(arena, size);
        arena->reserved += chunk->size;
    }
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

static void share_chunks(Arena *arena, ArenaChunk **list) {
    if (*list == NULL) {
        return;
    }
    platform_monitor_enter(arena->pool->monitor);
    while (*list != NULL) {
        ArenaChunk *const chunk = *list;
        *list = chunk->next;
        arena->reserved -= chunk->size;
        chunk->next = arena->pool->chunks;
        arena->pool->chunks = chunk;
    }
    platform_monitor_leave(arena->pool->monitor);
}

void arena_share_spares(Arena *arena) {
    share_chunks(arena, &arena->spares);
}

void arena_share_surplus(Arena *arena) {
    ArenaChunk **link = &arena->spares;
    for (size_t kept = 0; *link != NULL && kept < KEPT_SPARES_SIZE; link = &(*link)->next) {
        kept += (*link)->size;
    }
    share_chunks(arena, link);
}

void arena_pool_destroy(ArenaPool *pool) {
    free_chunks(&pool->chunks);
}

void arena_destroy(Arena *arena) {
    arena->reserved -= free_chunks(&arena->chunks) + free_chunks(&arena->spares);
    arena->next = NULL;
    arena->room = 0;
}
