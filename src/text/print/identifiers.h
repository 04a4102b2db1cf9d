// Identifiers for the names in a module.
//
// A name may be any text, and two may be equal. One that cannot be its own identifier gets a plain,
// unique one, and follows it as `(@name "...")`. More tools read that than a quoted identifier.
#ifndef TEXT_PRINT_IDENTIFIERS_H
#define TEXT_PRINT_IDENTIFIERS_H

#include "text/print/atoms.h"
#include "wasm/module.h"

// For one index space.
typedef struct Identifiers {
    InnerNames names;
    const Bytes *texts;        // For each name, without the `$`.
    const uint32_t *positions; // In `names`, by index; NO_INDEX for one without a name.
    uint32_t limit;            // 0 if there are no names.
} Identifiers;

// Names for indices from `limit` up are left out.
Identifiers identifiers_make(Arena *arena, InnerNames names, uint32_t limit);

// The name of `index`; its `data` is NULL if there is none.
Bytes inner_name(InnerNames names, uint32_t index);

static inline uint32_t identifier_position(const Identifiers *identifiers, uint32_t index) {
    return index < identifiers->limit ? identifiers->positions[index] : NO_INDEX;
}

// Whether the name can follow a `$` as it is.
bool name_is_plain(Bytes name);

// ` $identifier`, and the annotation if it is not the name.
void print_identifier_and_name(Buffer *output, Bytes identifier, Bytes name);

// Likewise, where an index is defined. Returns false, having printed nothing, if it has no name.
bool print_binder(Buffer *output, const Identifiers *identifiers, uint32_t index);

void print_named_reference(Buffer *output, const Identifiers *identifiers, uint32_t index);

// ` $identifier` or ` index`.
static inline void print_reference(Buffer *output, const Identifiers *identifiers, uint32_t index) {
    if (identifiers->names.count != 0) {
        print_named_reference(output, identifiers, index);
    } else {
        buffer_append_byte(output, ' ');
        print_unsigned(output, index);
    }
}

#endif
