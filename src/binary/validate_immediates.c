// The checks that need no operand stack: features, types, and what immediates name.
#include <inttypes.h>
#include <stdio.h>

#include "binary/decode.h"
#include "binary/format.h"
#include "binary/validator.h"
#include "wasm/leb128.h"
#include "wasm/limits.h"
#include "wasm/subtyping.h"

void validator_use_new(Validator *validator, FeatureSet features, const char *user) {
    const FeatureSet refused = features & FEATURES_ALL & ~validator->validation->accepted;
    if (refused != 0) {
        VALIDATOR_FAIL(validator, "%s needs the %s feature, which is disabled", user,
                       feature_name(refused));
    }
    validator->used |= features;
}

void validator_relax(Validator *validator, FeatureSet feature, const char *complaint) {
    // What other bodies use depends on the order in which the workers reach them.
    const FeatureSet used = validator->frames.count == 0 ? validator->used : FEATURE_MVP;
    if (((validator->validation->announced | used) & feature) == 0) {
        VALIDATOR_FAIL(validator, "%s; that needs --enable-%s", complaint, feature_name(feature));
    }
    validator_use(validator, feature, complaint);
}

void check_id(const Validator *validator, Space space, uint64_t id) {
    if (id >= module_entity_count(validator->module, space)) {
        VALIDATOR_FAIL(validator, "unknown %s %" PRIu64, space_name(space), id);
    }
}

void check_value_type(Validator *validator, ValueType type) {
    if (!type_is_reference(type)) {
        validator_use(validator, type == TYPE_V128 ? FEATURE_SIMD : FEATURE_MVP, "the type v128");
        return;
    }
    const HeapType heap = type_heap(type);
    FeatureSet features = FEATURE_REFERENCE_TYPES | (heap == HEAP_STRING ? FEATURE_STRINGS : 0);
    if (heap_is_defined(heap)) {
        check_id(validator, SPACE_TYPE, heap);
    }
    features |= type_is_exact(type) ? FEATURE_CUSTOM_DESCRIPTORS : 0;
    features |= heap == HEAP_CONT || heap == HEAP_NOCONT ? FEATURE_STACK_SWITCHING : 0;
    const bool is_exception = heap == HEAP_EXN || heap == HEAP_NOEXN;
    if (is_exception) {
        features |= FEATURE_EXCEPTION_HANDLING | USES_EXNREF;
    }
    if (!type_is_nullable(type) || !(is_exception || heap == HEAP_FUNC || heap == HEAP_EXTERN)) {
        features |= FEATURE_GC;
    }
    validator_use(validator, features, "this reference type");
}

const DefinedType *check_defined_type(const Validator *validator, TypeId id, TypeKind kind) {
    static const char *const kinds[] = {"a function", "a struct", "an array", "a continuation"};
    check_id(validator, SPACE_TYPE, id);
    const DefinedType *const type = &validator->module->types.items[id];
    if (type->kind != kind) {
        VALIDATOR_FAIL(validator, "type mismatch: type %" PRIu32 " is %s type, not %s type", id,
                       kinds[type->kind], kinds[kind]);
    }
    return type;
}

typedef struct TypeText {
    char text[40];
} TypeText;

static TypeText describe_type(ValueType type) {
    static const char *const plain[] = {"nothing", "i32", "i64", "f32",    "f64",
                                        "v128",    "i8",  "i16", "a value"};
    const HeapType heap = type_heap(type);
    const char *const null = type_is_nullable(type) ? "null " : "";
    TypeText result;
    if (!type_is_reference(type) || heap == HEAP_BOTTOM) {
        snprintf(result.text, sizeof result.text, "%s",
                 type_is_reference(type) ? "a reference" : plain[type]);
    } else if (heap_is_defined(heap)) {
        snprintf(result.text, sizeof result.text,
                 type_is_exact(type) ? "(ref %s(exact %" PRIu32 "))" : "(ref %s%" PRIu32 ")", null,
                 heap);
    } else {
        snprintf(result.text, sizeof result.text, "(ref %s%s)", null, heap_name(heap));
    }
    return result;
}

void check_subtype(const Validator *validator, ValueType found, ValueType expected,
                   const char *user) {
    if (!type_is_subtype(validator->module, found, expected)) {
        const TypeText expected_text = describe_type(expected);
        const TypeText found_text =
            describe_type(type_is_exact(expected) ? found : found & ~(ValueType)TYPE_EXACT);
        VALIDATOR_FAIL(validator, "type mismatch: %s expects %s but found %s", user,
                       expected_text.text, found_text.text);
    }
    if (validator->subtypings != NULL) {
        note_subtyping(validator, found, expected);
    }
}

// Returns the place after it.
static const uint8_t *note_heap_type(Validator *validator, const uint8_t *at, ValueType type) {
    check_value_type(validator, type);
    at += type_is_exact(type);
    if (type_names_id(type)) {
        add_reference(validator, at, type_is_exact(type) ? USE_EXACT_TYPE : USE_SIGNED_TYPE,
                      type_heap(type));
    }
    return skip_leb128(at);
}

void note_value_type(Validator *validator, const uint8_t *at, ValueType type) {
    if (type_names_id(type)) {
        note_heap_type(validator, at + 1, type);
    } else {
        check_value_type(validator, type);
    }
}

static void note_id(Validator *validator, const uint8_t *at, Use use, uint32_t id) {
    check_id(validator, use_spaces[use], id);
    add_reference(validator, at, use, id);
    if (use == USE_DATA && !validator->validation->has_data_count) {
        VALIDATOR_FAIL(validator, "data count section required, since code names a data segment");
    }
}

static void note_index(Validator *validator, const uint8_t *at, const Instruction *instruction,
                       bool is_second) {
    if (instruction_table[instruction->opcode].spaces[is_second] < ENTITY_SPACE_COUNT) {
        note_id(validator, at, instruction_use(instruction->opcode, is_second),
                is_second ? (uint32_t)instruction->second : instruction->index);
    }
}

static void note_block_type(Validator *validator, const uint8_t *at, BlockType block) {
    if ((block & BLOCK_SIGNATURE) == 0) {
        note_value_type(validator, at, block);
        return;
    }
    const DefinedType *const type = check_defined_type(validator, type_heap(block), KIND_FUNCTION);
    if (type->parameters.count != 0) {
        validator_use(validator, FEATURE_MULTIVALUE, "a block with parameters");
    }
    add_reference(validator, at, USE_SIGNED_TYPE, type_heap(block));
}

static void check_exception_tag(const Validator *validator, TagId tag) {
    validator_require(validator, module_tag_type(validator->module, tag)->results.count == 0,
                      "non-empty tag result type");
}

static void note_catch_clauses(Validator *validator, const Instruction *instruction) {
    Reader clauses = reader_at(&validator->reader, instruction->bytes);
    for (uint32_t left = read_u32(&clauses); left > 0; left--) {
        const uint8_t *const start = clauses.next;
        const CatchClause clause = decode_catch_clause(&clauses);
        if (catch_has_tag(clause.kind)) {
            note_id(validator, start + 1, USE_TAG, clause.tag);
            check_exception_tag(validator, clause.tag);
        }
    }
}

static void note_resume(Validator *validator, const uint8_t *at, const Instruction *instruction) {
    note_id(validator, at, USE_OBJECT_TYPE, instruction->index);
    if (instruction->opcode == OP_RESUME_THROW) {
        note_id(validator, skip_leb128(at), USE_TAG, instruction->resume.tag);
        check_exception_tag(validator, instruction->resume.tag);
    }
    Reader clauses = resume_clauses(&validator->reader, instruction);
    for (uint32_t left = read_u32(&clauses); left > 0; left--) {
        const uint8_t *const start = clauses.next;
        note_id(validator, start + 1, USE_TAG, decode_resume_clause(&clauses).tag);
    }
}

static void check_access(Validator *validator, const uint8_t *at, const Instruction *instruction) {
    enum { ORDERING_FLAG = 0x20 };
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const MemoryAccess access = instruction->access;
    if ((*at & ACCESS_FLAG_MEMORY) != 0) {
        validator_use(validator, FEATURE_MULTIMEMORY, "an access that names its memory");
        note_id(validator, skip_leb128(at), USE_MEMORY, access.memory);
    } else {
        check_id(validator, SPACE_MEMORY, 0);
        validator->code.accesses_first_memory = true;
    }

    const uint64_t alignment = (uint64_t)1 << access.alignment;
    if ((info->traits & SYNCHRONISES) != 0 && (access.alignment & ORDERING_FLAG) != 0) {
        reader_fail_unknown(&validator->reader, at, "malformed memop flags", access.alignment,
                            FEATURE_ACQUIRE_RELEASE_ATOMICS);
    }
    if (alignment > info->extent) {
        VALIDATOR_FAIL(validator, "alignment must not be larger than natural, in %s", info->text);
    }
    if ((info->traits & SYNCHRONISES) != 0 && alignment != info->extent) {
        VALIDATOR_FAIL(validator, "atomic alignment must be natural, in %s", info->text);
    }
    if (instruction->offset > UINT32_MAX &&
        validator->module->memories.items[access.memory].limits.address_type == TYPE_I32) {
        VALIDATOR_FAIL(validator, "offset out of range for a 32-bit memory");
    }
}

static void check_lane(const Validator *validator, uint32_t lane, uint32_t lane_count) {
    if (lane >= lane_count) {
        VALIDATOR_FAIL(validator, "invalid lane index %" PRIu32 ": there are %" PRIu32 " lanes",
                       lane, lane_count);
    }
}

void validator_require(const Validator *validator, bool holds, const char *complaint) {
    if (!holds) {
        VALIDATOR_FAIL(validator, "%s, in %s", complaint,
                       instruction_table[validator->opcode].text);
    }
}

static void check_packing(const Validator *validator, ValueType field, bool extends) {
    validator_require(validator, (field != type_unpacked(field)) == extends,
                      extends ? "type mismatch: the field is not packed"
                              : "type mismatch: the field is packed");
}

static void check_described(const Validator *validator, HeapType heap) {
    validator_require(validator,
                      heap_is_defined(heap) &&
                          validator->module->types.items[heap].descriptor != TYPE_NONE,
                      "the type has no descriptor");
}

static void check_cast_target(const Validator *validator, ValueType target) {
    validator_require(validator, heap_top(validator->module, type_heap(target)) != HEAP_CONT,
                      "invalid cast: to a continuation");
    if (opcode_takes_descriptor(validator->opcode)) {
        check_described(validator, type_heap(target));
    }
}

static void check_struct_instruction(const Validator *validator, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const DefinedType *const type = check_defined_type(validator, instruction->index, KIND_STRUCT);
    if (opcode_makes_struct(opcode)) {
        validator_require(validator, opcode_lists_fields(opcode) || !type->lacks_default,
                          "type mismatch: a field has no default value");
        validator_require(validator,
                          opcode_takes_descriptor(opcode) == (type->descriptor != TYPE_NONE),
                          type->descriptor != TYPE_NONE ? "the type needs a descriptor"
                                                        : "the type has no descriptor");
        return;
    }
    validator_require(validator, instruction->second < type->fields.count, "unknown field");
    if (opcode == OP_STRUCT_SET) {
        validator_require(validator, type->is_mutable[instruction->second], "immutable field");
    } else {
        check_packing(validator, type->fields.items[instruction->second], opcode != OP_STRUCT_GET);
    }
}

static void check_array_instruction(const Validator *validator, const Instruction *instruction) {
    const Module *const module = validator->module;
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const DefinedType *const type = check_defined_type(validator, instruction->index, KIND_ARRAY);
    const ValueType item = type->fields.items[0];
    const uint32_t second = (uint32_t)instruction->second;
    validator_require(validator, (info->traits & WRITES_HEAP) == 0 || type->is_mutable[0],
                      "immutable array");
    switch (instruction->opcode) {
    case OP_ARRAY_NEW_DEFAULT:
        validator_require(validator, !type->lacks_default,
                          "type mismatch: the items have no default value");
        break;
    case OP_ARRAY_NEW_FIXED:
        reader_check_limit(&validator->reader, validator->at, second, MAX_FIXED_ARRAY_LENGTH,
                           "operands of array.new_fixed");
        measures_raise(validator->measures, MEASURE_FIXED_ARRAY, second);
        break;
    case OP_ARRAY_NEW_DATA:
    case OP_ARRAY_INIT_DATA:
        validator_require(validator, !type_is_reference(item),
                          "array type is not numeric or vector");
        break;
    case OP_ARRAY_NEW_ELEM:
    case OP_ARRAY_INIT_ELEM:
        check_subtype(validator, module->elements.items[second].type, item, info->text);
        break;
    case OP_ARRAY_GET:
    case OP_ARRAY_GET_S:
    case OP_ARRAY_GET_U:
        check_packing(validator, item, instruction->opcode != OP_ARRAY_GET);
        break;
    case OP_ARRAY_COPY: {
        const ValueType source = check_defined_type(validator, second, KIND_ARRAY)->fields.items[0];
        validator_require(validator, type_is_subtype(module, source, item),
                          "array types do not match");
        check_subtype(validator, source, item, info->text);
        break;
    }
    default:
        break;
    }
}

static void check_global_get(Validator *validator, const Global *global) {
    if (validator->is_constant) {
        validator_require(validator, !global->is_mutable,
                          "constant expression required: the global is mutable");
        validator_use(validator, global->entity.imported ? FEATURE_MVP : FEATURE_GC,
                      "a constant expression that reads a global of this module");
    }
}

static void check_ref_func(const Validator *validator, FunctionId function) {
    const BitSet declared = validator->validation->declared_functions;
    if (bit_set_has(declared, function)) {
        return;
    }
    if (!validator->is_constant) {
        VALIDATOR_FAIL(validator, "undeclared function reference %" PRIu32, function);
    }
    bit_set_add(declared, function);
}

// The entities exist. Checks that they suit the instruction.
static void check_entities(Validator *validator, const Instruction *instruction) {
    const Module *const module = validator->module;
    const Opcode opcode = instruction->opcode;
    const char *const text = instruction_table[opcode].text;
    const Table *const tables = module->tables.items;
    switch (opcode) {
    case OP_GLOBAL_GET:
        check_global_get(validator, &module->globals.items[instruction->index]);
        break;
    case OP_GLOBAL_SET:
        validator_require(validator, module->globals.items[instruction->index].is_mutable,
                          "immutable global");
        break;
    case OP_CALL_INDIRECT:
    case OP_RETURN_CALL_INDIRECT:
        check_subtype(validator, tables[instruction->second].element_type, TYPE_FUNCREF, text);
        // fall through
    case OP_CALL_REF:
    case OP_RETURN_CALL_REF:
        check_defined_type(validator, instruction->index, KIND_FUNCTION);
        break;
    case OP_TABLE_INIT:
        check_subtype(validator, module->elements.items[instruction->index].type,
                      tables[instruction->second].element_type, text);
        break;
    case OP_TABLE_COPY:
        check_subtype(validator, tables[instruction->second].element_type,
                      tables[instruction->index].element_type, text);
        break;
    case OP_REF_FUNC:
        check_ref_func(validator, instruction->index);
        break;
    case OP_THROW:
    case OP_CATCH:
        check_exception_tag(validator, instruction->index);
        break;
    case OP_CONT_NEW:
    case OP_CONT_BIND:
    case OP_SWITCH:
        check_stack_switching(validator, instruction);
        break;
    case OP_REF_GET_DESC:
        check_described(validator, instruction->index);
        break;
    case OP_STRUCT_NEW:
    case OP_STRUCT_NEW_DEFAULT:
    case OP_STRUCT_NEW_DESC:
    case OP_STRUCT_NEW_DEFAULT_DESC:
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_S:
    case OP_STRUCT_GET_U:
    case OP_STRUCT_SET:
        check_struct_instruction(validator, instruction);
        break;
    default:
        if (instruction_names(opcode, SPACE_TYPE)) {
            check_array_instruction(validator, instruction);
        }
        break;
    }
}

void check_immediates(Validator *validator, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const uint8_t *at = validator->at + 1;
    if (info->encoding > UINT8_MAX) {
        at = skip_leb128(at);
    }
    switch (info->immediate) {
    case IMMEDIATE_INDEX:
    case IMMEDIATE_INDICES:
        note_index(validator, at, instruction, false);
        if (info->immediate == IMMEDIATE_INDICES) {
            note_index(validator, skip_leb128(at), instruction, true);
        }
        check_entities(validator, instruction);
        break;
    case IMMEDIATE_ACCESS:
    case IMMEDIATE_ACCESS_LANE:
        check_access(validator, at, instruction);
        check_lane(validator, instruction->access.lane, 16U / info->extent);
        break;
    case IMMEDIATE_LANE:
        check_lane(validator, instruction->access.lane, info->extent);
        break;
    case IMMEDIATE_SHUFFLE:
        for (uint32_t i = 0; i < 16; i++) {
            check_lane(validator, instruction->bytes[i], 32);
        }
        break;
    case IMMEDIATE_BLOCK_TYPE:
        note_block_type(validator, at, instruction->block_type);
        break;
    case IMMEDIATE_TRY_TABLE:
        note_block_type(validator, at, instruction->block_type);
        note_catch_clauses(validator, instruction);
        break;
    case IMMEDIATE_RESULT_TYPE:
        note_value_type(validator, skip_leb128(at), instruction->named_type);
        break;
    case IMMEDIATE_NULLABLE_TYPE:
    case IMMEDIATE_NON_NULL_TYPE:
        note_heap_type(validator, at, instruction->named_type);
        if (instruction->opcode != OP_REF_NULL) {
            check_cast_target(validator, instruction->named_type);
        }
        break;
    case IMMEDIATE_BRANCH_CAST:
        at = note_heap_type(validator, skip_leb128(at + 1), instruction->cast.source);
        note_heap_type(validator, at, instruction->cast.target);
        check_cast_target(validator, instruction->cast.target);
        break;
    case IMMEDIATE_RESUME:
        note_resume(validator, at, instruction);
        check_stack_switching(validator, instruction);
        break;
    default:
        break;
    }
}
