// What things take in the file, in bytes, for the passes to weigh. Each is exact, or typical.
#ifndef CODE_PRICES_H
#define CODE_PRICES_H

#include "wasm/module.h"

enum {
    PRICE_LOCAL_ACCESS = 2, // A `local.get`, `local.set` or `local.tee`.
    PRICE_LOCAL_RUN = 2,    // To declare some locals of one type.
    PRICE_GLOBAL_READ = 3,
    PRICE_GLOBAL = 5,                          // Its entry, without its initializer.
    PRICE_FIELD_ACCESS = 4,                    // A prefixed opcode and two indices.
    PRICE_FUNCTION_ENTRY = 2,                  // Its type and its size.
    PRICE_FUNCTION = PRICE_FUNCTION_ENTRY + 2, // With no locals, and an `end`.
    PRICE_SIGNATURE = 6,                       // A new one, allowing that many exist already.
};

// Of a `const`, `ref.null`, `ref.func` or `global.get`, written plainly.
uint32_t constant_size(const Instruction *constant);

// Of a `call` whose callee has an index of the usual width.
uint32_t usual_call_size(const Module *module);

#endif
