// The one way to find and to change what refers to an entity.
#ifndef WASM_MENTIONS_H
#define WASM_MENTIONS_H

#include "wasm/module.h"

// Called for each mention, so perhaps many times for one entity.
typedef void ReferenceVisitor(void *state, Space space, uint32_t id);

// Adds each function to the BitSet that `state` points to.
ReferenceVisitor collect_function;

// Visits `code->references`, and memory 0 if the code accesses it.
void code_visit_references(const Code *code, ReferenceVisitor *visit, void *state);

// Visits all that one entity needs in order to be written: what its type and its code name, and
// for an active segment its table or memory. A type also needs its whole recursion group: it
// refers to the next member, and the last to the first. Only reads, so workers may call it.
//
// The items of a declarative segment count too, but nothing need stay for their sake: the writer
// leaves out those that are removed, and declares whatever code needs.
void entity_visit_references(const Module *module, Space space, uint32_t id,
                             ReferenceVisitor *visit, void *state);

// Visits what the module itself refers to: its exports, then its start function.
void module_visit_roots(const Module *module, ReferenceVisitor *visit, void *state);

// Visits the roots, and what the tables, globals and segments that are not removed refer to.
void module_visit_outside_code(const Module *module, ReferenceVisitor *visit, void *state);

// Makes everything that refers to `id` of `space` refer to `map[id]`: code, segments, types,
// exports and the start function. The map has an entry for every id and is applied once, not
// followed in chains. It removes nothing, and leaves removed entities and imports as they are.
//
// Only code that mentions a changed id is rewritten, on the workers, and it keeps its names.
// Memory 0 must map to itself. A type must map to one that is the same and comes no later, unless
// the caller then forms the groups anew.
void module_redirect(Module *module, Space space, const uint32_t *map);

// The same for one piece of code, or for all of one entity but a function's body.
void code_redirect(Code *code, const IdMaps *maps, Arena *arena);
void entity_redirect(Module *module, Space space, uint32_t id, const IdMaps *maps);

// Afterwards nothing names a type but by its canonical id, and the duplicates are removed.
void module_redirect_duplicate_types(Module *module, Arena *scratch);

#endif
