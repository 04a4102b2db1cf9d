// Memory dependence: the last write that may have changed what a read sees. It serves to forward
// stores to loads, and to share loads.
//
// Writes form a chain back from the present, as far as the last unknown call or merge of different
// chains. Two addresses are told apart only if they have one base, by their offsets; two objects by
// their types and allocations. Allocating a struct counts as writing its fields.
#ifndef PASSES_FUNCTION_REWRITE_MEMORY_DEPENDENCE_H
#define PASSES_FUNCTION_REWRITE_MEMORY_DEPENDENCE_H

#include "passes/function/rewrite/rewriter.h"

// Takes up the chain where the live edges into the current block left it.
void dependence_enter_block(Rewriter *rewriter);

// Adds a node that has just been listed, and may write to a memory or an object.
void dependence_record(Rewriter *rewriter, ValueId value);

// A rule for a read of memory or of an object: it becomes what was stored there. If that is not
// known, this notes in the read's facts the last write that could have changed it, so that equal
// reads can be shared.
ValueId dependence_forward(Rewriter *rewriter, ValueId read);

// Whether a store writes what is known to be there already, in which case it cannot trap either.
bool dependence_repeats(Rewriter *rewriter, ValueId store);

#endif
