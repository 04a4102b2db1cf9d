// The types whose identity something outside the module may rely on. No pass changes one.
//
// They are those of imports, exports and the functions that JavaScript calls, with all that
// those name and their group mates. Where the outside can look at a reference, each type that it
// could have is public too: anywhere in an open world, and in a closed one only in a shared table
// of functions.
#ifndef TYPES_PUBLIC_TYPES_H
#define TYPES_PUBLIC_TYPES_H

#include "support/bits.h"
#include "wasm/module.h"

// A snapshot, good until the types are regrouped. Equal ids have the same answer.
typedef struct PublicTypes {
    BitSet set;
    BitSet passed;  // By canonical id: those that a reference is checked against as it comes in.
    uint32_t count; // Types added since are private.
    bool has_private;
} PublicTypes;

// For the main worker. Without GC types cannot be grouped, so every one is public.
PublicTypes public_types_find(const Module *module, bool closed_world, Arena *arena);

static inline bool type_is_public(const PublicTypes *types, TypeId id) {
    return id < types->count && bit_set_has(types->set, id);
}

// Whether this is the id by which to edit a type.
static inline bool type_is_editable(const Module *module, const PublicTypes *types, TypeId id) {
    const DefinedType *const type = &module->types.items[id];
    return !type->entity.removed && type->canonical == id && !type_is_public(types, id);
}

#endif
