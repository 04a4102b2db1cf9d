// Hints: annotations of one byte or none on instructions and functions, each kind in its own
// custom section.
//
// A section lists functions, and for each the offsets in its body with their values. Offset 0 is no
// instruction's, and stands for the whole function. A malformed section gives no hints.
#ifndef BINARY_HINTS_H
#define BINARY_HINTS_H

#include "binary/reader.h"
#include "support/bits.h"
#include "wasm/module.h"

typedef enum HintKind {
    HINT_BRANCH,
    HINT_ENGINE_INLINE,
    HINT_TOOLCHAIN_INLINE,
    // These are marks, whose value is empty; it is read as 0.
    HINT_REMOVABLE,  // A call may go if its result is unused.
    HINT_JS_CALLED,  // The host calls the function through a reference, even in a closed world.
    HINT_IDEMPOTENT, // A second call with the same arguments does nothing more.
    HINT_KIND_COUNT,
} HintKind;

enum { INLINE_NEVER = 0, INLINE_ALWAYS = 127, NO_HINT = 0xFF };

// The name of its section, and of its annotation in text.
const char *hint_name(HintKind kind);

// HINT_KIND_COUNT if the name is no kind's.
HintKind hint_kind_named(Bytes name);

static inline bool hint_is_mark(HintKind kind) {
    return kind >= HINT_REMOVABLE;
}

static inline bool hint_is_valid(HintKind kind, Bytes value) {
    return hint_is_mark(kind)
               ? value.size == 0
               : value.size == 1 && value.data[0] <= (kind == HINT_BRANCH ? 1 : INLINE_ALWAYS);
}

static inline bool function_is_marked(const Function *function, HintKind mark) {
    return (function->marks >> mark & 1) != 0;
}

// Gives these functions the mark too, in the output as well. It must be one that no call can have.
void module_mark_functions(Module *module, HintKind mark, BitSet functions);

// The hint on the instruction of the input that has this origin, or NO_HINT.
uint8_t hint_of_origin(const Module *module, HintKind kind, Origin origin);

// Whether the toolchain lets a call go if its result is unused, whatever it may do: by a mark on it
// or its callee, or by going through `call.without.effects`. `callee` may be NO_INDEX.
bool call_is_removable(const Module *module, FunctionId callee, Origin origin);

static inline bool import_is_call_intrinsic(const Import *import) {
    return import->space == SPACE_FUNCTION && bytes_is(import->module, "binaryen-intrinsics") &&
           bytes_is(import->name, "call.without.effects");
}

// Whether its code may stand for another function's too. Not if it must keep its own frame, or has
// a hint on a call, which would not hold for the other's.
bool function_may_merge(const Module *module, const Function *function);

typedef struct HintIndex {
    HintKind kind;
    const CustomSection *section; // The first of its name, or NULL if there are no hints.
    Bytes *by_function;           // The items of each function's vector.
} HintIndex;

HintIndex hint_index_make(const Module *module, HintKind kind, Arena *arena);

// Appends one item of a function's vector.
void hint_write(Buffer *items, HintKind kind, uint32_t offset, uint8_t value);

// Walks the hints of one function, by rising offset.
typedef struct HintCursor {
    Reader items;
    HintKind kind;
} HintCursor;

HintCursor hint_cursor_make(const Module *module, const HintIndex *index, FunctionId function);

// The hint at `offset`, or NO_HINT. Those before it are passed over.
uint8_t hint_cursor_take(HintCursor *cursor, size_t offset);

// Lists the hints on instructions and sets the flags of the functions, in a module that has just
// been read. A call that must never be inlined marks its callee, for all its calls.
void read_hints(Module *module, Arena *scratch);

#endif
