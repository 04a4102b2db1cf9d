#include "text/signatures.h"

SignatureKey signature_key(Arena *arena, TypeList parameters, TypeList results) {
    const size_t count = (size_t)parameters.count + 1 + results.count;
    ValueType *const types = ARENA_ARRAY(arena, ValueType, count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        types[i] = parameters.items[i];
    }
    types[parameters.count] = TYPE_NONE;
    for (uint32_t i = 0; i < results.count; i++) {
        types[parameters.count + 1 + i] = results.items[i];
    }
    return (Bytes){(const uint8_t *)types, count * sizeof *types};
}
