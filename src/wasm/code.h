// A function body or a constant expression at rest: valid WebAssembly bytes whose indices are
// entity ids, with a list of where those ids are.
//
// The input's own bytes have this form, since an entity's id is its index in the input, and so does
// what the back end emits. The list serves module passes as a summary, and lets the writer give out
// final indices without decoding anything. Code is immutable: a change makes new code.
#ifndef WASM_CODE_H
#define WASM_CODE_H

#include "wasm/instructions.h"

typedef struct Reference {
    uint32_t offset; // Of the id's LEB128 in the bytes.
    unsigned id : 27;
    unsigned space : 4;     // An entity Space.
    unsigned is_signed : 1; // Block types and heap types are signed LEB128.
} Reference;

typedef struct Code {
    Bytes bytes;                 // A body's locals, then instructions up to the last `end`.
    const Reference *references; // By offset.
    uint32_t reference_count;
    // Accesses name memory 0 by saying nothing, so they are not among the references.
    bool accesses_first_memory;
    bool has_try; // Either `try` or `try_table`.
} Code;

#endif
