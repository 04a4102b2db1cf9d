// Element and data segments, and the constant expressions that they hold.
#include "text/assemble/parser.h"

void assemble_constant(Parser *parser, Output *output) {
    Body body = body_make(parser->arena);
    assemble_instructions(parser, &body, output);
}

// `(KEYWORD instruction...)`, or one folded instruction.
static void assemble_wrapped_constant(Parser *parser, const char *keyword, Output *output) {
    if (lexer_take_form(&parser->lexer, keyword)) {
        assemble_constant(parser, output);
        expect_close(parser);
    } else {
        Body body = body_make(parser->arena);
        assemble_folded_instruction(parser, &body, output);
    }
}

static void encode_lone_instruction(Output *output, Instruction instruction) {
    encode_instruction(&output->code, &instruction);
    encode_instruction(&output->code, &(Instruction){.opcode = OP_END});
}

// When and where a segment is copied.
typedef struct Placement {
    SegmentMode mode;
    uint32_t target;
    Output offset;
} Placement;

// The target may be a bare number, as it was before segments had names.
static Placement parse_placement(Parser *parser, Space space) {
    Lexer *const lexer = &parser->lexer;
    Placement placement = {.mode = SEGMENT_ACTIVE, .offset = output_make(parser->arena)};
    if (lexer_take_form(lexer, entity_keywords[space])) {
        placement.target = parse_index(parser, space);
        expect_close(parser);
    } else if (at_number(parser)) {
        placement.target = parse_index(parser, space);
    } else if (!at_kind(parser, TOKEN_OPEN) || lexer_at_form(lexer, "ref")) {
        const bool is_declared = space == SPACE_TABLE && lexer_take_word(lexer, "declare");
        placement.mode = is_declared ? SEGMENT_DECLARATIVE : SEGMENT_PASSIVE;
        return placement;
    }
    assemble_wrapped_constant(parser, "offset", &placement.offset);
    return placement;
}

static Placement placement_at_start(const Parser *parser, const Field *target,
                                    ValueType address_type) {
    Placement placement = {SEGMENT_ACTIVE, target->index, output_make(parser->arena)};
    const Opcode zero = address_type == TYPE_I64 ? OP_I64_CONST : OP_I32_CONST;
    encode_lone_instruction(&placement.offset, (Instruction){.opcode = zero});
    return placement;
}

// Returns whether this is the short form, which implies the first target and the usual type.
static bool encode_placement(Output *output, const Placement *placement, uint8_t flags,
                             bool has_usual_type) {
    if (placement->mode != SEGMENT_ACTIVE) {
        const bool is_passive = placement->mode == SEGMENT_PASSIVE;
        output_byte(output,
                    flags | SEGMENT_FLAG_INACTIVE | (is_passive ? 0 : SEGMENT_FLAG_DECLARATIVE));
        return false;
    }
    const bool is_short = placement->target == 0 && has_usual_type;
    output_byte(output, flags | (is_short ? 0 : SEGMENT_FLAG_TARGET));
    if (!is_short) {
        output_unsigned(output, placement->target);
    }
    output_append(output, &placement->offset);
    return is_short;
}

// A `type` of TYPE_NONE says that the items are function indices.
static void encode_elements(Parser *parser, size_t start, const Placement *placement,
                            ValueType type, const Output *items) {
    Output *const output = begin_item(parser, &parser->assembly->sections[SECTION_ELEMENT], start);
    if (type == TYPE_NONE) {
        if (!encode_placement(output, placement, 0, true)) {
            output_byte(output, 0);
        }
    } else if (!encode_placement(output, placement, SEGMENT_FLAG_EXPRESSIONS,
                                 type == TYPE_FUNCREF)) {
        trace(parser, output, start);
        encode_value_type(&output->code, type);
    }
    trace(parser, output, start);
    output_vector(output, items);
}

static Output parse_function_items(Parser *parser, bool as_expressions) {
    Output items = output_make(parser->arena);
    while (!at_kind(parser, TOKEN_CLOSE)) {
        begin_item(parser, &items, lexer_offset(&parser->lexer));
        const FunctionId function = parse_index(parser, SPACE_FUNCTION);
        note_declared(parser, function);
        if (as_expressions) {
            encode_lone_instruction(&items,
                                    (Instruction){.opcode = OP_REF_FUNC, .index = function});
        } else {
            output_unsigned(&items, function);
        }
    }
    return items;
}

static Output parse_expression_items(Parser *parser) {
    Output items = output_make(parser->arena);
    for (; !at_kind(parser, TOKEN_CLOSE); items.count++) {
        assemble_wrapped_constant(parser, "item", &items);
    }
    return items;
}

void assemble_element_segment(Parser *parser, const Field *field) {
    const Placement placement = parse_placement(parser, SPACE_TABLE);
    const bool lists_functions =
        lexer_take_word(&parser->lexer, "func") ||
        (placement.mode == SEGMENT_ACTIVE && (at_index(parser) || at_kind(parser, TOKEN_CLOSE)));
    const ValueType type = lists_functions ? TYPE_NONE : parse_reference_type(parser);
    const Output items =
        lists_functions ? parse_function_items(parser, false) : parse_expression_items(parser);
    encode_elements(parser, field->start, &placement, type, &items);
}

uint32_t assemble_inline_elements(Parser *parser, const Field *table, ValueType address_type,
                                  ValueType element_type) {
    const Placement placement = placement_at_start(parser, table, address_type);
    const bool is_folded = at_kind(parser, TOKEN_OPEN);
    const bool has_expressions = is_folded || element_type != TYPE_FUNCREF;
    const Output items =
        is_folded ? parse_expression_items(parser) : parse_function_items(parser, has_expressions);
    encode_elements(parser, table->start, &placement, has_expressions ? element_type : TYPE_NONE,
                    &items);
    expect_close(parser);
    return items.count;
}

// The bytes are never more than their text, so they go straight to their place, after room for the
// longest size that they could have.
static size_t assemble_data(Parser *parser, const Field *field, const Placement *placement) {
    Output *const output =
        begin_item(parser, &parser->assembly->sections[SECTION_DATA], field->start);
    encode_placement(output, placement, 0, true);
    Buffer *const buffer = &output->code.buffer;
    const size_t most = field->end - field->start;
    const size_t room = unsigned_size(most);
    buffer_reserve(buffer, room + most);
    const size_t start = buffer->size += room;
    take_strings(&parser->lexer, buffer);
    const size_t size = buffer->size - start;
    uint8_t *const place = put_unsigned(buffer->data + start - room, size);
    memmove(place, buffer->data + start, size);
    buffer->size = (size_t)(place - buffer->data) + size;
    return size;
}

void assemble_data_segment(Parser *parser, const Field *field) {
    const Placement placement = parse_placement(parser, SPACE_MEMORY);
    assemble_data(parser, field, &placement);
}

size_t assemble_inline_data(Parser *parser, const Field *memory, ValueType address_type) {
    const Placement placement = placement_at_start(parser, memory, address_type);
    const size_t size = assemble_data(parser, memory, &placement);
    expect_close(parser);
    return size;
}
