// Lays out a listing. A tree goes on one line if it fits; otherwise each operand gets its own.
#include "support/bits.h"
#include "text/print/listing.h"

// A tree this short stays on one line at any indentation.
enum { NEVER_BROKEN_WIDTH = 60 };

// The most that a node takes besides its text and its parentheses: a gap and padding.
enum { NODE_ROOM = 1 + WIDEST_INDENT + 2 * LISTING_PADDING };

// Fixed sizes compile to a few moves.
static inline uint8_t *put_node(uint8_t *next, const uint8_t *text, Node node) {
    enum { FEW = LISTING_PADDING / 2 };
    if (node.size <= LISTING_PADDING && node.closes <= FEW) {
        memcpy(next, text, LISTING_PADDING);
        memset(next + node.size, ')', FEW);
    } else {
        memcpy(next, text, node.size);
        memset(next + node.size, ')', node.closes);
    }
    return next + node.size + node.closes;
}

// Whether a node starts a line is hard to predict, so nothing here branches on it. The cursor,
// unlike the buffer's size, can stay in a register.
static void lay_out(Buffer *output, Listing listing, size_t depth, bool stays_on_line) {
    uint8_t *next = buffer_reserve(output, NODE_ROOM);
    const uint8_t *end = output->data + output->capacity;
    uint32_t open_on_line = stays_on_line; // Parentheses of a tree that stays on one line.
    for (Node node = listing.nodes[0]; node.next != 0;) {
        node = listing.nodes[node.next];
        const size_t size = (size_t)node.size + node.closes + NODE_ROOM;
        if (size > (size_t)(end - next)) {
            output->size = (size_t)(next - output->data);
            next = buffer_reserve(output, size);
            end = output->data + output->capacity;
        }
        open_on_line *= node.width != TOO_WIDE;
        const uint32_t starts_line = open_on_line == 0;
        const uint32_t column = starts_line * column_at(depth);
        const uint32_t room = LINE_WIDTH - min_u32(column, LINE_WIDTH - NEVER_BROKEN_WIDTH);
        open_on_line += (starts_line ^ 1) | (node.width <= room);
        open_on_line -= min_u32(open_on_line, node.closes);
        depth = depth + 1 - node.closes;
        next = put_gap(next, (uint8_t) " \n"[starts_line], column);
        next = put_node(next, listing.text + node.text, node);
    }
    output->size = (size_t)(next - output->data);
}

void print_function_code(const Printer *printer, FunctionId function, const Identifiers *locals,
                         Reader code) {
    const Module *const module = printer->catalogue->module;
    const Listing listing = listing_make(printer, function, locals, code);
    if (module->source_map == NULL) {
        lay_out(printer->output, listing, BODY_DEPTH, false);
    } else {
        lay_out_with_places(printer, listing, &module->functions.items[function], code);
    }
}

void print_constant(const Printer *printer, const Code *code, const char *wrapper) {
    const ArenaMark mark = arena_mark(printer->arena);
    const Listing listing =
        listing_make(printer, NO_INDEX, NULL, reader_make(code->bytes, printer->arena->failure));
    const bool is_short = listing.nodes[listing.count - 1].width <= NEVER_BROKEN_WIDTH;
    const bool is_wrapped = wrapper != NULL && listing.count > 2;
    if (is_wrapped) {
        print_text(printer->output, " (");
        print_text(printer->output, wrapper);
    }
    lay_out(printer->output, listing, 2U + is_wrapped, is_short);
    print_text(printer->output, is_wrapped ? ")" : "");
    arena_release(printer->arena, mark);
}
