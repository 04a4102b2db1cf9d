#include "driver/interface.h"

#include "binary/encode.h"

// An import or export, with all that its other side relies on spelt out as a key.
typedef struct Item {
    Bytes name;
    Bytes key;
} Item;

typedef VECTOR(Item) Items;

static void describe_types(Buffer *key, TypeList types) {
    write_unsigned(key, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        write_unsigned(key, type_is_reference(types.items[i]) ? NO_INDEX : types.items[i]);
    }
}

static Item describe(const Module *module, Import entry, Arena *arena) {
    Buffer key = {.arena = arena};
    write_unsigned(&key, entry.space);
    if (entry.space == SPACE_FUNCTION) {
        describe_types(&key, module_function_type(module, entry.id)->parameters);
        describe_types(&key, module_function_type(module, entry.id)->results);
    } else if (entry.space == SPACE_GLOBAL) {
        describe_types(&key, (TypeList){&module->globals.items[entry.id].type, 1});
    } else if (entry.space == SPACE_MEMORY) {
        write_unsigned(&key, module->memories.items[entry.id].limits.address_type);
    } else if (entry.space == SPACE_TABLE) {
        write_unsigned(&key, module->tables.items[entry.id].limits.address_type);
    }
    write_unsigned(&key, entry.module.size);
    buffer_append(&key, entry.module);
    buffer_append(&key, entry.name);
    return (Item){entry.name, buffer_bytes(&key)};
}

static Items imports_of(const Module *module, Arena *arena) {
    Items items = {0};
    for (uint32_t i = 0; i < module->imports.count; i++) {
        VECTOR_PUSH(arena, items, describe(module, module->imports.items[i], arena));
    }
    return items;
}

static Items exports_of(const Module *module, Arena *arena) {
    Items items = {0};
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *const export = &module->exports.items[i];
        const Import entry = {.name = export->name, .space = export->space, .id = export->id};
        VECTOR_PUSH(arena, items, describe(module, entry, arena));
    }
    return items;
}

// If the key is not among the items, the probe is ready to add it.
static bool find_key(HashTable *table, Items items, Bytes key, HashProbe *probe) {
    *probe = hash_table_probe(table, hash_bytes(0, key));
    for (uint32_t id; items.count != 0 && hash_probe_next(probe, &id);) {
        if (bytes_equal(items.items[id].key, key)) {
            return true;
        }
    }
    return false;
}

static void check_offered(Items wanted, Items offered, const char *complaint, Arena *arena) {
    HashTable table = hash_table_make(arena, offered.count);
    HashProbe probe;
    for (uint32_t i = 0; i < offered.count; i++) {
        if (!find_key(&table, offered, offered.items[i].key, &probe)) {
            hash_probe_insert(&probe, i);
        }
    }
    for (uint32_t i = 0; i < wanted.count; i++) {
        const Item item = wanted.items[i];
        if (!find_key(&table, offered, item.key, &probe)) {
            fail(arena->failure, "these passes would break the component: they %s '%.*s'",
                 complaint, (int)item.name.size, (const char *)item.name.data);
        }
    }
}

void interface_check_kept(const Module *before, const Module *after, Arena *arena) {
    check_offered(exports_of(before, arena), exports_of(after, arena),
                  "remove or change this core module's export", arena);
    check_offered(imports_of(after, arena), imports_of(before, arena),
                  "add or change this core module's import", arena);
}
