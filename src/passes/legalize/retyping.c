#include "passes/legalize/retyping.h"

#include "binary/decode.h"
#include "code/visitor.h"
#include "types/regroup.h"

typedef struct Retyping {
    HeapReplacer *replacer;
} Retyping;

// Any block type may be given too.
static ValueType replace(const Retyping *retyping, ValueType type) {
    return type_is_reference(type) ? type_with_heap(type, retyping->replacer(type_heap(type)))
                                   : type;
}

static void retype_locals(Site *site) {
    Reader reader = reader_make(site->splice.code->bytes, &site->worker->failure);
    for (uint32_t runs = read_u32(&reader); runs > 0; runs--) {
        read_u32(&reader);
        const size_t start = reader_offset(&reader);
        const ValueType type = read_value_type(&reader);
        if (replace(site->state, type) != type) {
            encode_value_type(splice_replace(&site->splice, start, reader_offset(&reader)),
                              replace(site->state, type));
        }
    }
}

// The last `end` of a body is visited too, as the place to retype its locals.
static bool may_hold_type(Opcode opcode) {
    return opcode == OP_END || instruction_table[opcode].immediate >= IMMEDIATE_BLOCK_TYPE;
}

static void retype_instruction(Site *site) {
    if (site_is_last(site) && site->function != NO_INDEX) {
        retype_locals(site);
    }
    Instruction instruction = site->instruction;
    size_t end = site->end;
    switch (instruction_table[instruction.opcode].immediate) {
    case IMMEDIATE_TRY_TABLE:
        end = (size_t)(instruction.bytes - site->splice.code->bytes.data);
        // fall through
    case IMMEDIATE_BLOCK_TYPE:
    case IMMEDIATE_RESULT_TYPE:
    case IMMEDIATE_NULLABLE_TYPE:
    case IMMEDIATE_NON_NULL_TYPE:
        instruction.named_type = replace(site->state, instruction.named_type);
        break;
    case IMMEDIATE_BRANCH_CAST:
        instruction.cast.source = replace(site->state, instruction.cast.source);
        instruction.cast.target = replace(site->state, instruction.cast.target);
        break;
    default:
        return;
    }
    if (instruction.index != site->instruction.index ||
        instruction.bits != site->instruction.bits) {
        splice_put(&site->splice, site->start, end, instruction);
    }
}

static bool retype_list(const Retyping *retyping, Arena *arena, TypeList *list) {
    ValueType *copy = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        if (replace(retyping, list->items[i]) != list->items[i]) {
            copy = copy != NULL ? copy : ARENA_COPY(arena, ValueType, list->items, list->count);
            copy[i] = replace(retyping, copy[i]);
            list->items = copy;
        }
    }
    return copy != NULL;
}

// Public types must change too. Regrouping keeps apart the private ones that have become alike.
static void retype_entities(const Retyping *retyping, Module *module,
                            const PublicTypes *public_types, Arena *arena) {
    for (GlobalId id = 0; id < module->globals.count; id++) {
        module->globals.items[id].type = replace(retyping, module->globals.items[id].type);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        module->tables.items[id].element_type =
            replace(retyping, module->tables.items[id].element_type);
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        module->elements.items[id].type = replace(retyping, module->elements.items[id].type);
    }
    bool changed = false;
    for (TypeId id = 0; id < module->types.count; id++) {
        DefinedType *const type = &module->types.items[id];
        changed |= retype_list(retyping, module->arena, &type->parameters);
        changed |= retype_list(retyping, module->arena, &type->results);
        changed |= retype_list(retyping, module->arena, &type->fields);
    }
    if (changed) {
        types_regroup(module, public_types, GROUPS_KEPT, arena);
    }
}

void module_retype(Module *module, HeapReplacer *replacer, const PublicTypes *public_types,
                   Arena *arena) {
    Retyping retyping = {replacer};
    const SiteWalk walk = {may_hold_type, retype_instruction, .state = &retyping};
    sites_visit_bodies(module, walk);
    sites_visit_expressions(module, walk);
    retype_entities(&retyping, module, public_types, arena);
}
