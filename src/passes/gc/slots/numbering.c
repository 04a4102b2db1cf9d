// Each struct type has its own slots, inherited fields too, so that a field which only a subtype
// reads can leave the supertype. The signatures that are related by subtyping form a *family* and
// share theirs, as do the functions of those types whose references are taken.
#include "analysis/exposure.h"
#include "code/expression.h"
#include "passes/gc/slots/slots.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

static SlotId take_slots(Slots *slots, uint32_t count) {
    slots->count += count;
    return slots->count - count;
}

static void number_types(Slots *slots) {
    const Hierarchy *const hierarchy = &slots->hierarchy;
    for (uint32_t rank = 0; rank < hierarchy->count; rank++) {
        const TypeId id = hierarchy->by_rank[rank];
        if (!heap_is_defined(id)) {
            continue;
        }
        const DefinedType *const type = &slots->module->types.items[id];
        slots->of_type[id] = take_slots(slots, type->fields.count + (type->kind == KIND_FUNCTION));
        if (type->kind == KIND_FUNCTION) {
            slots->of_family[id] = type->supertype != NO_INDEX
                                       ? slots->of_family[slots_canonical(slots, type->supertype)]
                                       : take_slots(slots, type->parameters.count + 1);
        }
    }
}

static void number_functions(Slots *slots) {
    const Module *const module = slots->module;
    slots->direct_functions = directly_called_functions(module, slots->arena);
    slots->intrinsics = call_intrinsics(module, slots->arena);
    slots->first_function = take_slots(slots, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (!module->functions.items[id].entity.removed) {
            const DefinedType *const type = module_function_type(module, id);
            slots->of_function[id] = bit_set_has(slots->direct_functions, id)
                                         ? take_slots(slots, type->parameters.count + 1)
                                         : slots->of_family[type->canonical];
        }
    }
}

// What must stay as it is

static void pin(Slots *slots, SlotId slot) {
    slots->items[slot].contents = MANY_CONTENTS;
    slots_imply(slots, ALWAYS, fact_about(slot, KEPT));
}

static void pin_signature(Slots *slots, TypeId type) {
    const Interface interface = signature_interface(slots, type);
    for (uint32_t i = 0; i <= interface.parameter_count; i++) {
        pin(slots, interface.parameters + i);
    }
}

void slots_expose_signatures(Slots *slots, IndexVector heaps) {
    const Hierarchy *const hierarchy = &slots->hierarchy;
    for (uint32_t i = 0; i < heaps.count; i++) {
        if (heap_is_empty(heaps.items[i]) || heap_top(slots->module, heaps.items[i]) != HEAP_FUNC ||
            bit_set_has(slots->exposed_heaps, heap_number(heaps.items[i]))) {
            continue;
        }
        const HeapPlace *const place = hierarchy_place(hierarchy, heaps.items[i]);
        for (uint32_t rank = place->rank; rank < place->rank + place->size; rank++) {
            const TypeId id = hierarchy->by_rank[rank];
            if (bit_set_add(slots->exposed_heaps, heap_number(id)) && heap_is_defined(id)) {
                pin_signature(slots, id);
                slots_imply(slots, ALWAYS, fact_about(slots->of_type[id], KEPT));
            }
        }
    }
}

static void relate_signature(Slots *slots, TypeId id) {
    const TypeId parent = slots->module->types.items[id].supertype;
    const Fact is_called = fact_about(slots->of_type[id], KEPT);
    if (type_is_public(&slots->public_types, id)) {
        pin_signature(slots, id);
        if (!slots->options->closed_world) {
            slots_imply(slots, ALWAYS, is_called);
        }
    }
    if (parent == NO_INDEX) {
        return;
    }
    slots_imply(slots, fact_about(slots->of_type[slots_canonical(slots, parent)], KEPT), is_called);
    // The members of such a family differ in their types, so only their liveness is shared.
    const Interface interface = signature_interface(slots, id);
    for (uint32_t i = 0; i <= interface.parameter_count; i++) {
        slots->items[interface.parameters + i].contents = MANY_CONTENTS;
    }
}

// JavaScript takes the first field of a descriptor for a prototype, if that is an `externref`. So
// the field must stay, and no other such may come to be first.
static bool may_hold_prototype(const Module *module, const DefinedType *type) {
    bool may_hold = false;
    for (uint32_t i = 0; type->described != TYPE_NONE && i < type->fields.count; i++) {
        may_hold |= type_is_subtype(module, type->fields.items[i], TYPE_EXTERNREF);
    }
    return may_hold;
}

static void relate_fields(Slots *slots, TypeId id) {
    const DefinedType *const types = slots->module->types.items;
    const DefinedType *const type = &types[id];
    const uint32_t inherited =
        type->supertype != NO_INDEX ? types[type->supertype].fields.count : 0;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        const SlotId own = field_slot(slots, id, i);
        const bool is_public = type_is_public(&slots->public_types, id) ||
                               (i == 0 && may_hold_prototype(slots->module, type));
        if (is_public || type->kind == KIND_ARRAY) {
            pin(slots, own);
        }
        if (is_public && type->is_mutable[i]) {
            slots->items[own].stored = MANY_CONTENTS;
            slots->items[own].is_written = true;
        }
        slots_imply(slots, fact_about(own, KEPT), fact_about(own, KEPT_BELOW));
        if (i < inherited) {
            const SlotId above = field_slot(slots, type->supertype, i);
            slots_imply(slots, fact_about(above, KEPT), fact_about(own, KEPT));
            slots_imply(slots, fact_about(own, KEPT_BELOW), fact_about(above, KEPT_BELOW));
        }
    }
}

// What passes between stacks is not followed.
static void relate_continuation(Slots *slots, TypeId id) {
    TypeId signature =
        slots_canonical(slots, continuation_signature_id(&slots->module->types.items[id]));
    slots_expose_signatures(slots, (IndexVector){&signature, 1, 1});
}

static void relate_types(Slots *slots) {
    static void (*const relate[])(Slots *, TypeId) = {[KIND_FUNCTION] = relate_signature,
                                                      [KIND_STRUCT] = relate_fields,
                                                      [KIND_ARRAY] = relate_fields,
                                                      [KIND_CONTINUATION] = relate_continuation};
    const Module *const module = slots->module;
    for (uint32_t rank = 0; rank < slots->hierarchy.count; rank++) {
        const TypeId id = slots->hierarchy.by_rank[rank];
        if (heap_is_defined(id)) {
            relate[module->types.items[id].kind](slots, id);
        }
    }
    for (TagId id = 0; id < module->tags.count; id++) {
        if (!module->tags.items[id].entity.removed) {
            pin_signature(slots, module->tags.items[id].type);
        }
    }
}

static void add_root(void *state, Space space, uint32_t id) {
    Slots *const slots = state;
    if (space == SPACE_FUNCTION) {
        slots_imply(slots, ALWAYS, fact_about(slots->first_function + id, KEPT));
    } else if (space == SPACE_GLOBAL) {
        pin(slots, slots->first_global + id);
    }
}

static void relate_functions(Slots *slots) {
    const Module *const module = slots->module;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const SlotId own = slots->first_function + id;
        if (function_has_body(&module->functions.items[id]) &&
            !bit_set_has(slots->direct_functions, id)) {
            const SlotId signature = slots->of_type[module_function_type(module, id)->canonical];
            VECTOR_PUSH(slots->arena, slots->outside.clauses,
                        (Clause){fact_about(own, READ), fact_about(signature, KEPT),
                                 fact_about(own, KEPT)});
        }
    }
}

static void relate_globals(Slots *slots) {
    for (GlobalId id = 0; id < slots->module->globals.count; id++) {
        const Global *const global = &slots->module->globals.items[id];
        const SlotId own = slots->first_global + id;
        if (global->entity.imported) {
            pin(slots, own);
        } else if (!global->is_mutable) {
            // Initializers go on reading it, even if it is constant.
            slots_imply(slots, fact_about(own, READ), fact_about(own, KEPT));
        }
    }
}

static void relate_segments(Slots *slots) {
    const Module *const module = slots->module;
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (segment->entity.removed) {
            continue;
        }
        code_visit_references(&segment->offset, add_root, slots);
        for (uint32_t i = 0; i < segment->items.count; i++) {
            const ElementItem item = segment->items.items[i];
            if (item.expression == NULL) {
                slots_imply(slots, ALWAYS, fact_about(slots->first_function + item.function, READ));
            }
        }
    }
    for (DataId id = 0; id < module->data.count; id++) {
        if (!module->data.items[id].entity.removed) {
            code_visit_references(&module->data.items[id].offset, add_root, slots);
        }
    }
}

// Even in a closed world, the outside calls what is in its tables and what JavaScript is given.
static void expose_to_host(Slots *slots) {
    const Module *const module = slots->module;
    const BitSet tables = shared_entities(module, SPACE_TABLE, slots->arena);
    IndexVector heaps = {0};
    for (TableId id = 0; id < module->tables.count; id++) {
        if (bit_set_has(tables, id) && !module->tables.items[id].entity.removed) {
            VECTOR_PUSH(slots->arena, heaps,
                        type_heap(type_canonical(module, module->tables.items[id].element_type)));
        }
    }
    if (module_has_js_callees(module)) {
        VECTOR_PUSH(slots->arena, heaps, HEAP_FUNC);
    }
    slots_expose_signatures(slots, heaps);
}

void slots_number(Slots *slots) {
    const Module *const module = slots->module;
    slots->of_type = ARENA_ZEROS(slots->arena, SlotId, module->types.count);
    slots->of_family = ARENA_ZEROS(slots->arena, SlotId, module->types.count);
    slots->of_function = ARENA_ZEROS(slots->arena, SlotId, module->functions.count);
    slots->exposed_heaps = bit_set_make(slots->arena, heap_number(module->types.count));
    take_slots(slots, NO_SLOT + 1);
    number_types(slots);
    number_functions(slots);
    slots->first_global = take_slots(slots, module->globals.count);
    slots->items = ARENA_ZEROS(slots->arena, Slot, slots->count);
    slots->items[NO_SLOT].contents = MANY_CONTENTS;
    slots->facts = bit_set_make(slots->arena, (size_t)slots->count * ASPECT_COUNT);

    relate_types(slots);
    relate_functions(slots);
    relate_globals(slots);
    relate_segments(slots);
    module_visit_roots(module, add_root, slots);
    module_visit_trapping_initializers(module, add_root, slots);
    expose_to_host(slots);
}
