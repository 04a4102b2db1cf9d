// Lays out a listing. A tree goes on one line if it fits; otherwise each operand gets its own.
#include "support/bits.h"
#include "text/characters.h"
#include "text/print/listing.h"

// A tree this short stays on one line at any indentation.
enum { NEVER_BROKEN_WIDTH = 60 };

// The most that one step writes besides the text of its node: a gap, padding and punctuation.
enum { STEP_ROOM = WIDEST_INDENT + LISTING_PADDING + 16 };

// It writes through a cursor of its own, which unlike the buffer's size can stay in a register.
typedef struct Layout {
    const uint8_t *text; // The listing's.
    Buffer *output;
    uint8_t *next;
    const uint8_t *end;
    size_t depth;
    uint32_t open_on_line; // How many open parentheses belong to a tree that stays on one line.
} Layout;

static inline void commit_output(const Layout *layout) {
    layout->output->size = (size_t)(layout->next - layout->output->data);
}

static inline void reserve_output(Layout *layout, size_t size) {
    layout->next = buffer_reserve(layout->output, size);
    layout->end = layout->output->data + layout->output->capacity;
}

static inline void begin_step(Layout *layout, const Node *node) {
    const size_t size = (size_t)node->size + STEP_ROOM;
    if (size > (size_t)(layout->end - layout->next)) {
        commit_output(layout);
        reserve_output(layout, size);
    }
}

static inline void put_node_text(Layout *layout, const Node *node) {
    const uint8_t *const text = layout->text + node->text;
    const size_t size = node->size;
    if (size <= LISTING_PADDING) { // A fixed size compiles to a few moves.
        memcpy(layout->next, text, LISTING_PADDING);
    } else {
        memcpy(layout->next, text, size);
    }
    layout->next += size;
    layout->depth++;
}

static inline void put_line_break(Layout *layout) {
    layout->next = put_gap(layout->next, '\n', column_at(layout->depth));
}

static inline void open_arm(Layout *layout, Bytes opening) {
    layout->open_on_line = 0;
    put_line_break(layout);
    memcpy(layout->next, opening.data, opening.size);
    layout->next += opening.size;
    layout->depth++;
}

// Whether a tree starts a line is hard to predict, so nothing here branches on it.
static inline void open_tree(Layout *layout, const Node *node) {
    begin_step(layout, node);
    const uint32_t starts_line = layout->open_on_line == 0;
    const uint32_t column = starts_line * column_at(layout->depth);
    const uint32_t room =
        column < LINE_WIDTH - NEVER_BROKEN_WIDTH ? LINE_WIDTH - column : NEVER_BROKEN_WIDTH;
    layout->open_on_line += (starts_line ^ 1) | (node->width <= room);
    layout->next = put_gap(layout->next, (uint8_t) " \n"[starts_line], column);
    put_node_text(layout, node);
}

static inline void close_parenthesis(Layout *layout) {
    *layout->next++ = ')';
    layout->depth--;
    layout->open_on_line -= layout->open_on_line != 0;
}

// What stands at an instruction's own place, after its operands.
static inline void finish_node(Layout *layout, const Node *node) {
    begin_step(layout, node);
    switch (node->opcode) {
    case OP_BLOCK:
    case OP_LOOP:
    case OP_TRY_TABLE:
        layout->open_on_line = 0;
        break;
    case OP_IF:
        open_arm(layout, bytes_of("(then"));
        break;
    case OP_TRY:
        open_arm(layout, bytes_of("(do"));
        break;
    case OP_ELSE:
    case OP_CATCH:
    case OP_CATCH_ALL:
    case OP_DELEGATE:
        close_parenthesis(layout);
        put_line_break(layout);
        put_node_text(layout, node);
        if (node->opcode != OP_DELEGATE) {
            break;
        }
        // fall through
    default:
        if (node->closes_arm) {
            close_parenthesis(layout);
        }
        close_parenthesis(layout);
    }
}

static void lay_out(Buffer *output, Listing listing, size_t depth, bool stays_on_line) {
    Layout layout = {
        .text = listing.text, .output = output, .depth = depth, .open_on_line = stays_on_line};
    reserve_output(&layout, STEP_ROOM);
    const Node *const nodes = listing.nodes;
    for (uint32_t i = 0; i < listing.count; i++) {
        for (uint32_t tree = nodes[i].outermost; tree != NO_INDEX; tree = nodes[tree].inner) {
            open_tree(&layout, &nodes[tree]);
        }
        finish_node(&layout, &nodes[i]);
    }
    commit_output(&layout);
}

// Nothing in a name may end the comment, or act on a terminal.
static void print_visible(Buffer *output, Bytes text) {
    while (text.size != 0) {
        uint32_t code_point = 0;
        const size_t size = utf8_decode(text, &code_point);
        const bool is_visible = size != 0 && code_point_is_visible(code_point);
        buffer_append(output, is_visible ? (Bytes){text.data, size} : bytes_of("?"));
        text = (Bytes){text.data + size + (size == 0), text.size - size - (size == 0)};
    }
}

void print_location(Buffer *output, const SourceMap *map, SourcePlace place) {
    print_text(output, ";;@");
    if (place.source != NO_INDEX) {
        print_text(output, " ");
        print_visible(output, map->sources.items[place.source]);
        print_text(output, ":");
        print_unsigned(output, place.line + 1);
        print_text(output, ":");
        print_unsigned(output, place.column);
    }
    if (place.name != NO_INDEX) {
        print_text(output, ":");
        print_visible(output, map->names.items[place.name]);
    }
}

// The place of each instruction, and so of each node. That of the function comes after them.
static const SourcePlace *find_places(const Printer *printer, const Function *function, Reader code,
                                      uint32_t count) {
    const SourceMap *const map = printer->catalogue->module->source_map;
    SourcePlace *const places = ARENA_ARRAY(printer->arena, SourcePlace, count + 1);
    uint32_t near = 0;
    places[count] = source_map_place(map, function->origin, &near);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = source_map_place(map, function->origin + (uint32_t)reader_offset(&code), &near);
        Instruction instruction;
        decode_instruction(&code, &instruction);
    }
    return places;
}

// Each instruction gets a line, after a comment if the one in force gives another place. A comment
// holds to the end of the form that it is in.
static void lay_out_with_places(const Printer *printer, Listing listing,
                                const SourcePlace *places) {
    enum { BODY_DEPTH = 2 };
    Layout layout = {.text = listing.text, .output = printer->output, .depth = BODY_DEPTH};
    reserve_output(&layout, STEP_ROOM);
    VECTOR(SourcePlace) in_force = {0}; // By depth, as far as any form has had a comment.
    VECTOR_PUSH(printer->arena, in_force, places[listing.count]);
    for (uint32_t i = 0; i < listing.count; i++) {
        for (uint32_t tree = listing.nodes[i].outermost; tree != NO_INDEX;
             tree = listing.nodes[tree].inner) {
            while (in_force.count <= layout.depth) {
                const SourcePlace outer = VECTOR_LAST(in_force);
                VECTOR_PUSH(printer->arena, in_force, outer);
            }
            if (!source_places_equal(VECTOR_LAST(in_force), places[tree])) {
                VECTOR_LAST(in_force) = places[tree];
                commit_output(&layout);
                print_line_break(layout.output, layout.depth);
                print_location(layout.output, printer->catalogue->module->source_map, places[tree]);
                reserve_output(&layout, STEP_ROOM);
            }
            Node node = listing.nodes[tree];
            node.width = TOO_WIDE;
            open_tree(&layout, &node);
        }
        const Opcode opcode = listing.nodes[i].opcode;
        finish_node(&layout, &listing.nodes[i]);
        const bool starts_arm = opcode == OP_ELSE || opcode == OP_CATCH || opcode == OP_CATCH_ALL;
        in_force.count = min_u32(in_force.count, (uint32_t)layout.depth + !starts_arm);
    }
    commit_output(&layout);
}

void print_function_code(const Printer *printer, FunctionId function, const Identifiers *locals,
                         Reader code) {
    const Module *const module = printer->catalogue->module;
    const Listing listing = listing_make(printer, function, locals, code);
    if (module->source_map == NULL) {
        lay_out(printer->output, listing, 2, false);
    } else {
        lay_out_with_places(
            printer, listing,
            find_places(printer, &module->functions.items[function], code, listing.count));
    }
}

void print_constant(const Printer *printer, const Code *code, const char *wrapper) {
    const ArenaMark mark = arena_mark(printer->arena);
    const Listing listing =
        listing_make(printer, NO_INDEX, NULL, reader_make(code->bytes, printer->arena->failure));
    const bool is_short = listing.nodes[listing.count - 1].width <= NEVER_BROKEN_WIDTH;
    const bool is_wrapped = wrapper != NULL && listing.count > 1;
    if (is_wrapped) {
        print_text(printer->output, " (");
        print_text(printer->output, wrapper);
    }
    lay_out(printer->output, listing, 2U + is_wrapped, is_short);
    print_text(printer->output, is_wrapped ? ")" : "");
    arena_release(printer->arena, mark);
}
