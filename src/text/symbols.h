// A map from a name in a scope to a number.
#ifndef TEXT_SYMBOLS_H
#define TEXT_SYMBOLS_H

#include "support/hash.h"
#include "support/vector.h"
#include "wasm/instructions.h"

// A Space, or the fields of one type.
typedef uint32_t Scope;

static inline Scope field_scope(TypeId type) {
    return SPACE_LENGTH + 1 + type;
}

typedef struct Symbol {
    Bytes name; // Must outlive the table.
    Scope scope;
    uint32_t value;
} Symbol;

typedef struct SymbolTable {
    HashTable ids;
    VECTOR(Symbol) symbols;
} SymbolTable;

SymbolTable symbols_make(Arena *arena, size_t expected);

// NO_INDEX if the name has no value. Only reads, so threads may share a finished table.
uint32_t symbols_find(const SymbolTable *table, Scope scope, Bytes name);

// Gives the name a value, or with NO_INDEX takes it away. Returns the value that it had.
uint32_t symbols_exchange(SymbolTable *table, Scope scope, Bytes name, uint32_t value);

// Gives the name a value unless it has one. Returns whether it was free.
bool symbols_define(SymbolTable *table, Scope scope, Bytes name, uint32_t value);

#endif
