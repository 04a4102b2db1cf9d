// An object that the run made is the interpreter's own until it is published. After that its
// mutable fields are places of the world, as are those of constants and all of a foreign object.
#include "check/trial.h"
#include "eval/heap.h"

enum { ACCESS_COST = 3, LONG_ARRAY = 1 << 29 };

// NULL if it is foreign.
static Object *real_object(const Trial *trial, Handle handle) {
    if (handle_kind(handle) == HANDLE_OBJECT) {
        return store_object(trial->store, handle);
    }
    return handle_is_constant(handle) ? store_object(trial->stage->store, handle) : NULL;
}

HeapType trial_heap_of(const Trial *trial, Handle handle) {
    switch (handle_kind(handle)) {
    case HANDLE_I31:
        return HEAP_I31;
    case HANDLE_STRING:
        return HEAP_STRING;
    case HANDLE_FUNCTION:
        return trial->instance.functions[handle_number(handle)]->type;
    default: {
        const Object *const object = real_object(trial, handle);
        if (object == NULL) {
            return foreign_heap(handle);
        }
        return object->type != NO_INDEX ? object->type : HEAP_EXN;
    }
    }
}

bool trial_has_type(const Trial *trial, Handle handle, ValueType type) {
    if (handle == 0) {
        return type_is_nullable(type);
    }
    return type_heap(type) == HEAP_ANY || type_heap(type) == HEAP_EXTERN ||
           store_value_is_subtype(trial->store, type_exactly(trial_heap_of(trial, handle)), type);
}

static Handle require_object(Trial *trial, Value reference) {
    if (reference.low == 0) {
        trial_stumble(trial, OUTCOME_TRAP, "on null", (Demand){reference, 0, true});
    }
    journal_require(trial->journal, reference, 1);
    return reference.low;
}

static Value test(const Trial *trial, ValueType named_type, Value reference) {
    const ValueType type = trial_type(trial, named_type);
    const bool passes = trial_has_type(trial, reference.low, type);
    const Term term = {TERM_TEST,
                       {type},
                       journal_term_of(trial->journal, reference),
                       .a = reference.low,
                       .value = passes};
    return (Value){passes, reference.high != NO_TERM ? journal_add(trial->journal, term) : NO_TERM};
}

static void require_success(Trial *trial, Value passes) {
    if (passes.low == 0) {
        trial_stumble(trial, OUTCOME_TRAP, "in a cast", (Demand){passes, 1, false});
    }
    journal_require(trial->journal, passes, 1);
}

// Descriptors

// That of a foreign object goes by its whole handle, so it changes along with the object's type.
static Value descriptor_of(Trial *trial, Handle handle) {
    const HeapType heap = trial_heap_of(trial, handle);
    const ValueType type =
        trial_type(trial, trial->store->types.items[heap].definition->descriptor);
    const Object *const object = real_object(trial, handle);
    if (object == NULL) {
        return trial_read(trial, (Place){REGION_FIXED, type | TYPE_EXACT, handle, UINT64_MAX});
    }
    const Value descriptor = {object->descriptor, NO_TERM};
    return handle_is_constant(handle) ? value_from_constant(type, descriptor) : descriptor;
}

static Value test_descriptor(Trial *trial, ValueType named_type, const Value *operands) {
    require_object(trial, operands[1]);
    const Value has_type = test(trial, named_type, operands[0]);
    if (has_type.low == 0 || operands[0].low == 0) {
        return has_type;
    }
    journal_require(trial->journal, has_type, 1);
    const Value own = descriptor_of(trial, operands[0].low);
    return journal_derive(trial->journal, OP_I64_EQ, own, operands[1], own.low == operands[1].low);
}

// Fields and elements

typedef struct Field {
    Object *object;         // If it holds the value; then `place` has only the type and the index.
    const Object *original; // If it holds the value until the place is written.
    Place place;
} Field;

// What is immutable in a foreign object goes by its name alone, so that it stays the same when
// steering gives the object a sharper type.
static Field find_field(const Trial *trial, Handle handle, uint64_t index) {
    const DefinedType *const type =
        trial->store->types.items[trial_heap_of(trial, handle)].definition;
    const uint64_t declared = type->kind == KIND_ARRAY ? 0 : index;
    const bool is_mutable = type->is_mutable[declared];
    const Publication *const publication = trial_publication(trial, handle);
    Object *const object = real_object(trial, handle);
    Field field = {.place = {is_mutable ? REGION_HEAP : REGION_FIXED,
                             trial_type(trial, type->fields.items[declared]),
                             is_mutable ? handle : handle_number(handle), index}};
    store_charge_steps(trial->store, ACCESS_COST);
    if (!is_mutable || (handle_kind(handle) == HANDLE_OBJECT && publication == NULL)) {
        field.object = object;
    } else if (publication != NULL) {
        field.place.owner = handle_make(HANDLE_OBJECT, publication->name);
        field.original = publication->epoch == trial->state.epochs[REGION_HEAP] ? object : NULL;
    }
    return field;
}

static Cell *cell_over_original(Trial *trial, const Field *field) {
    return state_cell(&trial->state, scramble(state_key(&trial->state, field->place), 0),
                      object_get(field->original, (uint32_t)field->place.index));
}

// The interpreter's objects hold only bits. A stale entry does no harm: see journal.h.
static TermId *term_in_field(const Trial *trial, Handle handle, uint64_t index) {
    Journal *const journal = trial->journal;
    return &journal->field_terms[((uint64_t)handle_number(handle) * 11 + index) %
                                 COUNT_OF(journal->field_terms)];
}

static void remember_term(const Trial *trial, Handle handle, uint64_t index, Value value) {
    if (trial->journal != NULL) {
        *term_in_field(trial, handle, index) = journal_term_of(trial->journal, value);
    }
}

static Value read_field(Trial *trial, Handle handle, uint64_t index) {
    const Field field = find_field(trial, handle, index);
    if (field.object != NULL) {
        Value value = object_get(field.object, (uint32_t)index);
        if (trial->journal != NULL && field.place.type != TYPE_V128) {
            value.high = *term_in_field(trial, handle, index);
        }
        return handle_is_constant(handle) ? value_from_constant(field.place.type, value) : value;
    }
    return field.original != NULL ? cell_over_original(trial, &field)->value
                                  : trial_read(trial, field.place);
}

static void write_field(Trial *trial, Handle handle, uint64_t index, Value value) {
    const Field field = find_field(trial, handle, index);
    const ValueType type = field.place.type;
    if (type == TYPE_I8 || type == TYPE_I16) {
        value.low &= low_bits(type == TYPE_I8 ? 8 : 16);
    }
    if (field.object != NULL) {
        object_set(field.object, index, type, value);
        remember_term(trial, handle, index, value);
    } else if (field.original != NULL) {
        state_write(&trial->state, cell_over_original(trial, &field), field.place, value);
    } else {
        trial_write(trial, field.place, value);
    }
}

// A foreign array is usually longer than any index that the world draws.
static Value length_of(Trial *trial, Value array) {
    const Object *const object = real_object(trial, require_object(trial, array));
    if (object != NULL) {
        return (Value){object->length, NO_TERM};
    }
    const Value drawn =
        trial_read(trial, (Place){REGION_FIXED, TYPE_I32, handle_number(array.low), UINT64_MAX});
    return journal_derive(trial->journal, OP_I32_XOR, drawn, (Value){LONG_ARRAY, NO_TERM},
                          drawn.low ^ LONG_ARRAY);
}

static void check_elements(Trial *trial, Value array, Value start, Value count) {
    Journal *const journal = trial->journal;
    const Value length = length_of(trial, array);
    const Value end = journal_derive(journal, OP_I64_ADD, start, count, start.low + count.low);
    const Value fits = journal_derive(journal, OP_I64_LE_U, end, length, end.low <= length.low);
    if (fits.low == 0) {
        trial_stumble(trial, OUTCOME_TRAP, "out of bounds", (Demand){fits, 1, false});
    }
    journal_require(journal, fits, 1);
}

static void note_access(const Trial *trial, const Instruction *instruction, Value object,
                        bool is_write) {
    trial_note_access(trial, (Access){object, instruction->second, .is_write = is_write});
}

static Value get(Trial *trial, const Instruction *instruction, const Value *operands,
                 bool is_signed) {
    const DefinedType *const type = &trial->instance.module->types.items[instruction->index];
    const bool is_array = type->kind == KIND_ARRAY;
    note_access(trial, instruction, operands[0], false);
    if (is_array) {
        check_elements(trial, operands[0], operands[1], (Value){1, NO_TERM});
    }
    const Value value = read_field(trial, require_object(trial, operands[0]),
                                   is_array ? operands[1].low : instruction->second);
    if (!is_signed) {
        return value;
    }
    const bool is_byte = type->fields.items[instruction->second] == TYPE_I8;
    return journal_derive(trial->journal, is_byte ? OP_I32_EXTEND8_S : OP_I32_EXTEND16_S, value,
                          (Value){0, NO_TERM}, (uint32_t)sign_extend(value.low, is_byte ? 8 : 16));
}

static void fill(Trial *trial, const Value *operands, Value count) {
    trial_require_small(trial, count);
    check_elements(trial, operands[0], operands[1], count);
    for (uint64_t i = 0; i < count.low; i++) {
        write_field(trial, operands[0].low, operands[1].low + i, operands[2]);
    }
}

// The ranges may overlap, so a copy upwards starts from the end.
static void copy(Trial *trial, const Value *operands) {
    const uint64_t count = operands[4].low;
    trial_require_small(trial, operands[4]);
    check_elements(trial, operands[0], operands[1], operands[4]);
    check_elements(trial, operands[2], operands[3], operands[4]);
    for (uint64_t done = 0; done < count; done++) {
        const uint64_t i = operands[1].low > operands[3].low ? count - 1 - done : done;
        write_field(trial, operands[0].low, operands[1].low + i,
                    read_field(trial, operands[2].low, operands[3].low + i));
    }
}

static void create(Trial *trial, const Instruction *instruction, Value *operands) {
    const Opcode opcode = instruction->opcode;
    if (opcode == OP_ARRAY_NEW || opcode == OP_ARRAY_NEW_DEFAULT || opcode == OP_ARRAY_NEW_DATA) {
        trial_require_small(trial, operands[opcode != OP_ARRAY_NEW_DEFAULT]);
    }
    if (opcode == OP_ARRAY_NEW_DATA &&
        operands[0].low > trial->instance.data[instruction->second].size) {
        trial_stumble(trial, OUTCOME_TRAP, "out of bounds", (Demand){operands[0], 0, false});
    }
    if (opcode_takes_descriptor(opcode)) {
        const TypeList fields = trial->instance.module->types.items[instruction->index].fields;
        require_object(trial, operands[opcode_lists_fields(opcode) ? fields.count : 0]);
    }
    const Value first = operands[0];
    heap_execute(&trial->instance, instruction, operands);
    if (opcode_lists_fields(opcode) || opcode == OP_ARRAY_NEW_FIXED) {
        for (uint32_t i = 0; i < store_object(trial->store, operands[0].low)->length; i++) {
            remember_term(trial, operands[0].low, i, i == 0 ? first : operands[i]);
        }
    }
    operands[0].high = NO_TERM;
}

void trial_use_heap(Trial *trial, const Instruction *instruction, Value *operands) {
    switch (instruction->opcode) {
    case OP_REF_AS_NON_NULL:
        require_object(trial, operands[0]);
        break;
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        operands[0] = test(trial, instruction->named_type, operands[0]);
        break;
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        require_success(trial, test(trial, instruction->named_type, operands[0]));
        break;
    case OP_REF_CAST_DESC_EQ:
    case OP_REF_CAST_DESC_EQ_NULL:
        require_success(trial, test_descriptor(trial, instruction->named_type, operands));
        break;
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        operands[1] = test_descriptor(trial, instruction->cast.target, operands);
        break;
    case OP_REF_GET_DESC:
        operands[0] = descriptor_of(trial, require_object(trial, operands[0]));
        break;
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_U:
    case OP_ARRAY_GET:
    case OP_ARRAY_GET_U:
        operands[0] = get(trial, instruction, operands, false);
        break;
    case OP_STRUCT_GET_S:
    case OP_ARRAY_GET_S:
        operands[0] = get(trial, instruction, operands, true);
        break;
    case OP_STRUCT_SET:
        note_access(trial, instruction, operands[0], true);
        write_field(trial, require_object(trial, operands[0]), instruction->second, operands[1]);
        break;
    case OP_ARRAY_SET:
        note_access(trial, instruction, operands[0], true);
        fill(trial, operands, (Value){1, NO_TERM});
        break;
    case OP_ARRAY_FILL:
        fill(trial, operands, operands[3]);
        break;
    case OP_ARRAY_COPY:
        copy(trial, operands);
        break;
    case OP_ARRAY_LEN:
        operands[0] = length_of(trial, operands[0]);
        break;
    case OP_ARRAY_NEW_ELEM:
    case OP_ARRAY_INIT_DATA:
    case OP_ARRAY_INIT_ELEM:
        store_stop(trial->store, OUTCOME_UNKNOWN, "a segment");
    default: // The instructions on i31 touch no object either.
        create(trial, instruction, operands);
    }
}
