// Lays out a listing. A tree goes on one line if it fits; otherwise each operand gets its own.
#include "text/print/listing.h"

// A tree this short stays on one line at any indentation.
enum { NEVER_BROKEN_WIDTH = 60 };

typedef struct Layout {
    const Listing *listing;
    Buffer *output;
    size_t depth;
    uint32_t open_on_line; // How many open parentheses belong to a tree that stays on one line.
} Layout;

static inline void print_node_text(Layout *layout, const Node *node) {
    const uint8_t *const text = layout->listing->text + node->text;
    const size_t size = node->size;
    if (size <= LISTING_PADDING) { // A fixed size compiles to a few moves.
        memcpy(buffer_reserve(layout->output, LISTING_PADDING), text, LISTING_PADDING);
        layout->output->size += size;
    } else {
        buffer_append(layout->output, (Bytes){text, size});
    }
    layout->depth++;
}

static inline void open_tree(Layout *layout, const Node *node) {
    if (layout->open_on_line != 0) {
        buffer_append_byte(layout->output, ' ');
        layout->open_on_line++;
    } else {
        const uint32_t column = print_line_break(layout->output, layout->depth);
        layout->open_on_line =
            node->width <= NEVER_BROKEN_WIDTH || column + node->width <= LINE_WIDTH;
    }
    print_node_text(layout, node);
}

static inline void close_parenthesis(Layout *layout) {
    buffer_append_byte(layout->output, ')');
    layout->depth--;
    layout->open_on_line -= layout->open_on_line != 0;
}

// What stands at an instruction's own place, after its operands.
static inline void finish_node(Layout *layout, const Node *node) {
    switch (node->opcode) {
    case OP_BLOCK:
    case OP_LOOP:
    case OP_TRY_TABLE:
        layout->open_on_line = 0;
        break;
    case OP_IF:
    case OP_TRY:
        layout->open_on_line = 0;
        print_line_break(layout->output, layout->depth++);
        print_text(layout->output, node->opcode == OP_IF ? "(then" : "(do");
        break;
    case OP_ELSE:
    case OP_CATCH:
    case OP_CATCH_ALL:
    case OP_DELEGATE:
        close_parenthesis(layout);
        print_line_break(layout->output, layout->depth);
        print_node_text(layout, node);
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

static void lay_out(Layout layout) {
    const Node *const nodes = layout.listing->nodes;
    for (uint32_t i = 0; i < layout.listing->count; i++) {
        for (uint32_t tree = nodes[i].outermost; tree != NO_INDEX; tree = nodes[tree].inner) {
            open_tree(&layout, &nodes[tree]);
        }
        finish_node(&layout, &nodes[i]);
    }
}

void print_function_code(const Printer *printer, FunctionId function, const Identifiers *locals,
                         Reader code) {
    const Listing listing = listing_make(printer, function, locals, code);
    lay_out((Layout){&listing, printer->output, 2, 0});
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
    lay_out((Layout){&listing, printer->output, 2U + is_wrapped, is_short});
    print_text(printer->output, is_wrapped ? ")" : "");
    arena_release(printer->arena, mark);
}
