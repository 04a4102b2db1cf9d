// Strings at run time. They mean what the `wasm:js-string` builtins do, to which they are lowered.
#ifndef EVAL_STRINGS_H
#define EVAL_STRINGS_H

#include "eval/store.h"

static inline String store_string(const Store *store, Handle handle) {
    return store->strings.items[handle_number(handle)];
}

Handle string_from_wtf8(Store *store, Bytes text);
Bytes string_to_wtf8(Arena *arena, String string);

// Runs an instruction on strings. Its result replaces its operands.
void string_execute(Instance *instance, const Instruction *instruction, Value *operands);

#endif
