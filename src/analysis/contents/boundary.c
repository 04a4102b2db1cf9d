// What the outside can supply, and what it can do with what it gets.
//
// In an open world it looks inside every object that it gets, calls every function, and makes its
// own of any type. In a closed one it only holds references and hands them back, but for these:
//   - It calls the functions in a table that it shares, and may put in its own.
//   - It calls the functions that it gets, if the module has any that JavaScript calls.
//   - It sees the structs and arrays whose types the boundary names, as string builtins do.
#include "analysis/contents/network.h"
#include "analysis/exposure.h"
#include "wasm/subtyping.h"

static bool holds_functions(const Network *network, ValueType type) {
    return type_is_reference(type) && heap_top(network->module, type_heap(type)) == HEAP_FUNC;
}

static void raise_flags(Network *network, Contents objects, uint32_t flag) {
    if (contents_have_objects(objects)) {
        network_pour(network, network_hub(network, objects, flag, true), MANY_CONTENTS);
    }
}

void boundary_take_in(Network *network, Cell *cell) {
    const Contents anything = contents_of_type(&network->hierarchy, cell->type);
    network_pour(network, cell, anything);
    if (!network->assumptions.closed_world || type_names_id(cell->type) ||
        holds_functions(network, cell->type)) {
        raise_flags(network, anything, HEAP_FOREIGN);
    }
}

static void give_out(Network *network, Cell *cell, bool calls_functions) {
    if (!type_is_reference(cell->type)) {
        return;
    }
    const bool looks_inside = holds_functions(network, cell->type)
                                  ? calls_functions || network->has_js_callees
                                  : type_names_id(cell->type);
    network_add_rule(network, (Rule){.kind = RULE_ESCAPE,
                                     .source = cell,
                                     .index = looks_inside || !network->assumptions.closed_world});
}

static void share(Network *network, Cell *cell, bool calls_functions) {
    boundary_take_in(network, cell);
    give_out(network, cell, calls_functions);
}

// `cells` are the parameters and results of a function or signature, after its flag for being run.
static void call_from_outside(Network *network, Cell *cells, const DefinedType *type) {
    network_pour(network, cells - 1, MANY_CONTENTS);
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        boundary_take_in(network, &cells[i]);
    }
    for (uint32_t i = 0; i < type->results.count; i++) {
        give_out(network, &cells[type->parameters.count + i], false);
    }
}

static void call_to_outside(Network *network, Cell *cells, const DefinedType *type,
                            bool calls_functions) {
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        give_out(network, &cells[i], calls_functions);
    }
    for (uint32_t i = 0; i < type->results.count; i++) {
        boundary_take_in(network, &cells[type->parameters.count + i]);
    }
}

static void expose_function(Network *network, FunctionId function) {
    if (bit_set_add(network->exposed, function)) {
        call_from_outside(network, network_parameters(network, function),
                          module_function_type(network->module, function));
    }
}

static void escape(Network *network, Contents contents, bool looks_inside) {
    if (!contents_are_function(contents)) {
        if (looks_inside) {
            raise_flags(network, contents, HEAP_SEEN);
        }
    } else if (looks_inside) {
        expose_function(network, (FunctionId)contents.value.low);
    } else {
        network_blur(network, (FunctionId)contents.value.low); // It may come back in a cone.
    }
}

// Values that pass between stacks have no cells, so any that have these types may cross.
static void share_types(Network *network, TypeList types) {
    Cell *const cells = ARENA_ZEROS(network->arena, Cell, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        cells[i].type = type_canonical(network->module, types.items[i]);
        share(network, &cells[i], false);
    }
}

static void open_type(Network *network, TypeId id, bool is_foreign) {
    const DefinedType *const type = &network->module->types.items[id];
    Cell *const cells = network_heap(network, id);
    Cell *const members = cells + HEAP_MEMBERS;
    if (type->descriptor != TYPE_NONE) {
        raise_flags(network, contents_cone(&network->hierarchy, type->descriptor, 0),
                    is_foreign ? HEAP_FOREIGN : HEAP_SEEN);
    }
    if (type->kind == KIND_CONTINUATION) {
        share_types(network, module_continuation_signature(network->module, id)->parameters);
        share_types(network, module_continuation_signature(network->module, id)->results);
    } else if (type->kind != KIND_FUNCTION) {
        for (uint32_t i = 0; i < type->fields.count; i++) {
            give_out(network, &members[i], false);
            if (is_foreign || type->is_mutable[i]) {
                boundary_take_in(network, &members[i]);
            }
        }
    } else if (is_foreign) {
        network_pour(network, &cells[HEAP_INSTANCE], MANY_CONTENTS);
        call_to_outside(network, members, type, false);
    } else {
        call_from_outside(network, members, type);
    }
}

void boundary_run_rule(Network *network, const Rule *rule) {
    if (rule->kind == RULE_TAKE_IN) {
        boundary_take_in(network, rule->target);
    } else if (rule->kind == RULE_ESCAPE) {
        escape(network, rule->source->contents, rule->index != 0);
    } else {
        open_type(network, rule->index, rule->kind == RULE_FOREIGN);
    }
}

// Two imports may be one entity. That needs no rule, since each may hold anything already.
static void share_entity(Network *network, Space space, uint32_t id) {
    const Module *const module = network->module;
    if (space == SPACE_TABLE) {
        share(network, &network->tables[id], true);
    } else if (space == SPACE_GLOBAL) {
        give_out(network, &network->globals[id], false);
        if (module->globals.items[id].is_mutable) {
            boundary_take_in(network, &network->globals[id]);
        }
    } else if (space == SPACE_TAG) {
        network_pour(network, &network->tags[id][TAG_THROWN], MANY_CONTENTS);
        for (uint32_t i = 0; i < module_tag_payload(module, id).count; i++) {
            share(network, &network->tags[id][TAG_PAYLOAD + i], false);
        }
        share_types(network, module_tag_type(module, id)->results);
    }
}

static void import_function(Network *network, const Import *import) {
    const DefinedType *const type = module_function_type(network->module, import->id);
    const bool is_intrinsic = bit_set_has(network->intrinsics, import->id);
    call_to_outside(network, network_parameters(network, import->id), type, is_intrinsic);
    const Contents reference = network->functions[import->id][FUNCTION_REFERENCE].contents;
    if (reference.kind == CONTENTS_CONE) {
        raise_flags(network, reference, HEAP_FOREIGN);
    }
}

static void watch_types(Network *network) {
    const Hierarchy *const hierarchy = &network->hierarchy;
    for (uint32_t rank = 0; rank < hierarchy->count; rank++) {
        const HeapType heap = hierarchy->by_rank[rank];
        Cell *const cells = network_heap(network, heap);
        if (heap_is_defined(heap)) {
            network_add_rule(network,
                             (Rule){.kind = RULE_SEEN, .source = &cells[HEAP_SEEN], .index = heap});
            network_add_rule(
                network,
                (Rule){.kind = RULE_FOREIGN, .source = &cells[HEAP_FOREIGN], .index = heap});
        }
    }
}

void boundary_add_roots(Network *network) {
    const Module *const module = network->module;
    network->has_js_callees = module_has_js_callees(module);
    network->intrinsics = call_intrinsics(module, network->arena);
    watch_types(network);
    const Boundary boundary = *boundary_of(module);
    for (uint32_t i = 0; i < boundary.count; i++) {
        const Crossing crossing = boundary.items[i];
        if (crossing.space != SPACE_FUNCTION) {
            share_entity(network, crossing.space, crossing.id);
        } else if (crossing.import != NULL) {
            import_function(network, crossing.import);
        } else {
            expose_function(network, crossing.id);
        }
    }
    if (module->start != NO_INDEX) {
        expose_function(network, module->start);
    }
}
