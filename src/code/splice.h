// Edits code at rest by replacing stretches of whole instructions, given in any order.
#ifndef CODE_SPLICE_H
#define CODE_SPLICE_H

#include "binary/encode.h"
#include "wasm/module.h"

typedef struct Edit {
    uint32_t start;
    uint32_t end;
    uint32_t replacement; // Its offset in `replacements`. It ends where the next edit's starts.
    bool ends_flow;
} Edit;

typedef struct Splice {
    Code *code;
    Function *function; // Whose body it is, or NULL.
    VECTOR(Edit) edits;
    CodeWriter replacements;
} Splice;

static inline Splice splice_make(Code *code, Arena *scratch) {
    return (Splice){.code = code, .replacements = code_writer_make(scratch)};
}

static inline Splice splice_body(Function *function, Arena *scratch) {
    return (Splice){&function->body, function, .replacements = code_writer_make(scratch)};
}

// Removes the bytes between two offsets of the original code. What the returned writer is given,
// until the next edit, takes their place, and the origin of the last of them.
//
// An edit that starts inside another has no effect. Of those that start at one offset, insertions
// come first, and otherwise the one that was made first.
CodeWriter *splice_replace(Splice *splice, size_t start, size_t end);

// Likewise, with one instruction in their place.
static inline void splice_put(Splice *splice, size_t start, size_t end, Instruction instruction) {
    encode_instruction(splice_replace(splice, start, end), &instruction);
}

// Likewise in a body, with `unreachable`. The rest of that arm is dead then, and goes too.
void splice_trap(Splice *splice, size_t start, size_t end);

// Overwrites the code with the result, if there was any edit. Names of locals and labels are the
// caller's concern, and a pass that renumbers locals must say that it `breaks_dwarf`.
void splice_finish(Splice *splice, Arena *lasting);

#endif
