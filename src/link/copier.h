// Copies entities from one module to another, where they get new ids.
//
// First say what stands for each entity: a copy, an import, or something that the destination has.
// Finishing then makes the copies refer to one another, and gives them types that are canonical in
// the destination. Names, origins and hints come along.
//
// A copy shares what it can with its original. The source may serve one destination after another,
// but is of no more use once it has given an element segment, or its memory 0 has become another.
#ifndef LINK_COPIER_H
#define LINK_COPIER_H

#include "binary/hints.h"
#include "wasm/mentions.h"

typedef struct Original {
    Space space;
    uint32_t id;
    bool is_copied; // Or only bound.
} Original;

typedef struct Copier {
    Module *from;
    Module *to;
    Origin shift; // Added to each origin, so that those of several inputs stay apart.
    uint32_t *ids[ENTITY_SPACE_COUNT]; // In `to`, by id in `from`; or NO_INDEX.
    VECTOR(Original) originals;        // All that have one.
    HintIndex hints[HINT_KIND_COUNT];  // Of `from`.
} Copier;

// It lives in the source's arena.
Copier copier_make(Module *from);

// Begins a destination, and forgets any other. It takes time only for what was copied there.
void copier_start(Copier *copier, Module *to, Origin shift);

// Each of these three takes an entity that nothing stands for yet. A type is copied with all that
// it needs by `copier_close`, and has its id only after finishing.
void copier_copy(Copier *copier, Space space, uint32_t id);
void copier_import(Copier *copier, Space space, uint32_t id, Bytes module, Bytes name);
void copier_bind(Copier *copier, Space space, uint32_t id, uint32_t counterpart);

// Copies the types and strings that the copies need, and has `supply` provide for all else.
void copier_close(Copier *copier, ReferenceVisitor *supply, void *state);

// For all the copiers of one destination, by rising shift.
void copiers_finish(Copier *copiers, uint32_t count);

// After finishing: a type of the source, as the destination spells it.
static inline ValueType copier_value_type(const Copier *copier, ValueType type) {
    return type_names_id(type) ? type_with_heap(type, copier->ids[SPACE_TYPE][type_heap(type)])
                               : type;
}

#endif
