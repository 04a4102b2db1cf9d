// Reads the value types in a definition as one list of *slots*: parameters, results, then fields.
#ifndef TYPES_DEFINITION_H
#define TYPES_DEFINITION_H

#include "wasm/subtyping.h"

static inline uint32_t definition_slot_count(const DefinedType *type) {
    return type->parameters.count + type->results.count + type->fields.count;
}

static inline ValueType definition_slot(const DefinedType *type, uint32_t slot) {
    if (type->kind != KIND_FUNCTION) {
        return type->fields.items[slot];
    }
    return slot < type->parameters.count ? type->parameters.items[slot]
                                         : type->results.items[slot - type->parameters.count];
}

// The canonical id of the supertype, or NO_INDEX.
static inline TypeId definition_parent(const Module *module, TypeId id) {
    const TypeId above = module->types.items[id].supertype;
    return above == NO_INDEX ? NO_INDEX : module->types.items[above].canonical;
}

// Whether the type is canonical and not removed.
static inline bool definition_counts(const Module *module, TypeId id) {
    return !module->types.items[id].entity.removed && module->types.items[id].canonical == id;
}

// The members of a recursion group form a ring.
static inline TypeId definition_next_mate(const DefinedType *type, TypeId id) {
    return type->group + (id + 1 - type->group) % type->group_size;
}

// The array that string instructions take without naming it, or NO_INDEX.
static inline TypeId implicit_array(const Module *module, ValueType unit) {
    return (module->used_features & FEATURE_STRINGS) != 0 ? module_find_string_array(module, unit)
                                                          : NO_INDEX;
}

// Hashes all that is neither a slot's type nor the supertype nor finality.
static inline uint64_t definition_outline_hash(const DefinedType *type) {
    uint64_t hash = hash_mix(type->kind + 1, type->parameters.count);
    hash = definition_is_paired(type) ? hash_mix(hash, type->descriptor != TYPE_NONE) : hash;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        hash = hash_mix(hash, 1U + type->is_mutable[i]);
    }
    return hash;
}

#endif
