// Element and data segments, and string literals.
#include "binary/format.h"
#include "binary/read_sections.h"
#include "support/utf8.h"

static uint32_t read_segment_flags(Reader *reader, uint32_t highest, const char *complaint) {
    const uint8_t *const at = reader->next;
    const uint32_t flags = read_u32(reader);
    if (flags > highest) {
        reader_fail_unknown(reader, at, complaint, flags, FEATURE_MVP);
    }
    return flags;
}

static uint32_t read_target(Validator *validator, uint32_t flags, Space space) {
    const uint32_t id = (flags & SEGMENT_FLAG_TARGET) != 0 ? read_u32(&validator->reader) : 0;
    check_id(validator, space, id);
    return id;
}

static ValueType read_element_type(Validator *validator, uint32_t flags) {
    Reader *const reader = &validator->reader;
    const bool is_given = (flags & (SEGMENT_FLAG_INACTIVE | SEGMENT_FLAG_TARGET)) != 0;
    if ((flags & SEGMENT_FLAG_EXPRESSIONS) != 0) {
        return is_given ? read_reference_type(validator) : TYPE_FUNCREF;
    }
    if (is_given && read_byte(reader) != 0) {
        reader_fail_unknown(reader, reader->next - 1, "malformed element kind", reader->next[-1],
                            FEATURE_MVP);
    }
    return type_as_non_null(TYPE_FUNCREF);
}

static ElementItem read_function_item(Validator *validator) {
    const FunctionId function = read_id(validator, SPACE_FUNCTION);
    bit_set_add(validator->validation->declared_functions, function);
    return (ElementItem){function, NULL};
}

static bool starts_plain_ref_func(Reader reader) {
    if (read_byte(&reader) != instruction_table[OP_REF_FUNC].encoding) {
        return false;
    }
    read_u32(&reader);
    return peek_byte(&reader) == instruction_table[OP_END].encoding;
}

static ElementItem read_expression_item(Validator *validator, ValueType type) {
    if (!starts_plain_ref_func(validator->reader)) {
        const Code code = validate_constant(validator, type);
        return (ElementItem){NO_INDEX, ARENA_COPY(validator->lasting, Code, &code, 1)};
    }
    validator->reader.next++;
    const ElementItem item = read_function_item(validator);
    validator->reader.next++;
    check_subtype(validator, module_function_reference(validator->module, item.function), type,
                  "the element segment");
    return item;
}

static void read_items(Validator *validator, uint32_t flags, ElementSegment *segment) {
    const uint32_t count = read_count(&validator->reader);
    measures_raise(validator->measures, MEASURE_SEGMENT_ITEMS, count);
    const bool keeps_items = validator->validation->keeps_references;
    VECTOR_RESERVE(validator->lasting, segment->items, keeps_items ? count : 0);
    for (uint32_t i = 0; i < count; i++) {
        validator->at = validator->reader.next;
        const ElementItem item = (flags & SEGMENT_FLAG_EXPRESSIONS) != 0
                                     ? read_expression_item(validator, segment->type)
                                     : read_function_item(validator);
        if (keeps_items) {
            segment->items.items[segment->items.count++] = item;
        }
    }
}

void read_element_segment(Validator *validator) {
    Module *const module = validator->module;
    const uint32_t flags =
        read_segment_flags(&validator->reader, 7, "malformed elements segment kind");
    ElementSegment segment = {.mode = SEGMENT_ACTIVE};
    if ((flags & SEGMENT_FLAG_INACTIVE) == 0) {
        segment.table = read_target(validator, flags, SPACE_TABLE);
        const Table *const table = &module->tables.items[segment.table];
        segment.offset = validate_constant(validator, table->limits.address_type);
    } else if ((flags & SEGMENT_FLAG_DECLARATIVE) == 0) {
        segment.mode = SEGMENT_PASSIVE;
        validator_use(validator, FEATURE_BULK_MEMORY, "a passive segment");
    } else {
        segment.mode = SEGMENT_DECLARATIVE;
        validator_use(validator, FEATURE_REFERENCE_TYPES, "a declarative segment");
    }
    segment.type = read_element_type(validator, flags);
    if (segment.mode == SEGMENT_ACTIVE) {
        check_subtype(validator, segment.type, module->tables.items[segment.table].element_type,
                      "the segment's table");
    }
    read_items(validator, flags, &segment);
    VECTOR_PUSH(validator->lasting, module->elements, segment);
}

DataSegment read_data_segment(Validator *validator) {
    const Module *const module = validator->module;
    const uint32_t flags =
        read_segment_flags(&validator->reader, SEGMENT_FLAG_TARGET, "malformed data segment kind");
    DataSegment segment = {.mode = SEGMENT_ACTIVE};
    if (flags == SEGMENT_FLAG_INACTIVE) {
        segment.mode = SEGMENT_PASSIVE;
        validator_use(validator, FEATURE_BULK_MEMORY, "a passive segment");
    } else {
        segment.memory = read_target(validator, flags, SPACE_MEMORY);
        const Memory *const memory = &module->memories.items[segment.memory];
        segment.offset = validate_constant(validator, memory->limits.address_type);
    }
    segment.bytes = read_sized_bytes(&validator->reader);
    return segment;
}

void read_string_literal(Validator *validator) {
    validator_use(validator, FEATURE_STRINGS, "a string literal");
    const StringLiteral literal = {.text = read_sized_bytes(&validator->reader)};
    if (!bytes_are_wtf8(literal.text)) {
        VALIDATOR_FAIL(validator, "malformed WTF-8 encoding in a string literal");
    }
    VECTOR_PUSH(validator->lasting, validator->module->strings, literal);
}
