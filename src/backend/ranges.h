// The live ranges of a virtual register: a list, and a search tree over it that is built when first
// needed. The ranges of one virtual register never overlap.
#ifndef BACKEND_RANGES_H
#define BACKEND_RANGES_H

#include "backend/lowering.h"

// A list that belongs to no virtual register yet.
typedef struct RangeList {
    RangeId first;
    uint32_t count;
} RangeList;

#define NO_RANGES ((RangeList){NO_INDEX, 0})

static inline void range_list_add(Lowering *lowering, RangeList *list, uint32_t start,
                                  uint32_t end) {
    VECTOR_PUSH(lowering->arena, lowering->ranges, (Range){start, end, list->first, {0, 0}});
    *list = (RangeList){lowering->ranges.count - 1, list->count + 1};
}

static inline RangeList vreg_ranges(const VirtualRegister *vreg) {
    return (RangeList){vreg->ranges, vreg->range_count};
}

// Both take time in proportion to the list, so give them the shorter one.
bool vreg_overlaps(const Lowering *lowering, VirtualRegister *vreg, RangeList list);
void vreg_take_ranges(const Lowering *lowering, VirtualRegister *vreg, RangeList list);

#endif
