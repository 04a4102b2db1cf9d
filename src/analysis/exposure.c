#include "analysis/exposure.h"

#include "analysis/census.h"
#include "binary/hints.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

BitSet exported_entities(const Module *module, Space space, Arena *arena) {
    const BitSet set = bit_set_make(arena, module_entity_count(module, space));
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (module->exports.items[i].space == space) {
            bit_set_add(set, module->exports.items[i].id);
        }
    }
    return set;
}

BitSet host_tables(const Module *module, Arena *arena) {
    const BitSet tables = exported_entities(module, SPACE_TABLE, arena);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (module->tables.items[id].entity.imported) {
            bit_set_add(tables, id);
        }
    }
    return tables;
}

// Without these features, code has no way to handle a function as a value.
static bool code_handles_references(const Module *module) {
    const FeatureSet present = module->used_features | module->allowed_features;
    return (present & (FEATURE_REFERENCE_TYPES | FEATURE_BULK_MEMORY | FEATURE_GC)) != 0;
}

BitSet exposed_tables(const Module *module, Arena *arena) {
    const BitSet tables = host_tables(module, arena);
    uint32_t hidden = 0;
    for (TableId id = 0; id < module->tables.count; id++) {
        hidden += !module->tables.items[id].entity.removed && !bit_set_has(tables, id);
    }
    if (hidden == 0 || !code_handles_references(module)) {
        return tables;
    }
    const Mentions *const mentions = census_take(module, SPACE_TABLE, NULL, arena);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (mentions[id].unusual != 0) {
            bit_set_add(tables, id);
        }
    }
    return tables;
}

static void expose(void *state, Space space, uint32_t id) {
    if (space == SPACE_FUNCTION) {
        bit_set_add(*(const BitSet *)state, id);
    }
}

static void expose_function_values(const Code *code, BitSet functions) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (code->references[i].use == USE_REF_FUNC) {
            bit_set_add(functions, code->references[i].id);
        }
    }
}

// Where a reference goes once code holds it is not followed: it may go anywhere.
static void expose_held_by_code(const Module *module, BitSet functions, Arena *arena) {
    const Mentions *const mentions = census_take(module, SPACE_FUNCTION, NULL, arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (mentions[id].unusual != 0) {
            bit_set_add(functions, id);
        }
    }
    for (GlobalId id = 0; id < module->globals.count; id++) {
        if (!module->globals.items[id].entity.removed) {
            expose_function_values(&module->globals.items[id].initializer, functions);
        }
    }
}

BitSet exposed_functions(const Module *module, bool closed_world, Arena *arena) {
    closed_world = closed_world && !module_has_js_callees(module);
    BitSet functions = exported_entities(module, SPACE_FUNCTION, arena);
    const BitSet tables = closed_world ? host_tables(module, arena) : exposed_tables(module, arena);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!module->tables.items[id].entity.removed && bit_set_has(tables, id)) {
            entity_visit_references(module, SPACE_TABLE, id, expose, &functions);
        }
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        const bool is_exposed = segment->mode == SEGMENT_ACTIVE
                                    ? bit_set_has(tables, segment->table)
                                    : segment->mode == SEGMENT_PASSIVE && !closed_world;
        if (is_exposed && !segment->entity.removed) {
            entity_visit_references(module, SPACE_ELEMENT, id, expose, &functions);
        }
    }
    if (!closed_world && code_handles_references(module)) {
        expose_held_by_code(module, functions, arena);
    }
    return functions;
}

BitSet functions_used_as_values(const Module *module, Arena *arena) {
    BitSet values = bit_set_make(arena, module->functions.count);
    module_visit_definitions(module, expose, &values);
    if (code_handles_references(module)) {
        expose_held_by_code(module, values, arena);
    }
    return values;
}

BitSet directly_called_functions(const Module *module, Arena *arena) {
    BitSet named = functions_used_as_values(module, arena);
    module_visit_roots(module, expose, &named);
    const BitSet direct = bit_set_make(arena, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id]) && !bit_set_has(named, id)) {
            bit_set_add(direct, id);
        }
    }
    return direct;
}

BitSet referenced_functions(const Module *module, Arena *arena) {
    BitSet functions = bit_set_make(arena, module->functions.count);
    expose_held_by_code(module, functions, arena);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!module->tables.items[id].entity.removed) {
            entity_visit_references(module, SPACE_TABLE, id, expose, &functions);
        }
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (!segment->entity.removed && segment->mode != SEGMENT_DECLARATIVE) {
            entity_visit_references(module, SPACE_ELEMENT, id, expose, &functions);
        }
    }
    return functions;
}

static bool configures_prototypes(const Module *module) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == SPACE_FUNCTION && bytes_is(import->module, "wasm:js-prototypes") &&
            bytes_is(import->name, "configureAll") &&
            !module->functions.items[import->id].entity.removed) {
            return true;
        }
    }
    return false;
}

static bool is_marked_js_callee(const Function *function) {
    return !function->entity.removed && function_is_marked(function, HINT_JS_CALLED);
}

BitSet js_callees(const Module *module, Arena *arena) {
    const BitSet callees = configures_prototypes(module)
                               ? referenced_functions(module, arena)
                               : bit_set_make(arena, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (is_marked_js_callee(&module->functions.items[id])) {
            bit_set_add(callees, id);
        }
    }
    return callees;
}

bool module_has_js_callees(const Module *module) {
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (is_marked_js_callee(&module->functions.items[id])) {
            return true;
        }
    }
    return configures_prototypes(module);
}

BitSet call_intrinsics(const Module *module, Arena *arena) {
    const BitSet intrinsics = bit_set_make(arena, module->functions.count);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (!import_is_call_intrinsic(import)) {
            continue;
        }
        const TypeList parameters = module_function_type(module, import->id)->parameters;
        const ValueType last = parameters.count != 0 ? parameters.items[parameters.count - 1] : 0;
        if (type_is_reference(last) && heap_top(module, type_heap(last)) == HEAP_FUNC) {
            bit_set_add(intrinsics, import->id);
        }
    }
    return intrinsics;
}

bool outside_calls_references(const Module *module, Arena *arena) {
    const BitSet tables = host_tables(module, arena);
    const BitSet intrinsics = call_intrinsics(module, arena);
    bool calls = module_has_js_callees(module);
    for (TableId id = 0; id < module->tables.count; id++) {
        calls |= bit_set_has(tables, id) && !module->tables.items[id].entity.removed;
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        calls |= bit_set_has(intrinsics, id) && !module->functions.items[id].entity.removed;
    }
    return calls;
}
