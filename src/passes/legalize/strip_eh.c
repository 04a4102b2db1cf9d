// Strips exception handling, for engines without it. A throw traps, so no handler can run.
//
//     (try (do A) (catch $e B))  =>  (block A)
//     (throw $e X)               =>  X unreachable
#include "code/cursor.h"
#include "code/entities.h"
#include "code/visitor.h"
#include "passes/legalize/retyping.h"
#include "passes/registry.h"

static bool handles_exceptions(Opcode opcode) {
    return (instruction_table[opcode].features & FEATURE_EXCEPTION_HANDLING) != 0;
}

// From the first `catch` up to the `end`.
static void remove_handlers(Site *site) {
    Cursor cursor = cursor_at(site->splice.code, site->end, &site->worker->failure);
    do {
        cursor_next(&cursor);
        cursor_skip_arm(&cursor);
    } while (cursor.instruction.opcode != OP_END);
    splice_replace(&site->splice, site->start, cursor.start);
}

static void strip_instruction(Site *site) {
    if (site->splice.edits.count != 0 && site->start < VECTOR_LAST(site->splice.edits).end) {
        return; // It is in a handler that has gone.
    }
    const Opcode opcode = site->instruction.opcode;
    if (opcode_opens_construct(opcode)) {
        EMIT(site_instead(site), OP_WITH(BLOCK, site->instruction.block_type));
    } else if (opcode == OP_DELEGATE) {
        EMIT(site_instead(site), OP(END));
    } else if (opcode_ends_arm(opcode)) {
        remove_handlers(site);
    } else {
        EMIT(site_instead(site), OP(UNREACHABLE));
    }
}

static void remove_tags(Module *module) {
    for (TagId id = 0; id < module->tags.count; id++) {
        module->tags.items[id].entity.removed = true;
    }
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (module->exports.items[i].space == SPACE_TAG) {
            module->exports.items[i].id = NO_INDEX;
        }
    }
    module_sweep_exports(module);
}

// With nothing caught, each reference to an exception is null, and any kind of null will do.
static HeapType replace_exception(HeapType heap) {
    if (heap == HEAP_NOEXN) {
        return HEAP_NOEXTERN;
    }
    return heap == HEAP_EXN ? HEAP_EXTERN : heap;
}

static void strip_eh(const PassRun *run, Module *module) {
    if (module_uses(module, FEATURE_STACK_SWITCHING)) {
        fail(module->arena->failure, "strip-eh cannot remove the tags that stack switching needs");
    }
    sites_visit_bodies(module, (SiteWalk){handles_exceptions, .visit = strip_instruction});
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].body.has_try = false;
    }
    remove_tags(module);
    module_invalidate_analyses(module);
    if (module->uses_exnref) {
        Arena *const arena = &run->worker->temporary;
        const PublicTypes public_types =
            public_types_find(module, run->options->closed_world, arena);
        module_retype(module, replace_exception, &public_types, arena);
        module->used_features |= FEATURE_REFERENCE_TYPES;
        module->allowed_features |= FEATURE_REFERENCE_TYPES;
    }
    module->uses_legacy_exceptions = false;
    module->uses_exnref = false;
    disable_features(module, FEATURE_EXCEPTION_HANDLING);
}

const Pass strip_eh_pass = {
    .name = "strip-eh",
    .summary = "Make each throw trap, and remove the handlers, the tags and their feature",
    .run_module = strip_eh,
    .changes_behaviour = true,
};
