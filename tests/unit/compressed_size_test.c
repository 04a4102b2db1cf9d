// The model of a compressor, on bytes whose information is known.
#include "code/compressed_size.h"
#include "unit/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { HALF = 1 << 15, SIZE = 2 * HALF };

static uint64_t bytes_after(const uint8_t *data, size_t size, size_t history) {
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    const uint64_t bits = compressed_bits_after(&arena, (Bytes){data, size}, history);
    arena_destroy(&arena);
    return bits / 8;
}

static void fill(uint8_t *data, size_t size, uint32_t first, uint32_t count) {
    uint64_t random = first + 1;
    for (size_t i = 0; i < size; i++) {
        data[i] = (uint8_t)(first + random_below(&random, count));
    }
}

static void logarithms_are_close_and_monotonic(void **state) {
    (void)state;
    for (uint32_t number = 1; number < UINT32_MAX / 2; number += number / 1000 + 1) {
        assert_true(fabs(fixed_log2(number) - log2(number) * LOG2_ONE) < 16);
        assert_true(fixed_log2(number) <= fixed_log2(number + 1));
    }
    assert_int_equal(fixed_log2(1U << 31), 31 * LOG2_ONE);
}

static void noise_costs_its_entropy(void **state) {
    (void)state;
    static uint8_t data[SIZE];
    fill(data, SIZE, 0, 256);
    assert_in_range(bytes_after(data, SIZE, 0), SIZE - 64, SIZE + 256);
    fill(data, SIZE, 0, 64);
    assert_in_range(bytes_after(data, SIZE, 0), SIZE * 6 / 8 - 64, SIZE * 6 / 8 + 512);
}

static void each_part_gets_its_own_code(void **state) {
    (void)state;
    static uint8_t data[SIZE];
    fill(data, HALF, 0, 128);
    fill(data + HALF, HALF, 128, 128);
    assert_in_range(bytes_after(data, SIZE, 0), SIZE * 7 / 8 - 64, SIZE * 7 / 8 + 512);
}

static void repeats_are_nearly_free(void **state) {
    (void)state;
    static uint8_t data[SIZE];
    assert_in_range(bytes_after(data, SIZE, 0), 1, 32);
    fill(data, HALF, 0, 256);
    memcpy(data + HALF, data, HALF);
    assert_in_range(bytes_after(data, SIZE, 0), HALF - 64, HALF + 256);
    assert_in_range(bytes_after(data, SIZE, HALF), 1, 32);
}

static void a_profile_tells_the_parts_apart(void **state) {
    (void)state;
    static uint8_t data[SIZE];
    fill(data, HALF, 0, 256);
    memcpy(data + HALF, data, HALF);
    uint32_t offsets[] = {0, HALF / 2, HALF, SIZE};
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    const uint64_t *const bits = compressed_profile(&arena, (Bytes){data, SIZE},
                                                    (IndexVector){.items = offsets, .count = 4});
    assert_int_equal(bits[0], 0);
    assert_in_range(bits[1] / 8, HALF / 2 - 64, HALF / 2 + 256);
    assert_in_range(bits[2] / 8, HALF - 64, HALF + 256);
    assert_in_range(bits[3] - bits[2], 1, 256);
    arena_destroy(&arena);
}

static void short_spans_stay_in_bounds(void **state) {
    (void)state;
    assert_int_equal(bytes_after(NULL, 0, 0), 0);
    for (size_t size = 1; size < 40; size++) {
        uint8_t *const data = test_malloc(size);
        fill(data, size, 0, 2);
        assert_in_range(bytes_after(data, size, 0), 1, size + 32);
        assert_int_equal(bytes_after(data, size, size), 0);
        test_free(data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logarithms_are_close_and_monotonic),
        cmocka_unit_test(noise_costs_its_entropy),
        cmocka_unit_test(each_part_gets_its_own_code),
        cmocka_unit_test(repeats_are_nearly_free),
        cmocka_unit_test(a_profile_tells_the_parts_apart),
        cmocka_unit_test(short_spans_stay_in_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
