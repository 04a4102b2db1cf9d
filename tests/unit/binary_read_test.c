// What the reader refuses and where, and what it learns of a module.
#include "binary/encode.h"
#include "unit/binary_fixture.h"
#include "wasm/limits.h"

// One function of type [] -> []. With these sections, its locals start at offset 0x16.
#define ONE_FUNCTION "\x01\x04\x01\x60\0\0\x03\x02\x01\0"

typedef struct Reading {
    Context *context;
    Bytes bytes;
    FeatureFlags flags;
} Reading;

static void read_bytes_of(void *state) {
    const Reading *const reading = state;
    binary_read(reading->context, reading->bytes, reading->flags);
}

static Diagnostic refusal(Context *context, Bytes bytes, const char *cause) {
    return expect_failure(context, read_bytes_of, &(Reading){context, bytes, {0}}, cause);
}

static Bytes with_sections(Context *context, Bytes sections) {
    Buffer buffer = {.arena = main_arena(context)};
    buffer_append(&buffer, LITERAL(MODULE_HEADER));
    buffer_append(&buffer, sections);
    return buffer_bytes(&buffer);
}

// The custom section at the end lets the fast loop run up to the end of the body.
static Bytes with_body(Context *context, Bytes body) {
    Buffer buffer = {.arena = main_arena(context)};
    buffer_append(&buffer, LITERAL(MODULE_HEADER ONE_FUNCTION "\x0A"));
    write_unsigned(&buffer, 1 + unsigned_size(body.size) + body.size);
    write_unsigned(&buffer, 1);
    write_unsigned(&buffer, body.size);
    buffer_append(&buffer, body);
    buffer_append(&buffer, LITERAL("\0\x14\x13some trailing bytes"));
    return buffer_bytes(&buffer);
}

typedef struct BadBytes {
    Bytes bytes;
    size_t offset;
    const char *cause;
} BadBytes;

static void bad_headers(Context *context) {
    refusal(context, (Bytes){NULL, 0}, "the input is empty");
    refusal(context, LITERAL("\0as"), "unexpected end");
    refusal(context, LITERAL("\177ELF\2\1\1\0"), "magic header not detected");
    refusal(context, LITERAL("\0asm\2\0\0\0"), "unknown binary version");
    refusal(context, LITERAL("\0asm\x0D\0\1\0"), "component");
}

static void bad_sections(Context *context) {
    const BadBytes cases[] = {
        {LITERAL("\x01\x05\x00"), 8, "the type section claims 5 bytes, with 1 left"},
        {LITERAL("\x0F\x00"), 8, "malformed section id"},
        {LITERAL("\x03\x01\0\x01\x01\0"), 11, "the type section may not follow the function"},
        {LITERAL("\x01\x01\0\x01\x01\0"), 11, "the type section may not follow the type"},
        {LITERAL("\x01\x02\0\0"), 11, "section size mismatch"},
        {LITERAL("\x01\x05\xFF\xFF\xFF\xFF\x0F"), 10, "length out of bounds"},
        {LITERAL("\0\x02\x01\xFF"), 11, "malformed UTF-8"},
        {LITERAL("\0\x08\x07linking"), 10, "relocatable object file"},
        {LITERAL("\x03\x02\x01\x07"), 11, "unknown type 7"},
        {LITERAL(ONE_FUNCTION), 18, "function and code section have inconsistent lengths"},
        {LITERAL("\x0C\x01\x01"), 11, "data count and data section have inconsistent lengths"},
        {LITERAL("\x05\x04\x01\x01\x02\x01"), 11, "minimum must not be greater than maximum"},
        {LITERAL("\x01\x03\x01\x5D\0"), 11, "a continuation type, not a function"},
        {LITERAL("\x01\x04\x01\x65\x5F\0"), 11, "shared-everything"},
        {LITERAL("\x01\x05\x01\x4D\0\x5F\0"), 11, "not described by a later descriptor"},
        {LITERAL("\x01\x05\x01\x60\x01\x66\0"), 13, "this part of the strings proposal"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Diagnostic found =
            refusal(context, with_sections(context, cases[i].bytes), cases[i].cause);
        assert_int_equal(found.offset, cases[i].offset);
        assert_int_equal(found.function, NO_INDEX);
    }
}

static void bad_bodies(Context *context) {
    const BadBytes cases[] = {
        {LITERAL("\0\x41\0\x42\0\x6A\x1A\x0B"), 5, "i32.add expects i32 but found i64"},
        {LITERAL("\0\x41\0\x02\x40\x45\x0B\x0B"), 5, "i32.eqz expects i32 but found nothing"},
        {LITERAL("\0\x41\0\x0B"), 3, "more values than the block gives"},
        {LITERAL("\0\x20\0\x0B"), 1, "unknown local 0"},
        {LITERAL("\0\x0C\x01\x0B"), 1, "unknown label 1"},
        {LITERAL("\0\x10\x01\x0B"), 1, "unknown function 1"},
        {LITERAL("\0\x41\0\x28\x02\0\x1A\x0B"), 3, "unknown memory 0"},
        {LITERAL("\0\xD2\0\x1A\x0B"), 1, "undeclared function reference"},
        {LITERAL("\x01\x01\x64\x70\x20\0\x1A\x0B"), 4, "uninitialized local 0"},
        {LITERAL("\0\x05\x0B"), 1, "this else has no if"},
        {LITERAL("\0\x41\x80\x80\x80\x80\x08\x1A\x0B"), 2, "integer too large"},
        {LITERAL("\0\x41\x80"), 3, "unexpected end"},
        {LITERAL("\0\x02\x40\x0B"), 4, "unexpected end"},
        {LITERAL("\0\x0B\x01"), 2, "goes on after its last end"},
        {LITERAL("\0\xFF\x0B"), 1, "illegal opcode 0xff"},
        {LITERAL("\0\xFD\xA0\x02\x0B"), 1, "fp16"},
        {LITERAL("\0\xFE\x03\x01\x0B"), 3, "acquire-release"},
        {LITERAL("\x01\xC1\x84\x3D\x7F\x0B"), 1, "too many locals: 1000001"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Diagnostic found =
            refusal(context, with_body(context, cases[i].bytes), cases[i].cause);
        assert_int_equal(found.offset, 0x16 + cases[i].offset);
        assert_int_equal(found.function, 0);
    }
}

static void the_first_bad_function_is_the_one_reported(Context *context) {
    Buffer text = {.arena = main_arena(context)};
    for (int i = 0; i < 500; i++) {
        buffer_printf(&text, "(func %s)", i < 123 ? "nop" : "drop");
    }
    assert_int_equal(refusal(context, assemble(context, (char *)text.data), "drop").function, 123);
}

static const char *repeated(Context *context, const char *before, const char *item, int count,
                            const char *after) {
    Buffer text = {.arena = main_arena(context)};
    buffer_printf(&text, "%s", before);
    for (int i = 0; i < count; i++) {
        buffer_printf(&text, item, i);
    }
    buffer_printf(&text, "%s", after);
    return (char *)text.data;
}

static void each_limit_is_exact(Context *context) {
    const struct {
        const char *before;
        const char *item;
        int limit;
        const char *after;
    } cases[] = {
        {"(type (func (param", " i32", MAX_PARAMETERS, ")))"},
        {"(type (struct (field", " i8", MAX_FIELDS, ")))"},
        {"(type (sub (struct)))", "(type (sub %d (struct)))", MAX_SUBTYPE_DEPTH, ""},
        {"", "(memory 0)", MAX_MEMORIES, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const before = cases[i].before;
        read_text(context,
                  repeated(context, before, cases[i].item, cases[i].limit, cases[i].after));
        const char *const past =
            repeated(context, before, cases[i].item, cases[i].limit + 1, cases[i].after);
        refusal(context, assemble(context, past), "past the limit");
    }
}

static void deep_nesting_needs_no_call_stack(Context *context) {
    enum { DEPTH = 300000 };
    Buffer body = {.arena = main_arena(context)};
    buffer_append_byte(&body, 0);
    for (int i = 0; i < DEPTH; i++) {
        buffer_append(&body, LITERAL("\x02\x40"));
    }
    for (int i = 0; i <= DEPTH; i++) {
        buffer_append_byte(&body, 0x0B);
    }
    assert_int_equal(
        binary_validate(context, with_body(context, buffer_bytes(&body))).used_features,
        FEATURE_MVP);
}

static void features_are_those_really_used(Context *context) {
    const FeatureSet gc = FEATURE_GC | FEATURE_REFERENCE_TYPES;
    const struct {
        const char *text;
        FeatureSet used;
    } cases[] = {
        {"(table 1 funcref) (elem (i32.const 0) funcref (ref.func 0)) (func)", FEATURE_MVP},
        {"(type (func (result i32))) (func (drop (block (type 0) (i32.const 0))))", FEATURE_MVP},
        {"(global (mut i32) (i32.const 0))", FEATURE_MVP},
        {"(global (export \"g\") (mut i32) (i32.const 0))", FEATURE_MUTABLE_GLOBALS},
        {"(func (i32.const 0) (block (param i32) drop))", FEATURE_MULTIVALUE},
        {"(type (func (result i32 i32)))", FEATURE_MULTIVALUE},
        {"(table 1 funcref) (table 1 funcref)", FEATURE_REFERENCE_TYPES},
        {"(func (local externref))", FEATURE_REFERENCE_TYPES},
        {"(func (param (ref func)))", gc},
        {"(type (struct))", gc},
        {"(func (local v128))", FEATURE_SIMD},
        {"(data \"passive\")", FEATURE_BULK_MEMORY},
        {"(memory 1) (func unreachable memory.fill)", FEATURE_BULK_MEMORY_OPT},
        {"(global i32 (i32.add (i32.const 1) (i32.const 2)))", FEATURE_EXTENDED_CONST},
        {"(memory i64 1 1 shared)", FEATURE_MEMORY64 | FEATURE_THREADS},
        {"(memory 1 (pagesize 1)) (memory 1)", FEATURE_CUSTOM_PAGE_SIZES | FEATURE_MULTIMEMORY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(read_text(context, cases[i].text)->used_features, cases[i].used);
    }
    const Module *const legacy = read_text(context, "(func try catch_all end)");
    assert_true(legacy->uses_legacy_exceptions && !legacy->uses_exnref);
    const Module *const modern = read_text(context, "(func (try_table (catch_all 0)))");
    assert_true(modern->uses_exnref && !modern->uses_legacy_exceptions);
}

static void a_declaration_outweighs_a_flag(Context *context) {
    const FeatureFlags mvp = {.disabled = FEATURES_ALL};
    Reading reading = {context, assemble(context, "(func unreachable i32.extend8_s drop)"), mvp};
    expect_failure(context, read_bytes_of, &reading, "i32.extend8_s needs the sign-ext feature");

    Buffer declared = {.arena = main_arena(context)};
    buffer_append(&declared, reading.bytes);
    buffer_append(&declared, LITERAL("\0\x30\x0Ftarget_features\x03"
                                     "+\x08sign-ext+\x0Amultivalue+\x07simd128"));
    const Module *const module = binary_read(context, buffer_bytes(&declared), mvp);
    assert_int_equal(module->used_features, FEATURE_SIGN_EXT);
    assert_int_equal(module->allowed_features, FEATURE_SIGN_EXT | FEATURE_SIMD);
}

static void flags_never_bring_in_reference_types_or_multivalue(Context *context) {
    (void)context;
    const FeatureSet withheld = FEATURE_MULTIVALUE | FEATURE_REFERENCE_TYPES | FEATURE_GC;
    const FeatureFlags all = {.enabled = FEATURES_ALL};
    assert_int_equal(features_allowed(0, 0, all), FEATURES_OFFERED & ~withheld);
    assert_int_equal(features_allowed(withheld, 0, all), FEATURES_OFFERED);
    assert_int_equal(features_allowed(FEATURE_BULK_MEMORY, 0,
                                      (FeatureFlags){.disabled = FEATURE_BULK_MEMORY_OPT}),
                     FEATURE_BULK_MEMORY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(bad_headers),
        FIXTURE_TEST(bad_sections),
        FIXTURE_TEST(bad_bodies),
        FIXTURE_TEST(the_first_bad_function_is_the_one_reported),
        FIXTURE_TEST(each_limit_is_exact),
        FIXTURE_TEST(deep_nesting_needs_no_call_stack),
        FIXTURE_TEST(features_are_those_really_used),
        FIXTURE_TEST(a_declaration_outweighs_a_flag),
        FIXTURE_TEST(flags_never_bring_in_reference_types_or_multivalue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
