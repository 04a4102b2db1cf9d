// What the passes that share code need in order to read bodies and to make new ones.
#ifndef CODE_BODIES_H
#define CODE_BODIES_H

#include "binary/encode.h"
#include "binary/reader.h"
#include "wasm/module.h"

// The types of a function's parameters and locals. The reader is at the start of its body.
TypeList read_locals(const Module *module, FunctionId function, Reader *reader, Arena *arena);

// Declares these locals, in this order.
void write_locals(CodeWriter *writer, TypeList locals);

// A thunk passes its own parameters, and whatever is written between these two, to `target`.
void start_thunk(CodeWriter *writer, const Module *module, FunctionId thunk);
void finish_thunk(CodeWriter *writer, const Module *module, FunctionId target);

// The bytes of a `call` whose callee has an index of the usual width.
uint32_t usual_call_size(const Module *module);

// How many functions, each with a type of its own, engines would accept on top of the module's.
uint32_t room_for_functions(const Module *module);

// Adds a function with code that came from `origin`, whose name it takes with `suffix` added.
FunctionId add_derived_function(Module *module, FunctionId origin, const char *suffix, TypeId type,
                                Code body);

#endif
