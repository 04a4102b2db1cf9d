// Which tables and functions can be seen as values, and not only be called.
#ifndef ANALYSIS_EXPOSURE_H
#define ANALYSIS_EXPOSURE_H

#include "support/bits.h"
#include "wasm/module.h"

BitSet exported_entities(const Module *module, Space space, Arena *arena);

// The tables that are imported or exported.
BitSet host_tables(const Module *module, Arena *arena);

// The tables that are imported, exported, or used for anything but indirect calls. What is in the
// others can only ever be called.
BitSet exposed_tables(const Module *module, Arena *arena);

// The functions whose references may reach the host. WebAssembly cannot compare two of those, but
// JavaScript can, so they must stay distinct from one another.
BitSet exposed_functions(const Module *module, bool closed_world, Arena *arena);

// The functions that segments, initializers or code take a reference to.
BitSet functions_used_as_values(const Module *module, Arena *arena);

// The functions that have bodies and are only ever called by name, so that their types are free.
BitSet directly_called_functions(const Module *module, Arena *arena);

// The functions that a reference may stand for. A declaration or an export makes none.
BitSet referenced_functions(const Module *module, Arena *arena);

// The functions that JavaScript calls through references, even in a closed world: those marked so,
// and all that could be given to `wasm:js-prototypes`.`configureAll`, which makes methods of them.
BitSet js_callees(const Module *module, Arena *arena);

// Whether there may be any. It reads no code.
bool module_has_js_callees(const Module *module);

// Whether, even in a closed world, anything but the module's own code may call a function
// reference.
bool outside_calls_references(const Module *module, Arena *arena);

// The imports that are `call.without.effects`, which calls its last operand.
BitSet call_intrinsics(const Module *module, Arena *arena);

#endif
