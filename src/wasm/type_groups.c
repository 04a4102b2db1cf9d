// Finds the recursion groups that are the same, for wasm/subtyping.h.
//
// Two groups are the same when they are spelled alike, once each mention of a member is replaced
// by its position in the group, and each mention of an earlier type by its canonical id.
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

enum { INSIDE_GROUP = 1 << 30 };

static uint32_t type_key(const Module *module, const DefinedType *holder, ValueType type) {
    if (type_names_id(type) && type_heap(type) >= holder->group) {
        return (type - holder->group) | INSIDE_GROUP;
    }
    return type_canonical(module, type);
}

// All but the lists.
static uint64_t header_key(const Module *module, const DefinedType *type) {
    const uint64_t supertype = type->supertype == NO_INDEX
                                   ? TYPE_NONE
                                   : type_key(module, type, type_reference(type->supertype, false));
    return supertype << 32 | (uint64_t)type->kind << 1 | type->is_final;
}

static Bytes mutability(const DefinedType *type) {
    return (Bytes){(const uint8_t *)type->is_mutable, type->fields.count * sizeof(bool)};
}

static uint64_t hash_list(const Module *module, uint64_t hash, const DefinedType *holder,
                          TypeList list) {
    for (uint32_t i = 0; i < list.count; i++) {
        hash = hash_mix(hash, type_key(module, holder, list.items[i]));
    }
    return hash_mix(hash, list.count);
}

static uint64_t hash_group(const Module *module, const DefinedType *members) {
    uint64_t hash = members->group_size;
    for (const DefinedType *type = members; type != members + members->group_size; type++) {
        hash = hash_mix(hash, header_key(module, type));
        hash = hash_list(module, hash, type, type->parameters);
        hash = hash_list(module, hash, type, type->results);
        hash = hash_list(module, hash, type, type->fields);
        hash = hash_bytes(hash, mutability(type));
        hash = hash_mix(hash, type_key(module, type, type->descriptor));
    }
    return hash;
}

static bool same_list(const Module *module, const DefinedType *a, TypeList of_a,
                      const DefinedType *b, TypeList of_b) {
    bool same = of_a.count == of_b.count;
    for (uint32_t i = 0; same && i < of_a.count; i++) {
        same = type_key(module, a, of_a.items[i]) == type_key(module, b, of_b.items[i]);
    }
    return same;
}

static bool same_member(const Module *module, const DefinedType *a, const DefinedType *b) {
    return header_key(module, a) == header_key(module, b) &&
           bytes_equal(mutability(a), mutability(b)) &&
           type_key(module, a, a->descriptor) == type_key(module, b, b->descriptor) &&
           same_list(module, a, a->parameters, b, b->parameters) &&
           same_list(module, a, a->results, b, b->results) &&
           same_list(module, a, a->fields, b, b->fields);
}

// The first type of the known group that is the same as `members`, or NO_INDEX.
static TypeId find_group(const Module *module, HashProbe *probe, const DefinedType *members) {
    for (TypeId first; hash_probe_next(probe, &first);) {
        const DefinedType *const known = &module->types.items[first];
        bool same = known->group_size == members->group_size;
        for (uint32_t i = 0; same && i < members->group_size; i++) {
            same = same_member(module, &known[i], &members[i]);
        }
        if (same) {
            return first;
        }
    }
    return NO_INDEX;
}

void module_canonicalize_group(Module *module, TypeId first) {
    DefinedType *const members = &module->types.items[first];
    HashProbe probe = hash_table_probe(&module->type_groups, hash_group(module, members));
    TypeId canonical = find_group(module, &probe, members);
    if (canonical == NO_INDEX) {
        canonical = first;
        hash_probe_insert(&probe, first);
    }
    for (uint32_t i = 0; i < members->group_size; i++) {
        members[i].canonical = canonical + i;
    }
}

// The signature as it would be if added now.
static DefinedType next_signature(const Module *module, TypeList parameters, TypeList results) {
    return (DefinedType){.kind = KIND_FUNCTION,
                         .is_final = true,
                         .supertype = NO_INDEX,
                         .group = module->types.count,
                         .group_size = 1,
                         .parameters = parameters,
                         .results = results};
}

static TypeId find_lone_type(const Module *module, DefinedType wanted) {
    HashTable groups = module->type_groups;
    HashProbe probe = hash_table_probe(&groups, hash_group(module, &wanted));
    return find_group(module, &probe, &wanted);
}

static TypeId find_present_type(const Module *module, DefinedType wanted) {
    const TypeId id = find_lone_type(module, wanted);
    return id == NO_INDEX || module->types.items[id].entity.removed ? NO_INDEX : id;
}

TypeId module_find_signature(const Module *module, TypeList parameters, TypeList results) {
    return find_present_type(module, next_signature(module, parameters, results));
}

static DefinedType next_array(const Module *module, const ValueType *unit) {
    static const bool is_mutable = true;
    DefinedType wanted = next_signature(module, (TypeList){0}, (TypeList){0});
    wanted.kind = KIND_ARRAY;
    wanted.fields = (TypeList){unit, 1};
    wanted.is_mutable = &is_mutable;
    return wanted;
}

TypeId module_find_string_array(const Module *module, ValueType unit) {
    return find_present_type(module, next_array(module, &unit));
}

typedef struct Restoration {
    Module *module;
    IndexVector pending;
} Restoration;

static void restore_type(void *state, Space space, uint32_t id) {
    Restoration *const restoration = state;
    Entity *const entity = module_entity(restoration->module, space, id);
    if (entity->removed) {
        entity->removed = false;
        VECTOR_PUSH(restoration->module->arena, restoration->pending, id);
    }
}

static TypeId intern_lone_type(Module *module, DefinedType wanted) {
    TypeId id = find_lone_type(module, wanted);
    if (id == NO_INDEX) {
        id = module->types.count;
        wanted.parameters = type_list_copy(module->arena, wanted.parameters);
        wanted.results = type_list_copy(module->arena, wanted.results);
        wanted.fields = type_list_copy(module->arena, wanted.fields);
        VECTOR_PUSH(module->arena, module->types, wanted);
        module_canonicalize_group(module, id);
    }

    // A removed signature may spell its types with ids that were removed as well.
    Restoration restoration = {.module = module};
    restore_type(&restoration, SPACE_TYPE, id);
    while (restoration.pending.count != 0) {
        entity_visit_references(module, SPACE_TYPE, VECTOR_POP(restoration.pending), restore_type,
                                &restoration);
    }
    return id;
}

TypeId module_intern_signature(Module *module, TypeList parameters, TypeList results) {
    return intern_lone_type(module, next_signature(module, parameters, results));
}

TypeId module_intern_array(Module *module, ValueType unit) {
    return intern_lone_type(module, next_array(module, &unit));
}
