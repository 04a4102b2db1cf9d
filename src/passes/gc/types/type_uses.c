#include "passes/gc/types/type_uses.h"

#include "code/expression.h"
#include "types/definition.h"

void types_visit_sites(Module *module, SiteWalk walk) {
    walk.uses = USES_TYPE;
    walk.keeps_labels = true;
    sites_visit_expressions(module, walk);
    sites_visit_bodies(module, walk);
}

static void note_type(const TypeUses *uses, BitSet set, HeapType heap) {
    if (heap_is_defined(heap)) {
        bit_set_add(set, uses->module->types.items[heap].canonical);
    }
}

static bool makes_or_tests(Opcode opcode) {
    return opcode_allocates_type(opcode) ||
           opcode_is(opcode, FAMILY_TYPE_TEST | FAMILY_CAST | FAMILY_REFERENCE_BRANCH) ||
           opcode == OP_CALL_INDIRECT || opcode == OP_RETURN_CALL_INDIRECT;
}

static void note_use(Site *site) {
    const TypeUses *const uses = (const TypeUses *)site->state + site->worker->index;
    const Instruction *const instruction = &site->instruction;
    switch (instruction->opcode) {
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        note_type(uses, uses->tested, type_heap(instruction->named_type));
        break;
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
        note_type(uses, uses->tested, type_heap(instruction->cast.target));
        break;
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        note_type(uses, uses->checked, type_heap(instruction->named_type));
        break;
    case OP_CALL_INDIRECT:
    case OP_RETURN_CALL_INDIRECT:
        note_type(uses, uses->checked, instruction->index);
        break;
    default:
        if (opcode_allocates_type(instruction->opcode)) {
            note_type(uses, uses->made, instruction->index);
        }
        break;
    }
}

TypeUses types_find_uses(Module *module, Arena *arena) {
    const uint32_t count = module->types.count;
    const uint32_t worker_count = context_worker_count(module->context);
    TypeUses *const by_worker = ARENA_ARRAY(arena, TypeUses, worker_count);
    for (uint32_t i = 0; i < worker_count; i++) {
        by_worker[i] = (TypeUses){module, bit_set_make(arena, count), bit_set_make(arena, count),
                                  bit_set_make(arena, count)};
    }
    types_visit_sites(module, (SiteWalk){makes_or_tests, note_use, .state = by_worker});
    const TypeUses uses = by_worker[0];
    for (uint32_t i = 1; i < worker_count; i++) {
        for (uint32_t word = 0; word <= count / 64; word++) {
            uses.made.words[word] |= by_worker[i].made.words[word];
            uses.tested.words[word] |= by_worker[i].tested.words[word];
            uses.checked.words[word] |= by_worker[i].checked.words[word];
        }
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (!module->functions.items[id].entity.removed) {
            note_type(&uses, uses.made, module->functions.items[id].type);
        }
    }
    return uses;
}

typedef struct ExactSearch {
    const Module *module;
    BitSet found;
} ExactSearch;

static void search_type(const ExactSearch *search, ValueType type) {
    if (type_is_exact(type)) {
        bit_set_add(search->found, type_heap(type_canonical(search->module, type)));
    }
}

static void search_code(void *state, Code *code, GlobalId global) {
    (void)global;
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (code->references[i].use == USE_EXACT_TYPE) {
            search_type(state, type_exactly(code->references[i].id));
        }
    }
}

BitSet types_named_exactly(const Module *module, Arena *arena) {
    ExactSearch search = {module, bit_set_make(arena, module->types.count)};
    if (!module_uses(module, FEATURE_CUSTOM_DESCRIPTORS)) {
        return search.found;
    }
    module_visit_expressions(module, search_code, &search);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            search_code(&search, &module->functions.items[id].body, NO_INDEX);
        }
    }
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        for (uint32_t slot = 0; slot < definition_slot_count(type); slot++) {
            search_type(&search, definition_slot(type, slot));
        }
    }
    for (GlobalId id = 0; id < module->globals.count; id++) {
        search_type(&search, module->globals.items[id].type);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        search_type(&search, module->tables.items[id].element_type);
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        search_type(&search, module->elements.items[id].type);
    }
    return search.found;
}
