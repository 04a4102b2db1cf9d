// Gives the short indices to the types whose mentions save most by them. Private to this folder.
#ifndef TYPES_TYPE_ORDER_H
#define TYPES_TYPE_ORDER_H

#include "types/type_graph.h"

// Moves whole groups, and the members of private ones, where that saves bytes.
TypeLayout type_layout_arrange(const TypeGraph *graph, TypeLayout layout);

// The bytes that depend on the layout: all indices, the headers of groups, and brands.
uint64_t type_layout_cost(const TypeGraph *graph, const TypeLayout *layout);

#endif
