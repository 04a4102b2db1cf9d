// What code does with types.
#ifndef PASSES_GC_TYPES_TYPE_USES_H
#define PASSES_GC_TYPES_TYPE_USES_H

#include "code/visitor.h"
#include "support/bits.h"

// Whether it makes a struct or an array of the type that is its first immediate.
static inline bool opcode_allocates_type(Opcode opcode) {
    return (instruction_table[opcode].traits & ALLOCATES) != 0 &&
           instruction_table[opcode].features != FEATURE_STACK_SWITCHING;
}

// Visits the wanted instructions of all the bodies and constant expressions that name some type.
void types_visit_sites(Module *module, SiteWalk walk);

// By canonical id.
typedef struct TypeUses {
    const Module *module;
    BitSet made;    // An allocation or a function has exactly this type.
    BitSet tested;  // Code branches on whether a reference has it.
    BitSet checked; // Code traps unless a reference has it.
} TypeUses;

TypeUses types_find_uses(Module *module, Arena *arena);

// By canonical id: the types that anything names exactly.
BitSet types_named_exactly(const Module *module, Arena *arena);

#endif
