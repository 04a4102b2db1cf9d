// The tree is a treap: ordered by start, and a heap by a hash of the id.
#include "backend/ranges.h"

// A list this short is searched as it is.
enum { FEW_RANGES = 6 };

static uint32_t priority(RangeId range) {
    return (uint32_t)hash_mix(range, 0x5EED);
}

static void insert(Range *ranges, RangeId *link, RangeId id) {
    const uint32_t start = ranges[id].start;
    const uint32_t rank = priority(id);
    while (*link != NO_INDEX && priority(*link) > rank) {
        link = &ranges[*link].children[ranges[*link].start < start];
    }
    // What hung here is split around the new range.
    RangeId *sides[] = {&ranges[id].children[0], &ranges[id].children[1]};
    for (RangeId rest = *link; rest != NO_INDEX;) {
        const bool side = ranges[rest].start > start;
        *sides[side] = rest;
        sides[side] = &ranges[rest].children[!side];
        rest = *sides[side];
    }
    *sides[0] = *sides[1] = NO_INDEX;
    *link = id;
}

static bool overlap(const Range *a, const Range *b) {
    return a->start < b->end && b->start < a->end;
}

bool vreg_overlaps(const Lowering *lowering, VirtualRegister *vreg, RangeList list) {
    Range *const ranges = lowering->ranges.items;
    if (vreg->tree == NO_INDEX && vreg->range_count > FEW_RANGES) {
        for (RangeId id = vreg->ranges; id != NO_INDEX; id = ranges[id].next) {
            insert(ranges, &vreg->tree, id);
        }
    }
    const bool has_tree = vreg->tree != NO_INDEX;
    for (RangeId id = list.first; id != NO_INDEX; id = ranges[id].next) {
        for (RangeId other = has_tree ? vreg->tree : vreg->ranges; other != NO_INDEX;) {
            const Range *const range = &ranges[other];
            if (overlap(range, &ranges[id])) {
                return true;
            }
            other = has_tree ? range->children[range->start < ranges[id].start] : range->next;
        }
    }
    return false;
}

void vreg_take_ranges(const Lowering *lowering, VirtualRegister *vreg, RangeList list) {
    Range *const ranges = lowering->ranges.items;
    for (RangeId id = list.first; id != NO_INDEX;) {
        const RangeId next = ranges[id].next;
        ranges[id].next = vreg->ranges;
        vreg->ranges = id;
        if (vreg->tree != NO_INDEX) {
            insert(ranges, &vreg->tree, id);
        }
        id = next;
    }
    vreg->range_count += list.count;
}
