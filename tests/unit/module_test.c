// The identity of types, subtyping, and finding and changing references.
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

#include "unit/binary_fixture.h"

static void groups_are_the_same_by_structure(Context *context) {
    const Module *const module = read_text(
        context, "(rec (type $a (struct (field (ref null $b)))) (type $b (array (ref null $a))))"
                 "(rec (type $c (struct (field (ref null $d)))) (type $d (array (ref null $c))))"
                 // The same text as the first group, but it points outside itself.
                 "(rec (type (struct (field (ref null $b)))) (type (array (ref null $a))))"
                 "(type (array (ref null $a))) (type (array (ref null $c)))"
                 "(type (array (mut (ref null $a)))) (type (sub (array (ref null $a))))");
    const TypeId canonical[] = {0, 1, 0, 1, 4, 5, 6, 6, 8, 9};
    for (TypeId id = 0; id < COUNT_OF(canonical); id++) {
        assert_int_equal(module->types.items[id].canonical, canonical[id]);
    }
}

static void subtyping_is_the_specified_order(Context *context) {
    const Module *const module =
        read_text(context, "(type (sub (struct))) (type (sub 0 (struct (field i32))))"
                           "(type (array i8)) (type (func)) (type (sub (struct)))");
    // Types, each with one just above it. Type 4 is type 0 again.
    const HeapType pairs[][2] = {
        {HEAP_EQ, HEAP_ANY},
        {HEAP_I31, HEAP_EQ},
        {HEAP_STRUCT, HEAP_EQ},
        {HEAP_ARRAY, HEAP_EQ},
        {0, HEAP_STRUCT},
        {1, 0},
        {1, 4},
        {2, HEAP_ARRAY},
        {HEAP_NONE, 1},
        {HEAP_NONE, HEAP_I31},
        {3, HEAP_FUNC},
        {HEAP_NOFUNC, 3},
        {HEAP_NOEXTERN, HEAP_EXTERN},
        {HEAP_NOEXN, HEAP_EXN},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const HeapType low = pairs[i][0];
        const HeapType high = pairs[i][1];
        assert_true(heap_is_subtype(module, low, high));
        assert_false(heap_is_subtype(module, pairs[i][1], pairs[i][0]));
        assert_true(heap_is_subtype(module, low, heap_top(module, high)));
        assert_true(heap_is_subtype(module, heap_bottom(module, low), high));
        assert_false(
            type_is_subtype(module, type_reference(low, true), type_reference(high, false)));
    }
    assert_true(heap_is_subtype(module, 0, 4));
    assert_false(heap_is_subtype(module, 2, HEAP_STRUCT));
    assert_false(heap_is_subtype(module, HEAP_NONE, 3));
    assert_false(heap_is_subtype(module, HEAP_EXTERN, HEAP_ANY));
}

static void signatures_are_found_restored_or_added(Context *context) {
    Module *const module = read_text(context, "(type (struct)) (type (func (param (ref 0))))"
                                              "(type (struct)) (type (sub (func)))");
    const TypeList none = {NULL, 0};
    const TypeList twin = {&(ValueType){type_reference(2, false)}, 1};
    assert_int_equal(module_find_signature(module, twin, none), 1);
    assert_int_equal(module_find_signature(module, none, none), NO_INDEX);

    module->types.items[0].entity.removed = true;
    module->types.items[1].entity.removed = true;
    assert_int_equal(module_find_signature(module, twin, none), NO_INDEX);
    assert_int_equal(module_intern_signature(module, twin, none), 1);
    assert_false(module->types.items[0].entity.removed);

    assert_int_equal(module_intern_signature(module, none, twin), 4);
    assert_int_equal(module_find_signature(module, none, twin), 4);
}

static void list_reference(void *state, Space space, uint32_t id) {
    buffer_printf(state, "%s %u; ", space_name(space), (unsigned)id);
}

static void assert_refers_to(const Module *module, Space space, uint32_t id, const char *expected) {
    Buffer list = {.arena = module->arena};
    entity_visit_references(module, space, id, list_reference, &list);
    assert_string_equal((char *)list.data, expected);
}

static void an_entity_lists_all_that_it_needs(Context *context) {
    const Module *const module = read_text(
        context, "(type (sub (struct))) (rec (type (sub 0 (struct))) (type (array (ref 0))))"
                 "(type (func)) (memory 1) (table 1 funcref) (global i32 (i32.const 0))"
                 "(elem (global.get 0) funcref (ref.func 0) (ref.null 3))"
                 "(func (local (ref null 2)) (call_indirect (type 3) (i32.load (global.get 0))))");
    assert_refers_to(module, SPACE_TYPE, 1, "type 0; type 2; ");
    assert_refers_to(module, SPACE_TYPE, 2, "type 0; type 1; ");
    assert_refers_to(module, SPACE_ELEMENT, 0, "table 0; global 0; function 0; type 3; ");
    assert_refers_to(module, SPACE_FUNCTION, 0,
                     "type 3; type 2; global 0; type 3; table 0; memory 0; ");
}

#define USERS_OF(function, type)                                                                   \
    "(type $s (struct)) (type $twin (struct)) (type (array (ref " type ")))"                       \
    "(func $old) (func $new) (start " function ") (export \"f\" (func " function "))"              \
    "(table 1 (ref null " type ")) (global funcref (ref.func " function "))"                       \
    "(elem func " function ") (func (local $l (ref null " type ")) (call " function "))"

static void redirecting_reaches_every_mention(Context *context) {
    Module *const module = read_text(context, USERS_OF("$old", "$twin"));
    const uint8_t *const untouched = module->functions.items[1].body.bytes.data;
    module_redirect(module, SPACE_FUNCTION, (const uint32_t[]){1, 1, 2});
    module_redirect(module, SPACE_TYPE, (const uint32_t[]){0, 0, 2, 3});
    assert_writes_as(module, USERS_OF("$new", "$s"), true);
    assert_ptr_equal(module->functions.items[1].body.bytes.data, untouched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(groups_are_the_same_by_structure),
        FIXTURE_TEST(subtyping_is_the_specified_order),
        FIXTURE_TEST(signatures_are_found_restored_or_added),
        FIXTURE_TEST(an_entity_lists_all_that_it_needs),
        FIXTURE_TEST(redirecting_reaches_every_mention),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
