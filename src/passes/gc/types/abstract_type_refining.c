// Abstract type refinement: replaces a struct or array type that is never allocated.
//
//     (ref $shape)  =>  (ref $circle), if every shape is allocated as a circle
//
// If just one subtype leads to allocations, that subtype takes the type's place. If none does, only
// null has the type: it becomes `none`, and an access to it traps. Types with descriptors, and
// descriptors, stay; and no subtype can stand for a type that is named exactly.
#include "binary/reader.h"
#include "code/constants.h"
#include "code/locals.h"
#include "passes/gc/types/editing.h"
#include "passes/gc/types/type_uses.h"
#include "passes/registry.h"

enum { SEVERAL_HEIRS = HEAP_ABSTRACT }; // Unlike any id.

typedef struct Refining {
    Module *module;
    BitSet empty; // By canonical id.
} Refining;

static bool is_empty(const Refining *refining, TypeId id) {
    return bit_set_has(refining->empty, refining->module->types.items[id].canonical);
}

static ValueType refined(const Refining *refining, ValueType type) {
    return type_names_id(type) && is_empty(refining, type_heap(type))
               ? type_reference(HEAP_NONE, type_is_nullable(type))
               : type;
}

static void refine_list(const Refining *refining, TypeList *list) {
    ValueType *copy = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        if (refined(refining, list->items[i]) != list->items[i]) {
            if (copy == NULL) {
                copy = ARENA_COPY(refining->module->arena, ValueType, list->items, list->count);
                list->items = copy;
            }
            copy[i] = refined(refining, copy[i]);
        }
    }
}

static void refine_locals(const Refining *refining, Site *site) {
    const uint32_t first = module_function_type(site->module, site->function)->parameters.count;
    const TypeList all = locals_read(site->module, site->function, &site->worker->scratch);
    ValueType *const types = ARENA_ARRAY(&site->worker->scratch, ValueType, all.count - first);
    bool changes = false;
    for (uint32_t i = first; i < all.count; i++) {
        types[i - first] = refined(refining, all.items[i]);
        changes |= types[i - first] != all.items[i];
    }
    if (changes) {
        locals_write(splice_replace(&site->splice, 0, site->start),
                     (TypeList){types, all.count - first});
    }
}

static bool has_typed_immediate(Opcode opcode) {
    const Immediate shape = instruction_table[opcode].immediate;
    return opcode_opens_construct(opcode) || shape == IMMEDIATE_RESULT_TYPE ||
           shape == IMMEDIATE_NULLABLE_TYPE || shape == IMMEDIATE_NON_NULL_TYPE ||
           shape == IMMEDIATE_BRANCH_CAST;
}

static bool may_name_type(Opcode opcode) {
    return has_typed_immediate(opcode) || instruction_names(opcode, SPACE_TYPE);
}

static void refine_immediates(const Refining *refining, Site *site) {
    Instruction instruction = site->instruction;
    if (instruction_table[instruction.opcode].immediate == IMMEDIATE_BRANCH_CAST) {
        instruction.cast.source = refined(refining, instruction.cast.source);
        instruction.cast.target = refined(refining, instruction.cast.target);
    } else {
        instruction.named_type = refined(refining, instruction.named_type); // Or a block's result.
    }
    if (instructions_equal(&instruction, &site->instruction)) {
        return;
    }
    CodeWriter *const writer = site_instead(site);
    encode_instruction(writer, &instruction);
    if (instruction.opcode == OP_TRY_TABLE) {
        const Code *const code = site->splice.code;
        code_writer_copy(writer, code, (size_t)(instruction.bytes - code->bytes.data), site->end);
    }
}

// An instruction on an object that cannot exist only ever sees null.
static void refine_site(Site *site) {
    const Instruction *const instruction = &site->instruction;
    if (instruction->opcode == OP_NOP) {
        refine_locals(site->state, site);
    } else if (has_typed_immediate(instruction->opcode)) {
        refine_immediates(site->state, site);
    } else if (is_empty(site->state, instruction->index) ||
               (instruction->opcode == OP_ARRAY_COPY &&
                is_empty(site->state, (TypeId)instruction->second))) {
        splice_trap(&site->splice, site->start, site->end);
    }
}

static void replace_empty_types(Refining *refining) {
    Module *const module = refining->module;
    types_visit_sites(module,
                      (SiteWalk){may_name_type, refine_site, refining, .visits_entry = true});
    for (TypeId id = 0; id < module->types.count; id++) {
        refine_list(refining, &module->types.items[id].parameters);
        refine_list(refining, &module->types.items[id].results);
        refine_list(refining, &module->types.items[id].fields);
    }
    for (GlobalId id = 0; id < module->globals.count; id++) {
        module->globals.items[id].type = refined(refining, module->globals.items[id].type);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        Table *const table = &module->tables.items[id];
        table->element_type = refined(refining, table->element_type);
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        module->elements.items[id].type = refined(refining, module->elements.items[id].type);
    }
}

// Supertypes have lower ids than their subtypes, so one sweep downwards sees the subtypes first.
static bool refine_abstract_types(const Editing *editing) {
    Module *const module = editing->module;
    DefinedType *const types = module->types.items;
    const BitSet made = types_find_uses(module, editing->arena).made;
    const BitSet exact = types_named_exactly(module, editing->arena);
    Refining refining = {module, bit_set_make(editing->arena, module->types.count)};
    TypeId *const heirs = ARENA_ONES(editing->arena, TypeId, module->types.count);
    bool has_empty = false;
    for (TypeId id = module->types.count; id-- > 0;) {
        if (!is_editable(editing, id) || types[id].kind == KIND_FUNCTION ||
            types[id].kind == KIND_CONTINUATION) {
            continue;
        }
        const TypeId parent = definition_parent(module, id);
        if (bit_set_has(made, id) || heirs[id] == SEVERAL_HEIRS ||
            definition_is_paired(&types[id]) || (heirs[id] != NO_INDEX && bit_set_has(exact, id))) {
            heirs[id] = id;
        }
        if (heirs[id] == NO_INDEX) {
            has_empty |= bit_set_add(refining.empty, id);
        } else if (parent != NO_INDEX) {
            heirs[parent] = heirs[parent] == NO_INDEX ? heirs[id] : SEVERAL_HEIRS;
        }
    }
    if (has_empty) {
        replace_empty_types(&refining);
    }

    bool has_changed = has_empty;
    for (TypeId id = module->types.count; id-- > 0;) {
        if (is_editable(editing, id) && heirs[id] != NO_INDEX && heirs[id] != id) {
            types[heirs[id]].supertype = types[id].supertype;
            types[id].canonical = heirs[id];
            has_changed = true;
        }
    }
    return has_changed;
}

static void abstract_type_refining(const PassRun *run, Module *module) {
    edit_types(run, module, refine_abstract_types);
}

const Pass abstract_type_refining_pass = {
    .name = "abstract-type-refining",
    .summary = "Replace types that are never allocated by their one subtype, or by none",
    .run_module = abstract_type_refining,
    .analyzes_module = true,
};
