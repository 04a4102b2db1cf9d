#include "support/utf8.h"

size_t wtf8_decode(Bytes bytes, uint32_t *code_point) {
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
    return point < least[size] || point > LAST_CODE_POINT ? 0 : size;
}

size_t utf8_decode(Bytes bytes, uint32_t *code_point) {
    const size_t size = wtf8_decode(bytes, code_point);
    return size != 0 && is_surrogate(*code_point) ? 0 : size;
}

bool bytes_are_wtf8(Bytes bytes) {
    for (uint32_t code_point = 0; bytes.size != 0;) {
        const uint32_t previous = code_point;
        const size_t size = wtf8_decode(bytes, &code_point);
        if (size == 0 || is_surrogate_pair(previous, code_point)) {
            return false;
        }
        bytes = (Bytes){bytes.data + size, bytes.size - size};
    }
    return true;
}

uint32_t wtf8_encode(uint32_t code_point, uint8_t bytes[4]) {
    static const uint8_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const uint32_t size =
        1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (uint32_t i = size - 1; i > 0; i--) {
        bytes[i] = (uint8_t)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    bytes[0] = (uint8_t)(leads[size] | code_point);
    return size;
}

bool bytes_are_utf8(Bytes bytes) {
    size_t done = 0;
    for (uint64_t word; bytes.size - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes.data + done, sizeof word);
        if ((word & 0x8080808080808080U) != 0) {
            break;
        }
    }
    while (done < bytes.size && bytes.data[done] < 0x80) {
        done++;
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
