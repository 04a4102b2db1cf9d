// Finds the fields of a module, and gives each entity its index and its name.
#include "text/assemble/parser.h"

// SPACE_STRING if the word is not the keyword of an entity.
static Space entity_space(const Parser *parser) {
    Space space = 0;
    while (space < SPACE_STRING && !lexer_at_word(&parser->lexer, entity_keywords[space])) {
        space++;
    }
    return space;
}

static bool is_external(Space space) {
    return space >= SPACE_FUNCTION && space <= SPACE_TAG;
}

Space parse_external_kind(Parser *parser) {
    const Space space = entity_space(parser);
    if (!is_external(space)) {
        lexer_fail_expected(&parser->lexer, "func, table, memory, global or tag");
    }
    lexer_advance(&parser->lexer);
    return space;
}

static uint32_t declare_entity(Parser *parser, Space space) {
    Assembly *const assembly = parser->assembly;
    const uint32_t index = assembly->counts[space]++;
    const Binder binder = parse_binder(parser);
    bind(parser, &assembly->entities, space, binder, index);
    output_name(&assembly->names[space], index, binder.name);
    return index;
}

// A segment inside a table or memory takes an index among the others.
static void count_inline_segment(Parser ahead, Space space) {
    while (!at_kind(&ahead, TOKEN_CLOSE) && !at_kind(&ahead, TOKEN_END)) {
        ahead.assembly->counts[space] += lexer_at_form(&ahead.lexer, entity_keywords[space]);
        if (lexer_take(&ahead.lexer).kind == TOKEN_OPEN) {
            lexer_skip_form(&ahead.lexer);
        }
    }
}

// Those before a `(func`, if any.
static Hints parse_function_hints(Parser *parser) {
    const size_t start = lexer_offset(&parser->lexer);
    Hints hints = NO_HINTS;
    while (at_kind(parser, TOKEN_HINT)) {
        hints = parse_hint(parser, hints);
    }
    if (hints != NO_HINTS &&
        (hints_get(hints, HINT_BRANCH) != NO_HINT || !lexer_at_form(&parser->lexer, "func"))) {
        fail_at(parser->lexer.failure, start,
                "invalid target for a hint: outside code, only a function takes one");
    }
    return hints;
}

// Each of these leaves the parser at the field's definition.

static void outline_import(Parser *parser, Field *field) {
    field->is_inside_import = true;
    field->import = lexer_offset(&parser->lexer);
    lexer_expect(&parser->lexer, TOKEN_STRING);
    lexer_expect(&parser->lexer, TOKEN_STRING);
    if (parser->assembly->is_dialect) {
        field->hints = parse_function_hints(parser);
    }
    lexer_expect(&parser->lexer, TOKEN_OPEN);
    field->space = parse_external_kind(parser);
    field->index = declare_entity(parser, field->space);
}

static void outline_entity(Parser *parser, Field *field) {
    Lexer *const lexer = &parser->lexer;
    field->space = entity_space(parser);
    if (field->space == SPACE_STRING) {
        lexer_fail_expected(lexer, "a module field");
    }
    lexer_advance(lexer);
    field->index = declare_entity(parser, field->space);
    if (!is_external(field->space)) {
        return;
    }
    field->exports = lexer_offset(lexer);
    while (lexer_take_form(lexer, "export")) {
        lexer_skip_form(lexer);
    }
    if (lexer_take_form(lexer, "import")) {
        field->import = lexer_offset(lexer);
        lexer_expect(lexer, TOKEN_STRING);
        lexer_expect(lexer, TOKEN_STRING);
        expect_close(parser);
    }
    if (index_is_optional(field->space)) {
        count_inline_segment(*parser, field->space == SPACE_TABLE ? SPACE_ELEMENT : SPACE_DATA);
    }
}

static void declare_group_members(Parser ahead) {
    while (lexer_take_form(&ahead.lexer, "type")) {
        declare_entity(&ahead, SPACE_TYPE);
        lexer_skip_form(&ahead.lexer);
    }
}

static Field outline_field(Parser *parser) {
    Lexer *const lexer = &parser->lexer;
    const Hints hints = parse_function_hints(parser);
    Field field = {
        .hints = hints, .start = lexer_offset(lexer), .exports = NO_OFFSET, .import = NO_OFFSET};
    if (lexer_take(lexer).kind == TOKEN_CUSTOM) {
        field.kind = FIELD_CUSTOM;
    } else if (lexer_take_word(lexer, "export")) {
        field.kind = FIELD_EXPORT;
    } else if (lexer_take_word(lexer, "start")) {
        field.kind = FIELD_START;
    } else if (lexer_take_word(lexer, "rec")) {
        field.kind = FIELD_RECURSION_GROUP;
        declare_group_members(*parser);
    } else if (lexer_take_word(lexer, "import")) {
        outline_import(parser, &field);
    } else {
        outline_entity(parser, &field);
    }
    field.definition = lexer_offset(lexer);
    lexer_skip_form(lexer);
    if (field.is_inside_import) {
        expect_close(parser);
    }
    field.end = lexer_offset(lexer);
    return field;
}

void outline_fields(Parser *parser) {
    Assembly *const assembly = parser->assembly;
    const char *defined = NULL; // The keyword of the latest definition that imports must precede.
    while (at_kind(parser, TOKEN_OPEN) || at_kind(parser, TOKEN_CUSTOM) ||
           at_kind(parser, TOKEN_HINT)) {
        const Field field = outline_field(parser);
        if (field.import != NO_OFFSET && defined != NULL) {
            fail_at(parser->lexer.failure, field.start,
                    "import after a %s definition: imports come first", defined);
        }
        if (field.import == NO_OFFSET && is_external(field.space)) {
            defined = entity_keywords[field.space];
        }
        VECTOR_PUSH(assembly->arena, assembly->fields, field);
    }
}
