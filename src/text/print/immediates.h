// The immediates of one instruction, by the instruction table.
#ifndef TEXT_PRINT_IMMEDIATES_H
#define TEXT_PRINT_IMMEDIATES_H

#include "text/print/labels.h"

// Where an instruction stands.
typedef struct ImmediateContext {
    Printer printer;
    const Identifiers *locals;
    Labels labels;
    Reader code; // Just after the instruction.
} ImmediateContext;

// Not for an instruction on a local. For a construct, this is what follows its label, and that
// label must not be in scope.
void print_immediates(ImmediateContext *site, const Instruction *instruction);

#endif
