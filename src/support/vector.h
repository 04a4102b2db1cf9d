// Growable arrays in an arena. Zeros are an empty vector; growth may move the items.
//
// The macros take the vector itself, not its address, and evaluate it more than once.
#ifndef SUPPORT_VECTOR_H
#define SUPPORT_VECTOR_H

#include "support/arena.h"

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type takes no parentheses */         \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

typedef VECTOR(uint32_t) IndexVector;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size);

static inline void *vector_reserve(Arena *arena, void *items, uint32_t *capacity, size_t needed,
                                   size_t item_size) {
    return needed <= *capacity ? items : vector_grow(arena, items, capacity, needed, item_size);
}

// Makes room for `more` items after the last.
// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers
#define VECTOR_RESERVE(arena, vector, more)                                                        \
    ((vector).items = vector_reserve(arena, (vector).items, &(vector).capacity,                    \
                                     (size_t)(vector).count + (more), sizeof *(vector).items))
// NOLINTEND(bugprone-sizeof-expression)

// The item must not read the vector's own count, nor push onto it.
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    ((void)VECTOR_RESERVE(arena, vector, 1), (void)((vector).items[(vector).count++] = __VA_ARGS__))

#define VECTOR_LAST(vector) ((vector).items[(vector).count - 1])
#define VECTOR_POP(vector) ((vector).items[--(vector).count])

#endif
