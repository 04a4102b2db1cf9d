#include "text/print/identifiers.h"

#include "text/characters.h"
#include "text/symbols.h"

// Every use repeats an identifier, so a bound on its size keeps the output linear in the input.
enum { LONGEST_IDENTIFIER = 256 };

bool name_is_plain(Bytes name) {
    return name.size != 0 && name.size <= LONGEST_IDENTIFIER &&
           skip_characters(name.data, name.data + name.size, CHARACTER_WORD) ==
               name.data + name.size;
}

// Each run of other characters becomes one underscore, and the index tells equal results apart.
static Bytes invent_identifier(Arena *arena, SymbolTable *taken, InnerName named) {
    Buffer text = {.arena = arena};
    buffer_reserve(&text,
                   named.name.size < LONGEST_IDENTIFIER ? named.name.size : LONGEST_IDENTIFIER);
    bool follows_gap = false;
    for (size_t i = 0; i < named.name.size && text.size < LONGEST_IDENTIFIER; i++) {
        const bool is_gap = !character_is(named.name.data[i], CHARACTER_WORD);
        if (!is_gap || !follows_gap) {
            buffer_append_byte(&text, is_gap ? '_' : named.name.data[i]);
        }
        follows_gap = is_gap;
    }
    while (text.size == 0 || !symbols_define(taken, 0, buffer_bytes(&text), named.index)) {
        buffer_append_byte(&text, '.');
        print_unsigned(&text, named.index);
    }
    return buffer_bytes(&text);
}

Identifiers identifiers_make(Arena *arena, InnerNames names, uint32_t limit) {
    while (names.count != 0 && names.items[names.count - 1].index >= limit) {
        names.count--;
    }
    if (names.count == 0) {
        return (Identifiers){0};
    }
    Bytes *const texts = ARENA_ZEROS(arena, Bytes, names.count);
    uint32_t *const positions = ARENA_ONES(arena, uint32_t, limit);
    SymbolTable taken = symbols_make(arena, names.count);
    for (uint32_t i = 0; i < names.count; i++) {
        const InnerName named = names.items[i];
        positions[named.index] = i;
        if (name_is_plain(named.name) && symbols_define(&taken, 0, named.name, named.index)) {
            texts[i] = named.name;
        }
    }
    for (uint32_t i = 0; i < names.count; i++) {
        if (texts[i].size == 0) {
            texts[i] = invent_identifier(arena, &taken, names.items[i]);
        }
    }
    return (Identifiers){names, texts, positions, limit};
}

Bytes inner_name(InnerNames names, uint32_t index) {
    uint32_t low = 0;
    for (uint32_t high = names.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (names.items[middle].index < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < names.count && names.items[low].index == index ? names.items[low].name
                                                                : (Bytes){NULL, 0};
}

void print_identifier_and_name(Buffer *output, Bytes identifier, Bytes name) {
    print_text(output, " $");
    buffer_append(output, identifier);
    if (name.data != NULL && name.data != identifier.data && !bytes_equal(identifier, name)) {
        print_text(output, " (@name ");
        print_name(output, name);
        print_text(output, ")");
    }
}

bool print_binder(Buffer *output, const Identifiers *identifiers, uint32_t index) {
    const uint32_t position = identifier_position(identifiers, index);
    if (position != NO_INDEX) {
        print_identifier_and_name(output, identifiers->texts[position],
                                  identifiers->names.items[position].name);
    }
    return position != NO_INDEX;
}

void print_named_reference(Buffer *output, const Identifiers *identifiers, uint32_t index) {
    const uint32_t position = identifier_position(identifiers, index);
    if (position == NO_INDEX) {
        buffer_append_byte(output, ' ');
        print_unsigned(output, index);
    } else {
        print_text(output, " $");
        buffer_append(output, identifiers->texts[position]);
    }
}
