#include "support/hash.h"

#include "support/bits.h"

// Of one to seven bytes. Loads that overlap spare a loop, whose end is hard to predict.
static uint64_t load_few(const uint8_t *bytes, size_t size) {
    if (size >= 4) {
        return load_little_endian(bytes, 4) | load_little_endian(bytes + size - 4, 4)
                                                  << (8 * (size - 4));
    }
    return bytes[0] | (uint64_t)bytes[size / 2] << (8 * (size / 2)) |
           (uint64_t)bytes[size - 1] << (8 * (size - 1));
}

uint64_t hash_bytes(uint64_t hash, Bytes bytes) {
    size_t done = 0;
    for (; bytes.size - done >= 8; done += 8) {
        hash = hash_mix(hash, load_little_endian(bytes.data + done, 8));
    }
    if (done < bytes.size) {
        hash = hash_mix(hash, load_few(bytes.data + done, bytes.size - done));
    }
    return hash_mix(hash, bytes.size);
}

HashTable hash_table_make(Arena *arena, size_t expected) {
    if (expected >= UINT32_MAX / 4) {
        fail_out_of_memory(arena->failure);
    }
    uint32_t size = 16;
    while (size / 2 <= expected) {
        size *= 2;
    }
    return (HashTable){ARENA_ONES(arena, HashSlot, size), size - 1, 0, arena};
}

void hash_table_grow(HashTable *table) {
    HashTable grown = hash_table_make(table->arena, table->count);
    for (uint32_t i = 0; i <= table->mask; i++) {
        const HashSlot entry = table->slots[i];
        if (entry.id == NO_INDEX) {
            continue;
        }
        uint32_t slot = entry.hash & grown.mask;
        while (grown.slots[slot].id != NO_INDEX) {
            slot = (slot + 1) & grown.mask;
        }
        grown.slots[slot] = entry;
    }
    grown.count = table->count;
    *table = grown;
}
