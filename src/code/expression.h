// A constant expression as a tree, for the passes that look into initializers or edit them.
#ifndef CODE_EXPRESSION_H
#define CODE_EXPRESSION_H

#include "wasm/module.h"

typedef struct Term {
    Instruction instruction;
    uint32_t *operands; // Terms that come earlier.
    uint32_t operand_count;
    ValueType type;
} Term;

// The last term is the root. An edit may leave others without a user.
typedef VECTOR(Term) Expression;

Expression expression_decode(const Module *module, const Code *code, Arena *arena);

// Writes what the root leads to, with nulls and default structs in their shortest forms.
Code expression_encode(const Module *module, Expression expression, Arena *scratch, Arena *lasting);

// `global` is the one that the code initializes, or NO_INDEX for a table or an element segment.
typedef void ExpressionVisitor(void *state, Code *code, GlobalId global);

// Visits every constant expression that can yield a reference: those of the globals first, each
// after the ones that it reads.
void module_visit_expressions(const Module *module, ExpressionVisitor *visit, void *state);

#endif
