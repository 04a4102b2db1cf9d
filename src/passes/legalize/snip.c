// Snipping: turns the functions that the user names into traps, and each call of one too.
//
//     f() { ... }  g() { f(); h(); }  =>  g() { unreachable }
#include "analysis/exposure.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "code/splice.h"
#include "passes/registry.h"
#include "support/name_list.h"
#include "support/pattern.h"
#include "support/rust_path.h"

// Everything by which a user may know a function. The two lists run in step.
typedef struct Aliases {
    Names names;
    IndexVector functions;
    bool has_own_names; // From the name section.
} Aliases;

static void add_alias(Arena *arena, Aliases *aliases, Bytes name, FunctionId function) {
    VECTOR_PUSH(arena, aliases->names, name);
    VECTOR_PUSH(arena, aliases->functions, function);
}

static Aliases list_aliases(const Module *module, Arena *arena) {
    Aliases aliases = {.has_own_names = false};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Entity *const entity = &module->functions.items[id].entity;
        if (entity->name.size != 0 && !entity->removed) {
            aliases.has_own_names = true;
            add_alias(arena, &aliases, entity->name, id);
            add_alias(arena, &aliases, rust_path(arena, entity->name), id);
        }
    }
    const Boundary boundary = *boundary_of(module);
    for (uint32_t i = 0, exports = 0; i < boundary.count; i++) {
        const Crossing crossing = boundary.items[i];
        const Bytes name =
            crossing.import != NULL ? crossing.import->name : module->exports.items[exports++].name;
        if (crossing.space == SPACE_FUNCTION) {
            add_alias(arena, &aliases, name, crossing.id);
        }
    }
    return aliases;
}

static BitSet find_snipped(const PassRun *run, const Module *module) {
    Arena *const arena = &run->worker->temporary;
    const Aliases aliases = list_aliases(module, arena);
    PatternSet *const patterns =
        pattern_set_make(arena, name_list_read(arena, "--snip", run->argument, aliases.names));
    const BitSet snipped = bit_set_make(arena, module->functions.count);
    for (uint32_t i = 0; i < aliases.names.count; i++) {
        if (pattern_set_match(patterns, aliases.names.items[i])) {
            bit_set_add(snipped, aliases.functions.items[i]);
        }
    }
    if (!run->options->quiet) {
        pattern_set_warn_of_unmatched(
            patterns,
            aliases.has_own_names
                ? "--snip: no function matches"
                : "--snip: the functions have no names, and no import or export matches",
            run->log);
    }
    return snipped;
}

typedef struct Snipper {
    Module *module;
    BitSet snipped;
} Snipper;

static void snip_calls(void *state, Worker *worker, FunctionId function) {
    const Snipper *const snipper = state;
    Splice splice = splice_body(snipper->module, function, worker);
    const Code *const body = splice.code;
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference call = body->references[i];
        if (reference_is(call, USES_DIRECT_CALL) && bit_set_has(snipper->snipped, call.id)) {
            splice_trap(&splice, anchor_start(call), anchor_end(body, call, &worker->failure));
        }
    }
    splice_finish(&splice);
}

static void snip(const PassRun *run, Module *module) {
    if (name_list_is_empty(run->argument)) {
        fail(&run->worker->failure, "--snip needs a list of functions, as in --snip='panic*'");
    }
    Snipper snipper = {module, find_snipped(run, module)};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (bit_set_has(snipper.snipped, id)) {
            module->functions.items[id].entity.imported = false;
            module_replace_body(module, id, unreachable_body());
        }
    }
    drop_cancelled_imports(module);
    module_for_each_body(module, snip_calls, &snipper);
    module_invalidate_analyses(module);
    remove_unused_module_elements_pass.run_module(run, module);
}

const Pass snip_pass = {
    .name = "snip",
    .summary = "Turn the functions that match this list into traps, and remove what only they need",
    .run_module = snip,
    .changes_behaviour = true,
    .takes_argument = true,
    .takes_list = true,
};
