#include "binary/subtypings.h"

#include "binary/validate_common.h"
#include "wasm/subtyping.h"

static bool find(const Subtypings *subtypings, HashProbe *probe, Subtyping wanted) {
    for (uint32_t index; hash_probe_next(probe, &index);) {
        const Subtyping known = subtypings->all.items[index];
        if (known.from == wanted.from && known.to == wanted.to && known.is_cast == wanted.is_cast) {
            return true;
        }
    }
    return false;
}

static HashProbe probe_for(HashTable *table, Subtyping subtyping) {
    return hash_table_probe(table, hash_mix(hash_mix(0, subtyping.from), subtyping.to));
}

bool subtypings_have(const Subtypings *subtypings, Subtyping wanted) {
    HashTable table = subtypings->table;
    HashProbe probe = probe_for(&table, wanted);
    return find(subtypings, &probe, wanted);
}

static void add(Subtypings *subtypings, Subtyping subtyping) {
    HashProbe probe = probe_for(&subtypings->table, subtyping);
    if (!find(subtypings, &probe, subtyping)) {
        hash_probe_insert(&probe, subtypings->all.count);
        VECTOR_PUSH(subtypings->table.arena, subtypings->all, subtyping);
    }
}

static Subtypings subtypings_make(Arena *arena) {
    Subtypings subtypings = {.table = hash_table_make(arena, 0)};
    subtypings.all.items = ARENA_ARRAY(arena, Subtyping, 0);
    return subtypings;
}

static void note(const Validator *validator, ValueType from, ValueType to, bool is_cast) {
    if (type_is_reference(from) && type_is_reference(to)) {
        add(validator->subtypings,
            (Subtyping){type_heap(type_canonical(validator->module, from)),
                        type_heap(type_canonical(validator->module, to)), is_cast});
    }
}

static bool names_tested_type(Opcode opcode) {
    return opcode_is(opcode, FAMILY_TYPE_TEST | FAMILY_CAST) && opcode != OP_REF_AS_NON_NULL;
}

void note_subtyping(const Validator *validator, ValueType found, ValueType expected) {
    const Opcode opcode = validator->opcode;
    const bool only_looks =
        opcode == OP_REF_EQ || opcode == OP_ARRAY_LEN || names_tested_type(opcode);
    if (!only_looks && type_names_id(found) && type_heap(found) != type_heap(expected)) {
        note(validator, found, expected, false);
    }
}

// A cast by descriptor needs no note: the uses of the descriptor say which types it may let
// through.
void note_cast(const Validator *validator, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    if (names_tested_type(opcode)) {
        note(validator, VECTOR_LAST(validator->operands), instruction->named_type, true);
    } else if (opcode == OP_BR_ON_CAST || opcode == OP_BR_ON_CAST_FAIL) {
        note(validator, instruction->cast.source, instruction->cast.target, true);
    } else if (opcode == OP_CALL_INDIRECT || opcode == OP_RETURN_CALL_INDIRECT) {
        note(validator, validator->module->tables.items[instruction->second].element_type,
             type_reference(instruction->index, false), true);
    }
}

typedef struct Search {
    Validation validation;
    CommonRules rules;
    Subtypings *by_worker;
} Search;

static Validator make_validator(Search *search, Worker *worker) {
    Subtypings *const subtypings = &search->by_worker[worker->index];
    if (subtypings->table.arena == NULL) {
        *subtypings = subtypings_make(&worker->lasting);
    }
    return (Validator){.validation = &search->validation,
                       .module = search->validation.module,
                       .used = FEATURES_ALL,
                       .scratch = &worker->scratch,
                       .measures = ARENA_ZEROS(&worker->scratch, Measures, 1),
                       .subtypings = subtypings};
}

static void search_body(void *state, Worker *worker, FunctionId id) {
    Search *const search = state;
    Validator validator = make_validator(search, worker);
    validator.reader =
        reader_make(validator.module->functions.items[id].body.bytes, &worker->failure);
    validate_body_start(&validator, id);
    while (validator.frames.count != 0) {
        validate_common_instructions(&validator, &search->rules);
        validate_instruction(&validator);
    }
}

static void search_constant(Validator *validator, const Code *code, ValueType type) {
    if (code->bytes.size != 0 && type_is_reference(type)) {
        validator->reader = reader_make(code->bytes, validator->scratch->failure);
        validate_constant(validator, type);
    }
}

static void search_segment(Validator *validator, const ElementSegment *segment) {
    const Module *const module = validator->module;
    if (segment->entity.removed || segment->mode == SEGMENT_DECLARATIVE) {
        return;
    }
    if (segment->mode == SEGMENT_ACTIVE) {
        note(validator, segment->type, module->tables.items[segment->table].element_type, false);
    }
    for (uint32_t i = 0; i < segment->items.count; i++) {
        const ElementItem item = segment->items.items[i];
        if (item.expression != NULL) {
            search_constant(validator, item.expression, segment->type);
        } else {
            note(validator, type_reference(module->functions.items[item.function].type, false),
                 segment->type, false);
        }
    }
}

static void search_outside_bodies(void *search, Worker *worker, uint32_t chore) {
    (void)chore;
    Validator own = make_validator(search, worker);
    Validator *const validator = &own;
    const Module *const module = validator->module;
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        if (!global->entity.removed) {
            search_constant(validator, &global->initializer, global->type);
        }
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        const Table *const table = &module->tables.items[id];
        if (!table->entity.removed) {
            search_constant(validator, &table->initializer, table->element_type);
        }
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        search_segment(validator, &module->elements.items[id]);
    }
}

Subtypings binary_find_subtypings(Module *module, Arena *arena) {
    const uint32_t worker_count = context_worker_count(module->context);
    const BitSet all_functions = {ARENA_ONES(arena, uint64_t, module->functions.count / 64 + 1)};
    Search search = {.validation = {.module = module,
                                    .accepted = FEATURES_ALL,
                                    .announced = FEATURES_ALL,
                                    .has_data_count = true,
                                    .declared_functions = all_functions},
                     .by_worker = ARENA_ZEROS(arena, Subtypings, worker_count)};
    common_rules_make(module, &search.rules);
    module_for_each_body_beside(module, (Chores){1, search_outside_bodies, &search}, search_body,
                                &search);

    Subtypings found = subtypings_make(arena);
    for (uint32_t worker = 0; worker < worker_count; worker++) {
        for (uint32_t i = 0; i < search.by_worker[worker].all.count; i++) {
            add(&found, search.by_worker[worker].all.items[i]);
        }
    }
    return found;
}
