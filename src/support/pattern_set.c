// A pattern without a wildcard is found by its hash. The others may be as many, since each pointer
// in a C++ signature is a wildcard. Each of those is filed under an *anchor*: a few of its literal
// bytes in a row, which every name that it matches must contain. It takes the anchor that is rarest
// among the patterns, and a name is tried only against the patterns whose anchors it contains.
#include "support/bits.h"
#include "support/pattern.h"

// An anchor is shorter only if it is all that stands between two wildcards or ends. To try a few
// patterns in turn is quicker than to look for anchors.
enum { LONGEST_ANCHOR = 8, FEW_PATTERNS = 8 };

typedef struct Anchor {
    Bytes text;
    uint32_t occurrences; // In all the patterns.
    uint32_t first;       // Of the patterns filed here, or NO_INDEX.
    uint32_t last_query;  // So that a name that repeats the anchor tries them once.
} Anchor;

struct PatternSet {
    Arena *arena;
    NameSet patterns; // The first of equal patterns stands for them all.
    BitSet matched;
    uint32_t *next;      // By pattern: the next that is filed in the same place, or NO_INDEX.
    uint32_t unanchored; // The first of those that every name must try.
    VECTOR(Anchor) anchors;
    HashTable anchor_table;
    uint32_t anchor_sizes; // A bit for each size of anchor that has a pattern.
    uint32_t query;
};

// NO_INDEX leaves the probe at the place for it.
static uint32_t find_anchor(PatternSet *set, Bytes text, HashProbe *probe) {
    *probe = hash_table_probe(&set->anchor_table, hash_bytes(0, text));
    for (uint32_t id; hash_probe_next(probe, &id);) {
        if (bytes_equal(set->anchors.items[id].text, text)) {
            return id;
        }
    }
    return NO_INDEX;
}

// The anchor that starts at `start`. It is empty if none does.
static Bytes anchor_at(Bytes pattern, size_t start) {
    Bytes text = {pattern.data + start, 0};
    while (text.size < LONGEST_ANCHOR && start + text.size < pattern.size &&
           text.data[text.size] != '*') {
        text.size++;
    }
    const bool is_tail = text.size < LONGEST_ANCHOR && start != 0 && pattern.data[start - 1] != '*';
    return is_tail ? (Bytes){0} : text;
}

static void count_anchors(PatternSet *set, Bytes pattern) {
    for (size_t start = 0; start < pattern.size; start++) {
        const Bytes text = anchor_at(pattern, start);
        if (text.size == 0) {
            continue;
        }
        HashProbe probe;
        uint32_t id = find_anchor(set, text, &probe);
        if (id == NO_INDEX) {
            id = set->anchors.count;
            hash_probe_insert(&probe, id);
            VECTOR_PUSH(set->arena, set->anchors, (Anchor){text, .first = NO_INDEX});
        }
        set->anchors.items[id].occurrences++;
    }
}

// A short anchor is likely to turn up in names by chance.
static bool is_rarer(const Anchor *a, const Anchor *b) {
    return a->occurrences != b->occurrences ? a->occurrences < b->occurrences
                                            : a->text.size > b->text.size;
}

// The head of the chain that the pattern belongs in.
static uint32_t *choose_chain(PatternSet *set, Bytes pattern) {
    Anchor *best = NULL;
    for (size_t start = 0; set->anchors.count != 0 && start < pattern.size; start++) {
        const Bytes text = anchor_at(pattern, start);
        if (text.size != 0) {
            HashProbe probe;
            Anchor *const anchor = &set->anchors.items[find_anchor(set, text, &probe)];
            best = best == NULL || is_rarer(anchor, best) ? anchor : best;
        }
    }
    if (best == NULL) {
        return &set->unanchored;
    }
    set->anchor_sizes |= 1U << best->text.size;
    return &best->first;
}

PatternSet *pattern_set_make(Arena *arena, Names patterns) {
    PatternSet *const set = ARENA_ARRAY(arena, PatternSet, 1);
    *set = (PatternSet){.arena = arena,
                        .patterns = name_set_make(arena, patterns),
                        .matched = bit_set_make(arena, patterns.count),
                        .next = ARENA_ARRAY(arena, uint32_t, patterns.count),
                        .unanchored = NO_INDEX,
                        .anchor_table = hash_table_make(arena, 0)};
    IndexVector wild = {0};
    for (uint32_t i = 0; i < patterns.count; i++) {
        const Bytes pattern = patterns.items[i];
        if (pattern_has_wildcard(pattern) && name_set_find(&set->patterns, pattern) == i) {
            VECTOR_PUSH(arena, wild, i);
        }
    }
    for (uint32_t i = 0; wild.count > FEW_PATTERNS && i < wild.count; i++) {
        count_anchors(set, patterns.items[wild.items[i]]);
    }
    for (uint32_t i = 0; i < wild.count; i++) {
        uint32_t *const head = choose_chain(set, patterns.items[wild.items[i]]);
        set->next[wild.items[i]] = *head;
        *head = wild.items[i];
    }
    return set;
}

// Returns whether the name has a match now, given whether it had one before.
static bool try_chain(PatternSet *set, uint32_t first, Bytes name, bool has_match) {
    for (uint32_t i = first; i != NO_INDEX; i = set->next[i]) {
        const bool tells_nothing = has_match && bit_set_has(set->matched, i);
        if (!tells_nothing && pattern_matches(set->patterns.names.items[i], name)) {
            bit_set_add(set->matched, i);
            has_match = true;
        }
    }
    return has_match;
}

bool pattern_set_match(PatternSet *set, Bytes name) {
    const uint32_t equal = name_set_find(&set->patterns, name);
    if (equal != NO_INDEX) {
        bit_set_add(set->matched, equal);
    }
    bool has_match = try_chain(set, set->unanchored, name, equal != NO_INDEX);
    set->query++;
    for (size_t size = 1; size <= LONGEST_ANCHOR; size++) {
        const bool is_in_use = (set->anchor_sizes >> size & 1) != 0;
        for (size_t start = 0; is_in_use && start + size <= name.size; start++) {
            HashProbe probe;
            const uint32_t id = find_anchor(set, (Bytes){name.data + start, size}, &probe);
            if (id != NO_INDEX && set->anchors.items[id].last_query != set->query) {
                set->anchors.items[id].last_query = set->query;
                has_match = try_chain(set, set->anchors.items[id].first, name, has_match);
            }
        }
    }
    return has_match;
}

bool pattern_set_has_matched(const PatternSet *set, Bytes pattern) {
    const uint32_t position = name_set_find(&set->patterns, pattern);
    return position != NO_INDEX && bit_set_has(set->matched, position);
}

void pattern_set_warn_of_unmatched(const PatternSet *set, const char *complaint, Buffer *log) {
    for (uint32_t i = 0; i < set->patterns.names.count; i++) {
        const Bytes pattern = set->patterns.names.items[i];
        if (!pattern_set_has_matched(set, pattern)) {
            buffer_printf(log, "warning: %s: ", complaint);
            buffer_append_escaped(log, pattern);
            buffer_append_byte(log, '\n');
        }
    }
}
