// Finds the tables in data, in three steps of rising cost:
//
// 1. Label each cell of the data with the stride at which its bytes resemble the earlier ones.
// 2. Cut the runs of one label into pieces, and try each width of field on a sample of each.
// 3. Join like pieces into stretches, and compare them with the plain data, each in its context.
#include "code/compressed_size.h"
#include "passes/layout/memory/filters/filters.h"
#include "support/number.h"

// The first stands for no table.
static const uint8_t STRIDES[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 12,
                                  14, 16, 18, 20, 24, 28, 32, 36, 40, 48, 56, 64};

enum {
    LABEL_COUNT = COUNT_OF(STRIDES),
    LONGEST_STRIDE = 64,
    CELL_SAMPLE = 128, // Large data has larger cells, of which this much is read.
    MOST_CELLS = 4096,
    SWITCH_PENALTY = 6 * CELL_SAMPLE,
    CELLS_IN_PIECE = 16,
    PIECE_SAMPLE = CELLS_IN_PIECE * CELL_SAMPLE,
    MOST_STRETCHES = 8192, // Their calls fit any host's limit on a body.

    // Compressed sizes.
    CALL_BITS = 80,
    FRESH_CODE_BITS = 400, // What a sample pays for standing alone.
    DECODER_BYTES = 200,

    // Start-up may take 100 ns for each byte saved. These pay for decoding and for compiling.
    MOST_DECODED_PER_SAVED = 16,
    LEAST_SAVING = 512,
};

// Choosing takes about a quarter of the time for a byte of data that `-Oz` takes for one of code.
Regions regions_make(const PassRun *run, const Module *module) {
    static const char key[] = "filter-data-limit";
    const char *const given = pass_shared_argument(run->options, key);
    const uint64_t limit = given != NULL ? number_parse_limit(&run->worker->failure, key, given)
                                         : (1 << 20) + module_code_size(module);
    return (Regions){.bytes.arena = &run->worker->temporary,
                     .limit = limit < 1 << 30 ? (uint32_t)limit : 1 << 30};
}

// A part of the data would not do: the rest might hold copies of it.
void regions_add(Regions *regions, Bytes bytes, uint64_t address) {
    regions->is_too_large |= regions->bytes.size + bytes.size > regions->limit;
    if (regions->is_too_large) {
        return;
    }
    while ((regions->bytes.size - address) % WIDEST_FIELD != 0) {
        buffer_append_byte(&regions->bytes, 0);
    }
    const Span span = {regions->bytes.size, regions->bytes.size + bytes.size};
    VECTOR_PUSH(regions->bytes.arena, regions->spans, span);
    buffer_append(&regions->bytes, bytes);
}

// Reads the stretch in `data`, and writes its filtered form from `out` on.
static void apply_filter(const uint8_t *data, Stretch stretch, uint8_t *out) {
    const uint8_t *record = data + stretch.start;
    for (uint32_t row = 0; row < stretch.count; row++, record += stretch.stride) {
        const uint8_t *const previous = record - stretch.stride;
        int borrow = 0;
        for (uint32_t column = 0; column < stretch.stride; column++) {
            const bool continues_field = (column & (stretch.width - 1U)) != 0;
            const int difference = record[column] - (stretch.width != 0 ? previous[column] : 0) -
                                   (continues_field ? borrow : 0);
            out[(size_t)column * stretch.count + row] = (uint8_t)difference;
            borrow = difference < 0;
        }
    }
}

// Part of a region. Those that have a stride are candidates for a filter.
typedef struct Piece {
    uint32_t region;
    uint32_t start;
    uint32_t end;
    uint8_t stride;
    uint8_t width;
} Piece;

typedef struct Selector {
    Arena *arena;
    Bytes data;
    uint32_t cell_size;
    uint32_t longest;
    VECTOR(Piece) pieces; // They tile the regions.
    IndexVector ends;     // Of the pieces.
    uint64_t *plain;      // The compressed bits up to each of those.
} Selector;

// Strides

// Roughly the logarithms of the differences, summed in a way that compilers vectorize.
static uint32_t roughness(const uint8_t *sample, const uint8_t *earlier) {
    uint16_t sum = 0;
    for (uint32_t i = 0; i < CELL_SAMPLE; i++) {
        const uint8_t up = (uint8_t)(sample[i] - earlier[i]);
        const uint8_t down = (uint8_t)-up;
        const uint8_t gap = up < down ? up : down;
        const uint8_t near = gap < 4 ? gap : 4;
        const uint8_t far = gap < 32 ? gap : 32;
        sum += (uint8_t)((gap != 0 ? 16 : 0) + 4 * near + far);
    }
    return sum;
}

// A table has a stride that is clearly smoother than most. Of its multiples, the least is best.
static void add_label_costs(const uint8_t *sample, uint64_t costs[LABEL_COUNT]) {
    uint32_t total = 0;
    for (uint32_t label = 1; label < LABEL_COUNT; label++) {
        const uint32_t cost = roughness(sample, sample - STRIDES[label]);
        costs[label] += cost + 3U * STRIDES[label];
        total += cost;
    }
    costs[0] += total / (LABEL_COUNT - 1) * 7 / 8;
}

static uint8_t cheapest_label(const uint64_t costs[LABEL_COUNT]) {
    uint8_t best = 0;
    for (uint32_t label = 1; label < LABEL_COUNT; label++) {
        best = costs[label] < costs[best] ? (uint8_t)label : best;
    }
    return best;
}

// The cheapest labelling of `count` cells, where each change of label has a price (Viterbi).
static uint8_t *label_cells(const Selector *selector, Span region, uint32_t count) {
    uint8_t *const labels = ARENA_ARRAY(selector->arena, uint8_t, count);
    uint32_t *const switches = ARENA_ZEROS(selector->arena, uint32_t, count);
    uint64_t costs[LABEL_COUNT] = {0};
    for (uint32_t cell = 0; cell < count; cell++) {
        const uint64_t switched = costs[cheapest_label(costs)] + SWITCH_PENALTY;
        for (uint32_t label = 0; label < LABEL_COUNT; label++) {
            if (switched < costs[label]) {
                costs[label] = switched;
                switches[cell] |= 1U << label;
            }
        }
        const uint32_t middle =
            cell * selector->cell_size + (selector->cell_size - CELL_SAMPLE) / 2;
        add_label_costs(selector->data.data + region.start + max_u32(middle, LONGEST_STRIDE),
                        costs);
        labels[cell] = cheapest_label(costs);
    }
    for (uint32_t cell = count; cell-- > 1;) {
        if ((switches[cell] >> labels[cell] & 1) == 0) {
            labels[cell - 1] = labels[cell];
        }
    }
    return labels;
}

static void cut_region(Selector *selector, uint32_t index, Span region) {
    const uint32_t size = (uint32_t)(region.end - region.start);
    const uint32_t count = size < LEAST_REGION ? 0 : size / selector->cell_size;
    const uint8_t *const labels = label_cells(selector, region, count);
    uint32_t first = 0;
    do {
        const uint8_t stride = count != 0 ? STRIDES[labels[first]] : 0;
        uint32_t after = first + 1;
        while (after < count && labels[after] == labels[first] &&
               (stride == 0 || after - first < CELLS_IN_PIECE)) {
            after++;
        }
        const uint32_t end = after < count ? after * selector->cell_size : size;
        const Piece piece = {index,
                             (uint32_t)region.start + max_u32(first * selector->cell_size, stride),
                             (uint32_t)region.start + end, stride, 0};
        VECTOR_PUSH(selector->arena, selector->pieces, piece);
        VECTOR_PUSH(selector->arena, selector->ends, piece.end);
        first = after;
    } while (first < count);
}

// Widths

// The bits of the pieces from `first` up to `after`.
static int64_t bits_between(const uint64_t *profile, uint32_t first, uint32_t after) {
    return (int64_t)profile[after - 1] - (first != 0 ? (int64_t)profile[first - 1] : 0);
}

// As many whole records as there are between the offsets, with their fields aligned.
static Stretch stretch_within(const Piece *piece, uint32_t start, uint32_t end) {
    start += -start % WIDEST_FIELD;
    return (Stretch){start,         (end - min_u32(start, end)) / piece->stride,
                     piece->stride, piece->width,
                     piece->region, 0};
}

static uint64_t sample_bits(const Selector *selector, Stretch sample) {
    uint8_t filtered[PIECE_SAMPLE];
    apply_filter(selector->data.data, sample, filtered);
    return compressed_bits(selector->arena, (Bytes){filtered, stretch_size(sample)});
}

static bool width_suits(uint32_t width, uint32_t stride) {
    return width == 0 ? stride != 1 : count_ones(width) == 1 && stride % width == 0;
}

static bool continues(const Piece *piece, uint8_t width) {
    return piece[-1].region == piece->region && piece[-1].stride == piece->stride &&
           piece[-1].width == width;
}

// Takes the stride from a piece that no width helps.
static void choose_width(const Selector *selector, uint32_t index) {
    Piece *const piece = &selector->pieces.items[index];
    const uint32_t size = piece->end - piece->start;
    const uint32_t start = piece->start + (size - min_u32(size, PIECE_SAMPLE)) / 2;
    Stretch sample = stretch_within(piece, start, start + min_u32(size, PIECE_SAMPLE));
    const int64_t plain = bits_between(selector->plain, index, index + 1);
    const int64_t bound = plain * stretch_size(sample) / size + FRESH_CODE_BITS;
    int64_t least = bound;
    const bool is_dear = plain > 8 * size / MOST_DECODED_PER_SAVED && sample.count > 1;
    for (uint8_t width = 0; is_dear && width <= WIDEST_FIELD; width++) {
        if (!width_suits(width, piece->stride)) {
            continue;
        }
        sample.width = width;
        int64_t bits = (int64_t)sample_bits(selector, sample);
        bits -= index != 0 && continues(piece, sample.width) ? CALL_BITS + bits / 32 : 0;
        if (bits < least) {
            least = bits;
            piece->width = sample.width;
        }
    }
    piece->stride = least < bound ? piece->stride : 0;
}

// Stretches

typedef struct Candidate {
    Stretch stretch;
    uint32_t first; // Its pieces.
    uint32_t after;
} Candidate;

typedef VECTOR(Candidate) Candidates;

static Candidates join_pieces(const Selector *selector) {
    const Piece *const pieces = selector->pieces.items;
    Candidates candidates = {0};
    for (uint32_t first = 0, after = 1; first < selector->pieces.count; first = after++) {
        const Piece *const piece = &pieces[first];
        if (piece->stride == 0 || candidates.count == MOST_STRETCHES) {
            continue;
        }
        while (after < selector->pieces.count && continues(&pieces[after], pieces[after].width) &&
               pieces[after].end - piece->start <= selector->longest) {
            after++;
        }
        const uint32_t end = min_u32(pieces[after - 1].end, piece->start + selector->longest);
        VECTOR_PUSH(selector->arena, candidates,
                    (Candidate){stretch_within(piece, piece->start, end), first, after});
    }
    return candidates;
}

// The real compressors differ from the model, so a part of the plain size is held back.
static int64_t saving_of(const Selector *selector, const uint64_t *filtered, Candidate candidate) {
    const int64_t plain = bits_between(selector->plain, candidate.first, candidate.after);
    const int64_t saved = plain - bits_between(filtered, candidate.first, candidate.after);
    return (saved - plain / 32 - CALL_BITS) / 8;
}

static Selection try_candidates(const Selector *selector, Candidates candidates) {
    const Bytes data = selector->data;
    uint8_t *const bytes = arena_copy(selector->arena, data.data, data.size);
    for (uint32_t i = 0; i < candidates.count; i++) {
        const Stretch stretch = candidates.items[i].stretch;
        apply_filter(data.data, stretch, bytes + stretch.start);
    }
    Selection selection = {.filtered = {bytes, data.size}};
    const uint64_t *profile =
        compressed_profile(selector->arena, selection.filtered, selector->ends);
    for (uint32_t i = 0; i < candidates.count; i++) {
        Stretch stretch = candidates.items[i].stretch;
        const int64_t saving = saving_of(selector, profile, candidates.items[i]);
        if (saving > stretch_size(stretch) / MOST_DECODED_PER_SAVED) {
            stretch.saving = (uint32_t)saving;
            selection.saving += saving;
            VECTOR_PUSH(selector->arena, selection.stretches, stretch);
        } else {
            memcpy(bytes + stretch.start, data.data + stretch.start, stretch_size(stretch));
        }
    }
    if (!filters_pay(selection.saving)) {
        return (Selection){.saving = 0};
    }
    // Plain data may have been a copy of what is filtered now, so only the whole tells the truth.
    if (selection.stretches.count != candidates.count) {
        profile = compressed_profile(selector->arena, selection.filtered, selector->ends);
    }
    const uint32_t count = selector->ends.count;
    const int64_t saved = bits_between(selector->plain, 0, count) - bits_between(profile, 0, count);
    const int64_t net = (saved - (int64_t)selection.stretches.count * CALL_BITS) / 8;
    selection.saving = net < selection.saving ? net : selection.saving;
    return selection;
}

Selection filters_select(const Regions *regions, uint32_t longest) {
    if (regions->is_too_large) {
        return (Selection){.saving = 0};
    }
    Selector selector = {regions->bytes.arena, buffer_bytes(&regions->bytes), CELL_SAMPLE, longest,
                         .plain = NULL};
    while (selector.data.size / selector.cell_size > MOST_CELLS &&
           selector.cell_size * CELLS_IN_PIECE < longest / 2) {
        selector.cell_size *= 2;
    }
    for (uint32_t i = 0; i < regions->spans.count; i++) {
        cut_region(&selector, i, regions->spans.items[i]);
    }
    selector.plain = compressed_profile(selector.arena, selector.data, selector.ends);
    for (uint32_t i = 0; i < selector.pieces.count; i++) {
        if (selector.pieces.items[i].stride != 0) {
            choose_width(&selector, i);
        }
    }
    const Candidates candidates = join_pieces(&selector);
    return candidates.count != 0 ? try_candidates(&selector, candidates) : (Selection){.saving = 0};
}

bool filters_pay(int64_t saving) {
    return saving >= (int64_t)DECODER_BYTES + LEAST_SAVING;
}
