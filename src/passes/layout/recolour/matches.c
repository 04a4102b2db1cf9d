// Scores and lengths are in half bytes.
#include "passes/layout/recolour/matches.h"

#include "support/bits.h"

enum {
    REACH = 8, // In words, to each side of an access.
    MARGIN = REACH + 1,
    LONGEST_CHAIN = 16,
    MOST_ACCESSES = 64,
    BYTES_PER_HEAD = 16,
    BYTE = 2,
    MATCH_PRICE = 4 * BYTE, // And a half byte for each two bits of its distance.
    // A longer match saves no more, since a wrong local would only split it in two.
    MOST_SAVING = 16 * BYTE,
};

History history_make(size_t size, Arena *arena) {
    size += 2 * (size_t)MARGIN;
    History history = {ARENA_ARRAY(arena, Word, size), MARGIN,
                       .table_bits = min_u32(bit_length(size / BYTES_PER_HEAD), 16)};
    memset(history.words, 0, MARGIN * sizeof(Word));
    for (uint32_t k = 0; k < CONTEXT_COUNT; k++) {
        history.heads[k] = ARENA_ZEROS(arena, uint32_t, (size_t)1 << history.table_bits);
        history.chains[k] = ARENA_ARRAY(arena, uint32_t, size);
    }
    return history;
}

void history_end_body(const History *history, uint32_t word_count) {
    memset(history->words + history->base + word_count, 0, MARGIN * sizeof(Word));
}

// Context `k` has one word more to each side than the one before.
static inline void find_heads(const History *history, const Word *word, uint32_t **heads) {
    uint64_t context = word->shape;
    for (uint32_t k = 0; k < CONTEXT_COUNT; k++) {
        context = hash_mix(context, (uint32_t)(word - k - 1)->shape << 16 | word[k + 1].shape);
        heads[k] = &history->heads[k][context & low_bits(history->table_bits)];
    }
}

void history_record(History *history, uint32_t place) {
    place += history->base;
    uint32_t *heads[CONTEXT_COUNT];
    find_heads(history, &history->words[place], heads);
    for (uint32_t k = 0; k < CONTEXT_COUNT; k++) {
        history->chains[k][place] = *heads[k];
        *heads[k] = place;
    }
}

// How far two accesses agree to one side, if the first had the local of the second. A web that has
// yet to choose may well come to agree, and counts for half.
static inline uint32_t extend(const History *history, const Choice *choice, const Word *own,
                              const Word *earlier, ptrdiff_t step) {
    const Word *const body = history->words + history->base;
    const Word *const start = body + choice->start;
    const uint8_t chosen = earlier->local;
    uint32_t length = 0;
    for (uint32_t i = 0; i < REACH; i++) {
        own += step;
        earlier += step;
        if (own->shape != earlier->shape || earlier >= start) {
            break;
        }
        uint8_t local = own->local;
        if (local != NO_LOCAL && own >= start) {
            const uint32_t web = choice->accesses[own - body].web;
            if (web > choice->start) {
                length += BYTE;
                continue;
            }
            local = web == choice->start ? chosen : choice->renaming[local];
        }
        if (local != earlier->local) {
            return length + (step > 0 ? BYTE : 0); // The opcode comes first.
        }
        length += BYTE * (uint32_t)own->size;
    }
    return length;
}

static void score_access(const History *history, const Choice *choice, uint32_t place,
                         int32_t *scores) {
    const Word *const own = &history->words[place];
    uint8_t savings[LOCAL_SET_SIZE] = {0}; // The best so far.
    uint32_t *heads[CONTEXT_COUNT];
    find_heads(history, own, heads);
    for (uint32_t k = CONTEXT_COUNT; k-- > 0;) {
        uint32_t found = *heads[k];
        for (uint32_t i = 0; i < LONGEST_CHAIN && found != 0;
             i++, found = history->chains[k][found]) {
            const Word *const earlier = &history->words[found];
            if ((choice->candidates >> earlier->local & 1) == 0 || earlier->shape != own->shape) {
                continue;
            }
            const uint32_t length = BYTE * (uint32_t)own->size +
                                    extend(history, choice, own, earlier, 1) +
                                    extend(history, choice, own, earlier, -1);
            const uint32_t price = MATCH_PRICE + bit_length(place - found) / 2;
            const uint32_t saving = min_u32(length - min_u32(length, price), MOST_SAVING);
            if (saving > savings[earlier->local]) {
                scores[earlier->local] += (int32_t)(saving - savings[earlier->local]);
                savings[earlier->local] = (uint8_t)saving;
            }
        }
    }
}

void history_score(const History *history, const Choice *choice, int32_t *scores) {
    uint32_t place = choice->start;
    for (uint32_t i = 0; i < MOST_ACCESSES && (i == 0 || place != 0); i++) {
        score_access(history, choice, history->base + place, scores);
        place = choice->accesses[place].next;
    }
}
