#include "wasm/signature.h"

#include "wasm/subtyping.h"

static inline void take(Signature *signature, ValueType type) {
    signature->tail[signature->tail_count++] = type;
}

static inline void take_three(Signature *signature, ValueType a, ValueType b, ValueType c) {
    take(signature, a);
    take(signature, b);
    take(signature, c);
}

static inline void give(Signature *signature, ValueType type) {
    signature->own_results[signature->results.count++] = type;
}

static inline void call(Signature *signature, const DefinedType *callee) {
    signature->list = callee->parameters;
    signature->results = callee->results;
}

static ValueType memory_address(const Module *module, uint64_t memory) {
    return module->memories.items[memory].limits.address_type;
}

static ValueType table_address(const Module *module, uint64_t table) {
    return module->tables.items[table].limits.address_type;
}

// The length must fit both sides.
static void take_copy(Signature *signature, ValueType destination, ValueType source) {
    take_three(signature, destination, source, destination == source ? source : TYPE_I32);
}

static void table_signature(const Module *module, const Instruction *instruction,
                            Signature *signature) {
    const Table *const table = &module->tables.items[instruction->index];
    const ValueType address = table->limits.address_type;
    switch (instruction->opcode) {
    case OP_TABLE_GET:
        take(signature, address);
        give(signature, table->element_type);
        break;
    case OP_TABLE_SET:
        take(signature, address);
        take(signature, table->element_type);
        break;
    case OP_TABLE_COPY:
        take_copy(signature, address, table_address(module, instruction->second));
        break;
    case OP_TABLE_GROW:
        take(signature, table->element_type);
        take(signature, address);
        give(signature, address);
        break;
    case OP_TABLE_SIZE:
        give(signature, address);
        break;
    default: // table.fill
        take_three(signature, address, table->element_type, address);
        break;
    }
}

// For the instructions whose first immediate is a struct or an array type.
static void aggregate_signature(const Module *module, const Instruction *instruction, ValueType top,
                                Signature *signature) {
    const TypeList fields = module->types.items[instruction->index].fields;
    const ValueType object = type_reference(instruction->index, true);
    switch (instruction->opcode) {
    case OP_STRUCT_NEW:
        signature->list = fields;
        break;
    case OP_STRUCT_NEW_DESC:
        signature->list = fields;
        // fall through
    case OP_STRUCT_NEW_DEFAULT_DESC:
        take(signature, descriptor_operand(module, object | TYPE_EXACT));
        break;
    case OP_REF_GET_DESC: {
        const ValueType exact = type_is_subtype(module, top, object | TYPE_EXACT) ? TYPE_EXACT : 0;
        take(signature, object | exact);
        give(signature, module->types.items[instruction->index].descriptor | exact);
        break;
    }
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_S:
    case OP_STRUCT_GET_U:
        take(signature, object);
        give(signature, type_unpacked(fields.items[instruction->second]));
        break;
    case OP_STRUCT_SET:
        take(signature, object);
        take(signature, type_unpacked(fields.items[instruction->second]));
        break;
    case OP_ARRAY_NEW:
        take(signature, type_unpacked(fields.items[0]));
        take(signature, TYPE_I32);
        break;
    case OP_ARRAY_NEW_DEFAULT:
        take(signature, TYPE_I32);
        break;
    case OP_ARRAY_NEW_FIXED:
        signature->repeat_count = (uint32_t)instruction->second;
        signature->repeated = type_unpacked(fields.items[0]);
        break;
    case OP_ARRAY_NEW_DATA:
    case OP_ARRAY_NEW_ELEM:
        take(signature, TYPE_I32);
        take(signature, TYPE_I32);
        break;
    case OP_ARRAY_GET:
    case OP_ARRAY_GET_S:
    case OP_ARRAY_GET_U:
        take(signature, object);
        take(signature, TYPE_I32);
        give(signature, type_unpacked(fields.items[0]));
        break;
    case OP_ARRAY_SET:
        take_three(signature, object, TYPE_I32, type_unpacked(fields.items[0]));
        break;
    case OP_ARRAY_FILL:
        take_three(signature, object, TYPE_I32, type_unpacked(fields.items[0]));
        take(signature, TYPE_I32);
        break;
    case OP_ARRAY_COPY:
        take(signature, object);
        take(signature, TYPE_I32);
        take_three(signature, type_reference((TypeId)instruction->second, true), TYPE_I32,
                   TYPE_I32);
        break;
    case OP_ARRAY_INIT_DATA:
    case OP_ARRAY_INIT_ELEM:
        take(signature, object);
        take_three(signature, TYPE_I32, TYPE_I32, TYPE_I32);
        break;
    default:
        break;
    }
    if ((instruction_table[instruction->opcode].traits & ALLOCATES) != 0) {
        give(signature, module_instance_type(module, instruction->index));
    }
}

static void continuation_signature(const Module *module, const Instruction *instruction,
                                   Signature *signature) {
    const TypeId type = instruction->index;
    if (instruction->opcode == OP_SUSPEND) {
        call(signature, module_tag_type(module, instruction->index));
        return;
    }
    if (instruction->opcode == OP_CONT_NEW) {
        take(signature, module->types.items[type].fields.items[0] | TYPE_NULLABLE);
        give(signature, type_reference(type, false));
        return;
    }
    call(signature, module_continuation_signature(module, type));
    switch (instruction->opcode) {
    case OP_CONT_BIND: {
        const TypeId bound = (TypeId)instruction->second;
        signature->list.count -= module_continuation_signature(module, bound)->parameters.count;
        signature->results = (TypeList){signature->own_results, 0};
        give(signature, type_reference(bound, false));
        break;
    }
    case OP_RESUME_THROW:
        signature->list = module_tag_payload(module, instruction->resume.tag);
        break;
    case OP_RESUME_THROW_REF:
        signature->list.count = 0;
        take(signature, TYPE_EXNREF);
        break;
    case OP_SWITCH: { // The last parameter is the continuation that it leaves.
        const ValueType left = signature->list.items[--signature->list.count];
        signature->results = module_continuation_signature(module, type_heap(left))->parameters;
        break;
    }
    default:
        break;
    }
    take(signature, type_reference(type, true));
}

static void reference_signature(const Module *module, const Instruction *instruction, ValueType top,
                                Signature *signature) {
    const ValueType operand = type_is_reference(top) ? top : type_reference(HEAP_BOTTOM, true);
    switch (instruction->opcode) {
    case OP_THROW_REF:
        take(signature, TYPE_EXNREF);
        break;
    case OP_REF_NULL:
        give(signature, instruction->named_type);
        break;
    case OP_REF_IS_NULL:
        take(signature, operand);
        give(signature, TYPE_I32);
        break;
    case OP_REF_FUNC:
        give(signature, module_function_reference(module, instruction->index));
        break;
    case OP_REF_EQ:
        take(signature, type_reference(HEAP_EQ, true));
        take(signature, type_reference(HEAP_EQ, true));
        give(signature, TYPE_I32);
        break;
    case OP_REF_AS_NON_NULL:
        take(signature, operand);
        give(signature, type_as_non_null(operand));
        break;
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        take(signature, type_reference(heap_top(module, type_heap(instruction->named_type)), true));
        give(signature, TYPE_I32);
        break;
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
    case OP_REF_CAST_DESC_EQ:
    case OP_REF_CAST_DESC_EQ_NULL:
        take(signature, type_reference(heap_top(module, type_heap(instruction->named_type)), true));
        if (opcode_takes_descriptor(instruction->opcode)) {
            take(signature, descriptor_operand(module, instruction->named_type));
        }
        give(signature, instruction->named_type);
        break;
    case OP_ANY_CONVERT_EXTERN:
        take(signature, TYPE_EXTERNREF);
        give(signature, type_reference(HEAP_ANY, type_is_nullable(top)));
        break;
    case OP_EXTERN_CONVERT_ANY:
        take(signature, type_reference(HEAP_ANY, true));
        give(signature, type_reference(HEAP_EXTERN, type_is_nullable(top)));
        break;
    case OP_REF_I31:
        take(signature, TYPE_I32);
        give(signature, type_reference(HEAP_I31, false));
        break;
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        take(signature, type_reference(HEAP_I31, true));
        give(signature, TYPE_I32);
        break;
    case OP_ARRAY_LEN:
        take(signature, type_reference(HEAP_ARRAY, true));
        give(signature, TYPE_I32);
        break;
    default:
        break;
    }
}

static ValueType lettered_type(const Module *module, char letter) {
    if (letter == 'b' || letter == 'w') {
        const TypeId array = module_find_string_array(module, letter == 'b' ? TYPE_I8 : TYPE_I16);
        return type_reference(array != NO_INDEX ? array : HEAP_NONE, true);
    }
    if (letter == 's') {
        return type_as_non_null(TYPE_STRINGREF);
    }
    return letter == 'e' ? TYPE_EXTERNREF : TYPE_I32;
}

// The result and then the operands, a letter each: i32, externref, a string that is not null, and
// arrays of bytes and of 16-bit words.
static void string_signature(const Module *module, Opcode opcode, Signature *signature) {
#define ROW(name) [OP_STRING_##name - OP_STRING_CONST]
    static const char *const letters[] = {ROW(CONST) = "s",
                                          ROW(MEASURE_UTF8) = "ie",
                                          ROW(MEASURE_WTF16) = "ie",
                                          ROW(CONCAT) = "see",
                                          ROW(EQ) = "iee",
                                          ROW(TEST) = "ie",
                                          ROW(LENGTH) = "ie",
                                          ROW(GET_CODEUNIT) = "iei",
                                          ROW(SLICE) = "seii",
                                          ROW(COMPARE) = "iee",
                                          ROW(FROM_CODE_POINT) = "si",
                                          ROW(NEW_WTF16) = "swii",
                                          ROW(ENCODE_WTF16) = "iewi",
                                          ROW(NEW_UTF8) = "sbii",
                                          ROW(ENCODE_UTF8) = "iebi"};
#undef ROW
    const char *letter = letters[opcode - OP_STRING_CONST];
    give(signature, lettered_type(module, *letter));
    while (*++letter != '\0') {
        take(signature, lettered_type(module, *letter));
    }
}

static void derived_signature(const Module *module, const Instruction *instruction, ValueType top,
                              Signature *signature) {
    const uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OP_CALL:
    case OP_RETURN_CALL:
        call(signature, module_function_type(module, index));
        break;
    case OP_CALL_INDIRECT:
    case OP_RETURN_CALL_INDIRECT:
        call(signature, &module->types.items[index]);
        take(signature, table_address(module, instruction->second));
        break;
    case OP_CALL_REF:
    case OP_RETURN_CALL_REF:
        call(signature, &module->types.items[index]);
        take(signature, type_reference(index, true));
        break;
    case OP_STRING_AS_WTF16:
        take(signature, TYPE_EXTERNREF);
        give(signature,
             type_reference(type_is_reference(top) ? type_heap(top) : HEAP_STRING, false));
        break;
    case OP_THROW:
        signature->list = module_tag_payload(module, index);
        break;
    case OP_SELECT_TYPED:
        take_three(signature, instruction->named_type, instruction->named_type, TYPE_I32);
        give(signature, instruction->named_type);
        break;
    case OP_GLOBAL_GET:
        give(signature, module->globals.items[index].type);
        break;
    case OP_GLOBAL_SET:
        take(signature, module->globals.items[index].type);
        break;
    case OP_TABLE_INIT:
        take_three(signature, table_address(module, instruction->second), TYPE_I32, TYPE_I32);
        break;
    case OP_MEMORY_SIZE:
        give(signature, memory_address(module, index));
        break;
    case OP_MEMORY_GROW:
        take(signature, memory_address(module, index));
        give(signature, memory_address(module, index));
        break;
    case OP_MEMORY_INIT:
        take_three(signature, memory_address(module, instruction->second), TYPE_I32, TYPE_I32);
        break;
    case OP_MEMORY_COPY:
        take_copy(signature, memory_address(module, index),
                  memory_address(module, instruction->second));
        break;
    case OP_MEMORY_FILL:
        take_three(signature, memory_address(module, index), TYPE_I32,
                   memory_address(module, index));
        break;
    case OP_I64_ADD128:
    case OP_I64_SUB128:
        take(signature, TYPE_I64);
        take(signature, TYPE_I64);
        // fall through
    case OP_I64_MUL_WIDE_S:
    case OP_I64_MUL_WIDE_U:
        take(signature, TYPE_I64);
        take(signature, TYPE_I64);
        give(signature, TYPE_I64);
        give(signature, TYPE_I64);
        break;
    default:
        if (instruction_table[instruction->opcode].features == FEATURE_STACK_SWITCHING) {
            continuation_signature(module, instruction, signature);
        } else if (instruction_names(instruction->opcode, SPACE_TYPE)) {
            aggregate_signature(module, instruction, top, signature);
        } else if (instruction_names(instruction->opcode, SPACE_TABLE)) {
            table_signature(module, instruction, signature);
        } else if (instruction_table[instruction->opcode].features == FEATURE_STRINGS) {
            string_signature(module, instruction->opcode, signature);
        } else {
            reference_signature(module, instruction, top, signature);
        }
        break;
    }
}

void instruction_signature(const Module *module, const Instruction *instruction, ValueType top,
                           Signature *signature) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    signature->list = (TypeList){NULL, 0};
    signature->repeat_count = 0;
    signature->repeated = TYPE_NONE;
    if (info->result == TYPE_DERIVED) {
        signature->tail_count = 0;
        signature->results = (TypeList){signature->own_results, 0};
        derived_signature(module, instruction, top, signature);
        return;
    }
    signature->tail_count = info->operand_count;
    signature->tail[0] = info->operands[0] == TYPE_ADDRESS
                             ? memory_address(module, instruction->access.memory)
                             : info->operands[0];
    signature->tail[1] = info->operands[1];
    signature->tail[2] = info->operands[2];
    signature->own_results[0] = info->result;
    signature->results = (TypeList){signature->own_results, info->result != TYPE_NONE};
}
