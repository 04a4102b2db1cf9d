// What lowering and lifting agree on: the imports that stand for string instructions and literals.
#ifndef PASSES_LEGALIZE_STRINGS_BUILTINS_H
#define PASSES_LEGALIZE_STRINGS_BUILTINS_H

#include "passes/pass.h"
#include "wasm/signature.h"

#define BUILTINS_MODULE "wasm:js-string"

typedef struct Builtin {
    Opcode opcode;
    const char *name;
} Builtin;

enum { BUILTIN_COUNT = 10 };

extern const Builtin string_builtins[BUILTIN_COUNT];

// That of its instruction, with `extern` for `string`. All its operands are in the tail.
void builtin_signature(const Module *module, const Builtin *builtin, Signature *signature);

// The module from which a literal is imported by its text.
Bytes string_constants_module(const PassOptions *options);

#endif
