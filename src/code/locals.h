// The declarations at the start of a body.
#ifndef CODE_LOCALS_H
#define CODE_LOCALS_H

#include "binary/encode.h"
#include "wasm/module.h"

// Without the parameters.
uint32_t locals_count(const Code *body, Failure *failure);

// The types of a function's parameters and locals.
TypeList locals_read(const Module *module, FunctionId function, Arena *arena);

// Declares these locals, in this order.
void locals_write(CodeWriter *writer, TypeList locals);

#endif
