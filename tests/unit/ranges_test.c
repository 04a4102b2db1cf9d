// The live ranges of a virtual register, as a list and as a tree, against a map of the points that
// they cover.
#include "backend/ranges.h"

#include "unit/binary_fixture.h"
#include "unit/random.h"

enum { HOLDER_COUNT = 200, OFFERS = 300, POINT_COUNT = 1000, LONGEST_RANGE = 8, LONGEST_LIST = 4 };

// Some ranges, none overlapping another, though they may touch.
static RangeList random_list(Lowering *lowering, uint64_t *random) {
    RangeList list = NO_RANGES;
    const uint32_t count = 1 + random_below(random, LONGEST_LIST);
    const uint32_t widest_gap = 1 + random_below(random, 30);
    uint32_t end = random_below(random, POINT_COUNT - count * (LONGEST_RANGE + widest_gap));
    while (list.count < count) {
        const uint32_t start = end + random_below(random, widest_gap);
        end = start + 1 + random_below(random, LONGEST_RANGE);
        range_list_add(lowering, &list, start, end);
    }
    return list;
}

typedef struct Coverage {
    bool points[POINT_COUNT];
} Coverage;

// Returns whether any point was covered already.
static bool cover(Coverage *coverage, const Lowering *lowering, RangeList list) {
    const Range *const ranges = lowering->ranges.items;
    bool overlaps = false;
    uint32_t count = 0;
    for (RangeId id = list.first; id != NO_INDEX; id = ranges[id].next, count++) {
        for (uint32_t point = ranges[id].start; point < ranges[id].end; point++) {
            overlaps |= coverage->points[point];
            coverage->points[point] = true;
        }
    }
    assert_int_equal(count, list.count);
    return overlaps;
}

static void fill_vreg(Lowering *lowering, uint64_t *random) {
    VirtualRegister vreg = {.ranges = NO_INDEX, .tree = NO_INDEX};
    Coverage expected = {0};
    for (uint32_t i = 0; i < OFFERS; i++) {
        const RangeList list = random_list(lowering, random);
        Coverage with_list = expected;
        const bool overlaps = cover(&with_list, lowering, list);
        assert_int_equal(vreg_overlaps(lowering, &vreg, list), overlaps);
        if (!overlaps) {
            vreg_take_ranges(lowering, &vreg, list);
            expected = with_list;
        }
    }
    assert_int_not_equal(vreg.tree, NO_INDEX);
    Coverage held = {0};
    assert_false(cover(&held, lowering, vreg_ranges(&vreg)));
    assert_memory_equal(&held, &expected, sizeof held);
}

static void ranges_overlap_when_they_share_a_point(Context *context) {
    Lowering lowering = {.arena = main_arena(context)};
    uint64_t random = 1;
    for (uint32_t i = 0; i < HOLDER_COUNT; i++) {
        fill_vreg(&lowering, &random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(ranges_overlap_when_they_share_a_point)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
