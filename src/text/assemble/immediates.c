// The immediates of one instruction, by the instruction table.
#include "support/bits.h"
#include "text/assemble/parser.h"

static uint32_t parse_label(Parser *parser, const Body *body, uint32_t depth) {
    const bool is_named = at_kind(parser, TOKEN_IDENTIFIER);
    const uint32_t value = parse_index_in(parser, &body->symbols, SPACE_LABEL);
    return is_named ? depth - 1 - value : value;
}

// Literals are numbered in the order of the text, so a function with a new one waits for its turn.
static StringId parse_string_literal(Parser *parser) {
    Assembly *const assembly = parser->assembly;
    const size_t offset = lexer_offset(&parser->lexer);
    const Bytes text = take_string(&parser->lexer, parser->arena);
    const StringId known = symbols_find(&assembly->entities, SPACE_STRING, text);
    if (known != NO_INDEX) {
        return known;
    }
    if (parser->is_shared) {
        fail(parser->lexer.failure, "a new string must wait for its turn");
    }
    const Bytes kept = {arena_copy(assembly->arena, text.data, text.size), text.size};
    symbols_define(&assembly->entities, SPACE_STRING, kept, assembly->counts[SPACE_STRING]);
    output_string(begin_item(parser, &assembly->sections[SECTION_STRINGS], offset), text);
    return assembly->counts[SPACE_STRING]++;
}

// Where an instruction stands.
typedef struct ImmediateContext {
    Parser *parser;
    Body *body;
    uint32_t depth;
    Output *output;
} ImmediateContext;

// `type` is the one whose field may be meant.
static inline uint32_t parse_operand_index(const ImmediateContext *site, Space space, TypeId type) {
    Parser *const parser = site->parser;
    switch (space) {
    case SPACE_LOCAL:
        return parse_index_in(parser, &site->body->symbols, SPACE_LOCAL);
    case SPACE_LABEL:
        return parse_label(parser, site->body, site->depth);
    case SPACE_FIELD:
        return parse_index_in(parser, &parser->assembly->entities, field_scope(type));
    case SPACE_LENGTH:
        return (uint32_t)take_unsigned(&parser->lexer, 32);
    case SPACE_STRING:
        return parse_string_literal(parser);
    case SPACE_DATA:
        site->body->uses_data = true;
        return parse_index(parser, space);
    default:
        return index_is_optional(space) && !at_index(parser) ? 0 : parse_index(parser, space);
    }
}

static Parser one_token_on(const Parser *parser) {
    Parser ahead = *parser;
    lexer_advance(&ahead.lexer);
    return ahead;
}

static void parse_indices(const ImmediateContext *site, const InstructionInfo *info,
                          Instruction *instruction) {
    Parser *const parser = site->parser;
    const Space first = info->spaces[0];
    const Space second = info->spaces[1];
    if (!index_is_optional(second)) {
        instruction->index = parse_operand_index(site, first, 0);
        instruction->second = parse_operand_index(site, second, instruction->index);
    } else if (first == second) {
        if (at_index(parser)) {
            instruction->index = parse_index(parser, first);
            instruction->second = parse_index(parser, second);
        }
    } else if (first == SPACE_TYPE) {
        instruction->second = parse_operand_index(site, second, 0);
        instruction->index = parse_type_use(parser, NULL);
    } else {
        const Parser ahead = one_token_on(parser);
        instruction->second =
            at_index(parser) && at_index(&ahead) ? parse_index(parser, second) : 0;
        instruction->index = parse_operand_index(site, first, 0);
    }
}

// Steps over a prefix such as `offset=`, leaving the number as the token.
static inline bool take_key(Lexer *lexer, const char *key) {
    Bytes *const text = &lexer->token.text;
    if (!bytes_start_with(*text, key)) {
        return false;
    }
    *text = (Bytes){text->data + strlen(key), text->size - strlen(key)};
    return true;
}

// Whether the number before a lane instruction's other immediates is a memory, not the lane.
static bool at_memory_before_lane(const Parser *parser) {
    Parser ahead = one_token_on(parser);
    return at_number(&ahead) || take_key(&ahead.lexer, "offset=") ||
           take_key(&ahead.lexer, "align=");
}

static void parse_access(Parser *parser, const InstructionInfo *info, Instruction *instruction) {
    Lexer *const lexer = &parser->lexer;
    const bool has_lane = info->immediate == IMMEDIATE_ACCESS_LANE;
    if (at_index(parser) && (!has_lane || at_memory_before_lane(parser))) {
        instruction->access.memory = (uint16_t)parse_index(parser, SPACE_MEMORY);
    }
    if (take_key(lexer, "offset=")) {
        instruction->offset = take_unsigned(lexer, 64);
    }
    uint64_t alignment = info->extent;
    const size_t offset = lexer_offset(lexer);
    if (take_key(lexer, "align=")) {
        alignment = take_unsigned(lexer, 64);
        if (count_ones(alignment) != 1) {
            fail_at(lexer->failure, offset, "alignment must be a power of two");
        }
    }
    instruction->access.alignment = (uint8_t)count_trailing_zeros(alignment);
    if (has_lane) {
        instruction->access.lane = (uint8_t)take_unsigned(lexer, 8);
    }
}

static void assemble_label_table(const ImmediateContext *site, const Instruction *instruction) {
    Parser *const parser = site->parser;
    IndexVector labels = {0};
    do {
        const uint32_t label = parse_label(parser, site->body, site->depth);
        VECTOR_PUSH(parser->arena, labels, label);
    } while (at_index(parser));
    encode_instruction(&site->output->code, instruction);
    output_unsigned(site->output, labels.count - 1);
    for (uint32_t i = 0; i < labels.count; i++) {
        output_unsigned(site->output, labels.items[i]);
    }
}

static bool take_catch_kind(Lexer *lexer, CatchKind *kind) {
    for (*kind = CATCH_TAG; *kind <= CATCH_ALL_REF; ++*kind) {
        if (lexer_take_form(lexer, catch_keywords[*kind])) {
            return true;
        }
    }
    return false;
}

static void assemble_try_table(const ImmediateContext *site, Instruction *instruction) {
    Parser *const parser = site->parser;
    instruction->block_type = parse_block_type(parser);
    encode_instruction(&site->output->code, instruction);
    Output clauses = output_make(parser->arena);
    for (CatchClause clause = {0}; take_catch_kind(&parser->lexer, &clause.kind); clauses.count++) {
        clause.tag = catch_has_tag(clause.kind) ? parse_index(parser, SPACE_TAG) : 0;
        clause.label = parse_label(parser, site->body, site->depth);
        encode_catch_clause(&clauses.code, clause);
        expect_close(parser);
    }
    output_vector(site->output, &clauses);
}

static void assemble_resume(const ImmediateContext *site, Instruction *instruction) {
    Parser *const parser = site->parser;
    instruction->index = parse_index(parser, SPACE_TYPE);
    if (instruction->opcode == OP_RESUME_THROW) {
        instruction->resume.tag = parse_index(parser, SPACE_TAG);
    }
    encode_instruction(&site->output->code, instruction);
    Output clauses = output_make(parser->arena);
    for (; lexer_take_form(&parser->lexer, "on"); clauses.count++) {
        ResumeClause clause = {.tag = parse_index(parser, SPACE_TAG)};
        clause.is_switch = lexer_take_word(&parser->lexer, "switch");
        clause.label = clause.is_switch ? 0 : parse_label(parser, site->body, site->depth);
        encode_resume_clause(&clauses.code, clause);
        expect_close(parser);
    }
    output_vector(site->output, &clauses);
}

// Any number of types is well formed here, though only one is valid.
static void assemble_select(const ImmediateContext *site) {
    IndexVector types = {0};
    const bool is_typed = parse_results(site->parser, &types);
    output_byte(site->output,
                (uint8_t)instruction_table[is_typed ? OP_SELECT_TYPED : OP_SELECT].encoding);
    if (is_typed) {
        output_unsigned(site->output, types.count);
    }
    for (uint32_t i = 0; i < types.count; i++) {
        encode_value_type(&site->output->code, types.items[i]);
    }
}

// Each cast has two rows, and the one for a nullable type comes second.
static void parse_cast_target(Parser *parser, Instruction *instruction) {
    instruction->named_type = parse_reference_type(parser);
    instruction->opcode += type_is_nullable(instruction->named_type);
}

void assemble_operator(Parser *parser, Body *body, uint32_t depth, Opcode opcode, Output *output) {
    const ImmediateContext site = {parser, body, depth, output};
    const InstructionInfo *const info = &instruction_table[opcode];
    Lexer *const lexer = &parser->lexer;
    Instruction instruction = {.opcode = opcode};
    uint8_t lanes[16];
    switch ((Immediate)info->immediate) {
    case IMMEDIATE_NONE:
    case IMMEDIATE_ZERO_BYTE:
    case IMMEDIATE_RESULT_TYPE:
        if (opcode == OP_SELECT) {
            assemble_select(&site);
            return;
        }
        break;
    case IMMEDIATE_INDEX:
        instruction.index = parse_operand_index(&site, info->spaces[0], 0);
        break;
    case IMMEDIATE_INDICES:
        parse_indices(&site, info, &instruction);
        break;
    case IMMEDIATE_ACCESS:
    case IMMEDIATE_ACCESS_LANE:
        parse_access(parser, info, &instruction);
        break;
    case IMMEDIATE_LANE:
        instruction.access.lane = (uint8_t)take_unsigned(lexer, 8);
        break;
    case IMMEDIATE_I32:
        instruction.bits = take_integer(lexer, 32);
        break;
    case IMMEDIATE_I64:
        instruction.bits = take_integer(lexer, 64);
        break;
    case IMMEDIATE_F32:
        instruction.bits = take_float(lexer, 32);
        break;
    case IMMEDIATE_F64:
        instruction.bits = take_float(lexer, 64);
        break;
    case IMMEDIATE_V128:
        take_vector(lexer, lanes);
        instruction.bytes = lanes;
        break;
    case IMMEDIATE_SHUFFLE:
        for (size_t i = 0; i < sizeof lanes; i++) {
            lanes[i] = (uint8_t)take_unsigned(lexer, 8);
        }
        instruction.bytes = lanes;
        break;
    case IMMEDIATE_BLOCK_TYPE:
        instruction.block_type = parse_block_type(parser);
        break;
    case IMMEDIATE_TRY_TABLE:
        assemble_try_table(&site, &instruction);
        return;
    case IMMEDIATE_RESUME:
        assemble_resume(&site, &instruction);
        return;
    case IMMEDIATE_LABEL_TABLE:
        assemble_label_table(&site, &instruction);
        return;
    case IMMEDIATE_NULLABLE_TYPE:
        instruction.named_type = parse_heap_type(parser, true);
        break;
    case IMMEDIATE_NON_NULL_TYPE:
        parse_cast_target(parser, &instruction);
        break;
    case IMMEDIATE_BRANCH_CAST:
        instruction.index = parse_label(parser, body, depth);
        instruction.cast.source = parse_reference_type(parser);
        instruction.cast.target = parse_reference_type(parser);
        break;
    }
    encode_instruction(&output->code, &instruction);
}
