// Lays out a listing. A tree goes on one line if it fits; otherwise each operand gets its own.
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

void print_function_code(const Printer *printer, FunctionId function, const Identifiers *locals,
                         Reader code) {
    lay_out(printer->output, listing_make(printer, function, locals, code), 2, false);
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
