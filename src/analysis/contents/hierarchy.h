// The heap types of a module as a forest, with `any`, `func`, `extern`, `exn` and `cont` for roots.
//
// Only canonical types that are in use have a place, and the empty types have none. An object of a
// type that the module does not declare counts as one of its nearest supertype that has a place:
// only a test for an exact type can tell the two apart.
#ifndef ANALYSIS_CONTENTS_HIERARCHY_H
#define ANALYSIS_CONTENTS_HIERARCHY_H

#include "wasm/module.h"

enum { ABSTRACT_HEAP_COUNT = HEAP_FUNC - FIRST_ABSTRACT_HEAP + 1 };

typedef struct HeapPlace {
    HeapType parent; // A root has itself.
    HeapType root;
    uint32_t rank;   // In a preorder walk.
    uint32_t size;   // Of its subtree; 0 if the type has no place.
    uint16_t level;  // How many types are above it.
    uint16_t height; // How many levels are below it.
} HeapPlace;

// A snapshot: editing a type makes it stale.
typedef struct Hierarchy {
    const Module *module;
    HeapPlace *places; // By `heap_number`.
    HeapType *by_rank;
    uint32_t count; // Of ranks.
} Hierarchy;

Hierarchy hierarchy_make(const Module *module, Arena *arena);

// Dense numbers for the heap types that are not empty.
static inline uint32_t heap_number(HeapType heap) {
    return heap_is_defined(heap) ? heap + ABSTRACT_HEAP_COUNT : heap - FIRST_ABSTRACT_HEAP;
}

static inline const HeapPlace *hierarchy_place(const Hierarchy *hierarchy, HeapType heap) {
    return &hierarchy->places[heap_number(heap)];
}

// Constant time. A place covers itself.
static inline bool place_covers(const HeapPlace *above, const HeapPlace *below) {
    return below->rank - above->rank < above->size;
}

#endif
