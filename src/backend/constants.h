// The shortest way to write a constant. Engines fold the conversion or splat that it may take.
#ifndef BACKEND_CONSTANTS_H
#define BACKEND_CONSTANTS_H

#include "ir/graph.h"

typedef struct Spelling {
    Instruction constant;
    Opcode conversion; // To follow it, or OP_NOP.
    uint32_t size;     // Of both, in bytes.
} Spelling;

Spelling constant_spelling(const Node *node);

#endif
