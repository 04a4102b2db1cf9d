// Each body is sampled: of all its strings of a few bytes, those with a low hash. Since the choice
// depends only on the string, two bodies share samples in proportion to the code that they share.
//
// Equal samples form a ring. When a body is placed, each of its samples votes for the next few
// bodies in its ring, and the one with the most votes for its size comes next. Votes fade with the
// bytes placed since, much as a compressor's window moves on.
#include "passes/layout/similarity.h"

#include "support/bits.h"

enum {
    STRING_SIZE = 6,
    LEAST_SIZE = 1 << 13,   // In less code than this, every body is near every other.
    MOST_SAMPLES = 1 << 18, // About; a large module is sampled more thinly.
    LONGEST_TOUR = 1 << 16, // In samples. The bodies of a large module are ordered in parts.
    REACH = 12,             // How many bodies a sample votes for.
    FULL_VOTE = 64,         // A sample that many bodies have counts for less.
    HALF_LIFE_BITS = 14,    // Votes halve in 2^14 bytes.
    RIVAL_COUNT = 32,       // The runners-up that stay in the race without new votes.
};

typedef struct Sample {
    uint32_t next; // Until the rings are formed, the hash.
    uint32_t previous;
    uint32_t body;
} Sample;

typedef struct Body {
    uint32_t votes;
    uint32_t voted_at; // The clock at which `votes` is right.
    uint32_t weight;   // Of a vote; 0 once the body is placed.
    uint32_t first_sample;
    uint32_t sample_count;
    uint32_t next; // Those not yet placed form a ring too, in their old order.
    uint32_t previous;
    FunctionId function;
} Body;

typedef struct Tour {
    const Module *module;
    Body *bodies;
    Sample *samples;
    uint32_t spacing;
    FunctionId *functions;
    IndexVector starts; // Of each part, and then the end.
    uint32_t clock;     // The bytes placed so far.
    uint32_t winner;
    uint64_t winning_score;
    uint32_t rivals[RIVAL_COUNT];
    uint32_t next_rival;
} Tour;

static Bytes bytes_of_body(const Tour *tour, const Body *body) {
    return tour->module->functions.items[body->function].body.bytes;
}

// `sample_count` comes in as the room that the body has.
static void take_samples(void *state, Worker *worker, uint32_t position) {
    (void)worker;
    const Tour *const tour = state;
    Body *const body = &tour->bodies[position];
    const Bytes bytes = bytes_of_body(tour, body);
    const uint64_t limit = UINT64_MAX / tour->spacing;
    Sample *const first = tour->samples + body->first_sample;
    const Sample *const end = first + body->sample_count;
    Sample *next = first;
    uint64_t string = 0;
    for (size_t i = 0; i < bytes.size && next != end; i++) {
        string = string << 8 | bytes.data[i];
        const uint64_t hash = (string + 1) * (0x9E3779B97F4A7C15U << (64 - 8 * STRING_SIZE));
        next->next = (uint32_t)(hash >> 24);
        next += hash < limit;
    }
    body->sample_count = (uint32_t)(next - first);
}

static uint32_t square_root(uint32_t number) {
    uint32_t root = 1;
    while ((uint64_t)root * root < number) {
        root++;
    }
    return root;
}

// A body joins each ring once.
static void join_rings(const Tour *tour, uint32_t position, HashTable *lasts) {
    Sample *const samples = tour->samples;
    Body *const body = &tour->bodies[position];
    uint32_t kept = body->first_sample;
    for (uint32_t i = 0; i < body->sample_count; i++) {
        HashProbe probe = hash_table_probe(lasts, samples[body->first_sample + i].next);
        uint32_t last = NO_INDEX;
        if (!hash_probe_next(&probe, &last)) {
            samples[kept] = (Sample){kept, kept, position};
            hash_probe_insert(&probe, kept++);
        } else if (last < body->first_sample) {
            samples[kept] = (Sample){samples[last].next, last, position};
            samples[samples[last].next].previous = kept;
            samples[last].next = kept;
            hash_probe_replace(&probe, kept++);
        }
    }
    body->sample_count = kept - body->first_sample;
    body->weight = (1U << 24) / square_root(4 * body->sample_count + 16);
}

// The curve is a straight line within each half-life.
static uint32_t faded(uint32_t votes, uint32_t age) {
    const uint32_t halvings = min_u32(age >> HALF_LIFE_BITS, 32);
    const uint64_t left = ((uint64_t)2 << HALF_LIFE_BITS) - (age & low_bits(HALF_LIFE_BITS));
    return (uint32_t)(votes * left >> (HALF_LIFE_BITS + 1 + halvings));
}

static inline void vote(Tour *tour, uint32_t position, uint32_t votes) {
    Body *const body = &tour->bodies[position];
    body->votes = faded(body->votes, tour->clock - body->voted_at) + votes;
    body->voted_at = tour->clock;
    const uint64_t score = (uint64_t)body->votes * body->weight;
    if (score > tour->winning_score) {
        if (votes != 0 && position != tour->winner) {
            tour->rivals[tour->next_rival++ % RIVAL_COUNT] = tour->winner;
        }
        tour->winner = position;
        tour->winning_score = score;
    }
}

static void vote_and_leave_ring(Tour *tour, uint32_t own) {
    Sample *const samples = tour->samples;
    uint32_t members[REACH];
    uint32_t count = 0;
    for (uint32_t i = samples[own].next; i != own && count < REACH; i = samples[i].next) {
        members[count++] = samples[i].body;
    }
    for (uint32_t i = 0; i < count; i++) {
        vote(tour, members[i], FULL_VOTE * REACH / (REACH + count));
    }
    samples[samples[own].previous].next = samples[own].next;
    samples[samples[own].next].previous = samples[own].previous;
}

// Places the winner, and finds the next. Without any votes, that is its old neighbour.
static void place_winner(Tour *tour) {
    Body *const body = &tour->bodies[tour->winner];
    body->weight = 0;
    tour->bodies[body->next].previous = body->previous;
    tour->bodies[body->previous].next = body->next;
    tour->clock += (uint32_t)bytes_of_body(tour, body).size;
    tour->winner = body->next;
    tour->winning_score = 0;
    vote(tour, body->next, 0);
    for (uint32_t i = 0; i < RIVAL_COUNT; i++) {
        vote(tour, tour->rivals[i], 0);
    }
    for (uint32_t i = 0; i < body->sample_count; i++) {
        vote_and_leave_ring(tour, body->first_sample + i);
    }
}

// Gives each body its room in the samples, and divides them into parts. Returns the total room.
static uint32_t make_bodies(Tour *tour, uint32_t count, Arena *arena) {
    uint32_t room = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || room - tour->bodies[VECTOR_LAST(tour->starts)].first_sample > LONGEST_TOUR) {
            VECTOR_PUSH(arena, tour->starts, i);
        }
        Body *const body = &tour->bodies[i];
        *body = (Body){
            .first_sample = room, .next = i + 1, .previous = i - 1, .function = tour->functions[i]};
        const size_t expected = bytes_of_body(tour, body).size / tour->spacing;
        body->sample_count = (uint32_t)(expected + expected / 4 + 3);
        room += body->sample_count;
    }
    VECTOR_PUSH(arena, tour->starts, count);
    return room;
}

static void order_part(void *state, Worker *worker, uint32_t part) {
    Tour tour = *(const Tour *)state;
    const uint32_t first = tour.starts.items[part];
    const uint32_t last = tour.starts.items[part + 1] - 1;
    tour.bodies[first].previous = last;
    tour.bodies[last].next = tour.winner = first;
    for (uint32_t i = 0; i < RIVAL_COUNT; i++) {
        tour.rivals[i] = first;
    }
    HashTable lasts = hash_table_make(
        &worker->scratch, (tour.bodies[last].first_sample - tour.bodies[first].first_sample) / 3);
    for (uint32_t i = first; i <= last; i++) {
        join_rings(&tour, i, &lasts);
    }
    for (uint32_t i = first; i <= last; i++) {
        tour.functions[i] = tour.bodies[tour.winner].function;
        place_winner(&tour);
    }
}

void order_by_similarity(const Module *module, FunctionId *functions, uint32_t count,
                         uint32_t spacing) {
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        size += module->functions.items[functions[i]].body.bytes.size;
    }
    if (size < LEAST_SIZE) {
        return;
    }
    Arena *const arena = &context_main_worker(module->context)->temporary;
    const ArenaMark mark = arena_mark(arena);
    Tour tour = {.module = module,
                 .bodies = ARENA_ARRAY(arena, Body, count),
                 .spacing = max_u32(spacing, (uint32_t)(size / MOST_SAMPLES))};
    tour.functions = functions;
    const uint32_t room = make_bodies(&tour, count, arena);
    tour.samples = ARENA_ARRAY(arena, Sample, room);
    context_run(module->context, count, NULL, take_samples, &tour);
    context_run(module->context, tour.starts.count - 1, NULL, order_part, &tour);
    arena_release(arena, mark);
}
