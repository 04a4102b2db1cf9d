#include "passes/interprocedural/hot_calls/auction.h"

#include "support/bits.h"
#include "support/sort.h"

// A byte must save this many instructions.
static const float LEAST_MERIT = 1;

// The bits of a positive float rise with its value.
static uint32_t rank_of(float merit) {
    uint32_t bits;
    memcpy(&bits, &merit, sizeof bits);
    return ~bits;
}

const ValueVector *auction_award(const Module *module, const PassOptions *options, Bids bids,
                                 uint32_t budget, Arena *arena) {
    VECTOR(SortKey) ranking = {0};
    for (uint32_t i = 0; i < bids.count; i++) {
        const float merit = bids.items[i].gain / (float)bids.items[i].cost;
        if (merit >= LEAST_MERIT) {
            VECTOR_PUSH(arena, ranking, sort_key(rank_of(merit), i));
        }
    }
    sort_keys(ranking.items, ranking.count);

    uint64_t *const added = ARENA_ZEROS(arena, uint64_t, module->functions.count);
    VECTOR(SortKey) winners = {0};
    for (uint32_t i = 0; i < ranking.count; i++) {
        const Bid bid = bids.items[sort_key_id(ranking.items[i])];
        const uint64_t size = module->functions.items[bid.function].body.bytes.size;
        if (bid.cost <= budget &&
            size + added[bid.function] + bid.cost <= options->inlining.combined_size) {
            budget -= bid.cost;
            added[bid.function] += bid.cost;
            VECTOR_PUSH(arena, winners, sort_key(bid.place, bid.function));
        }
    }
    sort_keys(winners.items, winners.count);

    ValueVector *const places = ARENA_ZEROS(arena, ValueVector, module->functions.count);
    for (uint32_t i = 0; i < winners.count; i++) {
        VECTOR_PUSH(arena, places[sort_key_id(winners.items[i])], sort_key_rank(winners.items[i]));
    }
    return places;
}

bool auction_has_awarded(ValueVector places, ValueId place) {
    const uint32_t count = SORTED_COUNT_UP_TO(places.items, places.count, place);
    return count != 0 && places.items[count - 1] == place;
}
