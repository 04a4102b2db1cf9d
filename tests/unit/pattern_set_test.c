// A set of patterns agrees with trying each in turn, on random patterns over a small alphabet.
#include "support/pattern.h"
#include "unit/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { TRIALS = 300, MOST_PATTERNS = 40, NAME_COUNT = 60, LONGEST = 14 };

// About one byte in `star_odds` is a `*`.
static Bytes random_text(Arena *arena, uint64_t *random, uint32_t star_odds) {
    const uint32_t size = random_below(random, LONGEST + 1);
    uint8_t *const text = ARENA_ARRAY(arena, uint8_t, size);
    for (uint32_t i = 0; i < size; i++) {
        const bool is_star = random_below(random, star_odds) == 0;
        text[i] = (uint8_t)(is_star ? '*' : "aaab"[random_below(random, 4)]);
    }
    return (Bytes){text, size};
}

static void check_one_set(Arena *arena, uint64_t *random) {
    Names patterns = {0};
    const uint32_t star_odds = 3 + random_below(random, 10);
    for (uint32_t count = random_below(random, MOST_PATTERNS); count != 0; count--) {
        VECTOR_PUSH(arena, patterns, random_text(arena, random, star_odds));
    }
    PatternSet *const set = pattern_set_make(arena, patterns);
    bool has_matched[MOST_PATTERNS] = {false};
    for (uint32_t n = 0; n < NAME_COUNT; n++) {
        const Bytes name = random_text(arena, random, 30);
        bool has_match = false;
        for (uint32_t i = 0; i < patterns.count; i++) {
            const bool matches = pattern_matches(patterns.items[i], name);
            has_match |= matches;
            has_matched[i] |= matches;
        }
        assert_int_equal(pattern_set_match(set, name), has_match);
    }
    for (uint32_t i = 0; i < patterns.count; i++) {
        assert_int_equal(pattern_set_has_matched(set, patterns.items[i]), has_matched[i]);
    }
}

static void set_agrees_with_its_patterns(void **state) {
    (void)state;
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    uint64_t random = 1;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        check_one_set(&arena, &random);
    }
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(set_agrees_with_its_patterns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
