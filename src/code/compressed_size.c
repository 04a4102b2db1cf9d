#include "code/compressed_size.h"

#include <assert.h>

#include "support/bits.h"

enum {
    WINDOW = 1 << 24,
    LEAST_COPY = 4,        // The bytes that are hashed.
    LEAST_RECENT_COPY = 3, // At one of the recent distances.
    RECENT_COUNT = 4,
    CHAIN_DEPTH = 12,
    LONG_COPY = 64, // Good enough to look no further.
    ALPHABET = 256,
    BLOCK_SYMBOLS = 512,
    CODE_BITS = 48,       // To announce a new code,
    CODE_SYMBOL_BITS = 4, // and each symbol in it.
    TYPICAL_LITERAL_BITS = 5,
};

// The position of the highest set bit of a positive number.
static inline uint32_t floor_log2(uint32_t number) {
    uint32_t log = (uint32_t)(number > 0xFFFF) << 4;
    log |= (uint32_t)(number >> log > 0xFF) << 3;
    log |= (uint32_t)(number >> log > 0xF) << 2;
    log |= (uint32_t)(number >> log > 0x3) << 1;
    return log | number >> log >> 1;
}

uint32_t fixed_log2(uint32_t number) {
    // log2(1 + i / 32), between which a straight line will do.
    static const uint32_t knots[] = {0,     2909,  5732,  8473,  11136, 13727, 16248, 18704, 21098,
                                     23433, 25711, 27936, 30109, 32234, 34312, 36346, 38336, 40286,
                                     42196, 44068, 45904, 47705, 49472, 51207, 52911, 54584, 56229,
                                     57845, 59434, 60997, 62534, 64047, 65536};
    const uint32_t whole = floor_log2(number);
    const uint32_t fraction = number << (31 - whole) << 1;
    const uint32_t *const knot = &knots[fraction >> 27];
    return whole * LOG2_ONE + knot[0] + ((knot[1] - knot[0]) * (fraction >> 11 & 0xFFFF) >> 16);
}

// The symbols of one kind. Each block of them either joins the code of those before it or starts
// its own. Prices are in units of 1 / LOG2_ONE bits.
typedef struct Stream {
    uint32_t block[ALPHABET]; // How often each symbol occurs.
    uint32_t code[ALPHABET];
    uint32_t block_count;
    uint32_t least_price; // Of a symbol.
    uint64_t code_price;
    uint64_t closed_price; // Of the codes before it.
} Stream;

static uint64_t price_of(const Stream *stream, const uint32_t counts[ALPHABET]) {
    uint32_t total = 0;
    uint32_t used = 0;
    uint64_t certainty = 0;
    for (uint32_t symbol = 0; symbol < ALPHABET; symbol++) {
        if (counts[symbol] != 0) {
            total += counts[symbol];
            used++;
            certainty += (uint64_t)counts[symbol] * fixed_log2(counts[symbol]);
        }
    }
    const uint64_t entropy = (uint64_t)total * fixed_log2(total) - certainty;
    const uint64_t least = used > 1 ? (uint64_t)total * stream->least_price : 0;
    return (entropy > least ? entropy : least) +
           (uint64_t)(CODE_BITS + used * CODE_SYMBOL_BITS) * LOG2_ONE;
}

static void close_block(Stream *stream) {
    for (uint32_t symbol = 0; symbol < ALPHABET; symbol++) {
        stream->code[symbol] += stream->block[symbol];
    }
    const uint64_t joined = price_of(stream, stream->code);
    const uint64_t alone = price_of(stream, stream->block);
    if (joined <= stream->code_price + alone) {
        stream->code_price = joined;
    } else {
        stream->closed_price += stream->code_price;
        stream->code_price = alone;
        memcpy(stream->code, stream->block, sizeof stream->code);
    }
    memset(stream->block, 0, sizeof stream->block);
    stream->block_count = 0;
}

static inline void put_symbol(Stream *stream, uint32_t symbol) {
    stream->block[symbol]++;
    if (++stream->block_count == BLOCK_SYMBOLS) {
        close_block(stream);
    }
}

static uint64_t close_stream(Stream *stream) {
    if (stream->block_count != 0) {
        close_block(stream);
    }
    return (stream->closed_price + stream->code_price) / LOG2_ONE;
}

typedef struct Compressor {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t position;
    uint32_t hash_shift;
    uint32_t *latest;  // For each hash, the last position with it, or NO_POSITION.
    uint32_t *earlier; // For each position, the one before it with its hash.
    uint32_t indexed;  // The positions below this are in the chains.
    uint32_t recent[RECENT_COUNT];
    Stream literals;
    Stream lengths; // Of a run of literals and of the copy after it, as one symbol.
    Stream distances;
    uint64_t plain_bits; // The low bits of lengths and distances, which no code shortens.
} Compressor;

#define NO_POSITION UINT32_MAX

typedef struct Copy {
    uint32_t length;
    uint32_t distance;
    int64_t saving; // Roughly, in bits.
} Copy;

static inline uint32_t *chain_of(const Compressor *compressor, uint32_t position) {
    const uint8_t *const at = compressor->bytes + position;
    const uint32_t word =
        at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    return &compressor->latest[word * 0x9E3779B1U >> compressor->hash_shift];
}

static inline uint32_t common_length(const uint8_t *a, const uint8_t *b, uint32_t most) {
    uint32_t length = 0;
    while (most - length >= 8 && memcmp(a + length, b + length, 8) == 0) {
        length += 8;
    }
    while (length < most && a[length] == b[length]) {
        length++;
    }
    return length;
}

static inline void consider(Copy *best, uint32_t length, uint32_t distance, uint32_t bits) {
    const int64_t saving = (int64_t)length * TYPICAL_LITERAL_BITS - bits;
    if (saving > best->saving) {
        *best = (Copy){length, distance, saving};
    }
}

// The best copy for the bytes at `position`, or one of length zero.
static Copy find_copy(Compressor *compressor, uint32_t position) {
    Copy best = {0};
    const uint8_t *const here = compressor->bytes + position;
    const uint32_t most = compressor->size - position;
    if (most < LEAST_COPY) {
        return best;
    }
    for (; compressor->indexed < position; compressor->indexed++) {
        uint32_t *const chain = chain_of(compressor, compressor->indexed);
        compressor->earlier[compressor->indexed] = *chain;
        *chain = compressor->indexed;
    }
    for (uint32_t i = 0; i < RECENT_COUNT; i++) {
        const uint32_t distance = compressor->recent[i];
        if (distance <= position && memcmp(here - distance, here, LEAST_RECENT_COPY) == 0) {
            consider(&best, common_length(here - distance, here, most), distance, 3 + i);
        }
    }
    uint32_t source = *chain_of(compressor, position);
    for (uint32_t depth = 0; depth < CHAIN_DEPTH && best.length < min_u32(most, LONG_COPY) &&
                             source != NO_POSITION && position - source < WINDOW;
         depth++, source = compressor->earlier[source]) {
        if (compressor->bytes[source + best.length] == here[best.length]) {
            const uint32_t length = common_length(compressor->bytes + source, here, most);
            if (length >= LEAST_COPY) {
                consider(&best, length, position - source, 4 + floor_log2(position - source));
            }
        }
    }
    return best;
}

// A number is a class, below `classes`, which gives its two leading bits. The rest are plain.
static inline uint32_t classify(Compressor *compressor, uint32_t number, uint32_t classes) {
    if (number < 4) {
        return number;
    }
    const uint32_t rest = floor_log2(number) - 1;
    const uint32_t kind = 2 * rest + (number >> rest);
    compressor->plain_bits += kind < classes - 1 ? rest : rest + 2;
    return min_u32(kind, classes - 1);
}

static void put_copy(Compressor *compressor, uint32_t literal_count, Copy copy) {
    const uint32_t run = classify(compressor, literal_count, 16);
    put_symbol(&compressor->lengths,
               16 * run + classify(compressor, copy.length - LEAST_RECENT_COPY, 16));
    uint32_t *const recent = compressor->recent;
    uint32_t age = 0;
    while (age < RECENT_COUNT && recent[age] != copy.distance) {
        age++;
    }
    put_symbol(&compressor->distances,
               age < RECENT_COUNT
                   ? age
                   : age + classify(compressor, copy.distance, ALPHABET - RECENT_COUNT));
    for (age = min_u32(age, RECENT_COUNT - 1); age > 0; age--) {
        recent[age] = recent[age - 1];
    }
    recent[0] = copy.distance;
}

// A lazy parse: a copy waits for as long as the next byte starts a better one. The last may run
// past `end`. Returns the bits so far.
static uint64_t parse_until(Compressor *compressor, uint32_t end) {
    uint32_t position = compressor->position;
    uint32_t literal_count = 0;
    Copy copy = find_copy(compressor, position);
    while (position < end) {
        const Copy next = copy.length < LONG_COPY ? find_copy(compressor, position + 1) : (Copy){0};
        if (copy.length == 0 || next.saving > copy.saving + TYPICAL_LITERAL_BITS) {
            put_symbol(&compressor->literals, compressor->bytes[position++]);
            literal_count++;
            copy = next;
        } else {
            put_copy(compressor, literal_count, copy);
            position += copy.length;
            literal_count = 0;
            copy = find_copy(compressor, position);
        }
    }
    compressor->position = position;
    return close_stream(&compressor->literals) + close_stream(&compressor->lengths) +
           close_stream(&compressor->distances) + compressor->plain_bits;
}

static Compressor compressor_make(Arena *temporary, const uint8_t *bytes, uint32_t size) {
    const uint32_t hash_bits = min_u32(floor_log2(size | 0x80) + 1, 18);
    return (Compressor){.bytes = bytes,
                        .size = size,
                        .hash_shift = 32 - hash_bits,
                        .latest = ARENA_ONES(temporary, uint32_t, (size_t)1 << hash_bits),
                        .earlier = ARENA_ARRAY(temporary, uint32_t, size),
                        .recent = {1, 2, 4, 8},
                        .literals.least_price = LOG2_ONE};
}

uint64_t compressed_bits_after(Arena *temporary, Bytes bytes, size_t history) {
    if (history >= bytes.size) {
        return 0;
    }
    const ArenaMark mark = arena_mark(temporary);
    // No module is longer, and what is counts as incompressible.
    const uint32_t size = bytes.size < UINT32_MAX ? (uint32_t)bytes.size : UINT32_MAX - 1;
    Compressor compressor = compressor_make(temporary, bytes.data, size);
    compressor.position = history < size ? (uint32_t)history : size;
    const uint64_t bits = parse_until(&compressor, size);
    arena_release(temporary, mark);
    return bits + 8 * (uint64_t)(bytes.size - size);
}

uint64_t compressed_bits(Arena *temporary, Bytes bytes) {
    return compressed_bits_after(temporary, bytes, 0);
}

uint64_t *compressed_profile(Arena *arena, Bytes bytes, IndexVector offsets) {
    uint64_t *const bits = ARENA_ARRAY(arena, uint64_t, offsets.count);
    const ArenaMark mark = arena_mark(arena);
    Compressor compressor =
        compressor_make(arena, bytes.data, offsets.count != 0 ? VECTOR_LAST(offsets) : 0);
    assert(compressor.size <= bytes.size);
    for (uint32_t i = 0; i < offsets.count; i++) {
        bits[i] = parse_until(&compressor, offsets.items[i]);
    }
    arena_release(arena, mark);
    return bits;
}
