// What the host sees of a module, and which functions can be seen as values and not only be called.
#ifndef ANALYSIS_EXPOSURE_H
#define ANALYSIS_EXPOSURE_H

#include "support/bits.h"
#include "wasm/module.h"

// An import or an export.
typedef struct Crossing {
    Space space;
    uint32_t id;
    const Import *import; // NULL for an export.
} Crossing;

typedef VECTOR(Crossing) Boundary;

// The imports of entities that are not removed, and then the exports.
const Boundary *boundary_of(const Module *module);

BitSet exported_entities(const Module *module, Space space, Arena *arena);

// Those that are imported or exported.
BitSet shared_entities(const Module *module, Space space, Arena *arena);

// Whether the features let code handle a function as a value, or a table other than by calls.
static inline bool code_handles_references(const Module *module) {
    const FeatureSet present = module->used_features | module->allowed_features;
    return (present & (FEATURE_REFERENCE_TYPES | FEATURE_BULK_MEMORY | FEATURE_GC)) != 0;
}

// The functions whose references may reach the host. WebAssembly cannot compare two of those, but
// JavaScript can, so they must stay distinct from one another.
BitSet exposed_functions(const Module *module, bool closed_world, Arena *arena);

// The functions that have bodies and are only ever called by name, so that their types are free.
BitSet directly_called_functions(const Module *module, Arena *arena);

// The functions that a reference may stand for. A declaration or an export makes none.
BitSet referenced_functions(const Module *module, Arena *arena);

// The functions that JavaScript calls through references, even in a closed world: those marked so,
// and all that could be given to `wasm:js-prototypes`.`configureAll`, which makes methods of them.
BitSet js_callees(const Module *module, Arena *arena);

static inline bool import_is_configure_all(const Import *import) {
    return import->space == SPACE_FUNCTION && bytes_is(import->module, "wasm:js-prototypes") &&
           bytes_is(import->name, "configureAll");
}

// Whether there may be any. It reads no code.
bool module_has_js_callees(const Module *module);

// Whether, even in a closed world, anything but the module's own code may call a function
// reference.
bool outside_calls_references(const Module *module, Arena *arena);

// The imports that are `call.without.effects`, which calls its last operand.
BitSet call_intrinsics(const Module *module, Arena *arena);

#endif
