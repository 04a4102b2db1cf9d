// Formulas: expressions that depend on nothing but comparisons of the same operands.
//
// Either each comparison tests one integer against some constant, or each compares one pair of
// numbers. A formula can then tell only a few cases apart, so evaluating it on one sample of each
// gives its whole meaning. That one method is the algebra of `and`, `or`, `select` and arithmetic
// on comparisons.
#ifndef PASSES_FUNCTION_NUMBERS_FORMULA_H
#define PASSES_FUNCTION_NUMBERS_FORMULA_H

#include "passes/function/numbers/interval.h"

enum { MOST_TERMS = 96, MOST_BOUNDARIES = 2 * MOST_TERMS };

typedef enum TermKind {
    TERM_CONSTANT,
    TERM_OPERATOR,
    TERM_TEST,       // Of the subject, against a constant.
    TERM_COMPARISON, // Of the subject and the other, in either order.
    TERM_OPAQUE,     // Any value, which only `select` passes on.
} TermKind;

typedef struct Term {
    ValueId value;
    uint8_t kind;
    uint8_t first_operand; // The terms of an operator's operands are adjacent, and come after it.
    bool is_condition;     // Only being zero matters.
    bool is_arm;           // The root may yield it as it is.
    bool is_paid_for;      // All above it go when the root does.
    Interval interval;     // Of a test.
} Term;

typedef struct Formula {
    const Graph *graph;
    ValueId subject;
    ValueId other;  // NO_VALUE if the subject is tested against constants.
    ValueType type; // Of those two.
    uint32_t size;  // The bytes that go when the root does.
    uint32_t count;
    Term terms[MOST_TERMS];
} Formula;

// A quick guess at whether the value is the root of a formula.
bool is_made_of_tests(const Graph *graph, ValueId value);

// Whether `root` is a formula of at most `most_terms`, with opaque ones only if they are allowed.
bool formula_read(Formula *formula, const Graph *graph, ValueId root, uint32_t most_terms,
                  bool allows_opaque);

// An integer, or else an opaque value.
typedef struct Yield {
    uint64_t bits;
    ValueId opaque; // NO_VALUE for an integer.
} Yield;

// For these bits of the subject and of the other.
Yield formula_evaluate(const Formula *formula, uint64_t subject, uint64_t other);

// Lists each number at which a test of the subject changes, in no order. Returns how many.
uint32_t formula_boundaries(const Formula *formula, uint64_t boundaries[MOST_BOUNDARIES]);

// The result of an operator on scalars that cannot trap. It reads as many operands as it has.
uint64_t operator_evaluate(Opcode opcode, uint64_t a, uint64_t b);

#endif
