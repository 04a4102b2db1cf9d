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
    Module *module;
    FunctionId function; // NO_INDEX for a constant expression.
    Code *code;
    Arena *lasting;
    VECTOR(Edit) edits;
    CodeWriter replacements;
} Splice;

// Workers may splice different bodies at the same time.
static inline Splice splice_body(Module *module, FunctionId function, Worker *worker) {
    return (Splice){module, function, &module->functions.items[function].body, &worker->bodies,
                    .replacements = code_writer_make(&worker->scratch)};
}

// For the main worker, between parallel phases.
static inline Splice splice_expression(Module *module, Code *expression, Arena *scratch) {
    return (Splice){module, NO_INDEX, expression, module->arena,
                    .replacements = code_writer_make(scratch)};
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

// Declares more locals in a body, each in a run of its own, after those that it has.
void splice_add_locals(Splice *splice, TypeList locals);

// Overwrites the code with the result, if there was any edit. Names of locals and labels are the
// caller's concern, and a pass that renumbers locals must say that it `breaks_dwarf`.
void splice_finish(Splice *splice);

#endif
