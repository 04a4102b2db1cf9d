// Import deduplication: two imports of `env.log` under one type become one.
//
// Each import of a JavaScript function makes a new WebAssembly function, so an import stays if the
// host could compare it with the others.
#include "analysis/exposure.h"
#include "passes/registry.h"
#include "wasm/mentions.h"

static TypeId imported_type(const Module *module, const Import *import) {
    return module_function_type(module, import->id)->canonical;
}

// The function of the first import that is the same as number `index`.
static FunctionId find_original(const Module *module, HashTable *table, uint32_t index) {
    const Import *const import = &module->imports.items[index];
    const TypeId type = imported_type(module, import);
    HashProbe probe =
        hash_table_probe(table, hash_bytes(hash_bytes(type, import->module), import->name));
    for (uint32_t earlier = NO_INDEX; hash_probe_next(&probe, &earlier);) {
        const Import *const other = &module->imports.items[earlier];
        if (imported_type(module, other) == type &&
            module_imports_exactly(module, other->id) ==
                module_imports_exactly(module, import->id) &&
            bytes_equal(other->module, import->module) && bytes_equal(other->name, import->name)) {
            return other->id;
        }
    }
    hash_probe_insert(&probe, index);
    return import->id;
}

// Maps each function to its original. Returns NULL if they all are originals.
static FunctionId *find_duplicates(const Module *module, Arena *arena) {
    HashTable table = hash_table_make(arena, module->imports.count);
    FunctionId *const map = ARENA_ARRAY(arena, FunctionId, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        map[id] = id;
    }
    bool found = false;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == SPACE_FUNCTION &&
            !module->functions.items[import->id].entity.removed) {
            map[import->id] = find_original(module, &table, i);
            found |= map[import->id] != import->id;
        }
    }
    return found ? map : NULL;
}

static void eliminate_duplicate_imports(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    FunctionId *const map = find_duplicates(module, arena);
    if (map == NULL) {
        return;
    }
    const BitSet exposed = exposed_functions(module, run->options->closed_world, arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (bit_set_has(exposed, id)) {
            map[id] = id;
        } else if (map[id] != id) {
            module->functions.items[id].entity.removed = true;
        }
    }
    module_redirect(module, SPACE_FUNCTION, map);
}

const Pass duplicate_import_elimination_pass = {
    .name = "duplicate-import-elimination",
    .summary = "Merge imports of the same function",
    .run_module = eliminate_duplicate_imports,
};
