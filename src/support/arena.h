// Bump allocation. An arena belongs to one thread, and running out of memory fails that thread,
// so no allocation returns NULL, not even an empty one.
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <string.h>

#include "support/failure.h"

enum { ARENA_ALIGNMENT = 8 };

typedef struct ArenaChunk ArenaChunk;
typedef struct PlatformMonitor PlatformMonitor;

// Spare chunks that several arenas share, so that together they hold about what they need at one
// time, and not the sum of what each has ever needed.
typedef struct ArenaPool {
    PlatformMonitor *monitor;
    ArenaChunk *chunks;
} ArenaPool;

// Zeros with `failure` set are an empty arena.
typedef struct Arena {
    uint8_t *next;
    size_t room;
    ArenaChunk *chunks; // In use, newest first.
    ArenaChunk *spares; // Released, and kept for reuse.
    size_t reserved;    // Bytes held from the system.
    Failure *failure;
    ArenaPool *pool; // Or NULL.
} Arena;

typedef struct ArenaMark {
    uint8_t *next;
    size_t room;
    ArenaChunk *chunks;
} ArenaMark;

void *arena_allocate_slowly(Arena *arena, size_t size);

// Uninitialised memory.
static inline void *arena_allocate(Arena *arena, size_t size) {
    if (size >= arena->room) {
        return arena_allocate_slowly(arena, size);
    }
    const size_t rounded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    void *const memory = arena->next;
    arena->next += rounded;
    arena->room -= rounded;
    return memory;
}

static inline void *arena_allocate_array(Arena *arena, size_t count, size_t size) {
    if (count > SIZE_MAX / size) {
        fail_out_of_memory(arena->failure);
    }
    return arena_allocate(arena, count * size);
}

static inline void *arena_allocate_filled(Arena *arena, size_t count, size_t size, int byte) {
    return memset(arena_allocate_array(arena, count, size), byte, count * size);
}

static inline void *arena_copy(Arena *arena, const void *source, size_t size) {
    void *const copy = arena_allocate(arena, size);
    return size == 0 ? copy : memcpy(copy, source, size);
}

// Arrays: uninitialised, zeroed, or with every bit set, which is NO_INDEX in each id.
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate_array(arena, count, sizeof(Type)))
#define ARENA_ZEROS(arena, Type, count)                                                            \
    ((Type *)arena_allocate_filled(arena, count, sizeof(Type), 0))
#define ARENA_ONES(arena, Type, count)                                                             \
    ((Type *)arena_allocate_filled(arena, count, sizeof(Type), 0xFF))
#define ARENA_COPY(arena, Type, source, count)                                                     \
    ((Type *)arena_copy(arena, source, (size_t)(count) * sizeof(Type)))

// Enlarges an allocation, in place if it is the latest. Otherwise the old copy stays readable.
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);

// About how much has been allocated, if none was released.
static inline size_t arena_used(const Arena *arena) {
    return arena->reserved - arena->room;
}

static inline ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->next, arena->room, arena->chunks};
}

// Frees, for reuse by this arena, all that was allocated since `mark`.
void arena_release(Arena *arena, ArenaMark mark);

// Hand the arena's spare chunks to its pool: all, or all but enough for most tasks.
void arena_share_spares(Arena *arena);
void arena_share_surplus(Arena *arena);

void arena_pool_destroy(ArenaPool *pool);

// Returns everything to the system and leaves the arena empty.
void arena_destroy(Arena *arena);

#endif
