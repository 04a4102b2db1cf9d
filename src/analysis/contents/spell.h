// From what is known of a value to the instruction that gives it.
#ifndef ANALYSIS_CONTENTS_SPELL_H
#define ANALYSIS_CONTENTS_SPELL_H

#include "analysis/contents/lattice.h"
#include "ir/graph.h"

// For a literal, a constant. For a global, a new `global.get`, which the caller lists in `block`.
ValueId contents_spell(Graph *graph, Contents contents, BlockId block);

// In bytes.
uint32_t contents_spelled_size(Contents contents);

#endif
