#include "support/utf8.h"

size_t utf8_decode(Bytes bytes, uint32_t *code_point) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t first = bytes.data[0];
    if (first < 0x80) {
        *code_point = first;
        return 1;
    }
    const size_t size = 2U + (first >= 0xE0) + (first >= 0xF0);
    if (first < 0xC0 || first >= 0xF8 || size > bytes.size) {
        return 0;
    }
    uint32_t point = first & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes.data[i] & 0xC0) != 0x80) {
            return 0;
        }
        point = point << 6 | (bytes.data[i] & 0x3FU);
    }
    *code_point = point;
    const bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point < least[size] || point > 0x10FFFF || is_surrogate ? 0 : size;
}

bool bytes_are_utf8(Bytes bytes) {
    size_t done = 0;
    for (uint64_t word; bytes.size - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes.data + done, sizeof word);
        if ((word & 0x8080808080808080U) != 0) {
            break;
        }
    }
    while (done < bytes.size) {
        uint32_t code_point = 0;
        const size_t size = utf8_decode((Bytes){bytes.data + done, bytes.size - done}, &code_point);
        if (size == 0) {
            return false;
        }
        done += size;
    }
    return true;
}
