#include "wasm/code.h"

#include "wasm/leb128.h"

Bytes code_bytes_before(const Code *code, uint32_t index) {
    const uint8_t *const bytes = code->bytes.data;
    const uint8_t *const start =
        index == 0 ? bytes : skip_leb128(bytes + code->references[index - 1].offset);
    const size_t end =
        index < code->reference_count ? code->references[index].offset : code->bytes.size;
    return (Bytes){start, (size_t)(bytes + end - start)};
}

Origin origin_cursor_advance(OriginCursor *cursor, const uint8_t *instruction) {
    const Provenance *const provenance = cursor->code->provenance;
    if (provenance == NULL) {
        return NO_ORIGIN;
    }
    const size_t offset = (size_t)(instruction - cursor->code->bytes.data);
    while (cursor->passed < provenance->landmark_count &&
           provenance->landmarks[cursor->passed].offset <= offset) {
        cursor->passed++;
    }
    return cursor->passed != 0 ? provenance->landmarks[cursor->passed - 1].origin : NO_ORIGIN;
}

static uint32_t replacement(const IdMaps *maps, Reference reference) {
    return id_maps_apply(maps, reference_space(reference), reference.id);
}

bool code_is_affected(const Code *code, const IdMaps *maps) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (replacement(maps, code->references[i]) != code->references[i].id) {
            return true;
        }
    }
    return false;
}

// How many bytes longer the id gets, modulo 2^32.
static inline uint32_t growth(const Code *code, const IdMaps *maps, Reference reference) {
    const uint8_t *const old = code->bytes.data + reference.offset;
    return unsigned_size((uint64_t)replacement(maps, reference)
                         << (reference.use == USE_SIGNED_TYPE)) -
           (uint32_t)(skip_leb128(old) - old);
}

size_t code_patched_size(const Code *code, const IdMaps *maps) {
    uint32_t size = (uint32_t)code->bytes.size;
    for (uint32_t i = 0; i < code->reference_count; i++) {
        size += growth(code, maps, code->references[i]);
    }
    return size;
}

uint32_t patch_cursor_advance(PatchCursor *cursor, size_t offset) {
    const Code *const code = cursor->code;
    while (cursor->maps != NULL && cursor->passed < code->reference_count &&
           code->references[cursor->passed].offset < offset) {
        cursor->shift += growth(code, cursor->maps, code->references[cursor->passed++]);
    }
    return (uint32_t)offset + cursor->shift;
}

const Provenance *code_patch_provenance(const Code *code, const IdMaps *maps, Arena *arena) {
    if (code->provenance == NULL) {
        return NULL;
    }
    Provenance *const patched = ARENA_COPY(arena, Provenance, code->provenance, 1);
    Landmark *const landmarks =
        ARENA_COPY(arena, Landmark, patched->landmarks, patched->landmark_count);
    PatchCursor cursor = {.code = code, .maps = maps};
    for (uint32_t i = 0; i < patched->landmark_count; i++) {
        landmarks[i].offset = patch_cursor_advance(&cursor, landmarks[i].offset);
    }
    patched->landmarks = landmarks;
    return patched;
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
            references[i] = reference_make((size_t)(next - bytes), reference.use, id);
        }
        next = reference.use == USE_SIGNED_TYPE ? put_signed(next, id) : put_unsigned(next, id);
    }
    const size_t rest = code->bytes.size - (size_t)(uncopied - code->bytes.data);
    memcpy(next, uncopied, rest);
    return next + rest;
}
