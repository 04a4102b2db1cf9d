// Type merging, by partition refinement: merges types that are alike, with their supertypes or with
// one another, unless code can tell them apart.
//
//     $a = struct { i32 }; $b = sub $a struct { i32 }  =>  $a, if nothing casts to $b
//
// A *landmark* is a type that is public or paired, or that a test can tell from its supertype.
// Types start in one class if their nearest landmarks are the same, so a landmark's class holds
// only types below it and every test keeps its result. Classes are then split until their members
// agree on the classes of their slots, and on the class of the first supertype outside their own.
// That is the minimization of an automaton, and merges whole cycles of types at once.
#include "passes/gc/types/editing.h"
#include "passes/gc/types/type_uses.h"
#include "passes/registry.h"
#include "support/budget.h"

// Long chains of types that differ only at their ends take a sweep for each link. Past this many
// sweeps over all the types, nothing is merged.
enum { MOST_SWEEPS = BUDGET(64, 1), FREE_WORK = BUDGET(1 << 16, 0) };

typedef struct Merging {
    const Editing *editing;
    const Module *module;
    TypeId *landmarks;  // By canonical id: the nearest at or above it, or NO_INDEX.
    TypeId *classes;    // Likewise: the least member of its class, which has no supertype in it.
    IndexVector shared; // The types that are not alone in their class, by id.
    IndexVector keys;   // Of one sweep, one after the other.
} Merging;

static void add_word(Merging *merging, uint32_t word) {
    VECTOR_PUSH(merging->editing->arena, merging->keys, word);
}

static void add_first_key(Merging *merging, TypeId id) {
    const DefinedType *const type = &merging->module->types.items[id];
    add_word(merging, merging->landmarks[id]);
    add_word(merging, type->kind);
    add_word(merging, type->parameters.count);
    for (uint32_t slot = 0; slot < definition_slot_count(type); slot++) {
        const ValueType value = definition_slot(type, slot);
        const bool is_mutable = type->kind != KIND_FUNCTION && type->is_mutable[slot];
        add_word(merging,
                 (type_names_id(value) ? value - type_heap(value) : value) << 1 | is_mutable);
    }
}

static void add_later_key(Merging *merging, TypeId id) {
    const Module *const module = merging->module;
    const TypeId *const classes = merging->classes;
    TypeId above = definition_parent(module, id);
    while (above != NO_INDEX && classes[above] == classes[id]) {
        above = definition_parent(module, above);
    }
    add_word(merging, classes[id]);
    add_word(merging, above == NO_INDEX ? NO_INDEX : classes[above]);
    const DefinedType *const type = &module->types.items[id];
    for (uint32_t slot = 0; slot < definition_slot_count(type); slot++) {
        const ValueType value = definition_slot(type, slot);
        if (type_names_id(value)) {
            add_word(merging, classes[type_heap(type_canonical(module, value))]);
        }
    }
}

static Bytes key_at(const Merging *merging, const uint32_t *starts, uint32_t index) {
    return (Bytes){(const uint8_t *)(merging->keys.items + starts[index]),
                   (starts[index + 1] - starts[index]) * sizeof(uint32_t)};
}

// Puts the types with equal keys in one class. Returns whether any type changed its class.
static bool classify(Merging *merging, void (*add_key)(Merging *, TypeId), uint32_t *starts) {
    const IndexVector ids = merging->shared;
    merging->keys.count = 0;
    for (uint32_t i = 0; i < ids.count; i++) {
        starts[i] = merging->keys.count;
        add_key(merging, ids.items[i]);
    }
    starts[ids.count] = merging->keys.count;

    Arena *const arena = merging->editing->arena;
    const ArenaMark mark = arena_mark(arena);
    HashTable table = hash_table_make(arena, ids.count);
    const BitSet in_company = bit_set_make(arena, ids.count);
    bool has_changed = false;
    for (uint32_t i = 0; i < ids.count; i++) {
        const Bytes key = key_at(merging, starts, i);
        HashProbe probe = hash_table_probe(&table, hash_bytes(0, key));
        uint32_t first = i;
        for (uint32_t other; first == i && hash_probe_next(&probe, &other);) {
            first = bytes_equal(key, key_at(merging, starts, other)) ? other : i;
        }
        if (first == i) {
            hash_probe_insert(&probe, i);
        } else {
            bit_set_add(in_company, first);
            bit_set_add(in_company, i);
        }
        has_changed |= merging->classes[ids.items[i]] != ids.items[first];
        merging->classes[ids.items[i]] = ids.items[first];
    }
    merging->shared.count = 0;
    for (uint32_t i = 0; i < ids.count; i++) {
        if (bit_set_has(in_company, i)) {
            merging->shared.items[merging->shared.count++] = ids.items[i];
        }
    }
    arena_release(arena, mark);
    return has_changed;
}

// Returns false if that takes too long.
static bool find_classes(Merging *merging) {
    uint32_t *const starts =
        ARENA_ARRAY(merging->editing->arena, uint32_t, merging->shared.count + 1);
    classify(merging, add_first_key, starts);
    const uint64_t budget = (uint64_t)merging->keys.count * MOST_SWEEPS + FREE_WORK;
    for (uint64_t work = 0; classify(merging, add_later_key, starts);) {
        work += merging->keys.count;
        if (work > budget) {
            return false;
        }
    }
    return true;
}

static bool is_told(const Editing *editing, const TypeUses *uses, TypeId id) {
    return bit_set_has(uses->tested, id) || bit_set_has(editing->public_types.passed, id) ||
           (bit_set_has(uses->checked, id) && !editing->options->traps_never_happen);
}

// The signature of an import or export may serve private functions too.
static TypeId find_public_twin(const Editing *editing, const TypeUses *uses, TypeId id) {
    const DefinedType *const type = &editing->module->types.items[id];
    if (type->kind != KIND_FUNCTION || type->supertype != NO_INDEX || is_told(editing, uses, id)) {
        return NO_INDEX;
    }
    const TypeId twin = module_find_signature(editing->module, type->parameters, type->results);
    const bool serves = twin != NO_INDEX && type_is_public(&editing->public_types, twin) &&
                        !is_told(editing, uses, twin);
    return serves ? twin : NO_INDEX;
}

static bool merge_classes(const Merging *merging, const TypeUses *uses) {
    const Editing *const editing = merging->editing;
    Module *const module = editing->module;
    const BitSet parents = bit_set_make(editing->arena, module->types.count);
    bool has_changed = false;
    for (TypeId id = module->types.count; id-- > 0;) {
        if (!is_editable(editing, id)) {
            continue;
        }
        TypeId target = merging->classes[id];
        if (target == id && module->types.items[id].supertype != NO_INDEX) {
            bit_set_add(parents, merging->classes[definition_parent(module, id)]);
        } else if (target == id && !bit_set_has(parents, id)) {
            const TypeId twin = find_public_twin(editing, uses, id);
            target = twin != NO_INDEX ? twin : id;
        }
        module->types.items[id].canonical = target;
        has_changed |= target != id;
    }
    return has_changed;
}

static bool merge_types(const Editing *editing) {
    Module *const module = editing->module;
    const TypeUses uses = types_find_uses(module, editing->arena);
    const BitSet exact = types_named_exactly(module, editing->arena);
    Merging merging = {.editing = editing,
                       .module = module,
                       .landmarks = ARENA_ONES(editing->arena, TypeId, module->types.count),
                       .classes = ARENA_ONES(editing->arena, TypeId, module->types.count)};
    for (TypeId id = 0; id < module->types.count; id++) {
        if (!definition_counts(module, id)) {
            continue;
        }
        const TypeId parent = definition_parent(module, id);
        if (!is_editable(editing, id) || is_told(editing, &uses, id) ||
            definition_is_paired(&module->types.items[id]) ||
            (parent != NO_INDEX && bit_set_has(exact, parent) && is_told(editing, &uses, parent))) {
            merging.landmarks[id] = id;
        } else if (parent != NO_INDEX) {
            merging.landmarks[id] = merging.landmarks[parent];
        }
        VECTOR_PUSH(editing->arena, merging.shared, id);
    }
    return find_classes(&merging) && merge_classes(&merging, &uses);
}

static void type_merging(const PassRun *run, Module *module) {
    edit_types(run, module, merge_types);
}

const Pass type_merging_pass = {
    .name = "type-merging",
    .summary = "Merge types that are alike and that no cast tells apart",
    .run_module = type_merging,
};
