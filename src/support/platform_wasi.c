// What WASI needs besides platform_iso.c. WebAssembly cannot jump between functions, so clang makes
// `setjmp` a handler and `longjmp` an exception, and leaves these three calls to a runtime that not
// every C library for WASI has.
#include "support/failure.h"

#ifdef __wasi__ // Elsewhere only checkers read this file.

enum { LONGJMP_TAG = 1 };

// What a `jmp_buf` holds. The compiler's handler reads the last two members.
typedef struct JumpTarget {
    const void *activation; // Of the function that called `setjmp`.
    uint32_t label;         // Which of its calls that was; never 0.
    struct JumpTarget *thrown;
    int value;
} JumpTarget;

_Static_assert(sizeof(JumpTarget) <= sizeof(jmp_buf), "a target fits its buffer");

void __wasm_setjmp(JumpTarget *target, uint32_t label, const void *activation);
uint32_t __wasm_setjmp_test(const JumpTarget *target, const void *activation);
void __wasm_longjmp(JumpTarget *target, int value);

void __wasm_setjmp(JumpTarget *target, uint32_t label, const void *activation) {
    *target = (JumpTarget){.activation = activation, .label = label};
}

// 0 if the jump goes further out.
uint32_t __wasm_setjmp_test(const JumpTarget *target, const void *activation) {
    return target->activation == activation ? target->label : 0;
}

void __wasm_longjmp(JumpTarget *target, int value) {
    target->thrown = target;
    target->value = value != 0 ? value : 1;
    __builtin_wasm_throw(LONGJMP_TAG, &target->thrown);
}

#endif
