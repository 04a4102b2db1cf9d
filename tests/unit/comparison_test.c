// `--fuzz-exec` on pairs of modules: it must see each real difference, and nothing else.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "eval/comparison.h"
#include "text/text.h"

#include <cmocka.h>

#define LOG "(import \"fuzz\" \"log_i32\" (func $log (param i32)))"
#define MEMORY "(memory (export \"memory\") 1)"
#define RUN(code) "(func (export \"run\") " code ")"
#define STORE "(i32.store8 (i32.const 9) (i32.const 7))"

typedef struct Pair {
    const char *before;
    const char *after;
    ComparisonOptions options;
    Context *context;
    ComparisonCounts counts;
    Diagnostic difference; // Its message is empty if there is none.
} Pair;

static void read_and_compare(void *state) {
    Pair *const pair = state;
    const Module *const before =
        text_read(pair->context, bytes_of(pair->before), (FeatureFlags){0});
    const Module *const after = text_read(pair->context, bytes_of(pair->after), (FeatureFlags){0});
    pair->counts =
        modules_compare(context_main_worker(pair->context), before, after, &pair->options);
}

static Pair compare(const char *before, const char *after, ComparisonOptions options) {
    Pair pair = {
        .before = before, .after = after, .options = options, .context = context_create(1)};
    Failure *const failure = &context_main_worker(pair.context)->failure;
    if (!failure_guard(failure, read_and_compare, &pair)) {
        pair.difference = failure->diagnostic;
    }
    context_destroy(pair.context);
    return pair;
}

static void assert_differ(const char *before, const char *after, const char *expected) {
    const Pair pair = compare(before, after, (ComparisonOptions){0});
    if (strstr(pair.difference.message, expected) == NULL) {
        fail_msg("expected \"%s\" in \"%s\"", expected, pair.difference.message);
    }
}

static ComparisonCounts assert_agree(const char *before, const char *after,
                                     ComparisonOptions options) {
    const Pair pair = compare(before, after, options);
    assert_string_equal(pair.difference.message, "");
    return pair.counts;
}

static void results_are_compared(void **state) {
    (void)state;
    assert_differ(RUN("(param i32) (result i32) (i32.const 1)"),
                  RUN("(param i32) (result i32) (i32.const -2)"),
                  "the export \"run\" differs given (i32 0): before the passes it returns (i32 1), "
                  "after them it returns (i32 -2)");
    assert_differ(RUN("(param i64) (result i64) (local.get 0)"),
                  RUN("(param i64) (result i64) (i64.const 0)"), "after them it returns (i64 0)");
    assert_differ(RUN("(result f32) (f32.const 0)"), RUN("(result f32) (f32.const -0)"), "f32 -0");
    assert_differ(RUN(""), "(func)", "the export \"run\" is gone");
}

static void traps_and_exceptions_are_compared(void **state) {
    (void)state;
    assert_differ(RUN("(unreachable)"), RUN(""), "before the passes it traps");
    assert_differ("(tag $t)" RUN("(throw $t)"), RUN("(unreachable)"), "throws its own exception");
    assert_differ("(tag $t (export \"t\") (param i32))" RUN("(throw $t (i32.const 1))"),
                  "(tag $t (export \"t\") (param i32))" RUN("(throw $t (i32.const 2))"),
                  "after them it throws t(i32 2)");
    assert_differ("(memory 0) (data (i32.const 1))", "(memory 0)", "starting up differs");
}

static void calls_of_imports_are_compared(void **state) {
    (void)state;
    assert_differ(LOG RUN("(call $log (i32.const 3))"), RUN(""), "it calls fuzz.log_i32(i32 3)");
    // An import can read memory, so a store may not move past it.
    assert_differ(LOG MEMORY RUN(STORE "(call $log (i32.const 3))"),
                  LOG MEMORY RUN("(call $log (i32.const 3))" STORE), "memory memory has");
}

static void state_is_compared(void **state) {
    (void)state;
    assert_differ(MEMORY RUN(STORE "(unreachable)"), MEMORY RUN("(unreachable)"),
                  "the byte at 9 ends as 7, then as 0");
    assert_differ(
        "(global (export \"g\") (mut i32) (i32.const 0))" RUN("(global.set 0 (i32.const 4))"),
        "(global (export \"g\") (mut i32) (i32.const 0))" RUN(""), "global g is i32 4");
#define TABLE(element) "(table (export \"t\") 2 funcref) (elem (i32.const 1) " element ")"
    assert_differ(TABLE("0") "(func)", TABLE("") "(func)", "table t has 2 elements");
    assert_differ(TABLE("") RUN("(table.set (i32.const 0) (ref.func 0))"), TABLE("") RUN(""),
                  "table t has 2 elements");
    assert_differ(TABLE("0") "(func)", TABLE("0") "(func unreachable)", "\"t[1]\" differs");
}

static void an_imported_memory_is_not_zeros_unless_promised(void **state) {
    (void)state;
    const char *const before = "(import \"env\" \"m\" (memory 1)) (data (i32.const 0) \"\\00\")";
    const char *const after = "(import \"env\" \"m\" (memory 1))";
    assert_differ(before, after, "memory env.m");
    assert_agree(before, after, (ComparisonOptions){.zero_filled_memory = true});
}

static void imports_call_back_and_throw(void **state) {
    (void)state;
#define IMPORTS                                                                                    \
    "(import \"fuzz\" \"call_export\" (func $call (param i32)))"                                   \
    "(import \"fuzz\" \"throw\" (func $throw (param i32)))"                                        \
    "(global $g (mut i32) (i32.const 0))"
#define SET "(func (export \"set\") (param i64) (global.set $g (i32.const 5)))"
    assert_differ(IMPORTS RUN("(result i32) (call $call (i32.const 3)) (global.get $g)") SET,
                  IMPORTS RUN("(result i32) (global.get $g) (call $call (i32.const 3))") SET,
                  "before the passes it returns (i32 5)");
    assert_differ(IMPORTS RUN("(try (do (call $throw (i32.const 1))) (catch_all))"),
                  IMPORTS RUN("(call $throw (i32.const 1))"), "throws the host's exception");
}

static void what_the_outside_cannot_see_may_change(void **state) {
    (void)state;
    const ComparisonCounts counts =
        assert_agree("(import \"env\" \"unused\" (global (mut i32))) (memory 1)" RUN(
                         STORE "(drop (i32.div_u (i32.const 1) (i32.const 0)))"),
                     RUN("(unreachable)"), (ComparisonOptions){0});
    assert_int_equal(counts.compared, 5);
    assert_int_equal(counts.inconclusive, 0);
}

static void running_out_is_inconclusive(void **state) {
    (void)state;
    const ComparisonCounts counts =
        assert_agree(RUN("(call 0)"), RUN("(loop (br 0))"), (ComparisonOptions){0});
    assert_int_equal(counts.inconclusive, 4);
    // What happened up to then still counts.
    assert_differ(LOG RUN("(call $log (i32.const 1)) (loop (br 0))"),
                  LOG RUN("(call $log (i32.const 2)) (loop (br 0))"), "log_i32(i32 2)");
}

static void a_trap_that_never_happens_ends_the_run(void **state) {
    (void)state;
    const ComparisonOptions options = {.traps_never_happen = true};
    assert_agree(MEMORY RUN(STORE "(unreachable)"), MEMORY RUN(""), options);
    assert_string_not_equal(compare(RUN(""), RUN("(unreachable)"), options).difference.message, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_compared),
        cmocka_unit_test(traps_and_exceptions_are_compared),
        cmocka_unit_test(calls_of_imports_are_compared),
        cmocka_unit_test(state_is_compared),
        cmocka_unit_test(an_imported_memory_is_not_zeros_unless_promised),
        cmocka_unit_test(imports_call_back_and_throw),
        cmocka_unit_test(what_the_outside_cannot_see_may_change),
        cmocka_unit_test(running_out_is_inconclusive),
        cmocka_unit_test(a_trap_that_never_happens_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
