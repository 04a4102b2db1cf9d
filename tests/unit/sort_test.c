// Selection agrees with sorting, on random keys with many ties.
#include "support/sort.h"
#include "unit/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MOST_KEYS = 200, TRIALS = 2000 };

static void selection_finds_the_least(void **state) {
    (void)state;
    uint64_t random = 1;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const uint32_t count = random_below(&random, MOST_KEYS);
        const uint32_t wanted = random_below(&random, count + 1);
        SortKey selected[MOST_KEYS];
        SortKey sorted[MOST_KEYS];
        for (uint32_t i = 0; i < count; i++) {
            sorted[i] = selected[i] = sort_key(~random_below(&random, 9), random_below(&random, 9));
        }
        sort_keys(sorted, count);
        select_least_keys(selected, count, wanted);
        sort_keys(selected, wanted);
        sort_keys(selected + wanted, count - wanted);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(i == 0 || sorted[i - 1] <= sorted[i]);
            assert_int_equal(selected[i], sorted[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(selection_finds_the_least)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
