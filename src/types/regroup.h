// Lets a pass edit private types as if each id were a type of its own, whatever its structure.
//
//     const PublicTypes public_types = public_types_find(module, closed_world, arena);
//     ... edit, along with the code that depends on it ...
//     types_regroup(module, &public_types, GROUPS_KEPT, arena);
//
// In between, a pass may:
//   - give an editable type new lists, mutability, `field_names`, finality or any supertype;
//   - add types with `types_add`, which may name any others;
//   - merge an editable type into any other, by setting its `canonical` to that one.
// Code may name a type by any of its equal ids, and only the canonical one's definition counts.
// `depth`, `lacks_default` and the groups are stale meanwhile, and so is the table of signatures:
// use `types_add` and not `module_intern_signature`. The subtypings that the edited definitions
// declare, and those that code needs, must hold.
#ifndef TYPES_REGROUP_H
#define TYPES_REGROUP_H

#include "types/public_types.h"

typedef enum Grouping {
    GROUPS_KEPT,     // Mates stay together, and types in their order as far as they can.
    GROUPS_SMALLEST, // Only what must be together is. The most used types get the short indices.
    GROUPS_CHEAPEST, // Likewise, or all private types in one group if that takes fewer bytes.
} Grouping;

// Adds a private type, of which `definition` gives the kind, finality, supertype and lists. The
// lists must last.
TypeId types_add(Module *module, DefinedType definition);

// Makes the module whole again. Types that nothing names go, but for the mates of public ones, and
// one that has subtypes stops being final. Types that are distinct by id stay distinct.
//
// EVERY TYPE GETS A NEW ID, everywhere in the module, so what is indexed by type is stale.
// Afterwards each type has only one id. `arena` is for side tables, and not the module's own.
void types_regroup(Module *module, const PublicTypes *public_types, Grouping grouping,
                   Arena *arena);

#endif
