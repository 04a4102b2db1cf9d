// The instructions of one body or constant, as text, with the way that they fold.
//
// Folding never moves an instruction: `(op a b)` only means `a b op`. So each instruction takes
// as many of the trees just before it as give its operands, and an operand from further back,
// across a statement or a construct, stays on the stack unseen. Any valid code folds in this way.
#ifndef TEXT_PRINT_LISTING_H
#define TEXT_PRINT_LISTING_H

#include "text/print/printer.h"

// The width of a tree that can never go on one line.
enum { TOO_WIDE = UINT8_MAX };

// This many bytes after the text of any node may be read.
enum { LISTING_PADDING = 32 };

// One instruction. Its tree is a run of nodes that ends with it.
typedef struct Node {
    uint32_t text; // Where its parenthesis, keyword and immediates are in the listing's text.
    uint32_t size;
    uint32_t outermost; // The largest tree that starts here, or NO_INDEX if this is not a leaf.
    uint32_t inner;     // The next smaller tree that starts where this one does, or NO_INDEX.
    uint16_t opcode;
    uint8_t width;   // Of its tree on one line.
    bool closes_arm; // An `end` of `if` or `try`.
} Node;

typedef struct Listing {
    const Node *nodes; // Without the last `end`.
    uint32_t count;
    const uint8_t *text;
} Listing;

// `function` is NO_INDEX for a constant. The result lives in the printer's arena.
Listing listing_make(const Printer *printer, FunctionId function, const Identifiers *locals,
                     Reader code);

#endif
