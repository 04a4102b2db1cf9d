#include "text/symbols.h"

SymbolTable symbols_make(Arena *arena, size_t expected) {
    SymbolTable table = {.ids = hash_table_make(arena, expected)};
    VECTOR_RESERVE(arena, table.symbols, expected);
    return table;
}

static inline Symbol *probe_for(const SymbolTable *table, HashProbe *probe, Scope scope,
                                Bytes name) {
    for (uint32_t id; hash_probe_next(probe, &id);) {
        Symbol *const symbol = &table->symbols.items[id];
        if (symbol->scope == scope && bytes_equal(symbol->name, name)) {
            return symbol;
        }
    }
    return NULL;
}

static uint64_t hash_symbol(Scope scope, Bytes name) {
    return hash_bytes(hash_mix(0, scope), name);
}

uint32_t symbols_find(const SymbolTable *table, Scope scope, Bytes name) {
    HashTable ids = table->ids;
    HashProbe probe = hash_table_probe(&ids, hash_symbol(scope, name));
    const Symbol *const symbol = probe_for(table, &probe, scope, name);
    return symbol == NULL ? NO_INDEX : symbol->value;
}

// Valid until the next call.
static uint32_t *value_slot(SymbolTable *table, Scope scope, Bytes name) {
    HashProbe probe = hash_table_probe(&table->ids, hash_symbol(scope, name));
    Symbol *const symbol = probe_for(table, &probe, scope, name);
    if (symbol != NULL) {
        return &symbol->value;
    }
    hash_probe_insert(&probe, table->symbols.count);
    VECTOR_PUSH(table->ids.arena, table->symbols, (Symbol){name, scope, NO_INDEX});
    return &VECTOR_LAST(table->symbols).value;
}

uint32_t symbols_exchange(SymbolTable *table, Scope scope, Bytes name, uint32_t value) {
    uint32_t *const slot = value_slot(table, scope, name);
    const uint32_t previous = *slot;
    *slot = value;
    return previous;
}

bool symbols_define(SymbolTable *table, Scope scope, Bytes name, uint32_t value) {
    uint32_t *const slot = value_slot(table, scope, name);
    if (*slot != NO_INDEX) {
        return false;
    }
    *slot = value;
    return true;
}
