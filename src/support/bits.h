// Counting bits, and sets of small integers as arrays of words.
#ifndef SUPPORT_BITS_H
#define SUPPORT_BITS_H

#include "support/arena.h"

static inline uint32_t count_ones(uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU;
    return (uint32_t)((bits * 0x0101010101010101U) >> 56);
}

// Of the one bit that is set, or 0. It shifts a de Bruijn sequence, whose windows of six bits all
// differ.
static inline uint32_t bit_position(uint64_t bit) {
    static const uint8_t positions[64] = {
        0,  1,  48, 2,  57, 49, 28, 3,  61, 58, 50, 42, 38, 29, 17, 4,  62, 55, 59, 36, 53, 51,
        43, 22, 45, 39, 33, 30, 24, 18, 12, 5,  63, 47, 56, 27, 60, 41, 37, 16, 54, 35, 52, 21,
        44, 32, 23, 11, 46, 26, 40, 15, 34, 20, 31, 10, 25, 14, 19, 9,  13, 8,  7,  6};
    return positions[bit * 0x03F79D71B4CB0A89U >> 58];
}

// 64 for zero.
static inline uint32_t count_trailing_zeros(uint64_t bits) {
    const uint64_t below = ~bits & (bits - 1);
    return bit_position(below + 1) | (uint32_t)(below >> 63) << 6;
}

// The position of the highest set bit, plus one; 0 for zero.
static inline uint32_t bit_length(uint64_t bits) {
    for (uint32_t shift = 1; shift < 64; shift *= 2) {
        bits |= bits >> shift;
    }
    return count_trailing_zeros(bits + 1);
}

// The lowest `count` bits, for a count up to 64.
static inline uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

// Copies bit `width - 1` into all the bits above it.
static inline uint64_t sign_extend(uint64_t bits, uint32_t width) {
    const uint64_t sign = (uint64_t)1 << ((width - 1) & 63);
    return ((bits & low_bits(width)) ^ sign) - sign;
}

// With a known size, this compiles to one load.
static inline uint64_t load_little_endian(const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++) {
        word |= (uint64_t)bytes[i] << (8 * i);
    }
    return word;
}

static inline uint8_t *put_little_endian(uint8_t *next, uint64_t bits, size_t size) {
    for (size_t i = 0; i < size; i++) {
        next[i] = (uint8_t)(bits >> (8 * i));
    }
    return next + size;
}

static inline uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

typedef struct BitSet {
    uint64_t *words;
} BitSet;

// An empty set with room for the members below `limit`.
static inline BitSet bit_set_make(Arena *arena, size_t limit) {
    return (BitSet){ARENA_ZEROS(arena, uint64_t, limit / 64 + 1)};
}

static inline bool bit_set_has(BitSet set, size_t member) {
    return (set.words[member / 64] >> (member % 64)) & 1;
}

// Returns whether the member is new.
static inline bool bit_set_add(BitSet set, size_t member) {
    const bool is_new = !bit_set_has(set, member);
    set.words[member / 64] |= (uint64_t)1 << (member % 64);
    return is_new;
}

static inline void bit_set_remove(BitSet set, size_t member) {
    set.words[member / 64] &= ~((uint64_t)1 << (member % 64));
}

#endif
