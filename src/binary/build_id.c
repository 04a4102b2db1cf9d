#include "binary/build_id.h"

#include "binary/format.h"
#include "binary/reader.h"
#include "support/hash.h"
#include "wasm/leb128.h"

enum { LANE_COUNT = 2 };

typedef struct Digest {
    uint64_t lanes[LANE_COUNT];
} Digest;

static Digest digest_add(Digest digest, Bytes bytes) {
    for (uint32_t i = 0; i < LANE_COUNT; i++) {
        digest.lanes[i] = hash_bytes(hash_mix(digest.lanes[i], i + 1), bytes);
    }
    return digest;
}

static Digest digest_standard_sections(Reader sections) {
    Digest digest = {{0}};
    while (!reader_at_end(&sections)) {
        const bool is_custom = read_byte(&sections) == SECTION_CUSTOM;
        const Bytes contents = read_sized_bytes(&sections);
        digest = is_custom ? digest : digest_add(digest, contents);
    }
    return digest;
}

// The size of the length that precedes the id. Some tools write none.
static size_t length_size(Bytes contents) {
    uint64_t length = 0;
    for (size_t i = 0; i < contents.size && i < MAX_LEB128_SIZE; i++) {
        length |= (uint64_t)(contents.data[i] & 0x7F) << 7 * i;
        if (contents.data[i] < 0x80) {
            return length == contents.size - i - 1 ? i + 1 : 0;
        }
    }
    return 0;
}

// However short the id is, it ends up different.
static void overwrite(uint8_t *id, size_t size, Digest digest) {
    digest = digest_add(digest, (Bytes){id, size});
    bool differs = false;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)hash_mix(digest.lanes[i % LANE_COUNT], i);
        differs |= byte != id[i];
        byte ^= !differs && i + 1 == size;
        id[i] = byte;
    }
}

void build_id_renew(uint8_t *module, size_t size, Failure *failure) {
    Reader sections = reader_make((Bytes){module, size}, failure);
    read_bytes(&sections, MODULE_HEADER_SIZE);
    const Digest digest = digest_standard_sections(sections);
    while (!reader_at_end(&sections)) {
        const bool is_custom = read_byte(&sections) == SECTION_CUSTOM;
        Reader section = read_nested(&sections);
        if (is_custom && bytes_is(read_sized_bytes(&section), BUILD_ID_SECTION)) {
            read_bytes(&section, length_size((Bytes){section.next, reader_remaining(&section)}));
            overwrite(module + (section.next - module), reader_remaining(&section), digest);
        }
    }
}
