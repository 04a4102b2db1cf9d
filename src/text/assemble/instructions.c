// Sequences of instructions, flat and folded: their nesting and their labels.
//
// A folded instruction is written before its operands and encoded after them, so its bytes wait on
// a stack in the meantime.
#include "text/assemble/dialect.h"

typedef enum FrameKind {
    FRAME_OPERANDS,  // (i32.add ...)
    FRAME_CONDITION, // (if ... up to `(then`
    FRAME_ARMS,      // (if ... or (try ..., between its arms
    // These hold any instructions, flat ones too.
    FRAME_ARM,          // (then ...), (else ...), (do ...), (catch ...)
    FRAME_FOLDED_BLOCK, // (block ...)
    FRAME_FLAT_BLOCK,   // block ... end
    FRAME_OUTERMOST,
} FrameKind;

// Where an instruction was written.
typedef struct Source {
    size_t offset;
    Hints hints;
} Source;

typedef struct Frame {
    FrameKind kind;
    Opcode arm;     // Of a construct: the instruction that began its current part.
    size_t waiting; // Where its bytes start among those that wait.
    Source source;
    uint32_t dead_ends; // In the dialect: their count before its operands.
} Frame;

typedef struct Label {
    Bytes identifier;
    uint32_t shadowed; // What the identifier meant before.
} Label;

typedef struct Sequence {
    Parser *parser;
    Body *body;
    Output *output;
    Output waiting;
    VECTOR(Frame) frames;
    VECTOR(Label) labels;
    VECTOR(Binder) waiting_labels; // Of each FRAME_CONDITION.
    Source hint;                   // The hints for the next instruction.
} Sequence;

Body body_make(Arena *arena) {
    Body body = {
        .symbols = symbols_make(arena, 0),
        .local_names = output_make(arena),
        .label_names = output_make(arena),
    };
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        body.hints[kind] = output_make(arena);
    }
    return body;
}

static void push_label(Sequence *sequence, Binder binder) {
    Body *const body = sequence->body;
    Label label = {binder.identifier, NO_INDEX};
    if (label.identifier.data != NULL) {
        label.shadowed =
            symbols_exchange(&body->symbols, SPACE_LABEL, label.identifier, sequence->labels.count);
    }
    output_name(&body->label_names, body->label_count++, binder.name);
    VECTOR_PUSH(sequence->parser->arena, sequence->labels, label);
}

static void pop_label(Sequence *sequence) {
    const Label label = VECTOR_POP(sequence->labels);
    if (label.identifier.data != NULL) {
        symbols_exchange(&sequence->body->symbols, SPACE_LABEL, label.identifier, label.shadowed);
    }
}

// The label that `else`, `catch` or `end` may repeat.
static void parse_repeated_label(Sequence *sequence) {
    Parser *const parser = sequence->parser;
    const Lexer before = parser->lexer;
    if (at_kind(parser, TOKEN_IDENTIFIER) &&
        !bytes_equal(take_identifier(&parser->lexer, parser->arena),
                     VECTOR_LAST(sequence->labels).identifier)) {
        lexer_fail_about(&before, "mismatching label");
    }
}

static inline void push_frame(Sequence *sequence, FrameKind kind, Opcode arm, Source source) {
    const Dialect *const dialect = sequence->body->dialect;
    VECTOR_PUSH(sequence->parser->arena, sequence->frames,
                (Frame){kind, arm, output_size(&sequence->waiting), source,
                        dialect != NULL ? dialect_dead_ends(dialect) : 0});
}

// Call this just before an instruction goes to the output.
static inline void note_source(Sequence *sequence, Source source) {
    trace(sequence->parser, sequence->output, source.offset);
    if (source.hints != NO_HINTS) {
        body_add_hints(sequence->body, output_size(sequence->output), source.hints);
    }
}

static inline void parse_operator(Sequence *sequence, Opcode opcode, Output *output) {
    if (opcode == OP_EXTENSION) {
        dialect_parse_extension(sequence->body->dialect, sequence->parser);
    } else {
        assemble_operator(sequence->parser, sequence->body, sequence->labels.count, opcode, output);
    }
}

// Call this just after an instruction has gone to the output, from `start` on.
static inline void note_emitted(Sequence *sequence, Opcode opcode, size_t start) {
    if (sequence->body->dialect != NULL) {
        dialect_follow(sequence->body->dialect, sequence->parser, opcode, sequence->output, start);
    }
}

static inline void emit(Sequence *sequence, Opcode opcode, Source source) {
    const size_t start = output_size(sequence->output);
    note_source(sequence, source);
    parse_operator(sequence, opcode, sequence->output);
    note_emitted(sequence, opcode, start);
}

// The instruction of the innermost frame has had its operands.
static inline void emit_waiting(Sequence *sequence) {
    const Frame *const frame = &VECTOR_LAST(sequence->frames);
    Buffer *const waiting = &sequence->waiting.code.buffer;
    const size_t start = output_size(sequence->output);
    note_source(sequence, frame->source);
    if (frame->arm != OP_EXTENSION) {
        buffer_append(&sequence->output->code.buffer,
                      (Bytes){waiting->data + frame->waiting, waiting->size - frame->waiting});
    }
    waiting->size = frame->waiting;
    note_emitted(sequence, frame->arm, start);
    const Dialect *const dialect = sequence->body->dialect;
    if (dialect != NULL && frame->kind == FRAME_OPERANDS &&
        dialect_dead_ends(dialect) != frame->dead_ends) {
        dialect_follow_dead_operand(frame->arm, sequence->output, start);
    }
}

static Source here(const Sequence *sequence) {
    return (Source){lexer_offset(&sequence->parser->lexer), NO_HINTS};
}

static void await_hinted_instruction(Sequence *sequence) {
    sequence->hint.offset = lexer_offset(&sequence->parser->lexer);
    sequence->hint.hints = parse_hint(sequence->parser, sequence->hint.hints);
}

// The hints, if any, that were written for this instruction.
static inline Hints claim_hint(Sequence *sequence, Opcode opcode) {
    const Hints hints = sequence->hint.hints;
    if (hints_get(hints, HINT_BRANCH) != NO_HINT && !opcode_takes_branch_hint(opcode)) {
        fail_at(sequence->parser->lexer.failure, sequence->hint.offset,
                "invalid target for a branch hint: it must precede 'if' or 'br_if'");
    }
    sequence->hint.hints = NO_HINTS;
    return hints;
}

// Does not advance.
static inline Opcode look_up_opcode(const Sequence *sequence) {
    const Parser *const parser = sequence->parser;
    const Opcode opcode = opcode_table_find(parser->assembly->opcodes, parser->lexer.token.text);
    if (opcode != OPCODE_COUNT) {
        return opcode;
    }
    Dialect *const dialect = sequence->body->dialect;
    if (dialect != NULL && dialect_begin_extension(dialect, parser)) {
        return OP_EXTENSION;
    }
    if (!at_kind(parser, TOKEN_WORD) || at_number(parser)) {
        lexer_fail_expected(&parser->lexer, "an instruction");
    }
    lexer_fail_about(&parser->lexer, parser->assembly->is_unclosed ? "a ')' is missing before"
                                                                   : "unknown instruction");
}

// Whether `next` may follow the part of a construct that `arm` began.
static bool may_follow(Opcode arm, Opcode next) {
    switch (next) {
    case OP_ELSE:
        return arm == OP_IF;
    case OP_CATCH:
    case OP_CATCH_ALL:
        return arm == OP_TRY || arm == OP_CATCH;
    case OP_DELEGATE:
        return arm == OP_TRY;
    default:
        return false;
    }
}

// `else`, `catch`, `catch_all`, `delegate` or `end`, in a flat construct.
static void continue_flat_block(Sequence *sequence, Opcode opcode, Source source) {
    Parser *const parser = sequence->parser;
    Frame *const frame = &VECTOR_LAST(sequence->frames);
    if (frame->kind != FRAME_FLAT_BLOCK || (opcode != OP_END && !may_follow(frame->arm, opcode))) {
        lexer_fail_about(&parser->lexer, "unexpected");
    }
    frame->arm = opcode;
    lexer_advance(&parser->lexer);
    bool may_repeat_label = opcode != OP_DELEGATE;
    if (opcode == OP_CATCH) {
        Parser ahead = *parser;
        lexer_advance(&ahead.lexer);
        may_repeat_label = at_index(&ahead);
    }
    if (may_repeat_label) {
        parse_repeated_label(sequence);
    }
    if (opcode_closes_construct(opcode)) {
        pop_label(sequence);
        sequence->frames.count--;
    }
    emit(sequence, opcode, source);
}

static void parse_flat(Sequence *sequence) {
    Parser *const parser = sequence->parser;
    const Opcode opcode = look_up_opcode(sequence);
    const Source source = {lexer_offset(&parser->lexer), claim_hint(sequence, opcode)};
    if (opcode_ends_arm(opcode)) {
        continue_flat_block(sequence, opcode, source);
        return;
    }
    lexer_advance(&parser->lexer);
    if (!opcode_opens_construct(opcode)) {
        emit(sequence, opcode, source);
        return;
    }
    const Binder label = parse_binder(parser);
    emit(sequence, opcode, source);
    push_label(sequence, label);
    push_frame(sequence, FRAME_FLAT_BLOCK, opcode, source);
}

// Starts a frame whose instruction waits for what is folded into it.
static void hold(Sequence *sequence, FrameKind kind, Opcode opcode, Source source) {
    push_frame(sequence, kind, opcode, source);
    parse_operator(sequence, opcode, &sequence->waiting);
}

// After the opening parenthesis, as are the next two.
static void open_folded(Sequence *sequence) {
    Parser *const parser = sequence->parser;
    const Opcode opcode = look_up_opcode(sequence);
    const Source source = {lexer_offset(&parser->lexer), claim_hint(sequence, opcode)};
    if (opcode_ends_arm(opcode)) {
        lexer_fail_about(&parser->lexer, "unexpected");
    }
    lexer_advance(&parser->lexer);
    if (!opcode_opens_construct(opcode)) {
        hold(sequence, FRAME_OPERANDS, opcode, source);
        return;
    }
    const Binder label = parse_binder(parser);
    if (opcode == OP_IF) {
        VECTOR_PUSH(parser->arena, sequence->waiting_labels, label);
        hold(sequence, FRAME_CONDITION, opcode, source);
        return;
    }
    emit(sequence, opcode, source);
    push_label(sequence, label);
    push_frame(sequence, opcode == OP_TRY ? FRAME_ARMS : FRAME_FOLDED_BLOCK, opcode, source);
    if (opcode == OP_TRY) {
        if (!lexer_take_form(&parser->lexer, "do")) {
            lexer_fail_expected(&parser->lexer, "'(do'");
        }
        push_frame(sequence, FRAME_ARM, opcode, source);
    }
}

static void open_then(Sequence *sequence) {
    claim_hint(sequence, OP_NOP);
    emit_waiting(sequence);
    push_label(sequence, VECTOR_POP(sequence->waiting_labels));
    VECTOR_LAST(sequence->frames).kind = FRAME_ARMS;
    push_frame(sequence, FRAME_ARM, OP_IF, here(sequence));
}

static void open_later_arm(Sequence *sequence) {
    Parser *const parser = sequence->parser;
    Frame *const frame = &VECTOR_LAST(sequence->frames);
    const Opcode opcode = look_up_opcode(sequence);
    const Source source = {lexer_offset(&parser->lexer), claim_hint(sequence, OP_NOP)};
    if (!may_follow(frame->arm, opcode)) {
        lexer_fail_about(&parser->lexer, "unexpected");
    }
    lexer_advance(&parser->lexer);
    frame->arm = opcode;
    if (opcode != OP_DELEGATE) {
        emit(sequence, opcode, source);
        push_frame(sequence, FRAME_ARM, opcode, source);
        return;
    }
    pop_label(sequence);
    sequence->frames.count--;
    emit(sequence, opcode, source);
    expect_close(parser);
    expect_close(parser);
}

static void parse_open(Sequence *sequence) {
    Lexer *const lexer = &sequence->parser->lexer;
    const FrameKind kind = VECTOR_LAST(sequence->frames).kind;
    lexer_advance(lexer);
    if (kind == FRAME_ARMS) {
        open_later_arm(sequence);
    } else if (kind == FRAME_CONDITION && lexer_take_word(lexer, "then")) {
        open_then(sequence);
    } else {
        open_folded(sequence);
    }
}

static void parse_close(Sequence *sequence) {
    Lexer *const lexer = &sequence->parser->lexer;
    claim_hint(sequence, OP_END);
    switch (VECTOR_LAST(sequence->frames).kind) {
    case FRAME_OPERANDS:
        emit_waiting(sequence);
        break;
    case FRAME_ARMS:
    case FRAME_FOLDED_BLOCK:
        emit(sequence, OP_END, here(sequence));
        pop_label(sequence);
        break;
    case FRAME_CONDITION:
        lexer_fail_expected(lexer, "'(then'");
    case FRAME_FLAT_BLOCK:
        lexer_fail_expected(lexer, "'end'");
    default:
        break;
    }
    sequence->frames.count--;
    lexer_advance(lexer);
}

static inline void parse_step(Sequence *sequence) {
    const Lexer *const lexer = &sequence->parser->lexer;
    if (lexer->token.kind == TOKEN_OPEN) {
        parse_open(sequence);
    } else if (lexer->token.kind == TOKEN_CLOSE) {
        parse_close(sequence);
    } else if (lexer->token.kind == TOKEN_HINT) {
        await_hinted_instruction(sequence);
    } else if (lexer->token.kind != TOKEN_END && VECTOR_LAST(sequence->frames).kind >= FRAME_ARM) {
        parse_flat(sequence);
    } else {
        lexer_fail_expected(lexer, "'(' or ')'");
    }
}

static void assemble_sequence(Parser *parser, Body *body, Output *output, bool stops_after_one) {
    if (parser->assembly->is_dialect && body->dialect == NULL) {
        body->dialect = dialect_make(parser->arena, true);
    }
    Sequence sequence = {
        .parser = parser,
        .body = body,
        .output = output,
        .waiting = output_make(parser->arena),
        .hint = {.hints = NO_HINTS},
    };
    push_frame(&sequence, FRAME_OUTERMOST, OP_NOP, here(&sequence));
    Source last = here(&sequence);
    while (sequence.frames.count > 1 || !at_kind(parser, TOKEN_CLOSE)) {
        last = here(&sequence);
        parse_step(&sequence);
        if (stops_after_one && sequence.frames.count == 1) {
            break;
        }
    }
    claim_hint(&sequence, OP_END);
    emit(&sequence, OP_END, stops_after_one ? last : here(&sequence));
}

void assemble_instructions(Parser *parser, Body *body, Output *output) {
    assemble_sequence(parser, body, output, false);
}

void assemble_folded_instruction(Parser *parser, Body *body, Output *output) {
    if (!at_kind(parser, TOKEN_OPEN)) {
        lexer_fail_expected(&parser->lexer, "'('");
    }
    assemble_sequence(parser, body, output, true);
}
