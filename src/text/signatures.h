// Which type a signature stands for when the text spells it out and names no type: the first
// final function type that is alone in its recursion group and has no supertype.
#ifndef TEXT_SIGNATURES_H
#define TEXT_SIGNATURES_H

#include "text/symbols.h"

// Equal for equal signatures. It is the parameters, TYPE_NONE, then the results, as bytes.
typedef Bytes SignatureKey;

SignatureKey signature_key(Arena *arena, TypeList parameters, TypeList results);

// Offers a type as the meaning of its signature. Returns whether it is the first, which stands.
static inline bool signatures_offer(SymbolTable *table, SignatureKey key, TypeId type) {
    return symbols_define(table, SPACE_TYPE, key, type);
}

// NO_INDEX if nothing was offered.
static inline TypeId signatures_find(const SymbolTable *table, SignatureKey key) {
    return symbols_find(table, SPACE_TYPE, key);
}

#endif
