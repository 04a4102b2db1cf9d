// The fields of a module, in the order of the text.
#include "text/assemble/parser.h"

static void encode_external_kind(Output *output, Space space) {
    output_byte(output, (uint8_t)(space - FIRST_EXTERNAL_SPACE));
}

static void assemble_name(Parser *parser, Output *output) {
    output_string(output, take_name(&parser->lexer, parser->arena));
}

static Output *begin_export(Parser *parser, size_t start) {
    Output *const output = begin_item(parser, &parser->assembly->sections[SECTION_EXPORT], start);
    assemble_name(parser, output);
    return output;
}

static void finish_export(const Parser *parser, Output *output, Space space, uint32_t index) {
    encode_external_kind(output, space);
    output_unsigned(output, index);
    if (space == SPACE_FUNCTION) {
        note_declared(parser, index);
    }
}

static void assemble_export(Parser *parser, const Field *field) {
    Output *const output = begin_export(parser, field->start);
    lexer_expect(&parser->lexer, TOKEN_OPEN);
    const Space space = parse_external_kind(parser);
    finish_export(parser, output, space, parse_index(parser, space));
    expect_close(parser);
}

static void assemble_inline_exports(Assembly *assembly, const Field *field, Arena *arena) {
    Parser parser = parser_make(assembly, field->exports, arena);
    while (lexer_take_form(&parser.lexer, "export")) {
        Output *const output = begin_export(&parser, lexer_offset(&parser.lexer));
        finish_export(&parser, output, field->space, field->index);
        expect_close(&parser);
    }
}

// Starts the entity's item: in the import section if it is imported, or else in its own.
static Output *begin_entity(const Parser *parser, const Field *field, uint8_t section) {
    Assembly *const assembly = parser->assembly;
    if (field->import == NO_OFFSET) {
        return begin_item(parser, &assembly->sections[section], field->start);
    }
    Output *const output = begin_item(parser, &assembly->sections[SECTION_IMPORT], field->start);
    Parser names = parser_make(assembly, field->import, parser->arena);
    assemble_name(&names, output);
    assemble_name(&names, output);
    if (field->space == SPACE_FUNCTION && assembly->functions[field->index].is_exact) {
        output_byte(output, BYTE_EXACT_FUNCTION);
    } else {
        encode_external_kind(output, field->space);
    }
    return output;
}

static ValueType parse_address_type(Lexer *lexer) {
    return !lexer_take_word(lexer, "i32") && lexer_take_word(lexer, "i64") ? TYPE_I64 : TYPE_I32;
}

static Limits parse_limits(Parser *parser, ValueType address_type) {
    Limits limits = {.minimum = take_unsigned(&parser->lexer, 64), .address_type = address_type};
    limits.has_maximum = at_number(parser);
    limits.maximum = limits.has_maximum ? take_unsigned(&parser->lexer, 64) : 0;
    return limits;
}

static void encode_limits(Output *output, Limits limits, uint8_t flags) {
    output_byte(output, flags | (limits.has_maximum ? LIMITS_MAXIMUM : 0) |
                            (limits.address_type == TYPE_I64 ? LIMITS_64 : 0));
    output_unsigned(output, limits.minimum);
    if (limits.has_maximum) {
        output_unsigned(output, limits.maximum);
    }
}

static void assemble_table(Parser *parser, const Field *field) {
    Lexer *const lexer = &parser->lexer;
    Output *const output = begin_entity(parser, field, SECTION_TABLE);
    const ValueType address_type = parse_address_type(lexer);
    const bool is_defined = field->import == NO_OFFSET;
    const bool has_inline_segment = is_defined && !at_number(parser);
    Limits limits = has_inline_segment ? (Limits){0} : parse_limits(parser, address_type);
    const ValueType type = parse_reference_type(parser);
    if (has_inline_segment) {
        if (!lexer_take_form(lexer, "elem")) {
            lexer_fail_expected(lexer, "'(elem', since the table has no size");
        }
        const uint32_t size = assemble_inline_elements(parser, field, address_type, type);
        limits = (Limits){size, size, true, address_type};
    }
    const bool has_initializer = is_defined && !has_inline_segment && !at_kind(parser, TOKEN_CLOSE);
    if (has_initializer) {
        output_byte(output, BYTE_TABLE_INITIALIZER);
        output_byte(output, 0);
    }
    encode_value_type(&output->code, type);
    encode_limits(output, limits, 0);
    if (has_initializer) {
        assemble_constant(parser, output);
    }
}

// The logarithm in `(pagesize N)`, or NO_INDEX.
static uint32_t parse_page_size(Parser *parser) {
    Lexer *const lexer = &parser->lexer;
    if (!lexer_take_form(lexer, "pagesize")) {
        return NO_INDEX;
    }
    const size_t offset = lexer_offset(lexer);
    const uint64_t size = take_unsigned(lexer, 32);
    if (count_ones(size) != 1) {
        fail_at(lexer->failure, offset, "invalid custom page size: it must be a power of two");
    }
    expect_close(parser);
    return count_trailing_zeros(size);
}

static void assemble_memory(Parser *parser, const Field *field) {
    Lexer *const lexer = &parser->lexer;
    Output *const output = begin_entity(parser, field, SECTION_MEMORY);
    const ValueType address_type = parse_address_type(lexer);
    const bool has_inline_segment = field->import == NO_OFFSET && at_kind(parser, TOKEN_OPEN);
    Limits limits = has_inline_segment ? (Limits){0} : parse_limits(parser, address_type);
    const bool is_shared = lexer_take_word(lexer, "shared");
    const uint32_t page_size_log2 = parse_page_size(parser);
    const bool has_page_size = page_size_log2 != NO_INDEX;
    if (has_inline_segment) {
        if (!lexer_take_form(lexer, "data")) {
            lexer_fail_expected(lexer, "'(data', since the memory has no size");
        }
        const uint32_t shift = has_page_size ? page_size_log2 : DEFAULT_PAGE_SIZE_LOG2;
        const uint64_t size = assemble_inline_data(parser, field, address_type);
        const uint64_t pages = (size + low_bits(shift)) >> shift;
        limits = (Limits){pages, pages, true, address_type};
    }
    encode_limits(output, limits,
                  (is_shared ? LIMITS_SHARED : 0) | (has_page_size ? LIMITS_PAGE_SIZE : 0));
    if (has_page_size) {
        output_unsigned(output, page_size_log2);
    }
}

static void assemble_global(Parser *parser, const Field *field) {
    Output *const output = begin_entity(parser, field, SECTION_GLOBAL);
    assemble_mutable_type(parser, output, false);
    if (field->import == NO_OFFSET) {
        assemble_constant(parser, output);
    }
}

static void assemble_tag(Parser *parser, const Field *field) {
    Body ignored = body_make(parser->arena);
    const TypeId type = parse_type_use(parser, &ignored);
    Output *const output = begin_entity(parser, field, SECTION_TAG);
    output_byte(output, 0);
    output_unsigned(output, type);
}

static void assemble_start(Parser *parser, const Field *field) {
    Output *const output = &parser->assembly->sections[SECTION_START];
    if (output->count != 0) {
        fail_at(parser->lexer.failure, field->start, "multiple start functions");
    }
    output_unsigned(begin_item(parser, output, field->start), parse_index(parser, SPACE_FUNCTION));
}

static uint32_t parse_custom_slot(Parser *parser) {
    Lexer *const lexer = &parser->lexer;
    if (!at_kind(parser, TOKEN_OPEN)) {
        return CUSTOM_SLOT_COUNT - 1;
    }
    lexer_advance(lexer);
    const bool is_after = lexer_take_word(lexer, "after");
    if (!is_after && !lexer_take_word(lexer, "before")) {
        lexer_fail_expected(lexer, "before or after");
    }
    uint32_t slot = is_after ? CUSTOM_SLOT_COUNT - 1 : 0;
    if (!lexer_take_word(lexer, is_after ? "last" : "first")) {
        uint32_t position = 1;
        while (!lexer_take_word(lexer, section_keywords[section_at(position)])) {
            if (++position == SECTION_ID_COUNT) {
                lexer_fail_expected(lexer, "the keyword of a section");
            }
        }
        slot = 2 * position - !is_after;
    }
    expect_close(parser);
    return slot;
}

static void assemble_custom_section(Parser *parser, const Field *field) {
    Assembly *const assembly = parser->assembly;
    const Bytes name = take_name(&parser->lexer, parser->arena);
    assembly->has_own_name_section |= bytes_is(name, "name");
    Output *const output = &assembly->customs[parse_custom_slot(parser)];
    Output section = output_make(parser->arena);
    output_string(&section, name);
    take_strings(&parser->lexer, &section.code.buffer);
    output_byte(begin_item(parser, output, field->start), SECTION_CUSTOM);
    output_sized(output, &section);
}

static void assemble_entity(Parser *parser, const Field *field) {
    static void (*const assemblers[ENTITY_SPACE_COUNT])(Parser *, const Field *) = {
        [SPACE_TABLE] = assemble_table,
        [SPACE_MEMORY] = assemble_memory,
        [SPACE_GLOBAL] = assemble_global,
        [SPACE_TAG] = assemble_tag,
        [SPACE_ELEMENT] = assemble_element_segment,
        [SPACE_DATA] = assemble_data_segment,
    };
    Assembly *const assembly = parser->assembly;
    if (field->exports != NO_OFFSET) {
        assemble_inline_exports(assembly, field, parser->arena);
    }
    if (assemblers[field->space] != NULL) {
        assemblers[field->space](parser, field);
        expect_close(parser);
    } else if (field->space == SPACE_FUNCTION) {
        const AssembledFunction *const function = &assembly->functions[field->index];
        if (function->body == NULL) {
            assemble_function(assembly, field->index);
        }
        output_unsigned(begin_entity(parser, field, SECTION_FUNCTION), function->type);
    }
}

static void assemble_field(Parser *parser, const Field *field) {
    switch (field->kind) {
    case FIELD_ENTITY:
        assemble_entity(parser, field);
        return;
    case FIELD_RECURSION_GROUP:
        return;
    case FIELD_EXPORT:
        assemble_export(parser, field);
        break;
    case FIELD_START:
        assemble_start(parser, field);
        break;
    case FIELD_CUSTOM:
        assemble_custom_section(parser, field);
        break;
    }
    expect_close(parser);
}

void assemble_fields(Assembly *assembly) {
    Arena *const temporary = &context_main_worker(assembly->context)->temporary;
    const ArenaMark mark = arena_mark(temporary);
    for (uint32_t i = 0; i < assembly->fields.count; i++) {
        const Field *const field = &assembly->fields.items[i];
        Parser parser = parser_make(assembly, field->definition, temporary);
        assemble_field(&parser, field);
        arena_release(temporary, mark);
    }
    for (FunctionId function = 0; function < assembly->counts[SPACE_FUNCTION]; function++) {
        if (assembly->functions[function].is_provisional) {
            assemble_function(assembly, function);
        }
    }
}
