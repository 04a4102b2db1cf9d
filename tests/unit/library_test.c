// The library as a client sees it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "support/platform.h"
#include "wasm_opt_c.h"

#define HEADER 0x00, 0x61, 0x73, 0x6D, 1, 0, 0, 0
#define TYPES 1, 5, 1, 0x60, 0, 1, 0x7F
#define EXPORTS 7, 5, 1, 1, 'f', 0, 0

// (func (export "f") (result i32) (i32.add (i32.const 2) (i32.const 3))) and an unused function.
// clang-format off
static const uint8_t INPUT[] = {
    HEADER, TYPES, 3, 3, 2, 0, 0, EXPORTS,
    10, 14, 2, 7, 0, 0x41, 2, 0x41, 3, 0x6A, 0x0B, 4, 0, 0x41, 9, 0x0B,
};
static const uint8_t OPTIMIZED[] = {
    HEADER, TYPES, 3, 2, 1, 0, EXPORTS,
    10, 6, 1, 4, 0, 0x41, 5, 0x0B,
};
// clang-format on

static const char *const OPTIMIZE[] = {"-O2", "-j", "2"};

static bool is_optimized(WasmOptCBytes output) {
    return output.size == sizeof OPTIMIZED && memcmp(output.data, OPTIMIZED, output.size) == 0;
}

static void optimizes_without_keeping_its_inputs(void **state) {
    (void)state;
    char path[] = "--output=out.wasm";
    WasmOptCJob *const job = wasm_opt_c_create((const char *[]){"-O2", path}, 2);
    memset(path, 0, sizeof path);

    uint8_t input[sizeof INPUT];
    memcpy(input, INPUT, sizeof input);
    assert_true(wasm_opt_c_run(job, input, sizeof input));
    assert_memory_equal(input, INPUT, sizeof input);
    memset(input, 0, sizeof input);

    assert_true(is_optimized(wasm_opt_c_output(job)));
    assert_null(wasm_opt_c_error(job));
    assert_int_equal(wasm_opt_c_printed(job).size + wasm_opt_c_log(job).size, 0);
    assert_string_equal(wasm_opt_c_files(job).input, "-");
    assert_string_equal(wasm_opt_c_files(job).output, "out.wasm");
    wasm_opt_c_destroy(job);
}

static void assert_fails(WasmOptCJob *job, size_t input_size, const char *error) {
    assert_false(wasm_opt_c_run(job, INPUT, input_size));
    assert_non_null(strstr(wasm_opt_c_error(job), error));
    assert_int_equal(wasm_opt_c_output(job).size, 0);
    wasm_opt_c_destroy(job);
}

static void every_failure_is_an_error_text(void **state) {
    (void)state;
    assert_fails(wasm_opt_c_create((const char *[]){"-x"}, 1), sizeof INPUT, "unknown option '-x'");
    assert_fails(wasm_opt_c_create((const char *[]){"a.wasm"}, 1), sizeof INPUT - 1, "a.wasm:0x");
    assert_fails(wasm_opt_c_create(NULL, 0), 0, "the input is empty");
    assert_fails(wasm_opt_c_create(NULL, 0), WASM_OPT_C_MAX_INPUT_SIZE + 1, "too large");
    assert_fails(NULL, sizeof INPUT, "out of memory");

    WasmOptCJob *const used = wasm_opt_c_create(NULL, 0);
    assert_true(wasm_opt_c_run(used, INPUT, sizeof INPUT));
    assert_fails(used, sizeof INPUT, "only once");
}

static void version_needs_no_run(void **state) {
    (void)state;
    static const char START[] = "wasm-opt version ";
    WasmOptCJob *const job = wasm_opt_c_create((const char *[]){"--version"}, 1);
    assert_null(wasm_opt_c_files(job).input);
    assert_true(wasm_opt_c_printed(job).size > strlen(START));
    assert_memory_equal(wasm_opt_c_printed(job).data, START, strlen(START));
    wasm_opt_c_destroy(job);
}

typedef struct Text {
    char characters[4096];
    size_t size;
} Text;

static void add_piece(void *state, WasmOptCBytes piece) {
    Text *const text = state;
    assert_true(piece.size <= sizeof text->characters - text->size);
    memcpy(text->characters + text->size, piece.data, piece.size);
    text->size += piece.size;
}

static void a_print_sink_gets_the_same_text_in_order(void **state) {
    (void)state;
    static const char *const arguments[] = {"--nm", "--print", "-O2", "--print", "--nm"};
    WasmOptCJob *const plain = wasm_opt_c_create(arguments, 5);
    WasmOptCJob *const streaming = wasm_opt_c_create(arguments, 5);
    Text text = {0};
    wasm_opt_c_set_print_sink(streaming, add_piece, &text);
    assert_true(wasm_opt_c_run(plain, INPUT, sizeof INPUT));
    assert_true(wasm_opt_c_run(streaming, INPUT, sizeof INPUT));
    assert_int_not_equal(text.size, 0);
    add_piece(&text, wasm_opt_c_printed(streaming));
    assert_int_equal(text.size, wasm_opt_c_printed(plain).size);
    assert_memory_equal(text.characters, wasm_opt_c_printed(plain).data, text.size);
    wasm_opt_c_destroy(plain);
    wasm_opt_c_destroy(streaming);
}

enum { CLIENT_COUNT = 4, JOBS_PER_CLIENT = 20 };

static void run_client(void *state) {
    uint32_t *const right_answers = state;
    for (uint32_t i = 0; i < JOBS_PER_CLIENT; i++) {
        WasmOptCJob *const job = wasm_opt_c_create(OPTIMIZE, sizeof OPTIMIZE / sizeof OPTIMIZE[0]);
        *right_answers +=
            wasm_opt_c_run(job, INPUT, sizeof INPUT) && is_optimized(wasm_opt_c_output(job));
        wasm_opt_c_destroy(job);
    }
}

static void threads_run_jobs_at_once(void **state) {
    (void)state;
    PlatformThread *threads[CLIENT_COUNT];
    uint32_t right_answers[CLIENT_COUNT] = {0};
    for (uint32_t i = 0; i < CLIENT_COUNT; i++) {
        threads[i] = platform_thread_start(run_client, &right_answers[i]);
        assert_non_null(threads[i]);
    }
    for (uint32_t i = 0; i < CLIENT_COUNT; i++) {
        platform_thread_join(threads[i]);
        assert_int_equal(right_answers[i], JOBS_PER_CLIENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optimizes_without_keeping_its_inputs),
        cmocka_unit_test(every_failure_is_an_error_text),
        cmocka_unit_test(version_needs_no_run),
        cmocka_unit_test(a_print_sink_gets_the_same_text_in_order),
        cmocka_unit_test(threads_run_jobs_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
