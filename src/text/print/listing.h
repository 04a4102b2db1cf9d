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

// An instruction, or the start of an arm such as `(then`. The nodes are linked in the order of the
// text, so an instruction comes before its operands. They are numbered in the order of the code.
typedef struct Node {
    uint32_t text; // Where its parenthesis, keyword and immediates are in the listing's text.
    uint32_t size;
    uint32_t next;   // 0 after the last.
    uint32_t closes; // How many closing parentheses follow its text.
    uint32_t width;  // Of its tree on one line, up to TOO_WIDE.
} Node;

typedef struct Listing {
    const Node *nodes; // Node 0 has no text, and only leads to the first.
    uint32_t count;
    const uint8_t *text;
} Listing;

// `function` is NO_INDEX for a constant. The result lives in the printer's arena.
Listing listing_make(const Printer *printer, FunctionId function, const Identifiers *locals,
                     Reader code);

enum { BODY_DEPTH = 2 };

// For the function that `code` was listed from, in a module with a source map.
void lay_out_with_places(const Printer *printer, Listing listing, const Function *function,
                         Reader code);

#endif
