#include "analysis/exposure.h"

#include "analysis/cache.h"
#include "analysis/census.h"
#include "analysis/tables.h"
#include "binary/hints.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

static const void *list_crossings(const Module *module, Question question, Arena *arena,
                                  Arena *temporary) {
    (void)question;
    (void)temporary;
    Boundary *const boundary = ARENA_ZEROS(arena, Boundary, 1);
    VECTOR_RESERVE(arena, *boundary, (size_t)module->imports.count + module->exports.count);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (!module_entity(module, import->space, import->id)->removed) {
            VECTOR_PUSH(arena, *boundary, (Crossing){import->space, import->id, import});
        }
    }
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *const export = &module->exports.items[i];
        VECTOR_PUSH(arena, *boundary, (Crossing){export->space, export->id, NULL});
    }
    return boundary;
}

const Boundary *boundary_of(const Module *module) {
    return analysis_answer(module, QUESTION_BOUNDARY, list_crossings);
}

BitSet exported_entities(const Module *module, Space space, Arena *arena) {
    const BitSet set = bit_set_make(arena, module_entity_count(module, space));
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (module->exports.items[i].space == space) {
            bit_set_add(set, module->exports.items[i].id);
        }
    }
    return set;
}

BitSet shared_entities(const Module *module, Space space, Arena *arena) {
    const BitSet set = bit_set_make(arena, module_entity_count(module, space));
    const Boundary boundary = *boundary_of(module);
    for (uint32_t i = 0; i < boundary.count; i++) {
        if (boundary.items[i].space == space) {
            bit_set_add(set, boundary.items[i].id);
        }
    }
    return set;
}

static void expose_function_values(const Code *code, BitSet functions) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (code->references[i].use == USE_REF_FUNC) {
            bit_set_add(functions, code->references[i].id);
        }
    }
}

// Where a reference goes once code holds it is not followed: it may go anywhere.
static void expose_held_by_code(const Module *module, BitSet functions) {
    if (!code_handles_references(module)) {
        return;
    }
    const Mentions *const mentions = census_of(module, SPACE_FUNCTION);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (mentions[id].as_value != 0) {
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
    const BitSet tables = shared_entities(module, SPACE_TABLE, arena);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!closed_world && !bit_set_has(tables, id) &&
            table_is_exposed(table_usage_of(module)[id])) {
            bit_set_add(tables, id);
        }
        if (!module->tables.items[id].entity.removed && bit_set_has(tables, id)) {
            entity_visit_references(module, SPACE_TABLE, id, collect_function, &functions);
        }
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        const bool is_exposed = segment->mode == SEGMENT_ACTIVE
                                    ? bit_set_has(tables, segment->table)
                                    : segment->mode == SEGMENT_PASSIVE && !closed_world;
        if (is_exposed && !segment->entity.removed) {
            entity_visit_references(module, SPACE_ELEMENT, id, collect_function, &functions);
        }
    }
    if (!closed_world) {
        expose_held_by_code(module, functions);
    }
    return functions;
}

BitSet directly_called_functions(const Module *module, Arena *arena) {
    BitSet named = bit_set_make(arena, module->functions.count);
    module_visit_outside_code(module, collect_function, &named);
    expose_held_by_code(module, named);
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
    expose_held_by_code(module, functions);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!module->tables.items[id].entity.removed) {
            entity_visit_references(module, SPACE_TABLE, id, collect_function, &functions);
        }
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (!segment->entity.removed && segment->mode != SEGMENT_DECLARATIVE) {
            entity_visit_references(module, SPACE_ELEMENT, id, collect_function, &functions);
        }
    }
    return functions;
}

static bool configures_prototypes(const Module *module) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import_is_configure_all(import) &&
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
    const BitSet tables = shared_entities(module, SPACE_TABLE, arena);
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
