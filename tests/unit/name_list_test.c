// The list reader, on random lists: it gives back the names that a list was written from, and on
// any text it loses nothing but separators.
#include "support/name_list.h"
#include "unit/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { TRIALS = 3000, MOST_PIECES = 12 };

#define PICK(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

static void written_names_come_back(void **state) {
    static const char *const NAMES[] = {"main",
                                        "get_operator",
                                        "*_x",
                                        "my_operator<A, B>",
                                        "env.*",
                                        "a b",
                                        "f(int, char const*)",
                                        "operator<",
                                        "A::operator>>(B<C, D>, int)",
                                        "operator<=>(A, B)",
                                        "operator,(A, B)",
                                        "A::operator->()",
                                        "<(A, B) as fn() -> C>::f",
                                        "main.g[int,bool]",
                                        "$_0::operator()({lambda(a, b)#1})"};
    static const char *const SEPARATORS[] = {",",  ", ",   " ,\t",       ",,",
                                             "\n", "\r\n", ",\r\n \r\n", "\r"};
    (void)state;
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    uint64_t random = 1;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const char *written[MOST_PIECES];
        const uint32_t count = random_below(&random, MOST_PIECES);
        Buffer text = {.arena = &arena};
        buffer_printf(&text, "%s", trial % 2 == 0 ? "\xEF\xBB\xBF" : "");
        for (uint32_t i = 0; i < count; i++) {
            written[i] = PICK(&random, NAMES);
            buffer_printf(&text, "%s%s", written[i], PICK(&random, SEPARATORS));
        }
        const Names read = name_list_read(&arena, "test", (const char *)text.data, (Names){0});
        assert_int_equal(read.count, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(bytes_is(read.items[i], written[i]));
        }
    }
    arena_destroy(&arena);
}

static void append_letters(Buffer *letters, Bytes text) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] > ' ' && text.data[i] != ',') {
            buffer_append_byte(letters, text.data[i]);
        }
    }
}

static void only_separators_are_lost(void **state) {
    static const char *const PIECES[] = {"a", "*", ",", ",", " ", "\n",
                                         "(", ")", "<", ">", "-", "operator"};
    (void)state;
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    Bytes names[] = {bytes_of("a,a"), bytes_of("<"), bytes_of(" a"), {0}};
    const Names known = {names, COUNT_OF(names), COUNT_OF(names)};
    uint64_t random = 1;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        Buffer text = {.arena = &arena};
        for (uint32_t count = random_below(&random, MOST_PIECES); count != 0; count--) {
            buffer_printf(&text, "%s", PICK(&random, PIECES));
        }
        Buffer before = {.arena = &arena};
        Buffer after = {.arena = &arena};
        append_letters(&before, buffer_bytes(&text));
        const Names read = name_list_read_lines(&arena, (const char *)text.data, known);
        for (uint32_t i = 0; i < read.count; i++) {
            assert_true(read.items[i].size != 0);
            append_letters(&after, read.items[i]);
        }
        assert_true(bytes_equal(buffer_bytes(&before), buffer_bytes(&after)));
    }
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(written_names_come_back),
                                       cmocka_unit_test(only_separators_are_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
