// Visits, and may edit, the instructions that name a type: in bodies, initializers and segments.
#ifndef PASSES_GC_TYPES_TYPE_USES_H
#define PASSES_GC_TYPES_TYPE_USES_H

#include "code/splice.h"
#include "support/bits.h"
#include "wasm/module.h"

typedef struct Site {
    Instruction instruction; // A `nop` for the declarations of a body's locals.
    bool is_in_body;
    uint32_t worker; // The index of the one that visits.
    size_t start;
    size_t end;
    const Reference *references; // Those between the two offsets.
    uint32_t reference_count;
    Splice *splice;
} Site;

// It must leave locals and labels as they are.
typedef void SiteVisitor(void *state, const Site *site);

typedef enum SiteOrder { SITES_IN_ORDER, SITES_IN_PARALLEL } SiteOrder;

void types_visit_sites(Module *module, SiteOrder order, SiteVisitor *visit, void *state);

// Makes an instruction name another type by its first index.
void site_set_type(const Site *site, TypeId type);

static inline bool site_allocates(const Site *site) {
    return (instruction_table[site->instruction.opcode].traits & ALLOCATES) != 0 &&
           instruction_names(site->instruction.opcode, SPACE_TYPE);
}

// What code does with each type, by canonical id.
typedef struct TypeUses {
    const Module *module;
    BitSet made;    // An allocation or a function has exactly this type.
    BitSet tested;  // Code branches on whether a reference has it.
    BitSet checked; // Code traps unless a reference has it.
} TypeUses;

TypeUses types_find_uses(Module *module, Arena *arena);

#endif
