// The laws of the lattice of possible contents, over random type hierarchies, and its agreement
// with plain sets of values.
#include "analysis/contents/lattice.h"
#include "wasm/subtyping.h"

#include "unit/binary_fixture.h"

enum { HIERARCHY_COUNT = 60, TRIALS = 1500, MOST_TYPES = 24, FUNCTIONS = 4, GLOBALS = 4 };

typedef struct World {
    uint64_t seed;
    const Module *module;
    Hierarchy hierarchy;
} World;

static uint32_t below(World *world, uint32_t limit) {
    world->seed = hash_mix(world->seed, 0x5851F42D4C957F2DU) + 1;
    return (uint32_t)(world->seed >> 16) % limit;
}

// Siblings of one kind are the same type unless a recursion group tells them apart, so half of the
// modules have duplicates.
static World make_world(Context *context, uint64_t seed) {
    static const char *const bodies[] = {"(func)", "(struct)", "(array i8)"};
    World world = {.seed = seed};
    Buffer text = {.arena = main_arena(context)};
    const uint32_t count = 2 + below(&world, MOST_TYPES - 1);
    uint32_t kinds[MOST_TYPES];
    buffer_printf(&text, "%s", seed % 2 == 0 ? "(rec" : "");
    for (uint32_t id = 0; id < count; id++) {
        if (id == 0 || below(&world, 5) == 0) {
            kinds[id] = id == 0 ? 0 : below(&world, COUNT_OF(bodies));
            buffer_printf(&text, "(type (sub %s))", bodies[kinds[id]]);
        } else {
            const uint32_t parent = below(&world, 2) == 0 ? id - 1 : below(&world, id);
            kinds[id] = kinds[parent];
            buffer_printf(&text, "(type (sub %u %s))", parent, bodies[kinds[id]]);
        }
    }
    buffer_printf(&text, "%s", seed % 2 == 0 ? ")" : "");
    for (uint32_t i = 0; i < GLOBALS; i++) {
        buffer_printf(&text, "(import \"\" \"\" (global %s))", i % 2 == 0 ? "i32" : "anyref");
    }
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        const uint32_t type = below(&world, count);
        buffer_printf(&text, "(func (type %u))", kinds[type] == 0 ? type : 0);
    }
    world.module = read_text(context, (const char *)text.data);
    world.hierarchy = hierarchy_make(world.module, main_arena(context));
    return world;
}

static HeapType random_heap(World *world) {
    return below(world, 4) == 0
               ? FIRST_ABSTRACT_HEAP + below(world, LAST_ABSTRACT_HEAP - FIRST_ABSTRACT_HEAP + 1)
               : below(world, world->module->types.count);
}

static ValueType random_type(World *world) {
    const HeapType heap = random_heap(world);
    const ValueType type = below(world, 4) == 0 ? type_exactly(heap) : type_reference(heap, false);
    return below(world, 2) == 0 ? type | TYPE_NULLABLE : type;
}

static Contents random_cone(World *world) {
    const ValueType type = random_type(world);
    return contents_cone(&world->hierarchy, type, below(world, 6));
}

static Contents random_global(World *world) {
    const GlobalId id = below(world, GLOBALS);
    const Contents within = id % 2 == 0 ? MANY_CONTENTS
                                        : contents_filter(&world->hierarchy, random_cone(world),
                                                          type_reference(HEAP_ANY, true));
    return within.kind == CONTENTS_NONE ? within
                                        : contents_global(&world->hierarchy, id, within, false);
}

static Contents random_contents(World *world, bool with_globals) {
    switch (below(world, 16)) {
    case 0:
        return below(world, 2) == 0 ? NO_CONTENTS : MANY_CONTENTS;
    case 1: {
        const ValueType type = TYPE_I32 + below(world, 2);
        return contents_number(type, (Number){below(world, 2), 0});
    }
    case 2:
    case 3:
        return contents_function(&world->hierarchy, below(world, FUNCTIONS));
    case 4:
    case 5:
        return with_globals ? random_global(world) : random_cone(world);
    default:
        return random_cone(world);
    }
}

typedef void Law(World *world, Contents a, Contents b, Contents c);

static void check_law(Context *context, Law *law, bool with_globals) {
    for (uint64_t seed = 0; seed < HIERARCHY_COUNT; seed++) {
        World world = make_world(context, seed);
        for (uint32_t trial = 0; trial < TRIALS; trial++) {
            const Contents a = random_contents(&world, with_globals);
            const Contents b = random_contents(&world, with_globals);
            law(&world, a, b, random_contents(&world, with_globals));
        }
    }
}

#define JOIN(a, b) contents_join(&world->hierarchy, a, b)
#define MEET(a, b) contents_intersect(&world->hierarchy, a, b)
#define CONTAIN(a, b) contents_contain(&world->hierarchy, a, b)

static void assert_same(Contents a, Contents b) {
    assert_true(contents_equal(a, b));
}

static void join_law(World *world, Contents a, Contents b, Contents c) {
    assert_same(JOIN(a, a), a);
    assert_same(JOIN(a, b), JOIN(b, a));
    assert_same(JOIN(JOIN(a, b), c), JOIN(a, JOIN(b, c)));
    assert_same(JOIN(a, NO_CONTENTS), a);
    assert_same(JOIN(a, MANY_CONTENTS), MANY_CONTENTS);
    assert_int_equal(CONTAIN(c, a) && CONTAIN(c, b), CONTAIN(c, JOIN(a, b)));
}

static void joins_are_least_upper_bounds(Context *context) {
    check_law(context, join_law, true);
}

static void meet_law(World *world, Contents a, Contents b, Contents c) {
    assert_same(MEET(MEET(a, b), c), MEET(a, MEET(b, c)));
    assert_same(JOIN(a, MEET(a, b)), a);
    assert_int_equal(CONTAIN(a, c) && CONTAIN(b, c), CONTAIN(MEET(a, b), c));
}

static void intersections_are_greatest_lower_bounds(Context *context) {
    check_law(context, meet_law, false);
}

// These hold although a global may equal anything else of its type.
static void general_law(World *world, Contents a, Contents b, Contents c) {
    assert_same(MEET(a, a), a);
    assert_same(MEET(a, b), MEET(b, a));
    assert_same(MEET(a, NO_CONTENTS), NO_CONTENTS);
    assert_same(MEET(a, MANY_CONTENTS), a);
    assert_true(!CONTAIN(a, b) || !CONTAIN(b, c) || CONTAIN(a, c));
    assert_int_equal(CONTAIN(a, b) && CONTAIN(b, a), contents_equal(a, b));
    const bool overlaps = contents_overlap(&world->hierarchy, a, b);
    assert_true(!overlaps || contents_overlap(&world->hierarchy, JOIN(a, c), b));

    const ValueType type = random_type(world);
    assert_true(CONTAIN(contents_filter(&world->hierarchy, JOIN(a, b), type),
                        contents_filter(&world->hierarchy, a, type)));
}

static void order_overlap_and_filters_are_monotone(Context *context) {
    check_law(context, general_law, true);
}

// A cone as a set, from the definitions alone: a bit for each exact type, and one for each null.
static uint64_t members(const World *world, Contents cone) {
    const Module *const module = world->module;
    if (cone.kind == CONTENTS_NONE || cone.kind == CONTENTS_MANY) {
        return cone.kind == CONTENTS_NONE ? 0 : UINT64_MAX;
    }
    const HeapType tip = type_heap(cone.type);
    uint64_t set = (uint64_t)type_is_nullable(cone.type)
                   << (63 - (LAST_ABSTRACT_HEAP - heap_bottom(module, tip)));
    const HeapType *const heaps = world->hierarchy.by_rank;
    for (uint32_t i = 0; i < world->hierarchy.count; i++) {
        uint32_t between = 0;
        for (uint32_t j = 0; j < world->hierarchy.count; j++) {
            between += heap_is_subtype(module, heaps[i], heaps[j]) &&
                       heap_is_subtype(module, heaps[j], tip);
        }
        set |= (uint64_t)(between != 0 && between - 1 <= cone.depth) << i;
    }
    return set;
}

static void cones_behave_as_the_sets_that_they_stand_for(Context *context) {
    for (uint64_t seed = 0; seed < HIERARCHY_COUNT; seed++) {
        World *const world = (World[]){make_world(context, seed)};
        for (uint32_t trial = 0; trial < TRIALS / 20; trial++) {
            const Contents a = random_cone(world);
            const Contents b = random_cone(world);
            const uint64_t first = members(world, a);
            const uint64_t second = members(world, b);
            assert_int_equal(members(world, MEET(a, b)), first & second);
            assert_int_equal(~members(world, JOIN(a, b)) & (first | second), 0);
            assert_int_equal(contents_overlap(&world->hierarchy, a, b), (first & second) != 0);
            assert_int_equal(CONTAIN(a, b), (second & ~first) == 0);
            assert_int_equal(contents_equal(a, b), first == second);
        }
    }
}

static void type_law(World *world, Contents a, Contents b, Contents c) {
    (void)b, (void)c;
    const Hierarchy *const hierarchy = &world->hierarchy;
    const ValueType first = random_type(world);
    const ValueType second = random_type(world);
    const Contents of_first = contents_of_type(hierarchy, first);
    const Contents of_second = contents_of_type(hierarchy, second);
    if (type_is_exact(first)) {
        assert_int_equal(of_first.depth, 0);
        assert_false(type_is_exact(of_first.type));
        assert_false(contents_have_objects(a) && contents_have_type(hierarchy, a, first));
    }
    if (heap_top(world->module, type_heap(first)) == heap_top(world->module, type_heap(second))) {
        const ValueType above = type_join(world->module, first, second);
        assert_true(type_is_subtype(world->module, first, above));
        assert_true(CONTAIN(contents_of_type(hierarchy, above), JOIN(of_first, of_second)));
        assert_same(contents_of_type(hierarchy, type_meet(world->module, first, second)),
                    MEET(of_first, of_second));
    }
}

// A cone never proves an exact type: it may hide subtypes that the module does not declare.
static void types_agree_with_their_cones(Context *context) {
    check_law(context, type_law, true);
}

static void packed_fields_truncate_literals_and_forget_globals(Context *context) {
    const World world = make_world(context, 0);
    const Contents wide = contents_number(TYPE_I32, (Number){0x12380, 0});
    assert_int_equal(contents_filter(&world.hierarchy, wide, TYPE_I8).value.low, 0x80);
    assert_int_equal(contents_filter(&world.hierarchy, wide, TYPE_I16).value.low, 0x2380);
    const Contents global = contents_global(&world.hierarchy, 0, MANY_CONTENTS, false);
    assert_same(contents_filter(&world.hierarchy, global, TYPE_I32), global);
    assert_same(contents_filter(&world.hierarchy, global, TYPE_I8), MANY_CONTENTS);
    assert_true(contents_overlap(&world.hierarchy, global, wide));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(joins_are_least_upper_bounds),
        FIXTURE_TEST(intersections_are_greatest_lower_bounds),
        FIXTURE_TEST(order_overlap_and_filters_are_monotone),
        FIXTURE_TEST(cones_behave_as_the_sets_that_they_stand_for),
        FIXTURE_TEST(types_agree_with_their_cones),
        FIXTURE_TEST(packed_fields_truncate_literals_and_forget_globals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
