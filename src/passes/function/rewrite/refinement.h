// Type refinement: what the dominating casts, tests, branches and accesses have shown of each
// reference. An access shows that it is not null.
#ifndef PASSES_FUNCTION_REWRITE_REFINEMENT_H
#define PASSES_FUNCTION_REWRITE_REFINEMENT_H

#include "ir/alias.h"
#include "passes/function/rewrite/rewriter.h"

// These learn from the way into the current block, and from a node that has just been listed.
void refine_on_entry(Rewriter *rewriter);
void refine_after_node(Rewriter *rewriter, ValueId value);

// The narrowest type that the reference is known to have here.
ValueType refined_type(const Rewriter *rewriter, ValueId reference);

// The same reference as a value whose own type is below `type`, or NO_VALUE.
ValueId refined_value(const Rewriter *rewriter, ValueId reference, ValueType type);

#endif
