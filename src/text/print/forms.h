// The text of the commonest instructions, ready to copy: those of one byte whose only immediate, if
// any, is a small number. The time goes to mispredictions, so one path with no branch serves all.
#ifndef TEXT_PRINT_FORMS_H
#define TEXT_PRINT_FORMS_H

#include "text/print/identifiers.h"

// It is padded so that one fixed size copies it. A size past the text stands for "too long".
typedef struct Fragment {
    uint8_t text[23];
    uint8_t size;
} Fragment;

enum { SMALL_NUMBERS = 0x80 };

// The text of an immediate, with its space, by the number in its one byte.
typedef enum Row { ROW_OFFSET, ROW_INTEGER, ROW_LOCAL, ROW_COUNT } Row;

typedef struct Form {
    Fragment opening; // As `(i32.add`.
    // It applies if the two bytes after the opcode, under the mask, are as expected.
    uint16_t mask;
    uint16_t expected;
    uint8_t size;        // In bytes, of which the number is the last.
    uint8_t number_mask; // 0 if it has none, which reads as an offset that needs no text.
    uint8_t row;
    uint8_t operands : 4;
    uint8_t results : 4;
} Form;

typedef struct Forms {
    Form by_byte[UINT8_MAX + 1];
    Fragment rows[ROW_COUNT][SMALL_NUMBERS];
} Forms;

const Forms *forms_make(Arena *arena);

// The row for the locals of one function.
const Fragment *forms_for_locals(Arena *arena, const Forms *forms, const Identifiers *locals);

#endif
