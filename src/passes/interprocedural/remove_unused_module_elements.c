// Global dead code elimination (tree shaking): removes each entity that nothing observable needs.
//
//     export a() { b(); }  b() {}  c() { d(); }  d() { c(); }  =>  export a() { b(); }  b() {}
//
// The search starts from the exports, the start function, and the segments that the host notices.
// A function that is held but never called keeps its slot and its type, so that the same calls
// trap, and loses its body.
#include "analysis/reachability.h"
#include "code/entities.h"
#include "passes/registry.h"

static const uint8_t EMPTY_BODY[] = {0x00, 0x0B};

static void drop_empty_start(Module *module) {
    if (module->start != NO_INDEX && bytes_equal(module->functions.items[module->start].body.bytes,
                                                 (Bytes){EMPTY_BODY, sizeof EMPTY_BODY})) {
        module->start = NO_INDEX;
    }
}

static void sweep(Module *module, const Reachability *search) {
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        const uint32_t count = module_entity_count(module, space);
        const BitSet reached = reached_entities(search, space);
        for (uint32_t id = 0; id < count; id++) {
            if (bit_set_has(reached, id)) {
                continue;
            }
            if (space == SPACE_FUNCTION && bit_set_has(held_functions(search), id)) {
                module_replace_body(module, id, unreachable_body());
            } else {
                module_entity(module, space, id)->removed = true;
            }
        }
    }
}

static void remove_unused(const PassRun *run, Module *module, bool keeps_bodies) {
    Arena *const arena = &run->worker->temporary;
    module_redirect_duplicate_types(module, arena);
    drop_empty_start(module);

    const ReachOptions options = {.closed_world = run->options->closed_world,
                                  .traps_never_happen = run->options->traps_never_happen,
                                  .host_table_calls = run->options->host_table_calls};
    Reachability *const search = reachability_start(module, options, arena);
    module_visit_roots(module, reachability_add_root, search);
    for (FunctionId id = 0; keeps_bodies && id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            reachability_add_root(search, SPACE_FUNCTION, id);
        }
    }
    reachability_follow(search);
    reachability_add_noticed_segments(search);
    reachability_follow(search);
    sweep(module, search);
}

static void remove_unused_module_elements(const PassRun *run, Module *module) {
    remove_unused(run, module, false);
}

static void remove_unused_but_functions(const PassRun *run, Module *module) {
    remove_unused(run, module, true);
}

const Pass remove_unused_module_elements_pass = {
    .name = "remove-unused-module-elements",
    .summary = "Remove unused functions, globals, segments, types and so on",
    .run_module = remove_unused_module_elements,
};

const Pass remove_unused_nonfunction_module_elements_pass = {
    .name = "remove-unused-nonfunction-module-elements",
    .summary = "Likewise, but keep every function that has a body",
    .run_module = remove_unused_but_functions,
};
