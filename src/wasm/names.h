// The names in a module, for the lists of a command line to be matched against.
#ifndef WASM_NAMES_H
#define WASM_NAMES_H

#include "support/name_set.h"
#include "wasm/module.h"

// By id, removed entities included. One without a name has an empty one.
Names module_entity_names(const Module *module, Space space, Arena *arena);

// In the order of the exports.
Names module_export_names(const Module *module, Arena *arena);

#endif
