#include "wasm/subtyping.h"

// The abstract type just above a defined one.
static HeapType heap_abstract(const Module *module, HeapType heap) {
    return heap_is_defined(heap) ? kind_heap(module->types.items[heap].kind) : heap;
}

HeapType heap_top(const Module *module, HeapType heap) {
    switch (heap_abstract(module, heap)) {
    case HEAP_FUNC:
    case HEAP_NOFUNC:
        return HEAP_FUNC;
    case HEAP_EXTERN:
    case HEAP_STRING:
    case HEAP_NOEXTERN:
        return HEAP_EXTERN;
    case HEAP_EXN:
    case HEAP_NOEXN:
        return HEAP_EXN;
    case HEAP_CONT:
    case HEAP_NOCONT:
        return HEAP_CONT;
    default:
        return HEAP_ANY;
    }
}

HeapType heap_bottom(const Module *module, HeapType heap) {
    switch (heap_top(module, heap)) {
    case HEAP_FUNC:
        return HEAP_NOFUNC;
    case HEAP_EXTERN:
        return HEAP_NOEXTERN;
    case HEAP_EXN:
        return HEAP_NOEXN;
    case HEAP_CONT:
        return HEAP_NOCONT;
    default:
        return HEAP_NONE;
    }
}

bool heap_is_subtype(const Module *module, HeapType below, HeapType above) {
    if (below == above || below == HEAP_BOTTOM) {
        return true;
    }
    if (heap_is_defined(below) && heap_is_defined(above)) {
        const DefinedType *const types = module->types.items;
        while (types[below].depth > types[above].depth) {
            below = types[below].supertype;
        }
        return types[below].canonical == types[above].canonical;
    }
    if (heap_is_empty(below)) {
        return above != HEAP_BOTTOM && below == heap_bottom(module, above);
    }
    const HeapType abstract = heap_abstract(module, below);
    if (above == HEAP_EQ) {
        return abstract == HEAP_STRUCT || abstract == HEAP_ARRAY || abstract == HEAP_I31;
    }
    return above == abstract || above == heap_top(module, abstract);
}

// Whether every object of `below` has exactly the heap type of `above`.
static bool is_exactly(const Module *module, ValueType below, ValueType above) {
    return !type_names_id(below) ||
           (type_is_exact(below) &&
            type_heap(type_canonical(module, below)) == type_heap(type_canonical(module, above)));
}

bool reference_is_subtype(const Module *module, ValueType below, ValueType above) {
    return (type_is_nullable(above) || !type_is_nullable(below)) &&
           heap_is_subtype(module, type_heap(below), type_heap(above)) &&
           (!type_is_exact(above) || is_exactly(module, below, above));
}

// The next type up from one that is neither the top nor the bottom of its hierarchy.
static HeapType heap_parent(const Module *module, HeapType heap) {
    if (heap_is_defined(heap)) {
        const TypeId supertype = module->types.items[heap].supertype;
        return supertype != NO_INDEX ? module->types.items[supertype].canonical
                                     : heap_abstract(module, heap);
    }
    return heap != HEAP_EQ && heap_is_subtype(module, heap, HEAP_EQ) ? HEAP_EQ
                                                                     : heap_top(module, heap);
}

ValueType type_join(const Module *module, ValueType a, ValueType b) {
    if (a == TYPE_BOTTOM || b == TYPE_BOTTOM) {
        return a == TYPE_BOTTOM ? b : a;
    }
    HeapType heap = heap_is_empty(type_heap(a)) ? type_heap(b) : type_heap(a);
    HeapType other = type_heap(b);
    const DefinedType *const types = module->types.items;
    while (!heap_is_subtype(module, other, heap)) {
        // The two climb together, so that no test walks the same supertypes again.
        while (heap_is_defined(heap) && heap_is_defined(other) &&
               types[other].depth > types[heap].depth) {
            other = types[other].supertype;
        }
        heap = heap_parent(module, heap);
    }
    const ValueType joined = type_reference(heap, type_is_nullable(a | b));
    const bool is_exact =
        heap_is_defined(heap) && is_exactly(module, a, joined) && is_exactly(module, b, joined);
    return is_exact ? joined | TYPE_EXACT : joined;
}

ValueType type_meet(const Module *module, ValueType a, ValueType b) {
    const ValueType null = a & b & TYPE_NULLABLE;
    if (reference_is_subtype(module, type_as_non_null(a), b)) {
        return type_as_non_null(a) | null;
    }
    // Only the bottom of a hierarchy is below two types that are unrelated.
    return reference_is_subtype(module, type_as_non_null(b), a)
               ? type_as_non_null(b) | null
               : type_reference(heap_bottom(module, type_heap(a)), null != 0);
}

bool lists_are_subtypes(const Module *module, TypeList below, TypeList above) {
    bool matches = below.count == above.count;
    for (uint32_t i = 0; matches && i < below.count; i++) {
        matches = type_is_subtype(module, below.items[i], above.items[i]);
    }
    return matches;
}

static bool partners_match(const Module *module, const DefinedType *below,
                           const DefinedType *above) {
    return type_is_subtype(module, below->described, above->described) &&
           (above->descriptor == TYPE_NONE ||
            type_is_subtype(module, below->descriptor, above->descriptor));
}

bool definition_is_subtype(const Module *module, const DefinedType *below,
                           const DefinedType *above) {
    bool matches = below->kind == above->kind && below->fields.count >= above->fields.count &&
                   lists_are_subtypes(module, above->parameters, below->parameters) &&
                   lists_are_subtypes(module, below->results, above->results) &&
                   partners_match(module, below, above);
    for (uint32_t i = 0; matches && i < above->fields.count; i++) {
        const ValueType own = below->fields.items[i];
        const ValueType inherited = above->fields.items[i];
        matches = below->is_mutable[i] == above->is_mutable[i] &&
                  type_is_subtype(module, own, inherited) &&
                  (!above->is_mutable[i] || type_is_subtype(module, inherited, own));
    }
    return matches;
}
