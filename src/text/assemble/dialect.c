#include "text/assemble/dialect.h"

#include "binary/decode.h"
#include "wasm/limits.h"

Dialect *dialect_make(Arena *arena, bool is_constant) {
    Dialect *const dialect = ARENA_ZEROS(arena, Dialect, 1);
    dialect->is_constant = is_constant;
    dialect->last.opcode = OP_NOP;
    dialect->function_values = output_make(arena);
    VECTOR_PUSH(arena, dialect->constructs,
                (Construct){OP_BLOCK, .arm_number = ++dialect->arm_count});
    return dialect;
}

// Extensions

bool dialect_begin_extension(Dialect *dialect, const Parser *parser) {
    static const char *const keywords[EXTENSION_KIND_COUNT] = {"pop", "tuple.make", "tuple.extract",
                                                               "tuple.drop"};
    for (ExtensionKind kind = 0; !dialect->is_constant && kind < EXTENSION_KIND_COUNT; kind++) {
        if (lexer_at_word(&parser->lexer, keywords[kind])) {
            VECTOR_PUSH(parser->arena, dialect->waiting,
                        (Extension){kind, .offset = lexer_offset(&parser->lexer)});
            return true;
        }
    }
    return false;
}

void dialect_parse_extension(Dialect *dialect, Parser *parser) {
    Extension *const extension = &VECTOR_LAST(dialect->waiting);
    Lexer *const lexer = &parser->lexer;
    if (extension->kind == EXTENSION_POP) {
        extension->types = parse_tuple_type(parser);
        return;
    }
    extension->arity = (uint32_t)take_unsigned(lexer, 32);
    if (extension->arity < 2 || extension->arity > ENGINE_MAX_PARAMETERS) {
        fail_at(lexer->failure, extension->offset, "a tuple has from 2 to %d values",
                ENGINE_MAX_PARAMETERS);
    }
    if (extension->kind == EXTENSION_EXTRACT) {
        extension->index = (uint32_t)take_unsigned(lexer, 32);
        if (extension->index >= extension->arity) {
            fail_at(lexer->failure, extension->offset, "the index is past the end of the tuple");
        }
    }
}

static void assemble_extension(Dialect *dialect, Parser *parser, Output *output) {
    const Extension extension = VECTOR_POP(dialect->waiting);
    // Anywhere else, the caught value would not be where the text has it among the operands.
    if (extension.kind == EXTENSION_POP && dialect->last.opcode != OP_CATCH) {
        fail_at(parser->lexer.failure, extension.offset,
                "'pop' must be the first instruction to run in a 'catch'");
    }
    if (extension.kind == EXTENSION_EXTRACT) {
        tuples_extract(dialect, parser, &extension, output);
    } else if (extension.kind == EXTENSION_DROP) {
        tuples_drop(extension.arity, output);
    }
    dialect->last = (Instruction){.opcode = OP_EXTENSION};
    dialect->popped = extension.types;
}

// Constructs that never fall through

// A label that does not exist is the validator's to report.
static Construct *construct_at(const Dialect *dialect, uint32_t label) {
    const uint32_t count = dialect->constructs.count;
    return &dialect->constructs.items[label < count ? count - 1 - label : 0];
}

static void note_branch(const Dialect *dialect, uint32_t label) {
    Construct *const target = construct_at(dialect, label);
    target->is_left |= !target->is_loop;
}

static void note_branches(const Dialect *dialect, const Instruction *instruction, Reader *reader) {
    const Opcode opcode = instruction->opcode;
    if (opcode == OP_BR_TABLE) {
        Reader labels = reader_at(reader, instruction->bytes);
        for (uint32_t left = read_u32(&labels) + 1; left > 0; left--) {
            note_branch(dialect, read_u32(&labels));
        }
    } else if (opcode == OP_TRY_TABLE) {
        Reader clauses = reader_at(reader, instruction->bytes);
        for (uint32_t left = read_u32(&clauses); left > 0; left--) {
            note_branch(dialect, decode_catch_clause(&clauses).label);
        }
    } else if (opcode_resumes(opcode)) {
        Reader clauses = resume_clauses(reader, instruction);
        for (uint32_t left = read_u32(&clauses); left > 0; left--) {
            const ResumeClause clause = decode_resume_clause(&clauses);
            if (!clause.is_switch) {
                note_branch(dialect, clause.label);
            }
        }
    } else if (opcode == OP_BR || opcode == OP_BR_IF ||
               opcode_is(opcode, FAMILY_REFERENCE_BRANCH)) {
        note_branch(dialect, instruction->index);
    }
}

static void end_arm(Dialect *dialect, Opcode next, Output *output) {
    Construct *const construct = &VECTOR_LAST(dialect->constructs);
    const bool lacks_else = construct->arm == OP_IF && next != OP_ELSE;
    construct->is_left |= construct->dead_ends == 0 || lacks_else;
    construct->dead_ends = 0;
    construct->arm = next;
    construct->arm_number = ++dialect->arm_count;
    if (!opcode_closes_construct(next) || dialect->constructs.count == 1) {
        return;
    }
    const Construct closed = VECTOR_POP(dialect->constructs);
    dialect->last = (Instruction){.opcode = OP_END, .block_type = closed.type};
    if (closed.type == TYPE_NONE && !closed.is_left) {
        encode_instruction(&output->code, &(Instruction){.opcode = OP_UNREACHABLE});
        VECTOR_LAST(dialect->constructs).dead_ends++;
    }
}

// The instruction has no type then, and a `select` need not say that it is of references.
void dialect_follow_dead_operand(Opcode opcode, Output *output, size_t start) {
    if (opcode == OP_SELECT) {
        output_truncate(output, start);
    }
    if ((instruction_table[opcode].traits & ENDS_FLOW) == 0) {
        encode_instruction(&output->code, &(Instruction){.opcode = OP_UNREACHABLE});
    }
}

// Functions that need declaring

static void note_function_value(Dialect *dialect, const Parser *parser, FunctionId function) {
    if (dialect->is_constant) {
        note_declared(parser, function);
    } else {
        buffer_append(&dialect->function_values.code.buffer,
                      (Bytes){(const uint8_t *)&function, sizeof function});
    }
}

void dialect_declare_functions(Assembly *assembly) {
    const uint32_t count = assembly->counts[SPACE_FUNCTION];
    Output items = output_make(assembly->arena);
    for (FunctionId user = 0; user < count; user++) {
        const Output *const values = assembly->functions[user].function_values;
        for (size_t i = 0; values != NULL && i < output_size(values); i += sizeof(FunctionId)) {
            FunctionId function = 0;
            memcpy(&function, values->code.buffer.data + i, sizeof function);
            if (function < count && bit_set_add(assembly->declared_functions, function)) {
                items.count++;
                output_unsigned(&items, function);
            }
        }
    }
    if (items.count != 0) {
        Output *const section = &assembly->sections[SECTION_ELEMENT];
        section->count++;
        output_byte(section, SEGMENT_FLAG_INACTIVE | SEGMENT_FLAG_DECLARATIVE);
        output_byte(section, 0);
        output_vector(section, &items);
    }
}

// The immediates of other instructions tell nothing here, and may be such that decoding fails.
static bool has_telling_immediates(Opcode opcode) {
    const Immediate immediate = instruction_table[opcode].immediate;
    return immediate == IMMEDIATE_INDEX || immediate == IMMEDIATE_INDICES ||
           immediate == IMMEDIATE_LABEL_TABLE || immediate == IMMEDIATE_BRANCH_CAST ||
           opcode_opens_construct(opcode) || opcode_resumes(opcode);
}

void dialect_follow(Dialect *dialect, Parser *parser, Opcode opcode, Output *output, size_t start) {
    if (opcode == OP_EXTENSION) {
        assemble_extension(dialect, parser, output);
        return;
    }
    Instruction instruction = {.opcode = opcode};
    if (has_telling_immediates(opcode)) {
        Reader reader = reader_make(buffer_bytes(&output->code.buffer), parser->lexer.failure);
        reader.next += start;
        decode_instruction(&reader, &instruction);
        note_branches(dialect, &instruction, &reader);
    }
    dialect->last = instruction;
    if (opcode_opens_construct(opcode)) {
        VECTOR_PUSH(parser->arena, dialect->constructs,
                    (Construct){opcode, instruction.block_type, ++dialect->arm_count,
                                .is_loop = opcode == OP_LOOP});
    } else if (opcode_ends_arm(opcode)) {
        end_arm(dialect, opcode, output);
    } else if ((instruction_table[opcode].traits & ENDS_FLOW) != 0) {
        VECTOR_LAST(dialect->constructs).dead_ends++;
    } else if (instruction_names(opcode, SPACE_LOCAL)) {
        tuples_access_local(dialect, instruction, output, start);
    } else if (opcode == OP_BR_IF) { // It gives what the end of its construct would.
        const BlockType type = construct_at(dialect, instruction.index)->type;
        dialect->last = (Instruction){.opcode = OP_END, .block_type = type};
    } else if (opcode == OP_REF_FUNC) {
        note_function_value(dialect, parser, instruction.index);
    }
}
