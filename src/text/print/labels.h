// The labels in scope while a body is listed.
//
// A label without a name gets one, as `$block3`, if something branches to it. A branch to a label
// that an inner one shadows gives its depth.
#ifndef TEXT_PRINT_LABELS_H
#define TEXT_PRINT_LABELS_H

#include "text/print/printer.h"

typedef struct Label {
    Bytes identifier; // Empty until it is needed, and always for the function's own label.
    Bytes name;
    Opcode opcode;
    uint32_t number;  // Among the function's labels.
    uint32_t arity;   // How many values a branch takes there.
    uint32_t shadows; // The position of the label with the same identifier, or NO_INDEX.
    bool is_shadowed;
    bool is_target;
} Label;

typedef struct Labels {
    Arena *arena;
    InnerNames names;
    SymbolTable positions; // By identifier; unused if there are no names, as none can then clash.
    VECTOR(Label) stack;
    uint32_t count;
} Labels;

// With the label of the function itself in scope.
Labels labels_make(Arena *arena, InnerNames names, uint32_t result_count);

void labels_push(Labels *labels, Opcode opcode, uint32_t arity);
Label labels_pop(Labels *labels);

static inline Label *labels_at(const Labels *labels, uint32_t depth) {
    return &labels->stack.items[labels->stack.count - 1 - depth];
}

void print_branch_target(Buffer *output, Labels *labels, uint32_t depth);

// Once the label has left scope, it is known whether it needs an identifier.
void print_label_binder(Buffer *output, const Label *label);

#endif
