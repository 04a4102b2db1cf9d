// UTF-8, without overlong forms or surrogates, and WTF-8, which may have surrogates but no pairs.
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include "support/bytes.h"

// The size of the character that `bytes`, which are not empty, start with; 0 if it is malformed.
size_t utf8_decode(Bytes bytes, uint32_t *code_point);

size_t wtf8_decode(Bytes bytes, uint32_t *code_point);

bool bytes_are_utf8(Bytes bytes);
bool bytes_are_wtf8(Bytes bytes);

// Returns how many bytes it takes.
uint32_t wtf8_encode(uint32_t code_point, uint8_t bytes[4]);

enum { LEAD_SURROGATE = 0xD800, TRAIL_SURROGATE = 0xDC00, LAST_CODE_POINT = 0x10FFFF };

static inline bool is_surrogate(uint32_t code_point) {
    return code_point - LEAD_SURROGATE < 0x800;
}

static inline bool is_surrogate_pair(uint32_t lead, uint32_t trail) {
    return lead - LEAD_SURROGATE < 0x400 && trail - TRAIL_SURROGATE < 0x400;
}

// Returns how many units it takes.
static inline uint32_t utf16_encode(uint32_t code_point, uint16_t units[2]) {
    if (code_point <= UINT16_MAX) {
        units[0] = (uint16_t)code_point;
        return 1;
    }
    units[0] = (uint16_t)(LEAD_SURROGATE + ((code_point - 0x10000) >> 10));
    units[1] = (uint16_t)(TRAIL_SURROGATE + (code_point & 0x3FF));
    return 2;
}

#endif
