#include "wasm/names.h"

Names module_entity_names(const Module *module, Space space, Arena *arena) {
    Names names = {0};
    for (uint32_t id = 0; id < module_entity_count(module, space); id++) {
        VECTOR_PUSH(arena, names, module_entity(module, space, id)->name);
    }
    return names;
}

Names module_export_names(const Module *module, Arena *arena) {
    Names names = {0};
    for (uint32_t i = 0; i < module->exports.count; i++) {
        VECTOR_PUSH(arena, names, module->exports.items[i].name);
    }
    return names;
}
