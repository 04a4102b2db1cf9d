// Equality and subtyping of types. A type holds the id that the input wrote, so two different words
// may be the same type: these functions look through to the canonical ids.
#ifndef WASM_SUBTYPING_H
#define WASM_SUBTYPING_H

#include "wasm/module.h"

static inline ValueType type_canonical(const Module *module, ValueType type) {
    if (!type_names_id(type)) {
        return type;
    }
    return type_with_heap(type, module->types.items[type_heap(type)].canonical);
}

bool heap_is_subtype(const Module *module, HeapType below, HeapType above);

// The two ends of the hierarchy that `heap` belongs to.
HeapType heap_top(const Module *module, HeapType heap);
HeapType heap_bottom(const Module *module, HeapType heap);

bool reference_is_subtype(const Module *module, ValueType below, ValueType above);

static inline bool type_is_subtype(const Module *module, ValueType below, ValueType above) {
    if (below == above || below == TYPE_BOTTOM) {
        return true;
    }
    return type_is_reference(below) && type_is_reference(above) &&
           reference_is_subtype(module, below, above);
}

bool lists_are_subtypes(const Module *module, TypeList below, TypeList above);

// The narrowest type above two references of one hierarchy, of which one may be TYPE_BOTTOM.
ValueType type_join(const Module *module, ValueType a, ValueType b);

// The widest type below two references of one hierarchy. It is `a` itself if that will do.
ValueType type_meet(const Module *module, ValueType a, ValueType b);

// Whether the definition `below` may declare `above` as its supertype, finality aside.
bool definition_is_subtype(const Module *module, const DefinedType *below,
                           const DefinedType *above);

// Whether a table or memory with the first limits may be imported as one with the second.
static inline bool limits_match(Limits given, Limits wanted) {
    return given.address_type == wanted.address_type && given.minimum >= wanted.minimum &&
           (!wanted.has_maximum || (given.has_maximum && given.maximum <= wanted.maximum));
}

// Sets `canonical` in each type of a group that was just added, and is otherwise complete.
void module_canonicalize_group(Module *module, TypeId first);

// The final function type that is alone in its group and has this signature, or NO_INDEX if there
// is none or it is removed. Only reads, so workers may call it.
TypeId module_find_signature(const Module *module, TypeList parameters, TypeList results);

// Likewise, but adds or restores the type if need be, copying the lists.
TypeId module_intern_signature(Module *module, TypeList parameters, TypeList results);

// The final `(array (mut UNIT))` that is alone in its group, or NO_INDEX as above. String
// instructions take those of i8 and i16 without naming them, so with strings both must stay as they
// are, as if they were public.
TypeId module_find_string_array(const Module *module, ValueType unit);

// Likewise, but adds or restores the type if need be.
TypeId module_intern_array(Module *module, ValueType unit);

#endif
