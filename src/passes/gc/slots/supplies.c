#include "passes/gc/slots/slots.h"
#include "wasm/subtyping.h"

static void add(const Slots *slots, Contents *contents, Contents more) {
    if (contents->kind != CONTENTS_MANY) {
        *contents = contents_join(&slots->hierarchy, *contents, more);
    }
}

static void add_defaults(const Slots *slots, TypeId type) {
    const TypeList fields = slots->old->types.items[type].fields;
    for (uint32_t i = 0; i < fields.count; i++) {
        add(slots, &slots->items[field_slot(slots, type, i)].contents,
            contents_default(&slots->hierarchy, fields.items[i]));
    }
}

void slots_add_supply(const Slots *slots, Supply supply) {
    Slot *const slot = &slots->items[supply.slot];
    add(slots, supply.is_store ? &slot->stored : &slot->contents, supply.contents);
    slot->is_written |= supply.is_store;
}

// `cleared` holds the types that have had their defaults.
static void add_survey(Slots *slots, const Survey *survey, BitSet cleared) {
    for (uint32_t i = 0; i < survey->cleared.count; i++) {
        if (bit_set_add(cleared, survey->cleared.items[i])) {
            add_defaults(slots, survey->cleared.items[i]);
        }
    }
    for (uint32_t i = 0; i < survey->supplies.count; i++) {
        slots_add_supply(slots, survey->supplies.items[i]);
    }
    slots_expose_signatures(slots, survey->exposed);
}

// Visits each field that a type inherits. Going up, subtypes come before their supertypes.
static void spread_fields(const Slots *slots, bool goes_up) {
    const DefinedType *const types = slots->old->types.items;
    for (uint32_t step = 0; step < slots->hierarchy.count; step++) {
        const TypeId id =
            slots->hierarchy.by_rank[goes_up ? slots->hierarchy.count - 1 - step : step];
        if (!heap_is_defined(id)) {
            continue;
        }
        const TypeId parent = types[id].supertype;
        for (uint32_t i = 0; i < types[id].fields.count; i++) {
            Slot *const own = &slots->items[field_slot(slots, id, i)];
            const bool is_inherited = parent != NO_INDEX && i < types[parent].fields.count;
            Slot *const above = is_inherited ? &slots->items[field_slot(slots, parent, i)] : own;
            if (goes_up) {
                add(slots, &above->contents, own->contents);
            } else {
                add(slots, &own->stored, above->stored);
                add(slots, &own->contents, own->stored);
            }
        }
    }
}

static void price_checks(const Slots *slots, const Survey *survey) {
    for (uint32_t i = 0; i < survey->checks.count; i++) {
        const Check check = survey->checks.items[i];
        Slot *const slot = &slots->items[check.slot];
        if (type_is_reference(slot->contents.type) &&
            type_is_subtype(slots->old, slot->contents.type, check.type)) {
            slot->saving += check.size;
        }
    }
}

void slots_join_supplies(Slots *slots) {
    const uint32_t function_count = slots->old->functions.count;
    const BitSet cleared = bit_set_make(slots->arena, slots->old->types.count);
    add_survey(slots, &slots->outside, cleared);
    for (FunctionId id = 0; id < function_count; id++) {
        add_survey(slots, &slots->bodies[id], cleared);
    }
    spread_fields(slots, false);
    spread_fields(slots, true);
    for (FunctionId id = 0; id < function_count; id++) {
        price_checks(slots, &slots->bodies[id]);
    }
}
