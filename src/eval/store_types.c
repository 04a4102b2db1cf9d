// Types across modules. Two recursion groups are the same if their keys are: the key spells out the
// group, with its own members named by position and all other types by StoreTypeId.
#include "eval/store.h"

enum { KEY_WITHIN_GROUP = 1 << 29, KEY_MUTABLE = 1 << 30 };

typedef struct GroupKey {
    Arena *arena;
    IndexVector words;
    const StoreTypeId *known;
    TypeId first;
    uint32_t size;
} GroupKey;

static void key_add(GroupKey *key, uint32_t word) {
    VECTOR_PUSH(key->arena, key->words, word);
}

static uint32_t key_word(const GroupKey *key, ValueType type) {
    if (type_is_reference(type) && type_heap(type) - key->first < key->size) {
        return KEY_WITHIN_GROUP | (type - key->first);
    }
    return type_in_store(key->known, type);
}

static void key_add_list(GroupKey *key, TypeList list, const bool *is_mutable) {
    key_add(key, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        const bool mutable = is_mutable != NULL && is_mutable[i];
        key_add(key, key_word(key, list.items[i]) | (mutable ? KEY_MUTABLE : 0));
    }
}

static Bytes key_build(GroupKey *key, const Module *module, TypeId first) {
    key->words.count = 0;
    key->first = first;
    key->size = module->types.items[first].group_size;
    for (uint32_t i = 0; i < key->size; i++) {
        const DefinedType *const type = &module->types.items[first + i];
        const bool is_root = type->supertype == NO_INDEX;
        key_add(key, type->kind * 2U + type->is_final);
        key_add(key, is_root ? TYPE_NONE : key_word(key, type_reference(type->supertype, false)));
        key_add(key, key_word(key, type->descriptor));
        key_add_list(key, type->parameters, NULL);
        key_add_list(key, type->results, NULL);
        key_add_list(key, type->fields, type->is_mutable);
    }
    return (Bytes){(const uint8_t *)key->words.items, key->words.count * sizeof(uint32_t)};
}

// Only the types below `earlier`, those of earlier modules, can match: within one module the reader
// has already said which types are the same.
static StoreTypeId intern_group(Store *store, const DefinedType *members, Bytes key,
                                StoreTypeId earlier) {
    HashProbe probe = hash_table_probe(&store->type_groups, hash_bytes(0, key));
    for (StoreTypeId id; hash_probe_next(&probe, &id);) {
        if (id < earlier && bytes_equal(store->types.items[id].group_key, key)) {
            return id;
        }
    }
    const StoreTypeId first = store->types.count;
    const Bytes kept = {arena_copy(store->arena, key.data, key.size), key.size};
    for (uint32_t i = 0; i < members->group_size; i++) {
        VECTOR_PUSH(store->arena, store->types, (StoreType){&members[i], NO_INDEX, kept});
    }
    hash_probe_insert(&probe, first);
    return first;
}

StoreTypeId *store_intern_types(Store *store, const Module *module) {
    const DefinedType *const types = module->types.items;
    StoreTypeId *const ids = ARENA_ZEROS(store->arena, StoreTypeId, module->types.count);
    const StoreTypeId earlier = store->types.count;
    GroupKey key = {.arena = store->arena, .known = ids};
    for (TypeId id = 0; id < module->types.count; id++) {
        if (types[id].canonical != id) {
            ids[id] = ids[types[id].canonical];
        } else if (types[id].group != id) {
            ids[id] = ids[types[id].group] + (id - types[id].group);
        } else {
            ids[id] = intern_group(store, &types[id], key_build(&key, module, id), earlier);
        }
    }
    for (TypeId id = 0; id < module->types.count; id++) {
        if (types[id].supertype != NO_INDEX) {
            store->types.items[ids[id]].supertype = ids[types[id].supertype];
        }
    }
    return ids;
}

// The nearest abstract type above a defined one.
static HeapType abstract_heap(const Store *store, HeapType heap) {
    return heap_is_defined(heap) ? kind_heap(store->types.items[heap].definition->kind) : heap;
}

static bool abstract_is_subtype(HeapType below, HeapType above) {
    const bool is_eq = above == HEAP_I31 || above == HEAP_STRUCT || above == HEAP_ARRAY;
    const bool holds_eq = above == HEAP_EQ || above == HEAP_ANY;
    switch (below) {
    case HEAP_NONE:
        return above == below || is_eq || holds_eq;
    case HEAP_I31:
    case HEAP_STRUCT:
    case HEAP_ARRAY:
    case HEAP_EQ:
        return above == below || holds_eq;
    case HEAP_NOFUNC:
        return above == below || above == HEAP_FUNC;
    case HEAP_NOEXTERN:
    case HEAP_STRING:
        return above == below || above == HEAP_STRING || above == HEAP_EXTERN;
    case HEAP_NOEXN:
        return above == below || above == HEAP_EXN;
    case HEAP_NOCONT:
        return above == below || above == HEAP_CONT;
    default:
        return above == below;
    }
}

bool store_value_is_subtype(const Store *store, ValueType below, ValueType above) {
    if (!type_is_reference(below) || !type_is_reference(above)) {
        return below == above;
    }
    if (type_is_nullable(below) && !type_is_nullable(above)) {
        return false;
    }
    const HeapType lower = type_heap(below);
    const HeapType upper = type_heap(above);
    if (heap_is_defined(upper) && !heap_is_empty(lower)) {
        return type_is_exact(above)
                   ? type_is_exact(below) && lower == upper
                   : heap_is_defined(lower) && store_is_subtype(store, lower, upper);
    }
    return abstract_is_subtype(abstract_heap(store, lower), abstract_heap(store, upper));
}
