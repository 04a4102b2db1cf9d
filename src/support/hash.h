// Hashing, and a table of 32-bit ids whose keys live with the caller.
//
// The table stores only each id and its hash. A lookup walks the ids with an equal hash, and the
// caller compares the keys:
//
//     HashProbe probe = hash_table_probe(&table, hash);
//     for (uint32_t id; hash_probe_next(&probe, &id);) {
//         if (same(keys[id], key)) return id;
//     }
//     hash_probe_insert(&probe, new_id);
//
// Hashes are the same on every host, and the table cannot be iterated, so no output depends on it.
#ifndef SUPPORT_HASH_H
#define SUPPORT_HASH_H

#include "support/bytes.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    const uint64_t product = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return product ^ (product >> 32);
}

// Profiles store this hash, so it may not change: see link/profile.h.
uint64_t hash_bytes(uint64_t hash, Bytes bytes);

typedef struct HashSlot {
    uint32_t hash;
    uint32_t id; // NO_INDEX in an empty slot.
} HashSlot;

typedef struct HashTable {
    HashSlot *slots;
    uint32_t mask;
    uint32_t count;
    Arena *arena;
} HashTable;

// Valid until the next insertion.
typedef struct HashProbe {
    HashTable *table;
    uint32_t hash;
    uint32_t slot;
} HashProbe;

// An empty table that holds `expected` ids before it first grows.
HashTable hash_table_make(Arena *arena, size_t expected);
void hash_table_grow(HashTable *table);

static inline HashProbe hash_table_probe(HashTable *table, uint64_t hash) {
    const uint32_t folded = (uint32_t)((hash * 0x9E3779B97F4A7C15U) >> 32);
    return (HashProbe){table, folded, folded & table->mask};
}

static inline bool hash_probe_next(HashProbe *probe, uint32_t *id) {
    for (;;) {
        const HashSlot slot = probe->table->slots[probe->slot];
        if (slot.id == NO_INDEX) {
            return false;
        }
        probe->slot = (probe->slot + 1) & probe->table->mask;
        if (slot.hash == probe->hash) {
            *id = slot.id;
            return true;
        }
    }
}

// Puts `id` in place of the one that `hash_probe_next` just yielded.
static inline void hash_probe_replace(HashProbe *probe, uint32_t id) {
    probe->table->slots[(probe->slot - 1) & probe->table->mask].id = id;
}

// Adds `id`, once `hash_probe_next` has returned false.
static inline void hash_probe_insert(HashProbe *probe, uint32_t id) {
    HashTable *const table = probe->table;
    table->slots[probe->slot] = (HashSlot){probe->hash, id};
    if (++table->count > table->mask / 2) {
        hash_table_grow(table);
    }
}

#endif
