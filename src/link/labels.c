#include "link/labels.h"

#include <inttypes.h>

#include "text/characters.h"

uint32_t imported_function_count(const Module *module) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        count += module->imports.items[i].space == SPACE_FUNCTION;
    }
    return count;
}

void name_functions_by_position(Module *module) {
    uint32_t position = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        if (function_has_body(function) && function->entity.name.size == 0) {
            Buffer name = {.arena = module->arena};
            buffer_printf(&name, "%" PRIu32, position);
            function->entity.name = buffer_bytes(&name);
        }
        position += function_has_body(function);
    }
}

void label_append(Buffer *buffer, Bytes name) {
    const uint8_t *const end = name.data + name.size;
    if (skip_characters(name.data, end, CHARACTER_WORD) == end) {
        buffer_append(buffer, name);
        return;
    }
    for (const uint8_t *next = name.data; next != end; next++) {
        if (character_is(*next, CHARACTER_WORD) && *next != '\\') {
            buffer_append_byte(buffer, *next);
        } else {
            buffer_printf(buffer, "\\%02x", *next);
        }
    }
}

FunctionLabels function_labels_make(const Module *module) {
    Arena *const arena = module->arena;
    const Names names = module_entity_names(module, SPACE_FUNCTION, arena);
    const NameSet set = name_set_make(arena, names);
    FunctionId *const namesakes = ARENA_ONES(arena, FunctionId, names.count);
    for (FunctionId id = 0; id < names.count; id++) {
        const FunctionId first = name_set_find(&set, names.items[id]);
        if (first != id && names.items[id].size != 0) {
            namesakes[id] = namesakes[first];
            namesakes[first] = id;
        }
    }
    return (FunctionLabels){module, set, namesakes, imported_function_count(module)};
}

static Bytes unescape(Bytes label, Arena *arena) {
    Buffer name = {.arena = arena};
    for (size_t i = 0; i < label.size; i++) {
        const Bytes rest = {label.data + i, label.size - i};
        const Escape escape = label.data[i] == '\\' ? escape_decode(rest) : (Escape){0};
        buffer_append(&name, escape.length != 0 ? (Bytes){escape.bytes, escape.size}
                                                : (Bytes){rest.data, 1});
        i += escape.length != 0 ? escape.length - 1 : 0;
    }
    return buffer_bytes(&name);
}

static FunctionId find_by_position(const FunctionLabels *labels, Bytes label) {
    const Names names = labels->names.names;
    uint64_t position = 0;
    for (size_t i = 0; i < label.size; i++) {
        if (digit_value(label.data[i]) > 9 || position > names.count) {
            return NO_INDEX;
        }
        position = position * 10 + digit_value(label.data[i]);
    }
    const uint64_t id = labels->import_count + position;
    return id < names.count && names.items[id].size == 0 ? (FunctionId)id : NO_INDEX;
}

FunctionId function_labels_find(const FunctionLabels *labels, Bytes label) {
    FunctionId id = name_set_find(&labels->names, label);
    if (id == NO_INDEX && memchr(label.data, '\\', label.size) != NULL) {
        id = name_set_find(&labels->names, unescape(label, labels->module->arena));
    }
    return id != NO_INDEX ? id : find_by_position(labels, label);
}

UniqueNames unique_names_make(Arena *arena, Names taken) {
    return (UniqueNames){.taken = name_set_make(arena, taken)};
}

Bytes unique_names_claim(UniqueNames *names, Bytes name) {
    if (name_set_add(&names->taken, name)) {
        return name;
    }
    Arena *const arena = names->taken.table.arena;
    const uint32_t position = name_set_find(&names->taken, name);
    while (names->suffixes.count <= position) {
        VECTOR_PUSH(arena, names->suffixes, 0);
    }
    Buffer suffixed = {.arena = arena};
    buffer_append(&suffixed, name);
    do {
        suffixed.size = name.size;
        buffer_printf(&suffixed, "_%" PRIu32, ++names->suffixes.items[position]);
    } while (!name_set_add(&names->taken, buffer_bytes(&suffixed)));
    return buffer_bytes(&suffixed);
}
