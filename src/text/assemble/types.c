// Value types, uses of function types, and type definitions.
#include "text/assemble/dialect.h"

ValueType parse_heap_type(Parser *parser, bool nullable) {
    if (at_index(parser)) {
        return type_reference(parse_index(parser, SPACE_TYPE), nullable);
    }
    if (lexer_take_form(&parser->lexer, "exact")) {
        const TypeId type = parse_index(parser, SPACE_TYPE);
        expect_close(parser);
        return type_reference(type, nullable) | TYPE_EXACT;
    }
    const HeapType heap = heap_from_keyword(parser->lexer.token.text);
    if (heap == HEAP_BOTTOM) {
        lexer_fail_expected(&parser->lexer, "a heap type");
    }
    lexer_advance(&parser->lexer);
    return type_reference(heap, nullable);
}

static ValueType parse_type(Parser *parser, bool (*is_allowed)(ValueType), const char *what) {
    Lexer *const lexer = &parser->lexer;
    if (lexer_take_form(lexer, "ref")) {
        const ValueType type = parse_heap_type(parser, lexer_take_word(lexer, "null"));
        expect_close(parser);
        return type;
    }
    const ValueType type = type_from_keyword(lexer->token.text);
    if (!is_allowed(type)) {
        lexer_fail_expected(lexer, what);
    }
    lexer_advance(lexer);
    return type;
}

static bool is_storage_type(ValueType type) {
    return type != TYPE_NONE;
}

static bool is_value_type(ValueType type) {
    return type != TYPE_NONE && type == type_unpacked(type);
}

ValueType parse_value_type(Parser *parser) {
    return parse_type(parser, is_value_type, "a value type");
}

ValueType parse_reference_type(Parser *parser) {
    return parse_type(parser, type_is_reference, "a reference type");
}

void assemble_mutable_type(Parser *parser, Output *output, bool may_be_packed) {
    const bool is_mutable = lexer_take_form(&parser->lexer, "mut");
    encode_value_type(&output->code, may_be_packed
                                         ? parse_type(parser, is_storage_type, "a field type")
                                         : parse_value_type(parser));
    output_byte(output, is_mutable);
    if (is_mutable) {
        expect_close(parser);
    }
}

static void parse_type_list(Parser *parser, IndexVector *types) {
    while (!at_kind(parser, TOKEN_CLOSE)) {
        const ValueType type = parse_value_type(parser);
        VECTOR_PUSH(parser->arena, *types, type);
    }
}

bool parse_results(Parser *parser, IndexVector *types) {
    bool found = false;
    while (lexer_take_form(&parser->lexer, "result")) {
        parse_type_list(parser, types);
        expect_close(parser);
        found = true;
    }
    return found;
}

static void parse_local(Parser *parser, const Body *body, IndexVector *types) {
    const ValueType type =
        body != NULL && body->dialect != NULL
            ? tuples_parse_local(body->dialect, parser, body->local_count + types->count)
            : parse_value_type(parser);
    VECTOR_PUSH(parser->arena, *types, type);
}

void parse_locals(Parser *parser, const char *keyword, Body *body, IndexVector *types) {
    while (lexer_take_form(&parser->lexer, keyword)) {
        const Binder binder = body == NULL ? (Binder){0} : parse_binder(parser);
        if (binder.name.data != NULL) {
            const uint32_t index = body->local_count + types->count;
            bind(parser, &body->symbols, SPACE_LOCAL, binder, index);
            output_name(&body->local_names, index, binder.name);
            parse_local(parser, body, types);
        }
        while (binder.name.data == NULL && !at_kind(parser, TOKEN_CLOSE)) {
            parse_local(parser, body, types);
        }
        expect_close(parser);
    }
}

// A use of a function type, as it is written.
typedef struct TypeUse {
    size_t offset;
    TypeId named; // Or NO_INDEX.
    TypeList parameters;
    TypeList results;
} TypeUse;

static void parse_signature(Parser *parser, Body *body, TypeUse *use) {
    IndexVector parameters = {0};
    IndexVector results = {0};
    parse_locals(parser, "param", body, &parameters);
    parse_results(parser, &results);
    use->parameters = (TypeList){parameters.items, parameters.count};
    use->results = (TypeList){results.items, results.count};
}

static TypeUse parse_written_use(Parser *parser, Body *body) {
    TypeUse use = {.offset = lexer_offset(&parser->lexer), .named = NO_INDEX};
    if (lexer_take_form(&parser->lexer, "type")) {
        use.named = parse_index(parser, SPACE_TYPE);
        expect_close(parser);
    }
    parse_signature(parser, body, &use);
    return use;
}

static void encode_type_list(Output *output, TypeList types) {
    output_unsigned(output, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        encode_value_type(&output->code, types.items[i]);
    }
}

// A plain type is one that a bare signature may stand for.
static void define_function_type(Assembly *assembly, const TypeUse *use, bool is_plain) {
    Output *const output = &assembly->sections[SECTION_TYPE];
    output_byte(output, BYTE_FUNCTION_TYPE);
    encode_type_list(output, use->parameters);
    encode_type_list(output, use->results);
    const SignatureKey key = signature_key(assembly->arena, use->parameters, use->results);
    if (is_plain) {
        signatures_offer(&assembly->signatures, key, assembly->types.count);
    }
    TextType type = {key, .parameter_count = use->parameters.count};
    if (assembly->is_dialect) {
        type.parameters = type_list_copy(assembly->arena, use->parameters);
        type.results = type_list_copy(assembly->arena, use->results);
    }
    VECTOR_PUSH(assembly->arena, assembly->types, type);
}

static TypeId type_of_signature(Parser *parser, const TypeUse *use) {
    Assembly *const assembly = parser->assembly;
    const TypeId type = signatures_find(
        &assembly->signatures, signature_key(parser->arena, use->parameters, use->results));
    if (type != NO_INDEX) {
        return type;
    }
    if (parser->is_shared) {
        fail(parser->lexer.failure, "a new type must wait for its turn");
    }
    begin_item(parser, &assembly->sections[SECTION_TYPE], use->offset);
    define_function_type(assembly, use, true);
    return assembly->types.count - 1;
}

static TypeId resolve_use(Parser *parser, const TypeUse *use) {
    const Assembly *const assembly = parser->assembly;
    if (use->named == NO_INDEX) {
        return type_of_signature(parser, use);
    }
    if (use->named >= assembly->types.count) {
        parser->met_unknown_type = true;
    } else if ((use->parameters.count != 0 || use->results.count != 0) && !assembly->is_unclosed &&
               !bytes_equal(assembly->types.items[use->named].signature,
                            signature_key(parser->arena, use->parameters, use->results))) {
        fail_at(parser->lexer.failure, use->offset,
                "the inline function type differs from the type that it names");
    }
    return use->named;
}

TypeId parse_type_use(Parser *parser, Body *body) {
    const TypeUse use = parse_written_use(parser, body);
    const TypeId type = resolve_use(parser, &use);
    if (body != NULL) {
        body->local_count = type < parser->assembly->types.count
                                ? parser->assembly->types.items[type].parameter_count
                                : use.parameters.count;
    }
    return type;
}

TypeList results_of_type(const Assembly *assembly, TypeId type) {
    return type < assembly->types.count ? assembly->types.items[type].results : (TypeList){NULL, 0};
}

TypeList parse_results_of_use(Parser *parser) {
    Body ignored = body_make(parser->arena);
    lexer_take_form(&parser->lexer, "exact");
    const TypeUse use = parse_written_use(parser, &ignored);
    return use.results.count != 0 ? use.results : results_of_type(parser->assembly, use.named);
}

BlockType parse_block_type(Parser *parser) {
    const Bytes next = lexer_form_name(&parser->lexer);
    if (!bytes_is(next, "result") && !bytes_is(next, "type") && !bytes_is(next, "param")) {
        return TYPE_NONE;
    }
    const TypeUse use = parse_written_use(parser, NULL);
    if (use.named == NO_INDEX && use.parameters.count == 0 && use.results.count <= 1) {
        return use.results.count == 0 ? TYPE_NONE : use.results.items[0];
    }
    return BLOCK_SIGNATURE | resolve_use(parser, &use);
}

static void assemble_struct_fields(Parser *parser, Output *output) {
    Assembly *const assembly = parser->assembly;
    const TypeId type = assembly->types.count;
    Output fields = output_make(parser->arena);
    Output names = output_make(parser->arena);
    while (lexer_take_form(&parser->lexer, "field")) {
        const Binder binder = parse_binder(parser);
        bind(parser, &assembly->entities, field_scope(type), binder, fields.count);
        output_name(&names, fields.count, binder.name);
        const bool is_named = binder.name.data != NULL;
        const uint32_t first = fields.count;
        while (is_named ? fields.count == first : !at_kind(parser, TOKEN_CLOSE)) {
            assemble_mutable_type(parser, begin_item(parser, &fields, lexer_offset(&parser->lexer)),
                                  true);
        }
        expect_close(parser);
    }
    output_vector(output, &fields);
    output_inner_map(&assembly->field_names, type, &names);
}

static void assemble_composite_type(Parser *parser, Output *output, bool is_plain) {
    Lexer *const lexer = &parser->lexer;
    lexer_expect(lexer, TOKEN_OPEN);
    if (lexer_take_word(lexer, "func")) {
        Body ignored = body_make(parser->arena);
        TypeUse use = {0};
        parse_signature(parser, &ignored, &use);
        define_function_type(parser->assembly, &use, is_plain);
        expect_close(parser);
        return;
    }
    TextType type = {0};
    if (lexer_take_word(lexer, "struct")) {
        output_byte(output, BYTE_FUNCTION_TYPE - KIND_STRUCT);
        assemble_struct_fields(parser, output);
    } else if (lexer_take_word(lexer, "array")) {
        output_byte(output, BYTE_FUNCTION_TYPE - KIND_ARRAY);
        assemble_mutable_type(parser, output, true);
    } else if (lexer_take_word(lexer, "cont")) {
        output_byte(output, BYTE_FUNCTION_TYPE - KIND_CONTINUATION);
        const TypeId continued = parse_index(parser, SPACE_TYPE);
        write_signed(&output->code.buffer, continued);
        type.continued = type_reference(continued, false);
    } else {
        lexer_fail_expected(lexer, "func, struct, array or cont");
    }
    VECTOR_PUSH(parser->assembly->arena, parser->assembly->types, type);
    expect_close(parser);
}

static void assemble_partner(Parser *parser, Output *output, const char *keyword, uint8_t clause) {
    if (lexer_take_form(&parser->lexer, keyword)) {
        output_byte(output, clause);
        output_unsigned(output, parse_index(parser, SPACE_TYPE));
        expect_close(parser);
    }
}

// What follows `(type` and its name.
static void assemble_definition(Parser *parser, Output *output, bool is_alone) {
    Lexer *const lexer = &parser->lexer;
    const bool is_subtype = lexer_take_form(lexer, "sub");
    const bool is_final = !is_subtype || lexer_take_word(lexer, "final");
    Output supertypes = output_make(parser->arena);
    while (is_subtype && at_index(parser)) {
        begin_item(parser, &supertypes, lexer_offset(lexer));
        output_unsigned(&supertypes, parse_index(parser, SPACE_TYPE));
    }
    const bool is_short = is_final && supertypes.count == 0;
    if (!is_short) {
        output_byte(output, is_final ? BYTE_FINAL_SUBTYPE : BYTE_OPEN_SUBTYPE);
        output_vector(output, &supertypes);
    }
    assemble_partner(parser, output, "describes", BYTE_DESCRIBES);
    assemble_partner(parser, output, "descriptor", BYTE_DESCRIPTOR);
    assemble_composite_type(parser, output, is_alone && is_short);
    if (is_subtype) {
        expect_close(parser);
    }
    expect_close(parser);
}

static void assemble_group(Parser *parser, Output *output) {
    uint32_t count = 0;
    for (Lexer ahead = parser->lexer; lexer_take_form(&ahead, "type"); lexer_skip_form(&ahead)) {
        count++;
    }
    output_byte(output, BYTE_GROUP);
    output_unsigned(output, count);
    for (uint32_t i = 0; i < count; i++) {
        trace(parser, output, lexer_offset(&parser->lexer));
        lexer_take_form(&parser->lexer, "type");
        parse_binder(parser);
        assemble_definition(parser, output, count == 1);
    }
    expect_close(parser);
}

void assemble_types(Assembly *assembly) {
    Output *const output = &assembly->sections[SECTION_TYPE];
    for (uint32_t i = 0; i < assembly->fields.count; i++) {
        const Field *const field = &assembly->fields.items[i];
        if (field->kind == FIELD_RECURSION_GROUP) {
            Parser parser = parser_make(assembly, field->definition, assembly->arena);
            assemble_group(&parser, begin_item(&parser, output, field->start));
        } else if (field->kind == FIELD_ENTITY && field->space == SPACE_TYPE) {
            Parser parser = parser_make(assembly, field->definition, assembly->arena);
            assemble_definition(&parser, begin_item(&parser, output, field->start), true);
        }
    }
}
