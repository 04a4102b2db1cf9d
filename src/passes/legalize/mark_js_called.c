// Marks as `binaryen.js.called` the functions that `configureAll` makes into methods, so that a
// later tool in a closed world knows that JavaScript calls them.
//
//     (call $configureAll ... (array.new_elem $functions $methods ...) ...)
//       =>  (@binaryen.js.called) on each function of the segment $methods
//
// Every array of the second argument's type counts, however it may get to the call.
#include "analysis/exposure.h"
#include "binary/hints.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "wasm/mentions.h"

typedef struct Search {
    ValueType argument;
    BitSet segments;
} Search;

static bool fills_from_segment(Opcode opcode) {
    return opcode == OP_ARRAY_NEW_ELEM || opcode == OP_ARRAY_INIT_ELEM;
}

static void note_segment(Site *site) {
    const Search *const search = site->state;
    const ValueType array = type_reference(site->instruction.index, false);
    if (type_is_subtype(site->module, array, search->argument)) {
        bit_set_add(search->segments, (ElementId)site->instruction.second);
    }
}

static void mark_js_called(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    Search search = {.segments = bit_set_make(arena, module->elements.count)};
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import_is_configure_all(import) &&
            !module->functions.items[import->id].entity.removed &&
            module_function_type(module, import->id)->parameters.count > 1) {
            search.argument = module_function_type(module, import->id)->parameters.items[1];
            sites_visit_bodies(module, (SiteWalk){fills_from_segment, note_segment, &search,
                                                  .is_in_order = true, .uses = 1 << USE_ELEMENT});
        }
    }
    BitSet methods = bit_set_make(arena, module->functions.count);
    for (ElementId id = 0; id < module->elements.count; id++) {
        if (bit_set_has(search.segments, id)) {
            entity_visit_references(module, SPACE_ELEMENT, id, collect_function, &methods);
        }
    }
    module_mark_functions(module, HINT_JS_CALLED, methods);
}

const Pass mark_js_called_pass = {
    .name = "mark-js-called",
    .summary = "Annotate the functions that configureAll is given as called by JavaScript",
    .run_module = mark_js_called,
};
