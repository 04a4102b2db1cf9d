#include "mutate/coverage.h"

enum {
    EDGE_BITS = 18,
    EDGE_COUNT = 1 << EDGE_BITS,
    EASY_COST = 30000, // In blocks. A dearer case is drawn less often.
};

bool coverage_has_met_guard;

// The present trial. An edge is a hash of two blocks that run one after the other.
static uint32_t counts[EDGE_COUNT];
static uint32_t touched[EDGE_COUNT];
static uint32_t touched_count;
static uint32_t last_block;
static uint32_t cost; // All the counts together.

typedef struct History {
    uint64_t effort;  // The cost of the trials that ran it.
    uint64_t tickets; // Of all the cases that have stood to be its champion.
    uint32_t champion;
    uint32_t champion_cost;
    uint8_t magnitudes; // Of its counts, a bit for each.
} History;

static History histories[EDGE_COUNT];
static uint32_t championed[EDGE_COUNT];
static uint32_t championed_count;

#ifdef __GNUC__
// NOLINTBEGIN(bugprone-reserved-identifier): -fsanitize-coverage=trace-pc calls it in each block
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
    // NOLINTEND(bugprone-reserved-identifier)
    const uintptr_t place = (uintptr_t)__builtin_return_address(0) - (uintptr_t)coverage_start;
    const uint32_t block = (uint32_t)place * 0x9E3779B1U >> (32 - EDGE_BITS);
    const uint32_t edge = block ^ last_block >> 1;
    last_block = block;
    if (counts[edge]++ == 0) {
        touched[touched_count++] = edge;
    }
}
#endif

void coverage_start(void) {
    while (touched_count != 0) {
        counts[touched[--touched_count]] = 0;
    }
    last_block = 0;
    coverage_has_met_guard = false;
}

bool coverage_finish(void) {
    cost = 1;
    for (uint32_t i = 0; i < touched_count; i++) {
        cost += counts[touched[i]];
    }
    bool is_new = false;
    for (uint32_t i = 0; i < touched_count; i++) {
        History *const history = &histories[touched[i]];
        // Finer steps would mostly reward a module for being large.
        const uint8_t magnitude = counts[touched[i]] == 1 ? 1 : 2;
        is_new |= (history->magnitudes & magnitude) == 0;
        history->magnitudes |= magnitude;
        history->effort += cost;
    }
    return is_new;
}

void coverage_enlist(Random *random, uint32_t id) {
    const uint64_t tickets = 1 + UINT32_MAX / cost;
    for (uint32_t i = 0; i < touched_count; i++) {
        History *const history = &histories[touched[i]];
        if (history->tickets == 0) {
            championed[championed_count++] = touched[i];
        }
        history->tickets += tickets;
        if (random_word(random) % history->tickets < tickets) {
            history->champion = id;
            history->champion_cost = cost;
        }
    }
}

uint32_t coverage_draw(Random *random) {
    for (;;) {
        History *rarest = &histories[championed[random_below(random, championed_count)]];
        for (uint32_t rivals = 1U << random_below(random, 5); rivals > 0; rivals--) {
            History *const rival = &histories[championed[random_below(random, championed_count)]];
            rarest = rival->effort < rarest->effort ? rival : rarest;
        }
        // Or an edge that no mutant keeps would have all the turns.
        rarest->effort += rarest->champion_cost;
        if (random_below(random, rarest->champion_cost) < EASY_COST) {
            return rarest->champion;
        }
    }
}

uint32_t coverage_edge_count(void) {
    return championed_count;
}
