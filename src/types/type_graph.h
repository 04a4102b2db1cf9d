// The types in use and what they name, while they are being regrouped. Private to this folder.
#ifndef TYPES_TYPE_GRAPH_H
#define TYPES_TYPE_GRAPH_H

#include "types/regroup.h"

typedef struct TypeNode {
    TypeId forward; // What a mention of this id means; all other ids here are such.
    bool is_used;
    TypeId supertype;
    uint32_t first_mention; // In `TypeGraph.mentions`. The supertype is among them.
    uint32_t mention_count;
    uint32_t unsigned_uses; // How often its index is written in each form.
    uint32_t signed_uses;
} TypeNode;

typedef struct TypeGraph {
    Module *module;
    const PublicTypes *public_types;
    Arena *arena;
    VECTOR(TypeNode) nodes; // By id.
    IndexVector used;       // In their present order.
    IndexVector mentions;
} TypeGraph;

// The types in use, in an order in which they can be written.
typedef struct TypeLayout {
    IndexVector ids;    // Members of a group are adjacent, and follow their supertypes.
    uint32_t *group_of; // By id: a number below `ids.count`.
} TypeLayout;

TypeGraph type_graph_make(Module *module, const PublicTypes *public_types, Arena *arena);

// The private types that are to share a group even if nothing forces them to.
typedef enum Mates { MATES_PRESENT, MATES_NONE, MATES_ALL } Mates;

// Forms groups that are distinct from one another. It may add a type to the module to that end.
TypeLayout type_graph_group(TypeGraph *graph, Mates mates);

#endif
