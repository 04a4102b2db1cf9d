// Sorts the places where a sequence may start by what follows them, one token at a time. At each
// step a *group* is a range of those places that have agreed so far; it splits where they part, and
// is dropped once it is too small to pay. The first few tokens pick a bucket, which is one task.
#include "passes/deduplicate/outlining/repeats.h"

#include "code/prices.h"
#include "passes/deduplicate/outlining/sequence.h"

enum {
    LEAST_SITES = 3,   // Pairs would take most of the time, and save little.
    PREFIX_LENGTH = 3, // Shorter sequences are not looked for.
    TOKENS_PER_BUCKET = 4096,
    MAX_BUCKETS = 1024,
};

typedef struct Group {
    uint32_t *sites;
    uint32_t count;
    Sequence sequence; // What all the sites start with.
} Group;

typedef struct Search {
    const Token *tokens;
    Prices prices;
    uint32_t bucket_count;
    uint32_t *bucket_starts; // In `sites`.
    uint32_t *sites;
    Repeats *found; // By bucket.
} Search;

// The sites of a group that continue with one key.
typedef struct Branch {
    uint32_t key;
    uint32_t count;
    uint32_t end; // In the group, once they are together.
} Branch;

// The state of one task. The arrays have room for its whole bucket.
typedef struct Splitter {
    const Search *search;
    Arena *arena;
    VECTOR(Group) pending;
    Repeats found;
    uint32_t *keys; // For each site of a group, its next key and then its branch.
    uint32_t *copy;
    uint32_t *slots; // An open hash table of branches, by key.
    Branch *branches;
} Splitter;

// Returns whether the sites go different ways.
static bool gather_keys(const Splitter *splitter, const Group *group) {
    const Token *const next = splitter->search->tokens + group->sequence.length;
    uint32_t differences = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        const Token token = next[group->sites[i]];
        splitter->keys[i] =
            token.kind == TOKEN_BARRIER ? 0 : sequence_next_key(&group->sequence, token) | 1U << 31;
        differences |= splitter->keys[i] ^ splitter->keys[0];
    }
    return differences != 0;
}

static uint32_t slot_count_for(uint32_t count) {
    uint32_t slots = 4;
    while (slots < 2 * (uint64_t)count) {
        slots *= 2;
    }
    return slots;
}

static uint32_t count_branches(const Splitter *splitter, uint32_t site_count) {
    const uint32_t mask = slot_count_for(site_count) - 1;
    memset(splitter->slots, 0xFF, ((size_t)mask + 1) * sizeof *splitter->slots);
    uint32_t count = 0;
    for (uint32_t i = 0; i < site_count; i++) {
        const uint32_t key = splitter->keys[i];
        uint32_t slot = key & mask;
        while (splitter->slots[slot] != NO_INDEX &&
               splitter->branches[splitter->slots[slot]].key != key) {
            slot = (slot + 1) & mask;
        }
        if (splitter->slots[slot] == NO_INDEX) {
            splitter->slots[slot] = count;
            splitter->branches[count++] = (Branch){.key = key};
        }
        splitter->keys[i] = splitter->slots[slot];
        splitter->branches[splitter->keys[i]].count++;
    }
    return count;
}

static bool advance(const Splitter *splitter, Group *group) {
    return sequence_extend(&group->sequence,
                           splitter->search->tokens[group->sites[0] + group->sequence.length]);
}

// Whether all the sites get an operand from the same kind of instruction. The sequences that start
// there have the same sites, and save more.
static bool extends_backward(const Splitter *splitter, const Group *group) {
    if (group->sequence.length < PREFIX_LENGTH || group->sequence.operand_count == 0) {
        return false;
    }
    const Token *const tokens = splitter->search->tokens;
    for (uint32_t i = 0; i < group->count; i++) {
        const uint32_t site = group->sites[i];
        if (site == 0 ||
            (tokens[site - 1].kind != TOKEN_PLAIN && tokens[site - 1].kind != TOKEN_CALL) ||
            tokens[site - 1].key != tokens[group->sites[0] - 1].key) {
            return false;
        }
    }
    return true;
}

static void split(Splitter *splitter, const Group *group) {
    const uint32_t branch_count = count_branches(splitter, group->count);
    if (branch_count == group->count) {
        return;
    }
    Branch *const branches = splitter->branches;
    for (uint32_t i = 0, start = 0; i < branch_count; start += branches[i++].count) {
        branches[i].end = start;
    }
    memcpy(splitter->copy, group->sites, group->count * sizeof *group->sites);
    for (uint32_t i = 0; i < group->count; i++) {
        group->sites[branches[splitter->keys[i]].end++] = splitter->copy[i];
    }
    for (const Branch *branch = branches; branch != branches + branch_count; branch++) {
        if (branch->count < LEAST_SITES || branch->key == 0) {
            continue;
        }
        Group part = {group->sites + branch->end - branch->count, branch->count, group->sequence};
        if (advance(splitter, &part) && !extends_backward(splitter, &part)) {
            VECTOR_PUSH(splitter->arena, splitter->pending, part);
        }
    }
}

// Replaces `best` if the group's sequence saves more.
static void consider(const Prices *prices, const Group *group, Repeat *best) {
    const Sequence *const sequence = &group->sequence;
    const uint32_t result_size = sequence->escaping != 0 ? PRICE_LOCAL_ACCESS : 0;
    const uint32_t site_size =
        PRICE_LOCAL_ACCESS * sequence->argument_count + prices->call + result_size;
    if (sequence->size <= site_size + best->saving || !sequence_is_whole(sequence)) {
        return;
    }
    const uint32_t entry_size = PRICE_LOCAL_ACCESS * (uint32_t)sequence->operand_count +
                                (sequence->written != 0 ? PRICE_LOCAL_RUN : 0U);
    const uint32_t overhead = PRICE_FUNCTION + entry_size + sequence->size + result_size;
    *best = (Repeat){group->sites,       group->count,     (uint16_t)(sequence->size - site_size),
                     (uint16_t)overhead, sequence->length, sequence->calls};
}

// Follows a group for as long as its sites agree, and keeps the best sequence on the way.
static void follow(Splitter *splitter, Group group) {
    const Prices *const prices = &splitter->search->prices;
    Repeat best = {0};
    do {
        consider(prices, &group, &best);
        if (group.sequence.length == MAX_SEQUENCE_LENGTH) {
            break;
        }
        if (gather_keys(splitter, &group)) {
            split(splitter, &group);
            break;
        }
    } while (advance(splitter, &group));
    if (best.saving >= prices->least_saving &&
        repeat_gain(&best, best.site_count) >= prices->least_gain) {
        VECTOR_PUSH(splitter->arena, splitter->found, best);
    }
}

static void search_bucket(void *state, Worker *worker, uint32_t bucket) {
    const Search *const search = state;
    const uint32_t start = search->bucket_starts[bucket];
    const uint32_t count = search->bucket_starts[bucket + 1] - start;
    if (count < LEAST_SITES) {
        return;
    }
    Arena *const arena = &worker->scratch;
    Splitter splitter = {search,
                         arena,
                         .keys = ARENA_ARRAY(arena, uint32_t, count),
                         .copy = ARENA_ARRAY(arena, uint32_t, count),
                         .slots = ARENA_ARRAY(arena, uint32_t, slot_count_for(count)),
                         .branches = ARENA_ARRAY(arena, Branch, count)};
    follow(&splitter, (Group){.sites = search->sites + start, .count = count});
    while (splitter.pending.count != 0) {
        follow(&splitter, VECTOR_POP(splitter.pending));
    }
    const Repeats found = splitter.found;
    search->found[bucket] = (Repeats){
        ARENA_COPY(&worker->lasting, Repeat, found.items, found.count), found.count, found.count};
}

// A sequence that starts with a write is no better than the rest of it, which takes that local as
// an argument. Nor is one that starts with its only read of a local: the rest takes an operand.
static bool may_start(Token token) {
    const uint32_t kinds = 1U << TOKEN_PLAIN | 1U << TOKEN_CALL | 1U << TOKEN_OPEN |
                           (uint32_t)token.is_named_again << TOKEN_READ;
    return (kinds >> token.kind & 1) != 0;
}

// The count of buckets if no sequence starts here. That is hard to predict, so it does not branch.
static uint32_t bucket_of(const Search *search, uint32_t position) {
    const Token *const tokens = search->tokens + position;
    bool starts = may_start(tokens[0]);
    uint32_t hash = tokens[0].key;
    for (uint32_t i = 1; i < PREFIX_LENGTH; i++) {
        starts &= tokens[i].kind != TOKEN_BARRIER;
        hash = hash * 0x9E3779B1U + tokens[i].key;
    }
    const uint32_t bucket = (uint32_t)((uint64_t)hash * search->bucket_count >> 32);
    return bucket + !starts * (search->bucket_count - bucket);
}

// A counting sort, in which each task takes a stretch of the tokens.
typedef struct Sorting {
    const Search *search;
    uint32_t token_count; // Of those that have a whole prefix after them.
    uint32_t stretch_count;
    uint32_t *counters; // By stretch, then by bucket, and one for no bucket.
} Sorting;

static uint32_t *counters_of(const Sorting *sorting, uint32_t stretch) {
    return sorting->counters + (size_t)stretch * (sorting->search->bucket_count + 1);
}

static uint32_t stretch_start(const Sorting *sorting, uint32_t stretch) {
    return (uint32_t)((uint64_t)sorting->token_count * stretch / sorting->stretch_count);
}

static void count_sites(void *state, Worker *worker, uint32_t stretch) {
    (void)worker;
    const Sorting *const sorting = state;
    const Search search = *sorting->search;
    uint32_t *const counts = counters_of(sorting, stretch);
    const uint32_t end = stretch_start(sorting, stretch + 1);
    for (uint32_t position = stretch_start(sorting, stretch); position < end; position++) {
        counts[bucket_of(&search, position)]++;
    }
}

// The positions in no bucket all go to one spare place.
static void place_sites(void *state, Worker *worker, uint32_t stretch) {
    (void)worker;
    const Sorting *const sorting = state;
    const Search search = *sorting->search;
    uint32_t *const places = counters_of(sorting, stretch);
    const uint32_t end = stretch_start(sorting, stretch + 1);
    for (uint32_t position = stretch_start(sorting, stretch); position < end; position++) {
        const uint32_t bucket = bucket_of(&search, position);
        search.sites[places[bucket]] = position;
        places[bucket] += bucket != search.bucket_count;
    }
}

static void fill_buckets(Context *context, Search *search, uint32_t token_count, Arena *arena) {
    enum { BUCKETS_PER_STRETCH = 16, SPARE_SPACING = 16 }; // A line of the cache apart.
    const uint32_t bucket_count = search->bucket_count;
    Sorting sorting = {search, token_count - min_u32(token_count, PREFIX_LENGTH - 1),
                       .stretch_count = 1 + bucket_count / BUCKETS_PER_STRETCH};
    sorting.counters =
        ARENA_ZEROS(arena, uint32_t, (size_t)sorting.stretch_count * (bucket_count + 1));
    context_run(context, sorting.stretch_count, NULL, count_sites, &sorting);

    search->bucket_starts = ARENA_ARRAY(arena, uint32_t, bucket_count + 1);
    uint32_t total = 0;
    for (uint32_t bucket = 0; bucket <= bucket_count; bucket++) {
        search->bucket_starts[bucket] = total;
        for (uint32_t stretch = 0; stretch < sorting.stretch_count; stretch++) {
            uint32_t *const counter = &counters_of(&sorting, stretch)[bucket];
            const uint32_t count = bucket != bucket_count ? *counter : SPARE_SPACING;
            *counter = total;
            total += count;
        }
    }
    search->sites = ARENA_ARRAY(arena, uint32_t, total);
    context_run(context, sorting.stretch_count, NULL, place_sites, &sorting);
}

Repeats find_repeats(Context *context, const Tokens *tokens, Prices prices, Arena *arena) {
    Search search = {tokens->items, prices,
                     .bucket_count = min_u32(tokens->count / TOKENS_PER_BUCKET + 1, MAX_BUCKETS)};
    search.found = ARENA_ZEROS(arena, Repeats, search.bucket_count);
    fill_buckets(context, &search, tokens->count, arena);
    context_run(context, search.bucket_count, NULL, search_bucket, &search);

    Repeats all = {0};
    for (uint32_t bucket = 0; bucket < search.bucket_count; bucket++) {
        for (uint32_t i = 0; i < search.found[bucket].count; i++) {
            VECTOR_PUSH(arena, all, search.found[bucket].items[i]);
        }
    }
    return all;
}
