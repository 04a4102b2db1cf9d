// Final indices, the shortest encodings, and which custom sections survive.
#include "unit/binary_fixture.h"

// One function that calls itself by a padded index.
#define DECLARATIONS "\x01\x04\x01\x60\0\0\x03\x02\x01\0"
#define PADDED_CODE "\x0A\x07\x01\x05\0\x10\x80\0\x0B"
#define SHORT_CODE "\x0A\x06\x01\x04\0\x10\0\x0B"
#define DWARF "\0\x0C\x0B.debug_info"
#define SOURCE_MAP "\0\x12\x10sourceMappingURL\0"

static Module *read_binary(Context *context, Bytes bytes) {
    return binary_read(context, bytes, (FeatureFlags){0});
}

// Returns what was dropped as stale.
static OffsetSections assert_written(const Module *module, Bytes expected) {
    WriteReport report;
    assert_same_bytes(binary_write(module, (WriteOptions){true, .report = &report}), expected);
    return report.dropped;
}

#define ASSERT_REWRITTEN(context, before, after)                                                   \
    assert_written(read_binary(context, LITERAL(MODULE_HEADER before)),                            \
                   LITERAL(MODULE_HEADER after))

static void encodings_become_the_shortest(Context *context) {
    ASSERT_REWRITTEN(context, "\x01\x01\0\x0C\x01\0\x0B\x81\0\0", "");
    ASSERT_REWRITTEN(context, DECLARATIONS PADDED_CODE, DECLARATIONS SHORT_CODE);
    // A group of one final subtype, and the long spelling of funcref.
    ASSERT_REWRITTEN(context, "\x01\x0A\x01\x4E\x01\x4F\0\x60\x01\x63\x70\0",
                     "\x01\x05\x01\x60\x01\x70\0");
    // Segments that name table 0 or memory 0, and items that are expressions.
    ASSERT_REWRITTEN(context,
                     DECLARATIONS "\x04\x04\x01\x70\0\x01"
                                  "\x09\x0B\x01\x06\0\x41\0\x0B\x70\x01\xD2\0\x0B" SHORT_CODE,
                     DECLARATIONS "\x04\x04\x01\x70\0\x01"
                                  "\x09\x07\x01\0\x41\0\x0B\x01\0" SHORT_CODE);
    ASSERT_REWRITTEN(context, "\x05\x03\x01\0\x01\x0B\x07\x01\x02\0\x41\0\x0B\0",
                     "\x05\x03\x01\0\x01\x0B\x06\x01\0\x41\0\x0B\0");
}

#define LIVE_ENTITIES                                                                              \
    "(type $t (func (param (ref null $s)))) (import \"m\" \"i\" (func $i (type $t)))"              \
    "(table $table 1 (ref null $t)) (memory $memory 1) (tag $tag (type $t))"                       \
    "(global $g (ref $t) (ref.func $f)) (export \"g\" (global $g))"                                \
    "(elem $e (table $table) (i32.const 0) (ref null $t) (global.get $g) (ref.func $i))"           \
    "(data $d (memory $memory) (i32.const 0) \"x\")"                                               \
    "(func $f (type $t) (param $p (ref null $s)) (local $l (ref null $t))"                         \
    "  (block $b (result (ref null $s)) (try_table (catch $tag $b) (call $i (local.get $p)))"      \
    "    (br_on_cast $b (ref null $s) (ref $s) (ref.null $s)))"                                    \
    "  (call_indirect $table (type $t) (memory.size $memory)) (elem.drop $e) (data.drop $d))"

static void removing_renumbers_every_space_and_its_names(Context *context) {
    Module *const module = read_text(
        context,
        "(type (func)) (type $s (struct (field $x i32))) (import \"m\" \"dead\" (func (type 0)))"
        "(import \"m\" \"t\" (table 0 funcref)) (import \"m\" \"m\" (memory 0))"
        "(import \"m\" \"g\" (global i32)) (import \"m\" \"e\" (tag (type 0)))"
        "(elem func) (data \"\")" LIVE_ENTITIES);
    for (Space space = 0; space <= SPACE_DATA; space++) {
        module_entity(module, space, 0)->removed = true;
    }
    assert_writes_as(module, "(type $s (struct (field $x i32)))" LIVE_ENTITIES, true);
}

// Index 64 is the first to take two bytes as a type, and 128 as anything else.
static void indices_may_grow_with_the_order(Context *context) {
    enum { FILLERS = 128 };
    const char *const moved = "(type $t (array i8)) (global $g (mut (ref null $t)) (ref.null $t))";
    const char *const user = "(type (func)) (func (global.set $g (block (result (ref null $t))"
                             " (array.new_default $t (i32.const 1)))))";
    Buffer fillers = {.arena = main_arena(context)};
    for (int i = 0; i < FILLERS; i++) {
        buffer_printf(&fillers, "(type (struct)) (global i32 (i32.const %d))", i);
    }
    Buffer before = {.arena = main_arena(context)};
    Buffer after = before;
    buffer_printf(&before, "%s%s%s", moved, (char *)fillers.data, user);
    buffer_printf(&after, "%s%s%s", (char *)fillers.data, moved, user);

    Module *const module = read_text(context, (char *)before.data);
    for (uint32_t i = 0; i <= FILLERS; i++) {
        VECTOR_PUSH(module->arena, module->order[SPACE_TYPE], (i + 1) % (FILLERS + 1));
    }
    module->order[SPACE_GLOBAL] = module->order[SPACE_TYPE];
    assert_writes_as(module, (char *)after.data, true);
}

#define FUNCTION_VALUES                                                                            \
    "(func $a) (func $b (export \"b\")) (func $c (drop (ref.func $a)) (drop (ref.func $b)))"

static void what_code_needs_is_declared(Context *context) {
    Module *module = read_text(context, FUNCTION_VALUES "(elem declare func $c $b $a)");
    module->elements.items[0].entity.removed = true;
    assert_writes_as(module, FUNCTION_VALUES "(elem declare func $a)", false);

    module = read_text(context, FUNCTION_VALUES "(func $dead) (elem declare func $dead $a)");
    module->functions.items[3].entity.removed = true;
    assert_writes_as(module, FUNCTION_VALUES "(elem declare func $a)", false);
}

static void custom_sections_keep_their_places(Context *context) {
    ASSERT_REWRITTEN(context, "\0\x02\x01u" DECLARATIONS "\0\x02\x01v" SHORT_CODE "\0\x02\x01w",
                     "\0\x02\x01u" DECLARATIONS "\0\x02\x01v" SHORT_CODE "\0\x02\x01w");
    ASSERT_REWRITTEN(context,
                     "\0\x02\x01u\0\x09\x08"
                     "dylink.0",
                     "\0\x09\x08"
                     "dylink.0\0\x02\x01u");
    ASSERT_REWRITTEN(context,
                     "\0\x1D\x0Ftarget_features\x02+\x04what+\x04"
                     "fp16\0\x02\x01u",
                     "\0\x02\x01u\0\x1D\x0Ftarget_features\x02+\x04"
                     "fp16+\x04what");
}

static void malformed_custom_sections_are_dropped(Context *context) {
    ASSERT_REWRITTEN(context, DECLARATIONS SHORT_CODE "\0\x0D\x04name\x01\x04\x01\0\x01x\x02\x09",
                     DECLARATIONS SHORT_CODE);
    ASSERT_REWRITTEN(context, "\0\x12\x0Ftarget_features\x01+", "");
}

static void names_are_put_in_order(Context *context) {
    // Function 5 does not exist, and local 1 is named twice.
    ASSERT_REWRITTEN(context,
                     DECLARATIONS SHORT_CODE "\0\x1C\x04name\x01\x07\x02\x05\x01y\0\x01x"
                                             "\x02\x0C\x01\0\x03\x01\x01q\0\x01p\x01\x01r",
                     DECLARATIONS SHORT_CODE "\0\x16\x04name\x01\x04\x01\0\x01x"
                                             "\x02\x09\x01\0\x02\0\x01p\x01\x01q");
}

static void offsets_are_right_or_gone(Context *context) {
    const Bytes input = LITERAL(MODULE_HEADER DECLARATIONS PADDED_CODE DWARF SOURCE_MAP);
    Module *const module = read_binary(context, input);
    assert_int_equal(assert_written(module, input), 0);

    const Module *const other =
        read_binary(context, LITERAL(MODULE_HEADER DECLARATIONS SHORT_CODE));
    module_replace_body(module, 0, other->functions.items[0].body);
    assert_int_equal(assert_written(module, other->input), OFFSETS_DWARF | OFFSETS_SOURCE_MAP);

    // Without the empty section the code moves, which only the source map minds.
    const Bytes moved =
        LITERAL(MODULE_HEADER DECLARATIONS "\x06\x01\0" PADDED_CODE DWARF SOURCE_MAP);
    assert_int_equal(assert_written(read_binary(context, moved),
                                    LITERAL(MODULE_HEADER DECLARATIONS PADDED_CODE DWARF)),
                     OFFSETS_SOURCE_MAP);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(encodings_become_the_shortest),
        FIXTURE_TEST(removing_renumbers_every_space_and_its_names),
        FIXTURE_TEST(indices_may_grow_with_the_order),
        FIXTURE_TEST(what_code_needs_is_declared),
        FIXTURE_TEST(custom_sections_keep_their_places),
        FIXTURE_TEST(malformed_custom_sections_are_dropped),
        FIXTURE_TEST(names_are_put_in_order),
        FIXTURE_TEST(offsets_are_right_or_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
