// Finds entities by name, and adds them. Only the main worker may add, between parallel phases.
// Names are not copied, so they must last as long as the module.
#ifndef CODE_ENTITIES_H
#define CODE_ENTITIES_H

#include "code/emit.h"
#include "wasm/subtyping.h"

#define NO_TYPES ((TypeList){NULL, 0})
#define TYPES(...)                                                                                 \
    ((TypeList){(const ValueType[]){__VA_ARGS__},                                                  \
                sizeof((const ValueType[]){__VA_ARGS__}) / sizeof(ValueType)})

// Each of these searches the module, and gives an id or NO_INDEX.
uint32_t find_imported(const Module *module, Space space, const char *from, const char *name);
uint32_t find_exported(const Module *module, Space space, const char *name);
uint32_t find_named(const Module *module, Space space, Bytes name);

// LLVM's `__stack_pointer`: by its import, export or name, or by Emscripten's getter for it.
GlobalId find_known_stack_pointer(const Module *module);

// That, or else the first global that could be it.
GlobalId find_stack_pointer(const Module *module);

// Whether the function takes the parameters of `type`, and gives its results.
bool function_fits(const Module *module, FunctionId function, TypeId type);

// A new name in the module's arena, or none if `name` is none.
Bytes prefixed_name(Module *module, const char *prefix, Bytes name);

// These use an import that the module already has, if its type is the same.
FunctionId import_function(Module *module, const char *from, const char *name, TypeId type);
GlobalId import_global(Module *module, const char *from, const char *name, ValueType type,
                       bool is_mutable);

// Drops the imports of the entities that a pass has defined, and so marked as not imported.
void drop_cancelled_imports(Module *module);

// Fails if the name is taken.
void add_export(Module *module, const char *name, Space space, uint32_t id);

GlobalId add_global(Module *module, Bytes name, ValueType type, bool is_mutable,
                    Instruction initializer);

// A constant expression of one instruction.
Code constant_expression(Module *module, Instruction instruction);

// A writer for the instructions of a body that declares `locals`. It lives in the main worker's
// scratch arena. Finishing adds the last `end`.
CodeWriter body_start(Module *module, TypeList locals);
Code body_finish(Module *module, CodeWriter *body);

// Finishes `body`.
FunctionId add_function(Module *module, Bytes name, TypeId type, CodeWriter *body);

// How many functions, each with a type of its own, engines would accept on top of the module's.
uint32_t room_for_functions(const Module *module);

// Adds a function with code that came from `origin`, whose name it takes with `suffix` added.
FunctionId add_derived_function(Module *module, FunctionId origin, const char *suffix, TypeId type,
                                Code body);

// A thunk passes its own parameters, and whatever is written between these two, to `target`.
void start_thunk(CodeWriter *writer, const Module *module, FunctionId thunk);
void finish_thunk(CodeWriter *writer, const Module *module, FunctionId target);

// A body that is valid for any signature.
static inline Code unreachable_body(void) {
    static const uint8_t bytes[] = {0x00, 0x00, 0x0B};
    return (Code){.bytes = {bytes, sizeof bytes}};
}

// For helpers that only some modules need. Workers cannot add functions, so a pass first reserves
// an id for each that they might call, and gets the first of these ids. They count as removed.
// `census_used_functions` then tells which to define.
FunctionId reserve_functions(Module *module, uint32_t count);

// Either of these fills in a reserved function.
void define_function(Module *module, FunctionId id, Bytes name, TypeId type, CodeWriter *body);
void define_import(Module *module, FunctionId id, Bytes from, Bytes name, TypeId type);

// From now on the module neither declares these features nor lets a pass introduce them.
void disable_features(Module *module, FeatureSet features);

// Removes the exports whose `id` was set to NO_INDEX. The others keep their order.
void module_sweep_exports(Module *module);

#endif
