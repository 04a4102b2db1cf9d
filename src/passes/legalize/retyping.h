// Replaces abstract heap types throughout a module, for the passes that remove their features.
#ifndef PASSES_LEGALIZE_RETYPING_H
#define PASSES_LEGALIZE_RETYPING_H

#include "types/public_types.h"

// It gives back each type that is to stay, and keeps subtypes below their supertypes.
typedef HeapType HeapReplacer(HeapType heap);

// No instruction may be left that takes or gives a replaced type without naming it.
// `public_types` are those of the module as the pass found it.
void module_retype(Module *module, HeapReplacer *replacer, const PublicTypes *public_types,
                   Arena *arena);

#endif
