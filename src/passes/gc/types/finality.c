// Finalization: marks types without subtypes as final, or no type. A final type is quicker to cast
// to, and shorter without a supertype: `(sub (struct))` becomes `(struct)`.
#include "passes/gc/types/editing.h"
#include "passes/registry.h"

static bool set_finality_of_leaves(const Editing *editing, bool is_final) {
    Module *const module = editing->module;
    const BitSet parents = bit_set_make(editing->arena, module->types.count);
    for (TypeId id = 0; id < module->types.count; id++) {
        if (definition_counts(module, id) && module->types.items[id].supertype != NO_INDEX) {
            bit_set_add(parents, definition_parent(module, id));
        }
    }
    bool has_changed = false;
    for (TypeId id = 0; id < module->types.count; id++) {
        if (is_editable(editing, id) && !bit_set_has(parents, id)) {
            has_changed |= module->types.items[id].is_final != is_final;
            module->types.items[id].is_final = is_final;
        }
    }
    return has_changed;
}

static bool close_leaves(const Editing *editing) {
    return set_finality_of_leaves(editing, true);
}

static bool open_leaves(const Editing *editing) {
    return set_finality_of_leaves(editing, false);
}

static void type_finalizing(const PassRun *run, Module *module) {
    edit_types(run, module, close_leaves);
}

static void type_unfinalizing(const PassRun *run, Module *module) {
    edit_types(run, module, open_leaves);
}

const Pass type_finalizing_pass = {
    .name = "type-finalizing",
    .summary = "Make private types that have no subtypes final",
    .run_module = type_finalizing,
};

const Pass type_unfinalizing_pass = {
    .name = "type-unfinalizing",
    .summary = "Make no private type final",
    .run_module = type_unfinalizing,
};
