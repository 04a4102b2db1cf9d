// LEB128 in memory that is known to be large enough and well formed.
//
// A signed value is given as bits, sign-extended to 64.
#ifndef WASM_LEB128_H
#define WASM_LEB128_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_LEB128_SIZE = 10 };

static inline uint32_t unsigned_size(uint64_t value) {
    uint32_t size = 1;
    for (; value >= 0x80; value >>= 7) {
        size++;
    }
    return size;
}

// The sign takes one bit more than the magnitude.
static inline uint32_t signed_size(uint64_t bits) {
    return unsigned_size((bits >> 63 != 0 ? ~bits : bits) << 1);
}

// These write the shortest form, and return the place after it.
static inline uint8_t *put_unsigned(uint8_t *next, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        *next++ = (uint8_t)(value | 0x80);
    }
    *next++ = (uint8_t)value;
    return next;
}

static inline uint8_t *put_signed(uint8_t *next, uint64_t bits) {
    const uint64_t sign = 0 - (bits >> 63);
    while (bits + 0x40 >= 0x80) {
        *next++ = (uint8_t)(bits | 0x80);
        bits = bits >> 7 | sign << 57;
    }
    *next++ = (uint8_t)(bits & 0x7F);
    return next;
}

static inline const uint8_t *skip_leb128(const uint8_t *next) {
    while (*next >= 0x80) {
        next++;
    }
    return next + 1;
}

#endif
