// Unsubtyping: keeps only the supertypes that something needs.
//
//     $cat = sub $pet struct {}  =>  $cat = struct {}, if no cat is ever used as a pet
//
// Each type starts with none. A *need* says that a type must stay below one of its ancestors, or
// that its values reach an abstract type, for which `ABSTRACT` stands as an ancestor of all. A type
// gets the nearest ancestor that it needs, and that one inherits its other needs. Needs come from
// validation, from the slots of a subtype that is kept, and from casts that must go on succeeding.
#include "binary/subtypings.h"
#include "passes/gc/types/editing.h"
#include "passes/gc/types/type_uses.h"
#include "passes/registry.h"
#include "support/budget.h"
#include "wasm/limits.h"

// The sweeps are over the casts. If they are not enough, the types stay as they are.
enum { ABSTRACT = HEAP_ABSTRACT, MOST_SWEEPS = BUDGET(24, 2) };

typedef struct Relation {
    TypeId below;
    TypeId above;
} Relation;

typedef struct Pruning {
    const Module *module;
    Arena *arena;
    TypeId *parents; // By canonical id: a type, ABSTRACT or NO_INDEX.
    VECTOR(Relation) pending;
    Subtypings subtypings;
    BitSet cast_sources;
    BitSet abstract_targets; // The types that some abstract reference is cast to.
    bool has_grown;
} Pruning;

static void need(Pruning *pruning, HeapType below, HeapType above) {
    if (heap_is_defined(below) && below != above) {
        VECTOR_PUSH(pruning->arena, pruning->pending,
                    (Relation){below, heap_is_defined(above) ? above : ABSTRACT});
    }
}

static void need_type(Pruning *pruning, ValueType below, ValueType above) {
    if (type_is_reference(above)) {
        need(pruning, type_heap(type_canonical(pruning->module, below)),
             type_heap(type_canonical(pruning->module, above)));
    }
}

static void need_slots(Pruning *pruning, TypeId below, TypeId above) {
    const Module *const module = pruning->module;
    const DefinedType *const inherited = &module->types.items[above];
    const DefinedType *const type = &module->types.items[below];
    need_type(pruning, type->descriptor, inherited->descriptor);
    need_type(pruning, type->described, inherited->described);
    for (uint32_t slot = 0; slot < definition_slot_count(inherited); slot++) {
        const ValueType own = definition_slot(type, slot);
        const ValueType other = definition_slot(inherited, slot);
        const bool is_parameter = slot < inherited->parameters.count;
        need_type(pruning, is_parameter ? other : own, is_parameter ? own : other);
    }
}

static bool is_nearer(const Pruning *pruning, TypeId ancestor, TypeId other) {
    return other >= ABSTRACT ||
           (ancestor != ABSTRACT && pruning->module->types.items[ancestor].depth >
                                        pruning->module->types.items[other].depth);
}

static void meet_needs(Pruning *pruning) {
    while (pruning->pending.count != 0) {
        const Relation wanted = VECTOR_POP(pruning->pending);
        const TypeId present = pruning->parents[wanted.below];
        if (present == wanted.above) {
            continue;
        }
        if (!is_nearer(pruning, wanted.above, present)) {
            need(pruning, present, wanted.above);
            continue;
        }
        pruning->parents[wanted.below] = wanted.above;
        pruning->has_grown = true;
        if (present != NO_INDEX) {
            need(pruning, wanted.above, present);
        }
        if (wanted.above != ABSTRACT) {
            need_slots(pruning, wanted.below, wanted.above);
        }
    }
}

// Whether an object of type `made` can reach a cast to `target`: from its own type, or from any
// supertype that it still has.
static bool meets_cast_to(const Pruning *pruning, TypeId made, TypeId target) {
    TypeId source = made;
    for (; source < ABSTRACT; source = pruning->parents[source]) {
        if (bit_set_has(pruning->cast_sources, source) &&
            subtypings_have(&pruning->subtypings, (Subtyping){source, target, true})) {
            return true;
        }
    }
    return source == ABSTRACT && bit_set_has(pruning->abstract_targets, target);
}

static void need_casts_of(Pruning *pruning, TypeId made) {
    TypeId kept = made; // The last ancestor so far that it is still below.
    for (TypeId target = definition_parent(pruning->module, made); target != NO_INDEX;
         target = definition_parent(pruning->module, target)) {
        if (target != pruning->parents[kept] && meets_cast_to(pruning, made, target)) {
            need(pruning, made, target);
            meet_needs(pruning);
        }
        kept = target == pruning->parents[kept] ? target : kept;
    }
}

static void need_what_code_does(Pruning *pruning) {
    for (uint32_t i = 0; i < pruning->subtypings.all.count; i++) {
        const Subtyping use = pruning->subtypings.all.items[i];
        if (!use.is_cast || !heap_is_defined(use.to)) {
            need(pruning, use.from, use.to);
        } else if (heap_is_defined(use.from)) {
            bit_set_add(pruning->cast_sources, use.from);
        } else {
            bit_set_add(pruning->abstract_targets, use.to);
        }
    }
}

// The outside may hand back a reference as any public or abstract type that it has.
static void need_what_the_outside_does(Pruning *pruning, const PublicTypes *public_types) {
    const Module *const module = pruning->module;
    for (TypeId id = 0; id < module->types.count; id++) {
        if (!definition_counts(module, id)) {
            continue;
        }
        TypeId above = definition_parent(module, id);
        while (above != NO_INDEX && !type_is_public(public_types, above)) {
            above = definition_parent(module, above);
        }
        if (above != NO_INDEX || type_is_public(public_types, id)) {
            need(pruning, id, above);
        }
    }
}

static bool is_worth_pruning(const Editing *editing) {
    uint32_t depth = 0;
    for (TypeId id = 0; id < editing->module->types.count; id++) {
        if (is_editable(editing, id)) {
            depth = max_u32(depth, editing->module->types.items[id].depth);
        }
    }
    return depth != 0 && depth <= ENGINE_MAX_SUBTYPE_DEPTH;
}

static bool prune_supertypes(const Editing *editing) {
    if (!is_worth_pruning(editing)) {
        return false;
    }
    Module *const module = editing->module;
    const uint32_t count = module->types.count;
    Pruning pruning = {.module = module,
                       .arena = editing->arena,
                       .parents = ARENA_ONES(editing->arena, TypeId, count),
                       .subtypings = binary_find_subtypings(module, editing->arena),
                       .cast_sources = bit_set_make(editing->arena, count),
                       .abstract_targets = bit_set_make(editing->arena, count)};
    need_what_code_does(&pruning);
    need_what_the_outside_does(&pruning, &editing->public_types);
    meet_needs(&pruning);

    const BitSet made = types_find_uses(module, editing->arena).made;
    for (uint32_t sweep = 0; sweep == 0 || pruning.has_grown; sweep++) {
        if (sweep == MOST_SWEEPS) {
            return false;
        }
        pruning.has_grown = false;
        for (TypeId id = 0; id < count; id++) {
            if (bit_set_has(made, id) && is_editable(editing, id)) {
                need_casts_of(&pruning, id);
            }
        }
    }

    bool has_changed = false;
    for (TypeId id = 0; id < count; id++) {
        const TypeId parent = pruning.parents[id] == ABSTRACT ? NO_INDEX : pruning.parents[id];
        if (is_editable(editing, id) && parent != definition_parent(module, id)) {
            module->types.items[id].supertype = parent;
            has_changed = true;
        }
    }
    return has_changed;
}

static void unsubtyping(const PassRun *run, Module *module) {
    edit_types(run, module, prune_supertypes);
}

const Pass unsubtyping_pass = {
    .name = "unsubtyping",
    .summary = "Drop the supertypes that neither validation nor a cast needs",
    .run_module = unsubtyping,
    .analyzes_module = true,
};
