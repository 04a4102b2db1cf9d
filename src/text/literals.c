#include "text/literals.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/bits.h"
#include "support/vector.h"
#include "text/characters.h"
#include "text/keywords.h"

// What is left of a number's token.
typedef struct Cursor {
    const uint8_t *next;
    const uint8_t *end;
} Cursor;

static Cursor cursor_over_token(const Lexer *lexer) {
    const Bytes text = lexer->token.text;
    return (Cursor){text.data, text.data + text.size};
}

static inline bool take_prefix(Cursor *cursor, const char *prefix) {
    if (!bytes_start_with((Bytes){cursor->next, (size_t)(cursor->end - cursor->next)}, prefix)) {
        return false;
    }
    cursor->next += strlen(prefix);
    return true;
}

// Returns whether it is a minus.
static bool take_sign(Cursor *cursor) {
    return !take_prefix(cursor, "+") && take_prefix(cursor, "-");
}

// Takes a digit, and an underscore after it if another digit follows.
static inline bool take_digit(Cursor *cursor, uint32_t base, uint32_t *digit) {
    if (cursor->next == cursor->end || (*digit = digit_value(*cursor->next)) >= base) {
        return false;
    }
    cursor->next++;
    if (cursor->end - cursor->next >= 2 && *cursor->next == '_' &&
        digit_value(cursor->next[1]) < base) {
        cursor->next++;
    }
    return true;
}

_Noreturn static void fail_out_of_range(const Lexer *lexer) {
    lexer_fail_about(lexer, "constant out of range:");
}

// The rest of the token must be digits, whose value is at most `limit`.
static inline uint64_t whole_number(const Lexer *lexer, Cursor cursor, uint64_t limit,
                                    const char *what) {
    const uint32_t base = take_prefix(&cursor, "0x") ? 16 : 10;
    const uint8_t *const start = cursor.next;
    uint64_t value = 0;
    bool overflows = false;
    for (uint32_t digit; take_digit(&cursor, base, &digit);) {
        overflows |= value >> 60 != 0 && value > (UINT64_MAX - digit) / base;
        value = value * base + digit;
    }
    if (cursor.next == start || cursor.next != cursor.end) {
        lexer_fail_expected(lexer, what);
    }
    if (overflows || value > limit) {
        fail_out_of_range(lexer);
    }
    return value;
}

uint64_t take_unsigned(Lexer *lexer, uint32_t width) {
    const uint64_t value =
        whole_number(lexer, cursor_over_token(lexer), low_bits(width), "an unsigned integer");
    lexer_advance(lexer);
    return value;
}

uint64_t take_integer(Lexer *lexer, uint32_t width) {
    Cursor cursor = cursor_over_token(lexer);
    const bool is_negative = take_sign(&cursor);
    const bool has_sign = cursor.next != lexer->token.text.data;
    const uint64_t limit = low_bits(width - has_sign) + is_negative;
    const uint64_t magnitude = whole_number(lexer, cursor, limit, "an integer");
    lexer_advance(lexer);
    return (is_negative ? 0 - magnitude : magnitude) & low_bits(width);
}

// No rounding boundary of a double has more than 768 significant decimal digits, so of the digits
// after these it only matters whether any is not zero.
enum { DECIMAL_DIGITS_KEPT = 800, HEXADECIMAL_DIGITS_KEPT = 15 };

// digits * base^scale, then times 10^exponent or 2^exponent.
typedef struct Numeral {
    uint32_t base;
    uint32_t count;
    bool has_more; // A digit that was not kept is not zero.
    int64_t scale;
    int64_t exponent;
    char digits[DECIMAL_DIGITS_KEPT + 32]; // With room to append the exponent.
} Numeral;

// Returns whether there were any.
static bool take_significand(Cursor *cursor, Numeral *numeral, bool is_fraction) {
    const uint32_t kept = numeral->base == 10 ? DECIMAL_DIGITS_KEPT : HEXADECIMAL_DIGITS_KEPT;
    const uint8_t *const start = cursor->next;
    for (uint32_t digit; take_digit(cursor, numeral->base, &digit);) {
        numeral->scale -= is_fraction;
        if (numeral->count == kept) {
            numeral->has_more |= digit != 0;
            numeral->scale++;
        } else if (numeral->count != 0 || digit != 0) {
            numeral->digits[numeral->count++] = "0123456789abcdef"[digit];
        }
    }
    return cursor->next != start;
}

static bool take_exponent(Cursor *cursor, int64_t *exponent) {
    const int64_t saturated = INT64_C(1) << 50; // More than any text has digits.
    const bool is_negative = take_sign(cursor);
    const uint8_t *const start = cursor->next;
    int64_t magnitude = 0;
    for (uint32_t digit; take_digit(cursor, 10, &digit);) {
        magnitude = magnitude < saturated ? magnitude * 10 + digit : magnitude;
    }
    *exponent = is_negative ? -magnitude : magnitude;
    return cursor->next != start;
}

static bool read_numeral(Cursor cursor, Numeral *numeral) {
    const bool is_hexadecimal = take_prefix(&cursor, "0x");
    *numeral = (Numeral){.base = is_hexadecimal ? 16 : 10};
    if (!take_significand(&cursor, numeral, false)) {
        return false;
    }
    if (take_prefix(&cursor, ".")) {
        take_significand(&cursor, numeral, true);
    }
    const bool has_exponent = take_prefix(&cursor, is_hexadecimal ? "p" : "e") ||
                              take_prefix(&cursor, is_hexadecimal ? "P" : "E");
    return (!has_exponent || take_exponent(&cursor, &numeral->exponent)) &&
           cursor.next == cursor.end;
}

// The C library rounds correctly, and with no decimal point to read its locale plays no part.
static uint64_t round_decimal(Numeral *numeral, uint32_t width) {
    snprintf(numeral->digits + numeral->count, sizeof numeral->digits - numeral->count, "%de%lld",
             numeral->has_more, (long long)(numeral->exponent + numeral->scale - 1));
    if (width == 32) {
        const float value = strtof(numeral->digits, NULL);
        uint32_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    const double value = strtod(numeral->digits, NULL);
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Not by `strtod`, which in widespread C libraries rounds some hexadecimal subnormals wrongly.
static uint64_t round_hexadecimal(const Numeral *numeral, FloatLayout layout) {
    if (numeral->count == 0) {
        return 0;
    }
    uint64_t significand = 0;
    for (uint32_t i = 0; i < numeral->count; i++) {
        significand = significand * 16 + digit_value((uint8_t)numeral->digits[i]);
    }
    const uint32_t length = bit_length(significand);
    significand = significand << (63 - length) | numeral->has_more; // The top bit is now bit 62.

    const int64_t largest = (int64_t)(layout.infinity >> layout.fraction_width);
    const int64_t biased = numeral->exponent + 4 * numeral->scale + length - 1 + largest / 2;
    if (biased >= largest) {
        return layout.infinity;
    }
    const int64_t dropped = 62 - (int64_t)layout.fraction_width + (biased < 1 ? 1 - biased : 0);
    if (dropped > 63) {
        return 0;
    }
    // Ties go to even. The leading one, and any carry out of the fraction, add to the exponent.
    const uint64_t is_odd = (significand >> dropped) & 1;
    const uint64_t rounded = (significand + low_bits((uint32_t)dropped - 1) + is_odd) >> dropped;
    return rounded + (biased < 1 ? 0 : (uint64_t)(biased - 1) << layout.fraction_width);
}

static uint64_t float_magnitude(const Lexer *lexer, Cursor cursor, uint32_t width) {
    const FloatLayout layout = float_layout(width);
    const Bytes text = {cursor.next, (size_t)(cursor.end - cursor.next)};
    if (bytes_is(text, "inf")) {
        return layout.infinity;
    }
    if (bytes_is(text, "nan")) {
        return layout.nan;
    }
    if (bytes_start_with(text, "nan:0x")) {
        cursor.next += strlen("nan:");
        const uint64_t payload =
            whole_number(lexer, cursor, low_bits(layout.fraction_width), "a float");
        if (payload == 0) {
            fail_out_of_range(lexer);
        }
        return layout.infinity | payload;
    }
    Numeral numeral;
    if (!read_numeral(cursor, &numeral)) {
        lexer_fail_expected(lexer, "a float");
    }
    const uint64_t bits =
        numeral.base == 10 ? round_decimal(&numeral, width) : round_hexadecimal(&numeral, layout);
    if (bits >= layout.infinity) {
        fail_out_of_range(lexer);
    }
    return bits;
}

uint64_t take_float(Lexer *lexer, uint32_t width) {
    Cursor cursor = cursor_over_token(lexer);
    const uint64_t sign = take_sign(&cursor) ? float_layout(width).sign : 0;
    const uint64_t magnitude = float_magnitude(lexer, cursor, width);
    lexer_advance(lexer);
    return sign | magnitude;
}

LaneShape take_lane_shape(Lexer *lexer) {
    static const struct {
        const char *word;
        LaneShape shape;
    } shapes[] = {
        {"i8x16", {8, false}},  {"i16x8", {16, false}}, {"i32x4", {32, false}},
        {"i64x2", {64, false}}, {"f32x4", {32, true}},  {"f64x2", {64, true}},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (lexer_take_word(lexer, shapes[i].word)) {
            return shapes[i].shape;
        }
    }
    lexer_fail_expected(lexer, "a lane shape such as i32x4");
}

void take_vector(Lexer *lexer, uint8_t bytes[16]) {
    const LaneShape shape = take_lane_shape(lexer);
    uint64_t lane = 0;
    for (uint32_t i = 0; i < 16; i++, lane >>= 8) {
        if (i * 8 % shape.width == 0) {
            lane =
                shape.is_float ? take_float(lexer, shape.width) : take_integer(lexer, shape.width);
        }
        bytes[i] = (uint8_t)lane;
    }
}

// Of a hexadecimal digit, which a letter's bit 6 tells from a decimal one.
static inline uint8_t known_digit_value(uint8_t digit) {
    return (uint8_t)((digit & 15) + ((digit & 0x40) != 0 ? 9 : 0));
}

enum { STRING_BLOCK_SIZE = 16, ESCAPE_SIZE = 3 };

// Decodes a block of a well-formed string, up to a quote or any escape but one such as `\1f`, and
// returns how much that was. Data mixes those and plain characters at random, so no branch tells
// them apart: compilers turn the first loop into vector code.
static inline size_t append_block(uint8_t **output, const uint8_t *text) {
    enum { WORD = sizeof(uint64_t) };
    uint8_t values[STRING_BLOCK_SIZE];
    uint8_t escapes[STRING_BLOCK_SIZE];
    uint8_t stops[STRING_BLOCK_SIZE];
    for (size_t i = 0; i < STRING_BLOCK_SIZE; i++) {
        const uint8_t escaped =
            (uint8_t)(16 * known_digit_value(text[i + 1]) + known_digit_value(text[i + 2]));
        escapes[i] = text[i] == '\\';
        values[i] = escapes[i] ? escaped : text[i];
        stops[i] = (uint8_t)((escapes[i] & (is_hexadecimal(text[i + 1]) ^ 1)) | (text[i] == '"'));
    }
    size_t size = 0;
    uint64_t digits = 0; // Of the escapes before this word.
    for (size_t start = 0; start < STRING_BLOCK_SIZE; start += WORD) {
        // These have a 1 in the byte of each character that they hold.
        const uint64_t stop = load_little_endian(stops + start, WORD);
        const uint64_t escape = load_little_endian(escapes + start, WORD);
        const uint64_t taken = (stop - 1) & ~stop & 0x0101010101010101U;
        const uint64_t kept = taken & ~(digits | escape << 8 | escape << 16);
        const uint64_t ends = kept * 0x0101010101010101U; // Each byte sums those up to it.
        for (size_t i = 0; i < WORD; i++) {
            (*output)[(uint8_t)(ends << 8 >> 8 * i)] = values[start + i];
        }
        *output += ends >> 56;
        if (stop != 0) {
            return size + count_trailing_zeros(stop) / 8;
        }
        size += WORD;
        digits = escape >> 56 | escape >> 48;
    }
    return size + (digits & 1) + (digits >> 8);
}

// `string` has its quotes and is well formed, so it takes more room than what it stands for. The
// text that holds it may be read up to `end`.
static void append_string(Buffer *buffer, Bytes string, const uint8_t *end) {
    uint8_t *output = buffer_reserve(buffer, string.size + sizeof(Escape));
    const uint8_t *next = string.data + 1;
    while (*next != '"') {
        const size_t size =
            end - next >= STRING_BLOCK_SIZE + ESCAPE_SIZE ? append_block(&output, next) : 0;
        next += size;
        if (size < STRING_BLOCK_SIZE && *next != '"') {
            const Escape escape = *next == '\\' ? escape_decode((Bytes){next, (size_t)(end - next)})
                                                : (Escape){1, {*next}, 1};
            memcpy(output, escape.bytes, sizeof escape.bytes);
            output += escape.size;
            next += escape.length;
        }
    }
    buffer->size = (size_t)(output - buffer->data);
}

static Bytes string_value(Bytes string, Arena *arena) {
    if (memchr(string.data, '\\', string.size) == NULL) {
        return (Bytes){string.data + 1, string.size - 2};
    }
    Buffer buffer = {.arena = arena};
    append_string(&buffer, string, string.data + string.size);
    return buffer_bytes(&buffer);
}

static Bytes name_value(const Lexer *lexer, Bytes string, Arena *arena) {
    const Bytes name = string_value(string, arena);
    if (!bytes_are_utf8(name)) {
        fail_at(lexer->failure, (size_t)(string.data - lexer->origin), "malformed UTF-8 encoding");
    }
    return name;
}

Bytes take_string(Lexer *lexer, Arena *arena) {
    return string_value(lexer_expect(lexer, TOKEN_STRING).text, arena);
}

Bytes take_name(Lexer *lexer, Arena *arena) {
    return name_value(lexer, lexer_expect(lexer, TOKEN_STRING).text, arena);
}

void take_strings(Lexer *lexer, Buffer *buffer) {
    while (lexer->token.kind == TOKEN_STRING) {
        append_string(buffer, lexer_take(lexer).text, lexer->end);
    }
}

Bytes take_identifier(Lexer *lexer, Arena *arena) {
    const Bytes text = lexer_expect(lexer, TOKEN_IDENTIFIER).text;
    const Bytes name = {text.data + 1, text.size - 1};
    return name.data[0] == '"' ? name_value(lexer, name, arena) : name;
}
