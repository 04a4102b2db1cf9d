#include "support/name_set.h"

// NO_INDEX leaves the probe at the place for the name.
static uint32_t find(Names names, HashProbe *probe, Bytes name) {
    for (uint32_t position; hash_probe_next(probe, &position);) {
        if (bytes_equal(names.items[position], name)) {
            return position;
        }
    }
    return NO_INDEX;
}

NameSet name_set_make(Arena *arena, Names names) {
    NameSet set = {names, hash_table_make(arena, names.count)};
    for (uint32_t i = 0; i < names.count; i++) {
        HashProbe probe = hash_table_probe(&set.table, hash_bytes(0, names.items[i]));
        if (find(names, &probe, names.items[i]) == NO_INDEX) {
            hash_probe_insert(&probe, i);
        }
    }
    return set;
}

bool name_set_add(NameSet *set, Bytes name) {
    HashProbe probe = hash_table_probe(&set->table, hash_bytes(0, name));
    if (find(set->names, &probe, name) != NO_INDEX) {
        return false;
    }
    hash_probe_insert(&probe, set->names.count);
    VECTOR_PUSH(set->table.arena, set->names, name);
    return true;
}

uint32_t name_set_find(const NameSet *set, Bytes name) {
    HashTable table = set->table;
    HashProbe probe = hash_table_probe(&table, hash_bytes(0, name));
    return find(set->names, &probe, name);
}
