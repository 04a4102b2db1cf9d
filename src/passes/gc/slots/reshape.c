// Declares what is kept. A slot gets a narrower type only where the checks that then go are larger
// than what the declaration grows by.
#include "code/prices.h"
#include "passes/gc/slots/slots.h"
#include "types/regroup.h"
#include "wasm/subtyping.h"

static uint32_t declared_size(ValueType type) {
    return type_names_id(type) ? 3 : type_is_reference(type) && !type_is_nullable(type) ? 2 : 1;
}

static ValueType refine(const Slots *slots, SlotId id, ValueType declared, uint32_t price) {
    const Slot *const slot = &slots->items[id];
    if (!contents_have_objects(slot->contents)) {
        return declared;
    }
    const ValueType known = type_meet(slots->old, slot->contents.type, declared);
    const bool pays = known != type_canonical(slots->old, declared) &&
                      slot->saving + declared_size(declared) > price + declared_size(known);
    return pays ? known : declared;
}

static Bytes bytes_of_types(TypeList list) {
    return (Bytes){(const uint8_t *)list.items, list.count * sizeof *list.items};
}

static bool same_types(TypeList a, TypeList b) {
    return bytes_equal(bytes_of_types(a), bytes_of_types(b));
}

// Fields

// The fields that a type has in common with its old supertype, and those of them that stay there.
typedef struct Inheritance {
    SlotId first;
    uint32_t count;
    const DefinedType *parent; // As it is now; or NULL.
} Inheritance;

static Inheritance inheritance_of(const Slots *slots, TypeId id) {
    const TypeId parent = slots->old->types.items[id].supertype;
    return parent == NO_INDEX
               ? (Inheritance){0}
               : (Inheritance){field_slot(slots, parent, 0),
                               slots->old->types.items[parent].fields.count,
                               &slots->module->types.items[slots_canonical(slots, parent)]};
}

static bool stays_inherited(const Slots *slots, Inheritance inheritance, uint32_t field) {
    return field < inheritance.count && slot_is_kept(slots, inheritance.first + field);
}

// A field is mutable in all the types that share it, or in none.
static void raise_writes(const Slots *slots, TypeId id) {
    const Inheritance inheritance = inheritance_of(slots, id);
    for (uint32_t i = 0; i < inheritance.count; i++) {
        if (stays_inherited(slots, inheritance, i)) {
            slots->items[inheritance.first + i].is_written |=
                slots->items[field_slot(slots, id, i)].is_written;
        }
    }
}

// The supertype's fields come first, so a field that has left it moves after them.
static bool reshape_fields(const Slots *slots, TypeId id, Arena *scratch) {
    DefinedType *const type = &slots->module->types.items[id];
    const Inheritance inheritance = inheritance_of(slots, id);
    const uint32_t subtype_count = hierarchy_place(&slots->hierarchy, id)->size - 1;
    ValueType *const fields = ARENA_ARRAY(scratch, ValueType, type->fields.count);
    bool *const is_mutable = ARENA_ARRAY(scratch, bool, type->fields.count);
    uint32_t count = inheritance.parent != NULL ? inheritance.parent->fields.count : 0;
    bool moves = false;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        const SlotId own = field_slot(slots, id, i);
        Slot *const slot = &slots->items[own];
        const ValueType best = refine(slots, own, type->fields.items[i], subtype_count);
        slot->position = NO_INDEX;
        if (stays_inherited(slots, inheritance, i)) {
            slot->position = slots->items[inheritance.first + i].position;
            const ValueType above = inheritance.parent->fields.items[slot->position];
            is_mutable[slot->position] = inheritance.parent->is_mutable[slot->position];
            fields[slot->position] =
                is_mutable[slot->position] ? above : type_meet(slots->old, best, above);
        } else if (slot_is_kept(slots, own)) {
            slot->position = count++;
            is_mutable[slot->position] = slot->is_written;
            fields[slot->position] = best;
        }
        moves |= slot->position != i;
    }
    if (type_is_public(&slots->public_types, id) ||
        (!moves && same_types((TypeList){fields, count}, type->fields) &&
         (count == 0 || memcmp(is_mutable, type->is_mutable, count * sizeof(bool)) == 0))) {
        return false;
    }
    type->fields = type_list_copy(slots->module->arena, (TypeList){fields, count});
    type->is_mutable = ARENA_COPY(slots->module->arena, bool, is_mutable, count);
    type->lacks_default = false;
    for (uint32_t i = 0; i < count; i++) {
        type->lacks_default |= !type_is_defaultable(fields[i]);
    }
    return true;
}

// Gives each name the index `positions[index]`, or drops it for NO_INDEX.
static InnerNames move_names(InnerNames names, const Slot *first, uint32_t count, Arena *arena) {
    InnerName *const items = ARENA_ZEROS(arena, InnerName, count + names.count);
    uint32_t end = count;
    for (uint32_t i = 0; i < names.count; i++) {
        const InnerName name = names.items[i];
        if (name.index >= count) {
            items[end++] = name;
        } else if (first[name.index].position != NO_INDEX) {
            items[first[name.index].position] = (InnerName){first[name.index].position, name.name};
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < end; i++) {
        items[kept] = items[i];
        kept += items[i].name.data != NULL;
    }
    return (InnerNames){items, kept};
}

// Signatures

// Returns whether the lists differ from those of the old type. They live in `scratch`.
static bool reshape_signature(const Slots *slots, Interface interface, uint32_t price,
                              DefinedType *type, Arena *scratch) {
    const DefinedType old = *type;
    ValueType *const types = ARENA_ARRAY(scratch, ValueType, interface.parameter_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < interface.parameter_count; i++) {
        const SlotId slot = interface.parameters + i;
        slots->items[slot].position = slot_is_kept(slots, slot) ? count : NO_INDEX;
        if (slot_is_kept(slots, slot)) {
            types[count++] = refine(slots, slot, old.parameters.items[i], price);
        }
    }
    type->parameters = (TypeList){types, count};
    if (interface.result != NO_SLOT) {
        types[count] = refine(slots, interface.result, *old.results.items, price);
        type->results = (TypeList){types + count, slot_is_kept(slots, interface.result)};
    }
    return !same_types(type->parameters, old.parameters) || !same_types(type->results, old.results);
}

// Returns whether the signature changed. One that no indirect call or function reference uses stays
// as it is, for the directly called functions that still fit it.
static bool reshape_family(const Slots *slots, TypeId id, BitSet used, Arena *scratch) {
    DefinedType *const type = &slots->module->types.items[id];
    const Interface interface = signature_interface(slots, id);
    DefinedType shape = *type;
    if (!bit_set_has(used, interface.parameters) ||
        !reshape_signature(slots, interface, 0, &shape, scratch)) {
        return false;
    }
    type->parameters = type_list_copy(slots->module->arena, shape.parameters);
    type->results = type_list_copy(slots->module->arena, shape.results);
    return true;
}

// By their first slots: the families with a call through a value, or a function that could get one.
static BitSet find_used_families(const Slots *slots, Arena *arena) {
    const Module *const old = slots->old;
    const BitSet used = bit_set_make(arena, slots->count);
    for (FunctionId id = 0; id < old->functions.count; id++) {
        bit_set_add(used, slots->of_function[id]);
    }
    for (TypeId id = 0; id < old->types.count; id++) {
        if (slots->of_family[id] != NO_SLOT && slot_is_kept(slots, slots->of_type[id])) {
            bit_set_add(used, slots->of_family[id]);
        }
    }
    return used;
}

// Any type with the same lists will do for a function that is only called directly. This finds the
// first, or else enters `id` for them.
static TypeId find_signature(const Module *module, HashTable *table, const DefinedType *shape,
                             TypeId id) {
    const uint64_t hash = hash_bytes(hash_bytes(0, bytes_of_types(shape->parameters)),
                                     bytes_of_types(shape->results));
    HashProbe probe = hash_table_probe(table, hash);
    for (TypeId known; hash_probe_next(&probe, &known);) {
        const DefinedType *const type = &module->types.items[known];
        if (same_types(type->parameters, shape->parameters) &&
            same_types(type->results, shape->results)) {
            return known;
        }
    }
    hash_probe_insert(&probe, id);
    return id;
}

static HashTable list_signatures(const Module *module, Arena *arena) {
    HashTable table = hash_table_make(arena, module->types.count);
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        if (type->kind == KIND_FUNCTION && !type->entity.removed && type->canonical == id) {
            find_signature(module, &table, type, id);
        }
    }
    return table;
}

static TypeId obtain_signature(Module *module, HashTable *table, const DefinedType *shape) {
    const TypeId id = find_signature(module, table, shape, module->types.count);
    if (id == module->types.count) {
        types_add(module,
                  (DefinedType){.kind = KIND_FUNCTION,
                                .is_final = true,
                                .supertype = NO_INDEX,
                                .parameters = type_list_copy(module->arena, shape->parameters),
                                .results = type_list_copy(module->arena, shape->results)});
    }
    return id;
}

// The module

static bool reshape_types(const Slots *slots, Arena *scratch) {
    const Hierarchy *const hierarchy = &slots->hierarchy;
    DefinedType *const types = slots->module->types.items;
    for (uint32_t rank = hierarchy->count; rank-- > 0;) {
        if (heap_is_defined(hierarchy->by_rank[rank])) {
            raise_writes(slots, hierarchy->by_rank[rank]);
        }
    }
    const BitSet used = find_used_families(slots, scratch);
    bool changes = false;
    for (uint32_t rank = 0; rank < hierarchy->count; rank++) {
        const TypeId id = hierarchy->by_rank[rank];
        if (!heap_is_defined(id) || types[id].kind == KIND_CONTINUATION ||
            !(types[id].kind == KIND_FUNCTION ? reshape_family(slots, id, used, scratch)
                                              : reshape_fields(slots, id, scratch))) {
            continue;
        }
        changes |= bit_set_add(slots->changed[SPACE_TYPE], id);
        if (types[id].field_names.count != 0) {
            types[id].field_names =
                move_names(types[id].field_names, &slots->items[slots->of_type[id]],
                           slots->old->types.items[id].fields.count, slots->module->arena);
        }
    }
    return changes;
}

static void reshape_function(const Slots *slots, FunctionId id, HashTable *signatures,
                             Arena *scratch) {
    Module *const module = slots->module;
    Function *const function = &module->functions.items[id];
    const Interface interface = function_interface(slots, id);
    bool changes = bit_set_has(slots->changed[SPACE_TYPE], function->type);
    if (bit_set_has(slots->direct_functions, id) &&
        slot_is_kept(slots, slots->first_function + id)) {
        DefinedType shape = *module_function_type(slots->old, id);
        changes |= reshape_signature(slots, interface, PRICE_SIGNATURE, &shape, scratch);
        if (changes) {
            function->type = obtain_signature(module, signatures, &shape);
        }
    }
    if (changes) {
        bit_set_add(slots->changed[SPACE_FUNCTION], id);
    }
    if (changes && function->local_names.count != 0) {
        function->local_names =
            move_names(function->local_names, &slots->items[interface.parameters],
                       interface.parameter_count, module->arena);
    }
}

static void reshape_global(const Slots *slots, GlobalId id) {
    Global *const global = &slots->module->globals.items[id];
    const SlotId slot = slots->first_global + id;
    const ValueType type = refine(slots, slot, global->type, 0);
    if (!slot_is_kept(slots, slot) || type != global->type) {
        bit_set_add(slots->changed[SPACE_GLOBAL], id);
        global->entity.removed = !slot_is_kept(slots, slot);
        global->type = type;
    }
}

bool slots_reshape(Slots *slots) {
    const Module *const old = slots->old;
    Arena *const scratch = &context_main_worker(old->context)->temporary;
    const ArenaMark mark = arena_mark(scratch);
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        slots->changed[space] = bit_set_make(slots->arena, module_entity_count(old, space));
    }
    const bool edits_types = reshape_types(slots, scratch);
    HashTable signatures = list_signatures(slots->module, scratch);
    for (FunctionId id = 0; id < old->functions.count; id++) {
        if (function_has_body(&old->functions.items[id])) {
            reshape_function(slots, id, &signatures, scratch);
        }
    }
    for (GlobalId id = 0; id < old->globals.count; id++) {
        if (!old->globals.items[id].entity.removed) {
            reshape_global(slots, id);
        }
    }
    arena_release(scratch, mark);
    return edits_types || slots->module->types.count != old->types.count;
}

// A changed struct type matters only where an instruction accesses or allocates it.
bool slots_affect(const Slots *slots, const Code *code) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference reference = code->references[i];
        if (bit_set_has(slots->changed[reference_space(reference)], reference.id) &&
            (!reference_is(reference, USES_VALUE_TYPE) ||
             slots->old->types.items[reference.id].kind == KIND_FUNCTION)) {
            return true;
        }
    }
    return false;
}
