// One walk down the dominator tree that folds each node, applies the peephole rules to it until
// none fits, and replaces it by an equal one that dominates it. It decides branches as it goes, and
// ignores the edges that it finds dead.
//
// Every rule shrinks the code or moves it toward one canonical form, so rewriting ends. In that
// form constants are on the right, and a constant takes its shorter encoding where there is a
// choice.
#ifndef PASSES_FUNCTION_REWRITE_REWRITER_H
#define PASSES_FUNCTION_REWRITE_REWRITER_H

#include "ir/graph.h"
#include "passes/pass.h"

// What the walk knows of a value.
typedef struct Facts {
    uint64_t zeros;         // Bits of an integer that are never set.
    BlockId tested_in : 31; // Below this block a branch has tested it; the entry if none has.
    bool is_nonzero : 1;    // What that branch found.
    uint32_t last_write;    // Of a read: see memory_dependence.h.
    union {
        ValueId last_test;        // Of a number: a tested comparison of it, or 0.
        uint32_t last_refinement; // Of a reference: counted from 1, or 0.
    };
    ValueId previous_test; // Of such a comparison: the one before it.
} Facts;

typedef struct Write {
    ValueId node;
    uint32_t previous;
} Write;

// Below `block`, a reference is known to have `type`: see refinement.h.
typedef struct Refinement {
    ValueType type;
    ValueId witness; // The same reference, with the narrowest type that validation can see.
    BlockId block;
    uint32_t previous;
} Refinement;

typedef struct Rewriter {
    const PassRun *run;
    Graph *graph;
    bool refines; // There are references to learn about, and rules that could use that.
    bool changed;
    BlockId block;
    ValueVector listed; // The nodes of that block so far.
    HashTable numbers;  // Values, by their instruction and operands.
    VECTOR(Facts) facts;
    bool *is_reached; // By block.
    VECTOR(Write) writes;
    uint32_t last_write;
    uint32_t *last_writes; // By block: at its end.
    VECTOR(Refinement) refinements;
} Rewriter;

static inline bool is_live_edge(const Rewriter *rewriter, const Edge *edge) {
    return edge->to != NO_BLOCK && rewriter->is_reached[edge->from];
}

// Returns whether anything changed.
bool rewrite_graph(const PassRun *run, Graph *graph);

// A rule returns NO_VALUE if it does not fit, the root if it has changed that in place, and
// otherwise the root's replacement. Pointers to nodes stay valid during one rule.
ValueId rewrite_arithmetic(Rewriter *rewriter, ValueId root);
ValueId rewrite_bitwise(Rewriter *rewriter, ValueId root);
ValueId rewrite_comparison(Rewriter *rewriter, ValueId root);
ValueId rewrite_conversion(Rewriter *rewriter, ValueId root);
ValueId rewrite_access(Rewriter *rewriter, ValueId root);
ValueId rewrite_select(Rewriter *rewriter, ValueId root);
ValueId rewrite_float(Rewriter *rewriter, ValueId root);
ValueId rewrite_float_comparison(Rewriter *rewriter, ValueId root);
ValueId rewrite_reference(Rewriter *rewriter, ValueId root);

// Rules that several of those try. The first is for any expression of comparisons, the second for
// the `and` or `or` of two truth values, and the third for an operator on a `select` and a
// constant.
ValueId merge_comparisons(Rewriter *rewriter, ValueId root);
ValueId rewrite_connective(Rewriter *rewriter, ValueId root);
ValueId fold_into_select(Rewriter *rewriter, ValueId root);

// Turns the `br_on_*` that ends the current block into a jump, if earlier checks decide it.
bool decide_reference_branch(Rewriter *rewriter);

// For a use that only asks whether the value is zero: a cheaper value with the same answer or, if
// this flips `*is_negated`, the opposite one.
ValueId simplify_condition(Rewriter *rewriter, ValueId condition, bool *is_negated);

// Records what the branch into the current block has found, and asks whether that is known here.
void note_tested(const Rewriter *rewriter, ValueId condition, bool is_nonzero);
bool is_tested_here(const Rewriter *rewriter, ValueId value);

// A rule for a comparison that no other rule fits: it becomes 0 or 1 if such findings imply that.
ValueId decide_comparison(const Rewriter *rewriter, ValueId root);

// The bits of an integer node that are never set, from what is known of its operands.
uint64_t derive_zeros(const Rewriter *rewriter, const Node *node);

// Puts a pure operator before the root, unless it folds or exists already. `b` may be NO_VALUE.
ValueId build(Rewriter *rewriter, Opcode opcode, ValueId a, ValueId b);

// Likewise for `condition ? a : b`, of two numbers.
ValueId build_select(Rewriter *rewriter, ValueId a, ValueId b, ValueId condition);

// Likewise for `!condition`, as the opposite comparison if that can take its place.
ValueId build_negation(Rewriter *rewriter, ValueId condition);

// Changes the root into another such operator with the same result, and returns it.
ValueId become(Rewriter *rewriter, ValueId root, Opcode opcode, ValueId a, ValueId b);
ValueId become_select(Rewriter *rewriter, ValueId root, ValueId a, ValueId b, ValueId condition);

// Changes one operand and returns the root.
ValueId replace_operand(Rewriter *rewriter, ValueId root, uint32_t index, ValueId operand);

#endif
