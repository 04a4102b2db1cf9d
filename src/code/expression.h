// Reads constant expressions: as a tree, to look into or edit, or for their value.
#ifndef CODE_EXPRESSION_H
#define CODE_EXPRESSION_H

#include "wasm/mentions.h"
#include "wasm/module.h"

// Its only instruction; a `nop` if it has several.
Instruction expression_sole_instruction(const Code *expression, Failure *failure);

// Computes an integer from its instructions, which come without an `end`, through arithmetic and
// other globals. Returns false if it depends on an import, or is too involved.
bool instructions_give_integer(const Module *module, Bytes instructions, uint64_t *value,
                               Failure *failure);

static inline bool expression_gives_integer(const Module *module, const Code *expression,
                                            uint64_t *value, Failure *failure) {
    const Bytes instructions = {expression->bytes.data, expression->bytes.size - 1};
    return instructions_give_integer(module, instructions, value, failure);
}

// Whether a segment of this size is sure to fit at its offset, which then goes to `start`.
bool expression_places_within(const Module *module, const Code *offset, uint64_t size,
                              uint64_t room, uint64_t *start);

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

// Visits the others: the offsets of active segments.
void module_visit_offsets(const Module *module, ExpressionVisitor *visit, void *state);

// Only an allocation can, if its descriptor is null.
bool expression_may_trap(Expression expression);

// Visits the globals, tables and element segments that have such an expression.
void module_visit_trapping_initializers(const Module *module, ReferenceVisitor *visit, void *state);

#endif
