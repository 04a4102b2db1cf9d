// The type section.
#include <inttypes.h>

#include "binary/format.h"
#include "binary/read_sections.h"
#include "support/platform.h"
#include "wasm/limits.h"
#include "wasm/subtyping.h"

ValueType read_checked_type(Validator *validator) {
    const ValueType type = read_value_type(&validator->reader);
    check_value_type(validator, type);
    return type;
}

// A table or a segment of plain `funcref` needs no feature.
ValueType read_reference_type(Validator *validator) {
    const uint8_t *const at = validator->reader.next;
    const ValueType type = read_value_type(&validator->reader);
    if (!type_is_reference(type)) {
        reader_fail_unknown(&validator->reader, at, "malformed reference type", *at, FEATURE_MVP);
    }
    if (type != TYPE_FUNCREF) {
        check_value_type(validator, type);
    }
    return type;
}

bool read_mutability(Reader *reader) {
    const uint8_t byte = read_byte(reader);
    if (byte > 1) {
        reader_fail_unknown(reader, reader->next - 1, "malformed mutability", byte,
                            byte <= 3 ? FEATURE_SHARED_EVERYTHING : FEATURE_MVP);
    }
    return byte != 0;
}

static TypeList read_type_list(Validator *validator, const char *things) {
    const uint32_t count = read_count(&validator->reader);
    reader_check_limit(&validator->reader, validator->at, count, MAX_PARAMETERS, things);
    ValueType *const types = ARENA_ARRAY(validator->lasting, ValueType, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = read_checked_type(validator);
    }
    return (TypeList){types, count};
}

static ValueType read_field_type(Validator *validator) {
    const uint8_t byte = peek_byte(&validator->reader);
    if (byte != BYTE_I8 && byte != BYTE_I16) {
        return read_checked_type(validator);
    }
    validator->reader.next++;
    return byte == BYTE_I8 ? TYPE_I8 : TYPE_I16;
}

static void read_fields(Validator *validator, DefinedType *type, uint32_t count) {
    validator_use(validator, FEATURE_GC, "a struct or array type");
    reader_check_limit(&validator->reader, validator->at, count, MAX_FIELDS, "fields");
    ValueType *const fields = ARENA_ARRAY(validator->lasting, ValueType, count);
    bool *const is_mutable = ARENA_ARRAY(validator->lasting, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        fields[i] = read_field_type(validator);
        is_mutable[i] = read_mutability(&validator->reader);
        type->lacks_default |= !type_is_defaultable(fields[i]);
    }
    type->fields = (TypeList){fields, count};
    type->is_mutable = is_mutable;
}

static ValueType read_named_type(Validator *validator) {
    return type_reference(read_id(validator, SPACE_TYPE), false);
}

static void read_continuation(Validator *validator, DefinedType *type) {
    static const bool is_mutable = false;
    validator_use(validator, FEATURE_STACK_SWITCHING | FEATURE_GC, "a continuation type");
    const ValueType signature = read_named_type(validator);
    type->fields = type_list_copy(validator->lasting, (TypeList){&signature, 1});
    type->is_mutable = &is_mutable;
}

// TYPE_NONE unless the clause comes next.
static ValueType read_partner(Validator *validator, uint8_t clause) {
    if (peek_byte(&validator->reader) != clause) {
        return TYPE_NONE;
    }
    validator->reader.next++;
    validator_use(validator, FEATURE_CUSTOM_DESCRIPTORS, "a descriptor");
    return read_named_type(validator);
}

static void read_composite_type(Validator *validator, DefinedType *type) {
    Reader *const reader = &validator->reader;
    type->described = read_partner(validator, BYTE_DESCRIBES);
    type->descriptor = read_partner(validator, BYTE_DESCRIPTOR);
    const uint8_t form = read_byte(reader);
    if (form > BYTE_FUNCTION_TYPE || form < BYTE_FUNCTION_TYPE - KIND_CONTINUATION) {
        reader_fail_unknown(reader, reader->next - 1, "malformed definition type", form,
                            form == 0x65 ? FEATURE_SHARED_EVERYTHING : FEATURE_MVP);
    }
    type->kind = (TypeKind)(BYTE_FUNCTION_TYPE - form);
    if (type->kind == KIND_CONTINUATION) {
        read_continuation(validator, type);
        return;
    }
    if (type->kind != KIND_FUNCTION) {
        read_fields(validator, type, type->kind == KIND_ARRAY ? 1 : read_count(reader));
        return;
    }
    type->parameters = read_type_list(validator, "parameters");
    type->results = read_type_list(validator, "results");
    if (type->results.count > 1) {
        validator_use(validator, FEATURE_MULTIVALUE, "a signature with several results");
    }
}

static void read_supertype(Validator *validator, TypeId id) {
    Reader *const reader = &validator->reader;
    DefinedType *const types = validator->module->types.items;
    types[id].is_final = read_byte(reader) == BYTE_FINAL_SUBTYPE;
    const uint32_t count = read_count(reader);
    if (count > 1) {
        VALIDATOR_FAIL(validator, "sub type %" PRIu32 " has more than one supertype", id);
    }
    if (count == 1) {
        const TypeId supertype = read_id(validator, SPACE_TYPE);
        if (supertype >= id) {
            VALIDATOR_FAIL(validator, "sub type %" PRIu32 " does not come after its supertype", id);
        }
        types[id].supertype = supertype;
        types[id].depth = types[supertype].depth + 1;
        reader_check_limit(reader, validator->at, types[id].depth, MAX_SUBTYPE_DEPTH, "supertypes");
    }
    if (count == 1 || !types[id].is_final) {
        validator_use(validator, FEATURE_GC, "subtyping");
    }
}

// A type and its descriptor are structs that name each other, and the descriptor comes later.
static void check_partners(const Validator *validator, TypeId id) {
    const DefinedType *const types = validator->module->types.items;
    const TypeId descriptor = type_heap(types[id].descriptor);
    const TypeId described = type_heap(types[id].described);
    const ValueType own = type_reference(id, false);
    if (types[id].kind != KIND_STRUCT) {
        VALIDATOR_FAIL(validator, "type %" PRIu32 " must be a struct to have or be a descriptor",
                       id);
    }
    if (types[id].descriptor != TYPE_NONE &&
        (descriptor <= id || types[descriptor].described != own)) {
        VALIDATOR_FAIL(validator, "type %" PRIu32 " is not described by a later descriptor", id);
    }
    if (types[id].described != TYPE_NONE && types[described].descriptor != own) {
        VALIDATOR_FAIL(validator, "type %" PRIu32 " is not the descriptor of what it describes",
                       id);
    }
}

static void check_supertype(const Validator *validator, TypeId id) {
    const DefinedType *const type = &validator->module->types.items[id];
    if (type->supertype == NO_INDEX) {
        return;
    }
    const DefinedType *const above = &validator->module->types.items[type->supertype];
    if (above->is_final || !definition_is_subtype(validator->module, type, above)) {
        VALIDATOR_FAIL(validator, "sub type %" PRIu32 " %s super type %" PRIu32, id,
                       above->is_final ? "has the final" : "does not match its", type->supertype);
    }
}

void read_type_group(Validator *validator) {
    Module *const module = validator->module;
    Reader *const reader = &validator->reader;
    const uint8_t *const start = validator->at;
    uint32_t size = 1;
    if (peek_byte(reader) == BYTE_GROUP) {
        reader->next++;
        size = read_count(reader);
    }
    if (size == 0) {
        return;
    }
    validator_use(validator, size > 1 ? FEATURE_GC : FEATURE_MVP, "a recursion group");

    const TypeId first = module->types.count;
    reader_check_limit(reader, start, (uint64_t)first + size, MAX_TYPES, "types");
    VECTOR_RESERVE(module->arena, module->types, size);
    platform_expect_filling(module->types.items + module->types.count, size * sizeof(DefinedType));
    module->types.count += size;
    for (TypeId id = first; id < first + size; id++) {
        validator->at = reader->next;
        module->types.items[id] = (DefinedType){
            .is_final = true, .supertype = NO_INDEX, .group = first, .group_size = size};
        if (peek_byte(reader) == BYTE_OPEN_SUBTYPE || peek_byte(reader) == BYTE_FINAL_SUBTYPE) {
            read_supertype(validator, id);
        }
        read_composite_type(validator, &module->types.items[id]);
    }

    validator->at = start;
    for (TypeId id = first; id < first + size; id++) {
        const DefinedType *const type = &module->types.items[id];
        if (definition_is_paired(type)) {
            check_partners(validator, id);
        } else if (type->kind == KIND_CONTINUATION) {
            check_defined_type(validator, continuation_signature_id(type), KIND_FUNCTION);
        }
    }
    module_canonicalize_group(module, first);
    for (TypeId id = first; id < first + size; id++) {
        check_supertype(validator, id);
    }
}
