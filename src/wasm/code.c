#include "wasm/code.h"

#include "wasm/leb128.h"

static uint32_t replacement(const IdMaps *maps, Reference reference) {
    return id_maps_apply(maps, reference.space, reference.id);
}

bool code_is_affected(const Code *code, const IdMaps *maps) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (replacement(maps, code->references[i]) != code->references[i].id) {
            return true;
        }
    }
    return false;
}

size_t code_patched_size(const Code *code, const IdMaps *maps) {
    size_t size = code->bytes.size;
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference reference = code->references[i];
        const uint8_t *const old = code->bytes.data + reference.offset;
        size -= (size_t)(skip_leb128(old) - old);
        size += unsigned_size((uint64_t)replacement(maps, reference) << reference.is_signed);
    }
    return size;
}

uint8_t *code_patch(const Code *code, const IdMaps *maps, uint8_t *bytes, Reference *references) {
    const uint8_t *uncopied = code->bytes.data;
    uint8_t *next = bytes;
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference reference = code->references[i];
        const uint8_t *const old = code->bytes.data + reference.offset;
        memcpy(next, uncopied, (size_t)(old - uncopied));
        next += old - uncopied;
        uncopied = skip_leb128(old);

        const uint32_t id = replacement(maps, reference);
        if (references != NULL) {
            references[i] =
                reference_make((size_t)(next - bytes), reference.space, id, reference.is_signed);
        }
        next = reference.is_signed ? put_signed(next, id) : put_unsigned(next, id);
    }
    const size_t rest = code->bytes.size - (size_t)(uncopied - code->bytes.data);
    memcpy(next, uncopied, rest);
    return next + rest;
}
