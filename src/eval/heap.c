#include "eval/heap.h"

#include "eval/memory.h"
#include "support/bits.h"

static uint32_t field_size(ValueType type) {
    return type_is_reference(type) ? sizeof(uint64_t) : storage_size(type);
}

static uint8_t *cell(Object *object, uint64_t index) {
    return &object->cells[index * object->cell_size];
}

Value object_get(const Object *object, uint32_t index) {
    const uint8_t *const bytes = &object->cells[(size_t)index * object->cell_size];
    if (object->cell_size < 8) {
        return (Value){bytes_load(bytes, object->cell_size), 0};
    }
    return (Value){bytes_load(bytes, 8), object->cell_size == 8 ? 0 : bytes_load(bytes + 8, 8)};
}

void object_set(Object *object, uint64_t index, ValueType type, Value value) {
    uint8_t *const bytes = cell(object, index);
    if (type == TYPE_V128) {
        bytes_store(bytes + 8, 8, value.high);
    }
    const uint32_t size = field_size(type);
    if (size < 8) {
        bytes_store(bytes, size, value.low);
    } else {
        bytes_store(bytes, 8, value.low);
    }
}

// With every cell zero.
static Object *object_allocate(Store *store, StoreTypeId type, TypeList fields, uint64_t length) {
    uint32_t cell_size = 1;
    for (uint32_t i = 0; i < fields.count; i++) {
        cell_size = max_u32(cell_size, field_size(fields.items[i]));
    }
    const uint64_t size = sizeof(Object) + length * cell_size;
    store_charge_bytes(store, size + 2 * sizeof(Object *));
    Object *const object = arena_allocate_filled(store->arena, (size_t)size, 1, 0);
    object->type = type;
    object->length = (uint32_t)length;
    object->cell_size = cell_size;
    return object;
}

static Handle object_publish(Store *store, Object *object) {
    VECTOR_PUSH(store->arena, store->objects, object);
    return handle_make(HANDLE_OBJECT, store->objects.count - 1);
}

static void set_fields(Object *object, TypeList fields, const Value *values) {
    for (uint32_t i = 0; i < fields.count; i++) {
        object_set(object, i, fields.items[i], values[i]);
    }
}

Handle exception_create(Store *store, const TagInstance *tag, const Value *payload) {
    Object *const exception = object_allocate(store, NO_INDEX, tag->payload, tag->payload.count);
    exception->tag = tag;
    set_fields(exception, tag->payload, payload);
    return object_publish(store, exception);
}

Handle continuation_create(Store *store, StoreTypeId type, Continuation *continuation) {
    Object *const object = object_allocate(store, type, (TypeList){NULL, 0}, 0);
    object->continuation = continuation;
    return object_publish(store, object);
}

// Ahead of time, an import may yet turn out to have any subtype of its type.
static bool function_has_type(Store *store, const FunctionInstance *function, ValueType type) {
    store_charge_steps(store, function->signature->depth);
    const bool has_type = store_value_is_subtype(store, type_exactly(function->type), type);
    if (store->is_ahead_of_time && function->import != NULL && (!has_type || type_is_exact(type)) &&
        store_is_subtype(store, type_heap(type), function->type)) {
        store_stop(store, OUTCOME_UNKNOWN, "cast of an imported function");
    }
    return has_type;
}

bool handle_has_type(Store *store, Handle handle, ValueType type) {
    const HeapType heap = type_heap(type);
    if (handle == 0) {
        return type_is_nullable(type);
    }
    if (heap == HEAP_ANY || heap == HEAP_EXTERN || heap == HEAP_FUNC || heap == HEAP_EXN) {
        return true;
    }
    switch (handle_kind(handle)) {
    case HANDLE_I31:
        return heap == HEAP_I31 || heap == HEAP_EQ;
    case HANDLE_STRING:
        return heap == HEAP_STRING;
    case HANDLE_FUNCTION:
        return heap_is_defined(heap) &&
               function_has_type(store, store_function(store, handle), type);
    case HANDLE_OBJECT: {
        const StoreTypeId actual = store_object(store, handle)->type;
        if (actual == NO_INDEX) {
            return false;
        }
        store_charge_steps(store, store->types.items[actual].definition->depth);
        return store_value_is_subtype(store, type_exactly(actual), type);
    }
    default:
        return false;
    }
}

// One instruction on a struct or an array, whose first immediate is the type.
typedef struct Access {
    Store *store;
    const Instance *instance;
    const Instruction *instruction;
    const DefinedType *type;
    const Value *operands;
} Access;

static Object *operand_object(const Access *access, uint32_t operand) {
    const Handle handle = access->operands[operand].low;
    store_trap_if(access->store, handle == 0,
                  access->type->kind == KIND_STRUCT ? "null structure reference"
                                                    : "null array reference");
    return store_object(access->store, handle);
}

static void check_elements(const Access *access, const Object *array, uint64_t start,
                           uint64_t count) {
    store_check_range(access->store, start, count, array->length, "out of bounds array access");
    store_charge_steps(access->store, count * 2);
}

static void fill(const Access *access, Object *array, uint64_t start, Value value, uint64_t count) {
    check_elements(access, array, start, count);
    for (uint64_t i = 0; i < count; i++) {
        object_set(array, start + i, access->type->fields.items[0], value);
    }
}

static bool reads_data(const Access *access) {
    return instruction_table[access->instruction->opcode].spaces[1] == SPACE_DATA;
}

static void check_segment(const Access *access, uint64_t from, uint64_t count) {
    const uint64_t segment = access->instruction->second;
    if (reads_data(access)) {
        store_check_range(access->store, from, count * field_size(access->type->fields.items[0]),
                          access->instance->data[segment].size, "out of bounds memory access");
    } else {
        store_check_range(access->store, from, count, access->instance->elements[segment].count,
                          "out of bounds table access");
    }
}

static void copy_segment(const Access *access, Object *array, uint64_t to, uint64_t from,
                         uint64_t count) {
    const uint64_t segment = access->instruction->second;
    check_elements(access, array, to, count);
    check_segment(access, from, count);
    if (count != 0 && reads_data(access)) {
        memcpy(cell(array, to), access->instance->data[segment].data + from,
               (size_t)count * array->cell_size);
        return;
    }
    for (uint64_t i = 0; i < count; i++) {
        bytes_store(cell(array, to + i), 8, access->instance->elements[segment].items[from + i]);
    }
}

static void copy_elements(const Access *access) {
    const Value *const operands = access->operands;
    Object *const target = operand_object(access, 0);
    Object *const source = operand_object(access, 2);
    check_elements(access, target, operands[1].low, operands[4].low);
    check_elements(access, source, operands[3].low, operands[4].low);
    memmove(cell(target, operands[1].low), cell(source, operands[3].low),
            (size_t)operands[4].low * target->cell_size);
}

static void remember_original(Store *store, const DefinedType *type, Object *object) {
    for (uint32_t i = 0; i < type->fields.count; i++) {
        if (type->is_mutable[i] && !type_is_defaultable(type->fields.items[i])) {
            const size_t size = sizeof(Object) + (size_t)object->cell_size *
                                                     min_u32(object->length, type->fields.count);
            store_charge_bytes(store, size);
            object->original = arena_copy(store->arena, object, size);
            return;
        }
    }
}

static uint64_t length_to_create(const Access *access) {
    switch (access->instruction->opcode) {
    case OP_STRUCT_NEW:
    case OP_STRUCT_NEW_DEFAULT:
    case OP_STRUCT_NEW_DESC:
    case OP_STRUCT_NEW_DEFAULT_DESC:
        return access->type->fields.count;
    case OP_ARRAY_NEW_DEFAULT:
        return access->operands[0].low;
    case OP_ARRAY_NEW_FIXED:
        return access->instruction->second;
    case OP_ARRAY_NEW:
        return access->operands[1].low;
    default:
        check_segment(access, access->operands[0].low, access->operands[1].low);
        if (access->store->is_ahead_of_time && !access->type->is_mutable[0] &&
            access->operands[1].low > LONGEST_FIXED_ARRAY) {
            store_stop(access->store, OUTCOME_UNKNOWN,
                       "immutable array too long for an initializer");
        }
        return access->operands[1].low;
    }
}

static Handle require_descriptor(Store *store, Value operand) {
    store_trap_if(store, operand.low == 0, "null descriptor reference");
    return operand.low;
}

static Handle create(const Access *access) {
    const Opcode opcode = access->instruction->opcode;
    const TypeList fields = access->type->fields;
    const uint64_t length = length_to_create(access);
    Object *const object = object_allocate(
        access->store, access->instance->types[access->instruction->index], fields, length);
    if (opcode_takes_descriptor(opcode)) {
        object->descriptor = require_descriptor(
            access->store, access->operands[opcode_lists_fields(opcode) ? fields.count : 0]);
    }
    if (opcode_lists_fields(opcode)) {
        set_fields(object, fields, access->operands);
    } else if (opcode == OP_ARRAY_NEW) {
        fill(access, object, 0, access->operands[0], length);
    } else if (opcode == OP_ARRAY_NEW_FIXED) {
        for (uint64_t i = 0; i < length; i++) {
            object_set(object, i, fields.items[0], access->operands[i]);
        }
    } else if (opcode == OP_ARRAY_NEW_DATA || opcode == OP_ARRAY_NEW_ELEM) {
        copy_segment(access, object, 0, access->operands[0].low, length);
    }
    if (access->store->is_ahead_of_time) {
        remember_original(access->store, access->type, object);
    }
    return object_publish(access->store, object);
}

static Value get(const Access *access, bool is_signed) {
    const Object *const object = operand_object(access, 0);
    uint32_t index = (uint32_t)access->instruction->second;
    const ValueType type = access->type->fields.items[index];
    if (access->type->kind == KIND_ARRAY) {
        index = (uint32_t)access->operands[1].low;
        check_elements(access, object, index, 1);
    }
    const Value value = object_get(object, index);
    return is_signed ? (Value){(uint32_t)sign_extend(value.low, field_size(type) * 8), 0} : value;
}

static void access_object(const Instance *instance, const Instruction *instruction,
                          Value *operands) {
    const DefinedType *const type = &instance->module->types.items[instruction->index];
    const Access access = {instance->store, instance, instruction, type, operands};
    switch (instruction->opcode) {
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_U:
    case OP_ARRAY_GET:
    case OP_ARRAY_GET_U:
        operands[0] = get(&access, false);
        break;
    case OP_STRUCT_GET_S:
    case OP_ARRAY_GET_S:
        operands[0] = get(&access, true);
        break;
    case OP_STRUCT_SET:
        object_set(operand_object(&access, 0), instruction->second,
                   type->fields.items[instruction->second], operands[1]);
        break;
    case OP_ARRAY_SET:
        fill(&access, operand_object(&access, 0), operands[1].low, operands[2], 1);
        break;
    case OP_ARRAY_FILL:
        fill(&access, operand_object(&access, 0), operands[1].low, operands[2], operands[3].low);
        break;
    case OP_ARRAY_COPY:
        copy_elements(&access);
        break;
    case OP_ARRAY_INIT_DATA:
    case OP_ARRAY_INIT_ELEM:
        copy_segment(&access, operand_object(&access, 0), operands[1].low, operands[2].low,
                     operands[3].low);
        break;
    default:
        operands[0].low = create(&access);
    }
}

static bool passes_cast(const Instance *instance, const Instruction *instruction, Handle handle) {
    return handle_has_type(instance->store, handle,
                           type_in_store(instance->types, instruction->named_type));
}

static bool has_descriptor(Store *store, const Value *operands, ValueType type) {
    const Handle descriptor = require_descriptor(store, operands[1]);
    const Handle handle = operands[0].low;
    return handle_kind(handle) == HANDLE_OBJECT
               ? store_object(store, handle)->descriptor == descriptor
               : handle == 0 && type_is_nullable(type);
}

void heap_execute(Instance *instance, const Instruction *instruction, Value *operands) {
    Store *const store = instance->store;
    uint64_t *const top = &operands[0].low;
    switch (instruction->opcode) {
    case OP_REF_AS_NON_NULL:
        store_trap_if(store, *top == 0, "null reference");
        break;
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        *top = passes_cast(instance, instruction, *top);
        break;
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        store_trap_if(store, !passes_cast(instance, instruction, *top), "cast failure");
        break;
    case OP_REF_CAST_DESC_EQ:
    case OP_REF_CAST_DESC_EQ_NULL:
        store_trap_if(store, !has_descriptor(store, operands, instruction->named_type),
                      "descriptor cast failure");
        break;
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        operands[1].low = has_descriptor(store, operands, instruction->cast.target);
        break;
    case OP_REF_GET_DESC:
        store_trap_if(store, *top == 0, "null reference");
        *top = store_object(store, *top)->descriptor;
        break;
    case OP_REF_I31:
        *top = handle_make(HANDLE_I31, (uint32_t)(*top & low_bits(31)));
        break;
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        store_trap_if(store, *top == 0, "null i31 reference");
        *top = (uint32_t)sign_extend(handle_number(*top),
                                     instruction->opcode == OP_I31_GET_S ? 31 : 32);
        break;
    case OP_ARRAY_LEN:
        store_trap_if(store, *top == 0, "null array reference");
        *top = store_object(store, *top)->length;
        break;
    default:
        access_object(instance, instruction, operands);
    }
}
