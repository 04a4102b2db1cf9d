// Recognizes the code that Go's assembler writes. Outside the idioms below, a body may not touch
// the place, write the stack pointer, branch out of its segment or call a Go function: so the
// idioms are all that there is to its control flow, and the stack local always equals the global.
#include "code/cursor.h"
#include "passes/go/go.h"

typedef struct Parser {
    const Module *module;
    Arena *arena;
    GoBody *body;
    uint32_t slot;
    Cursor cursor;
    IndexVector segment_of_place; // The last is that of all later places too.
    bool has_jump_loop;
    bool has_unwind_block;

    SegmentId segment;
    uint32_t depth;   // Of constructs inside the segment.
    Opcode recent[3]; // The last instructions that were no part of an idiom, newest first.
} Parser;

#define ACCEPT(cursor, ...)                                                                        \
    accept(cursor, (const Instruction[]){__VA_ARGS__},                                             \
           sizeof((const Instruction[]){__VA_ARGS__}) / sizeof(Instruction))

// Reads on only if all these come next.
static bool accept(Cursor *cursor, const Instruction *expected, size_t count) {
    Cursor ahead = *cursor;
    for (size_t i = 0; i < count; i++) {
        if (!cursor_next(&ahead) || ahead.instruction.opcode != expected[i].opcode ||
            ahead.instruction.index != expected[i].index ||
            ahead.instruction.bits != expected[i].bits) {
            return false;
        }
    }
    *cursor = ahead;
    return true;
}

// With any immediates.
static bool accept_opcode(Cursor *cursor, Opcode opcode) {
    Cursor ahead = *cursor;
    if (!cursor_next(&ahead) || ahead.instruction.opcode != opcode) {
        return false;
    }
    *cursor = ahead;
    return true;
}

bool go_has_signature(const Module *module, FunctionId function) {
    const DefinedType *const type = module_function_type(module, function);
    return type->parameters.count == 1 && type->parameters.items[0] == TYPE_I32 &&
           type->results.count == 1 && type->results.items[0] == TYPE_I32;
}

bool go_has_prologue(const Code *code, Failure *failure) {
    Cursor cursor = cursor_at_body(code, failure);
    return ACCEPT(&cursor, GO_LOAD_STACK);
}

static SegmentId segment_of(const Parser *parser, uint64_t pc) {
    const IndexVector segments = parser->segment_of_place;
    return go_place_of(pc) < segments.count ? segments.items[go_place_of(pc)]
                                            : VECTOR_LAST(segments);
}

// The label of the jump loop. That of the block for unwinding is the next, or this without a loop.
static uint32_t outer_label(const Parser *parser) {
    return parser->depth + parser->body->segment_count - 1 - parser->segment;
}

// Idioms. Each starts with the cursor before its first instruction, and moves it only if it
// matches.

static void add_site(Parser *parser, Site site, const Cursor *after) {
    site.start = parser->cursor.end;
    site.end = after->end;
    site.depth = parser->depth;
    VECTOR_PUSH(parser->arena, parser->body->sites, site);
    parser->cursor = *after;
}

static bool parse_jump(Parser *parser) {
    Cursor ahead = parser->cursor;
    const uint64_t place = cursor_read(&ahead).bits;
    if (!parser->has_jump_loop || place != go_place_of(place) ||
        !ACCEPT(&ahead, SET(GO_PLACE_LOCAL), OP_WITH(BR, outer_label(parser)))) {
        return false;
    }
    add_site(parser, (Site){SITE_JUMP, .target = segment_of(parser, place)}, &ahead);
    return true;
}

// The place serves as a temporary, to put a zero beneath the slot.
static bool accept_indirect_call(Cursor *cursor) {
    return ACCEPT(cursor, SET(GO_PLACE_LOCAL), GO_I32(0), GET(GO_PLACE_LOCAL)) &&
           accept_opcode(cursor, OP_CALL_INDIRECT);
}

static bool accept_direct_call(const Module *module, Cursor *cursor) {
    return ACCEPT(cursor, GO_I32(0)) && accept_opcode(cursor, OP_CALL) &&
           !module->functions.items[cursor->instruction.index].entity.imported &&
           go_has_signature(module, cursor->instruction.index);
}

// Newer releases have room for more than 65,535 slots.
static bool accept_slot_of_pc(Cursor *cursor) {
    return ACCEPT(cursor, INTEGER(TYPE_I64, GO_PLACE_BITS), OP(I64_SHR_U), OP(I32_WRAP_I64)) ||
           ACCEPT(cursor, OP(I32_WRAP_I64), GO_I32(GO_PLACE_BITS), OP(I32_SHR_U));
}

// The assembler permits only two calls that may unwind inside a construct, each alone in an `if`.
static SiteKind kind_of_call(const Parser *parser, Cursor after) {
    if (parser->recent[0] != OP_IF || !ACCEPT(&after, OP(END))) {
        return SITE_CALL;
    }
    if (parser->recent[1] == OP_I64_EQZ) {
        return SITE_NIL_CHECK;
    }
    return parser->recent[1] == OP_I32_LE_U ? SITE_STACK_CHECK : SITE_CALL;
}

static bool parse_call(Parser *parser) {
    Cursor ahead = parser->cursor;
    if (!ACCEPT(&ahead, GO_BEGIN_PUSH) || !accept_opcode(&ahead, OP_I64_CONST)) {
        return false;
    }
    const uint64_t address = ahead.instruction.bits;
    if (address >> GO_PLACE_BITS != parser->slot || !ACCEPT(&ahead, GO_END_PUSH)) {
        return false;
    }
    const bool is_indirect = accept_slot_of_pc(&ahead);
    if (is_indirect ? !accept_indirect_call(&ahead) : !accept_direct_call(parser->module, &ahead)) {
        return false;
    }
    Site site = {.target = segment_of(parser, address),
                 .callee = is_indirect ? NO_INDEX : ahead.instruction.index,
                 .call_end = ahead.end,
                 .return_address = address};
    const uint32_t unwind = outer_label(parser) + parser->has_jump_loop;
    if (parser->has_unwind_block && ACCEPT(&ahead, GO_LOAD_STACK, OP_WITH(BR_IF, unwind))) {
        site.kind = is_indirect ? SITE_CALL : kind_of_call(parser, ahead);
    } else if (ACCEPT(&ahead, GO_LOAD_STACK, TRAP_IF)) {
        site.kind = SITE_FINAL_CALL;
    } else {
        return false;
    }
    add_site(parser, site, &ahead);
    return true;
}

static void note_end_of_flow(const Parser *parser) {
    parser->body->segments[parser->segment].ends_flow |= parser->depth == 0;
}

// The callee finds this function's return address on the stack, and takes it for its own.
static bool parse_tail_call(Parser *parser, Opcode first) {
    Cursor ahead = parser->cursor;
    const bool calls = first == OP_LOCAL_SET ? accept_indirect_call(&ahead)
                                             : accept_direct_call(parser->module, &ahead);
    if (!calls || !ACCEPT(&ahead, GO_LOAD_STACK, OP(RETURN))) {
        return false;
    }
    parser->body->leaves_otherwise = true;
    note_end_of_flow(parser);
    parser->cursor = ahead;
    return true;
}

static bool parse_return(Parser *parser) {
    if (!ACCEPT(&parser->cursor, GO_I32(0), OP(RETURN))) {
        return false;
    }
    note_end_of_flow(parser);
    return true;
}

// The host may call back into Go, whose stack may then grow. The runtime's few helpers with
// signatures of their own, such as the write barriers, keep the stack where it is.
static bool parse_native_call(Parser *parser) {
    Cursor ahead = parser->cursor;
    const FunctionId callee = cursor_read(&ahead).index;
    const bool is_host = parser->module->functions.items[callee].entity.imported;
    const Cursor after_call = ahead;
    if ((!is_host && go_has_signature(parser->module, callee)) || !ACCEPT(&ahead, GO_LOAD_STACK)) {
        return false;
    }
    if (is_host) {
        parser->body->leaves_otherwise = true;
        parser->cursor = ahead;
    } else {
        parser->cursor = after_call;
        add_site(parser, (Site){.kind = SITE_RELOAD}, &ahead);
    }
    return true;
}

// Moving it by a constant makes or removes a frame. Anything else switches stacks.
static bool parse_stack_write(Parser *parser) {
    if (!ACCEPT(&parser->cursor, GO_SET_STACK)) {
        return false;
    }
    const Opcode *const recent = parser->recent;
    parser->body->leaves_otherwise |= (recent[0] != OP_I32_ADD && recent[0] != OP_I32_SUB) ||
                                      recent[1] != OP_I32_CONST || recent[2] != OP_LOCAL_GET;
    return true;
}

static bool parse_idiom(Parser *parser, const Instruction *first) {
    switch (first->opcode) {
    case OP_I32_CONST:
        return parse_jump(parser) || parse_return(parser) || parse_tail_call(parser, OP_I32_CONST);
    case OP_LOCAL_GET:
        return first->index == GO_STACK_LOCAL && parse_call(parser);
    case OP_LOCAL_SET:
        return first->index == GO_PLACE_LOCAL && parse_tail_call(parser, OP_LOCAL_SET);
    case OP_LOCAL_TEE:
        return first->index == GO_STACK_LOCAL && parse_stack_write(parser);
    case OP_CALL:
        return parse_native_call(parser);
    default:
        return false;
    }
}

// Segments

// Returns whether the instruction may stand outside an idiom.
static bool note_plain_instruction(Parser *parser, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_BLOCK:
    case OP_LOOP:
    case OP_IF:
        parser->depth++;
        return true;
    case OP_END:
        parser->depth--;
        return true;
    case OP_BR:
    case OP_BR_IF:
        return instruction->index < parser->depth;
    case OP_RETURN:
        parser->body->leaves_otherwise = true;
        note_end_of_flow(parser);
        return true;
    case OP_UNREACHABLE:
        note_end_of_flow(parser);
        return true;
    case OP_LOCAL_GET:
        return instruction->index != GO_PLACE_LOCAL;
    case OP_LOCAL_SET:
    case OP_LOCAL_TEE:
        return instruction->index > GO_STACK_LOCAL;
    case OP_GLOBAL_SET:
        return instruction->index != GO_STACK_GLOBAL;
    case OP_I64_CONST:
        if (instruction->bits >> GO_PLACE_BITS == parser->slot) {
            parser->body->segments[segment_of(parser, instruction->bits)].is_named = true;
        }
        return true;
    default:
        return instruction->opcode != OP_BR_TABLE && !opcode_opens_construct(instruction->opcode) &&
               !opcode_is(instruction->opcode, FAMILY_REFERENCE_BRANCH) &&
               !opcode_calls(instruction->opcode) && !opcode_switches_stacks(instruction->opcode);
    }
}

// Up to and with the `end` that follows it.
static bool parse_segment(Parser *parser) {
    Segment *const segment = &parser->body->segments[parser->segment];
    while (ACCEPT(&parser->cursor, OP(NOP))) {
    }
    segment->start = parser->cursor.end;
    segment->first_site = parser->body->sites.count;
    for (Opcode latest = OP_NOP;;) {
        parser->recent[2] = parser->recent[1];
        parser->recent[1] = parser->recent[0];
        parser->recent[0] = latest;
        Cursor ahead = parser->cursor;
        const Instruction instruction = cursor_read(&ahead);
        if (parse_idiom(parser, &instruction)) {
            latest = OP_NOP;
            continue;
        }
        parser->cursor = ahead;
        if (instruction.opcode == OP_END && parser->depth == 0) {
            segment->end = ahead.start;
            return true;
        }
        if (!note_plain_instruction(parser, &instruction)) {
            return false;
        }
        latest = instruction.opcode;
    }
}

// The frame of a body

// The labels must count up from zero, without a gap.
static bool read_places(Parser *parser, const Cursor *table) {
    IndexVector *const segments = &parser->segment_of_place;
    Reader labels = reader_at(&table->reader, table->instruction.bytes);
    for (uint32_t left = read_u32(&labels) + 1; left != 0; left--) {
        const SegmentId segment = read_u32(&labels);
        if (segments->count == 0 ? segment != 0 : segment - VECTOR_LAST(*segments) > 1) {
            return false;
        }
        VECTOR_PUSH(parser->arena, *segments, segment);
    }
    return segments->count != 0 && segments->count <= 1U << GO_PLACE_BITS;
}

// A stub in assembly may have no `br_table`, and is then one segment with nothing around it.
static bool parse_dispatch(Parser *parser) {
    const Instruction block = OP_WITH(BLOCK, TYPE_NONE);
    const Instruction loop = OP_WITH(LOOP, TYPE_NONE);
    Cursor ahead = parser->cursor;
    const bool unwinds_around_loop = ACCEPT(&ahead, block, loop);
    const bool has_loop = unwinds_around_loop || ACCEPT(&ahead, loop);
    uint32_t block_count = 0;
    while (ACCEPT(&ahead, block)) {
        block_count++;
    }
    if (!ACCEPT(&ahead, GET(GO_PLACE_LOCAL)) || !accept_opcode(&ahead, OP_BR_TABLE)) {
        VECTOR_PUSH(parser->arena, parser->segment_of_place, 0);
        return true;
    }
    if (!read_places(parser, &ahead) || !ACCEPT(&ahead, OP(END))) {
        return false;
    }
    const uint32_t segment_count = VECTOR_LAST(parser->segment_of_place) + 1;
    const bool unwinds_alone = !has_loop && block_count == segment_count + 1;
    parser->has_jump_loop = has_loop;
    parser->has_unwind_block = unwinds_around_loop || unwinds_alone;
    parser->cursor = ahead;
    return block_count == segment_count + unwinds_alone;
}

// The last segment runs into an `unreachable`. Without a loop, that has been read as a part of it.
static bool parse_epilogue(Parser *parser) {
    Cursor *const cursor = &parser->cursor;
    const bool traps = parser->has_jump_loop ? ACCEPT(cursor, OP(UNREACHABLE), OP(END))
                                             : parser->recent[0] == OP_UNREACHABLE;
    if (traps && !parser->has_jump_loop) {
        parser->body->segments[parser->body->segment_count - 1].end--;
    }
    return traps && (!parser->has_unwind_block || ACCEPT(cursor, GO_I32(1), OP(END))) &&
           cursor_is_at_end(cursor);
}

bool go_parse(const Module *module, FunctionId function, uint32_t slot, Arena *arena,
              GoBody *body) {
    *body = (GoBody){.code = &module->functions.items[function].body};
    Parser parser = {module, arena, body, slot,
                     .cursor = cursor_at_body(body->code, arena->failure)};
    body->locals_end = parser.cursor.end;
    if (!ACCEPT(&parser.cursor, GO_LOAD_STACK) || !parse_dispatch(&parser)) {
        return false;
    }
    body->segment_count = VECTOR_LAST(parser.segment_of_place) + 1;
    body->segments = ARENA_ZEROS(arena, Segment, body->segment_count + 1);
    for (uint32_t place = parser.segment_of_place.count; place-- > 0;) {
        body->segments[parser.segment_of_place.items[place]].first_place = place;
    }
    for (; parser.segment < body->segment_count; parser.segment++) {
        if (!parse_segment(&parser)) {
            return false;
        }
    }
    body->segments[body->segment_count].first_site = body->sites.count;
    return parse_epilogue(&parser);
}
