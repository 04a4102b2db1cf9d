// A function body or a constant expression at rest: valid WebAssembly bytes whose indices are
// entity ids, with a list of where those ids are.
//
// The input's own bytes have this form, since an entity's id is its index in the input, and so does
// what the back end emits. The list serves module passes as a summary, and lets the writer give out
// final indices without decoding anything. Code is immutable: a change makes new code.
#ifndef WASM_CODE_H
#define WASM_CODE_H

#include "support/arena.h"
#include "wasm/provenance.h"
#include "wasm/reference.h"

typedef struct Code {
    Bytes bytes;                 // A body's locals, then instructions up to the last `end`.
    const Reference *references; // By offset.
    uint32_t reference_count;
    // Accesses name memory 0 by saying nothing, so they are not among the references.
    bool accesses_first_memory;
    bool has_try;                 // Either `try` or `try_table`.
    const Provenance *provenance; // Or NULL.
} Code;

static inline bool code_has_use(const Code *code, UseSet uses) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (reference_is(code->references[i], uses)) {
            return true;
        }
    }
    return false;
}

// The bytes before reference number `index`, or after the last one. Ids themselves are compared by
// value, since a linker may have padded them.
Bytes code_bytes_before(const Code *code, uint32_t index);

// Finds origins in code that is read from start to end.
typedef struct OriginCursor {
    const Code *code;
    uint32_t passed; // Landmarks.
} OriginCursor;

Origin origin_cursor_advance(OriginCursor *cursor, const uint8_t *instruction);

// For each space, the number that replaces each id, or NULL if the ids stay.
typedef struct IdMaps {
    const uint32_t *spaces[ENTITY_SPACE_COUNT];
} IdMaps;

static inline uint32_t id_maps_apply(const IdMaps *maps, Space space, uint32_t id) {
    return maps->spaces[space] != NULL ? maps->spaces[space][id] : id;
}

// Whether the maps replace any id in the code by another.
bool code_is_affected(const Code *code, const IdMaps *maps);

// Patching copies the code with its ids replaced, each in its shortest form. It returns the place
// after the bytes, and lists the new references too unless `references` is NULL.
size_t code_patched_size(const Code *code, const IdMaps *maps);
uint8_t *code_patch(const Code *code, const IdMaps *maps, uint8_t *bytes, Reference *references);

// Follows offsets through patching. Without maps, they stay.
typedef struct PatchCursor {
    const Code *code;
    const IdMaps *maps;
    uint32_t passed; // References.
    uint32_t shift;
} PatchCursor;

// Where an offset is in the patched code. Each must be at least the one before.
uint32_t patch_cursor_advance(PatchCursor *cursor, size_t offset);

// The provenance of the patched code.
const Provenance *code_patch_provenance(const Code *code, const IdMaps *maps, Arena *arena);

#endif
