// What bytes cost in a download: a cheap model of an LZ compressor with entropy coding.
//
// It parses the bytes into literals and copies, as gzip and brotli do, and prices the literals, the
// lengths and the distances by their entropy, with a fresh code wherever that pays for itself. The
// figure is for comparing two forms of one thing. It takes linear time, and only integer
// arithmetic, so a choice that rests on it is the same on every platform.
#ifndef CODE_COMPRESSED_SIZE_H
#define CODE_COMPRESSED_SIZE_H

#include "support/bytes.h"
#include "support/vector.h"

// In bits. It borrows about four bytes of `temporary` for each byte, and releases them.
uint64_t compressed_bits(Arena *temporary, Bytes bytes);

// Likewise for all but the first `history` bytes, which the others may copy from.
uint64_t compressed_bits_after(Arena *temporary, Bytes bytes, size_t history);

// For each of some ascending offsets, the bits of all that comes before it, in one pass. The
// result stays in `arena`.
uint64_t *compressed_profile(Arena *arena, Bytes bytes, IndexVector offsets);

// The logarithm to base 2 of a positive number, in units of 1 / LOG2_ONE.
enum { LOG2_ONE = 1 << 16 };
uint32_t fixed_log2(uint32_t number);

#endif
