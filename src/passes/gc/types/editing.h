// The steps that every pass which edits private types shares.
#ifndef PASSES_GC_TYPES_EDITING_H
#define PASSES_GC_TYPES_EDITING_H

#include "passes/pass.h"
#include "types/definition.h"
#include "types/regroup.h"

typedef struct Editing {
    Module *module;
    const PassOptions *options;
    Arena *arena;
    PublicTypes public_types;
} Editing;

// Returns whether it changed any type.
typedef bool TypeEdit(const Editing *editing);

static inline bool is_editable(const Editing *editing, TypeId id) {
    return type_is_editable(editing->module, &editing->public_types, id);
}

// Calls `edit` unless every type is public, and regroups the types if need be.
static inline void edit_types(const PassRun *run, Module *module, TypeEdit *edit) {
    Arena *const arena = &run->worker->temporary;
    const Editing editing = {module, run->options, arena,
                             public_types_find(module, run->options->closed_world, arena)};
    if (editing.public_types.has_private && edit(&editing)) {
        types_regroup(module, &editing.public_types, GROUPS_KEPT, arena);
    }
}

#endif
