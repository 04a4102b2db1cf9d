// Numbers and strings of the text format: the bits that each spelling has, and the way back.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "support/hash.h"
#include "support/vector.h"
#include "text/literals.h"
#include "text/print/atoms.h"

#include <cmocka.h>

typedef uint64_t NumberReader(Lexer *lexer, uint32_t width);

typedef struct Reading {
    Failure failure;
    Arena arena;
    Bytes text;
    NumberReader *read; // NULL for a string.
    uint32_t width;
    uint64_t bits;
    Bytes string;
} Reading;

static void read_literal(void *state) {
    Reading *const reading = state;
    Lexer lexer = lexer_make(reading->text, 0, &reading->failure);
    if (reading->read != NULL) {
        reading->bits = reading->read(&lexer, reading->width);
    } else {
        reading->string = take_string(&lexer, &reading->arena);
    }
    lexer_expect(&lexer, TOKEN_END);
}

static uint64_t bits_of(NumberReader *read, uint32_t width, const char *text) {
    Reading reading = {.text = bytes_of(text), .read = read, .width = width};
    if (!failure_guard(&reading.failure, read_literal, &reading)) {
        fail_msg("%s: %s", text, reading.failure.diagnostic.message);
    }
    return reading.bits;
}

static void assert_refused(NumberReader *read, uint32_t width, const char *text,
                           const char *cause) {
    Reading reading = {.text = bytes_of(text), .read = read, .width = width};
    assert_false(failure_guard(&reading.failure, read_literal, &reading));
    assert_non_null(strstr(reading.failure.diagnostic.message, cause));
}

static void integers_fill_their_width_and_no_more(void **state) {
    (void)state;
    assert_int_equal(bits_of(take_integer, 8, "-128"), 0x80);
    assert_int_equal(bits_of(take_integer, 32, "4_294_967_295"), UINT32_MAX);
    assert_int_equal(bits_of(take_integer, 32, "+0x7fff_FFFF"), INT32_MAX);
    assert_int_equal(bits_of(take_integer, 64, "-9223372036854775808"), UINT64_C(1) << 63);
    assert_int_equal(bits_of(take_unsigned, 64, "18446744073709551615"), UINT64_MAX);
    assert_refused(take_integer, 8, "-129", "out of range");
    assert_refused(take_integer, 32, "0x1_0000_0000", "out of range");
    assert_refused(take_unsigned, 64, "18446744073709551616", "out of range");
    assert_refused(take_unsigned, 64, "0x1_0000_0000_0000_0000", "out of range");
    static const char *const malformed[] = {"_1",  "1_", "1__0", "0x", "0x_1",
                                            "0X1", "1a", "+-1",  "-"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        assert_refused(take_integer, 32, malformed[i], "expected an integer");
    }
    assert_refused(take_unsigned, 32, "+1", "expected an unsigned integer");
}

static void floats_round_once_to_nearest_even(void **state) {
    (void)state;
    assert_int_equal(bits_of(take_float, 32, "16777217"), 0x4B800000);
    assert_int_equal(bits_of(take_float, 32, "16777219"), 0x4B800002);
    // By way of a double, these would land on the tie and round down.
    assert_int_equal(bits_of(take_float, 32, "16777217.000000000000000001"), 0x4B800001);
    assert_int_equal(bits_of(take_float, 32, "0x1.000001000000000000000001p0"), 0x3F800001);
    assert_int_equal(bits_of(take_float, 32, "0x1p-150"), 0);
    assert_int_equal(bits_of(take_float, 32, "0x1.000001p-150"), 1);
    assert_int_equal(bits_of(take_float, 32, "0x1.fffffep-127"), 0x00800000);
    assert_int_equal(bits_of(take_float, 64, "0x1.8p-1074"), 2);
    assert_int_equal(bits_of(take_float, 64, "-0x0p99999999999999999999"), UINT64_C(1) << 63);
    assert_int_equal(bits_of(take_float, 64, "1e-99999999999999999999"), 0);
    assert_int_equal(bits_of(take_float, 32, "0x1.fffffefffp127"), 0x7F7FFFFF);
    assert_refused(take_float, 32, "0x1.ffffffp127", "out of range");
    assert_refused(take_float, 64, "1e309", "out of range");
    assert_refused(take_float, 32, "nan:0x800000", "out of range");
    assert_refused(take_float, 32, "nan:0x0", "out of range");
    assert_refused(take_float, 32, ".5", "expected a float");
    assert_refused(take_float, 32, "1,5", "illegal character");
}

static void a_distant_digit_breaks_a_tie(void **state) {
    (void)state;
    char text[2000] = "9007199254740993.";
    memset(text + strlen(text), '0', sizeof text - strlen(text) - 1);
    assert_int_equal(bits_of(take_float, 64, text), 0x4340000000000000);
    text[sizeof text - 2] = '1';
    assert_int_equal(bits_of(take_float, 64, text), 0x4340000000000001);
}

static void strings_refuse_what_they_cannot_mean(void **state) {
    (void)state;
    assert_refused(NULL, 0, "\"\\u{d800}\"", "illegal escape");
    assert_refused(NULL, 0, "\"\\u{110000}\"", "illegal escape");
    assert_refused(NULL, 0, "\"\\q\"", "illegal escape");
    assert_refused(NULL, 0, "\"a\r\n\"", "unclosed string");
    assert_refused(NULL, 0, "\"caf\xE9\"", "UTF-8");
    assert_refused(NULL, 0, "\"a\"\"b\"", "expected a space");
}

static void round_trip_floats(void *state) {
    Reading *const reading = state;
    uint64_t random = 1;
    for (uint32_t i = 0; i < 40000; i++) {
        random = hash_mix(random, i);
        const uint32_t width = i % 2 == 0 ? 32 : 64;
        // Clearing low or high bits gives round numbers, infinities and subnormals.
        const uint64_t sparse = i % 3 == 0 ? random << (i % 61) : random >> (i % 5 * 12);
        const uint64_t bits = sparse >> (64 - width);
        Buffer text = {.arena = &reading->arena};
        print_float(&text, bits, width);
        buffer_append_byte(&text, 0);
        assert_int_equal(bits_of(take_float, width, (const char *)text.data), bits);
    }
}

static void round_trip_strings(void *state) {
    Reading *const reading = state;
    for (uint32_t i = 0; i < 1 << 16; i++) {
        const uint8_t bytes[] = {(uint8_t)(i >> 8), (uint8_t)i, 0x80};
        Buffer text = {.arena = &reading->arena};
        print_name(&text, (Bytes){bytes, sizeof bytes});
        reading->text = buffer_bytes(&text);
        read_literal(reading);
        assert_true(bytes_equal(reading->string, (Bytes){bytes, sizeof bytes}));
    }
}

// The lexer takes a string in blocks, so each spelling is tried at every place in one.
static void read_spellings_anywhere(void *state) {
    static const char *const spellings[][2] = {
        {"\\7F", "\x7F"}, {"\\aB", "\xAB"}, {"\\\\41", "\\41"},       {"\\\"", "\""},
        {"\\n", "\n"},    {"\\u{41}", "A"}, {"\xC3\xA9", "\xC3\xA9"}, {" ~", " ~"},
    };
    static const char *const refusals[][2] = {
        {"\\4g", "illegal escape"}, {"\\:0", "illegal escape"}, {"\\`0", "illegal escape"},
        {"\x7F", "illegal char"},   {"\x1F", "illegal char"},   {"\n", "unclosed string"},
    };
    static const char filler[] = "ghijklmnopqrstuvwxyzghijklmnopqrstuvwxyz";
    Reading *const reading = state;
    for (int i = 0; i < 40 * 40; i++) {
        char text[128];
        char value[128];
        for (size_t j = 0; j < COUNT_OF(spellings); j++) {
            snprintf(text, sizeof text, "\"%.*s%s%.*s\"", i / 40, filler, spellings[j][0], i % 40,
                     filler);
            snprintf(value, sizeof value, "%.*s%s%.*s", i / 40, filler, spellings[j][1], i % 40,
                     filler);
            reading->text = bytes_of(text);
            read_literal(reading);
            assert_true(bytes_is(reading->string, value));
        }
        for (size_t j = 0; j < COUNT_OF(refusals); j++) {
            snprintf(text, sizeof text, "\"%.*s%s%.*s\"", i / 40, filler, refusals[j][0], i % 40,
                     filler);
            assert_refused(NULL, 0, text, refusals[j][1]);
        }
    }
}

static void what_is_printed_reads_back(void **state) {
    (void)state;
    Reading reading = {.arena.failure = &reading.failure};
    assert_true(failure_guard(&reading.failure, round_trip_floats, &reading));
    assert_true(failure_guard(&reading.failure, round_trip_strings, &reading));
    assert_true(failure_guard(&reading.failure, read_spellings_anywhere, &reading));
    arena_destroy(&reading.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_fill_their_width_and_no_more),
        cmocka_unit_test(floats_round_once_to_nearest_even),
        cmocka_unit_test(a_distant_digit_breaks_a_tie),
        cmocka_unit_test(strings_refuse_what_they_cannot_mean),
        cmocka_unit_test(what_is_printed_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
