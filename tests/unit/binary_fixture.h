// What the tests of the reader, the writer and the module share. Each test gets a context,
// and a failure that it did not expect fails the test with the diagnostic.
#ifndef TESTS_UNIT_BINARY_FIXTURE_H
#define TESTS_UNIT_BINARY_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "binary/binary.h"
#include "binary/format.h"
#include "text/text.h"

// Last, since its `fail` is a macro.
#include <cmocka.h>

// A string literal, zeros and all.
#define LITERAL(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})

typedef struct Fixture {
    void (*test)(Context *context);
    Context *context;
} Fixture;

static inline void fixture_call(void *state) {
    const Fixture *const fixture = state;
    fixture->test(fixture->context);
}

static inline Failure *main_failure(Context *context) {
    return &context_main_worker(context)->failure;
}

static inline Arena *main_arena(Context *context) {
    return &context_main_worker(context)->lasting;
}

static inline void fixture_run(void **state) {
    Fixture *const fixture = *state;
    fixture->context = context_create(2);
    const bool passed = failure_guard(main_failure(fixture->context), fixture_call, fixture);
    const Diagnostic diagnostic = main_failure(fixture->context)->diagnostic;
    context_destroy(fixture->context);
    if (!passed) {
        fail_msg("at 0x%zx: %s", diagnostic.offset, diagnostic.message);
    }
}

#define FIXTURE_TEST(function)                                                                     \
    {                                                                                              \
#function, fixture_run, NULL, NULL, &(Fixture) {                                           \
            function, NULL                                                                         \
        }                                                                                          \
    }

static inline Bytes assemble(Context *context, const char *text) {
    return text_assemble(context, bytes_of(text));
}

static inline Module *read_text(Context *context, const char *text) {
    return binary_read(context, assemble(context, text), (FeatureFlags){0});
}

// Runs `body`, which must fail with a message that holds `cause`.
static inline Diagnostic expect_failure(Context *context, void (*body)(void *state), void *state,
                                        const char *cause) {
    Failure *const failure = main_failure(context);
    if (failure_guard(failure, body, state)) {
        fail_msg("nothing failed with \"%s\"", cause);
    }
    if (strstr(failure->diagnostic.message, cause) == NULL) {
        fail_msg("\"%s\" does not say \"%s\"", failure->diagnostic.message, cause);
    }
    return failure->diagnostic;
}

static inline void assert_same_bytes(Bytes found, Bytes expected) {
    assert_int_equal(found.size, expected.size);
    assert_memory_equal(found.data, expected.data, expected.size);
}

// The module is written as a valid one, and as the text would be after a trip through the writer.
static inline void assert_writes_as(const Module *module, const char *text, bool keep_names) {
    const WriteOptions options = {.keep_names = keep_names};
    const Bytes written = binary_write(module, options);
    binary_validate(module->context, written);
    assert_same_bytes(written, binary_write(read_text(module->context, text), options));
}

#endif
