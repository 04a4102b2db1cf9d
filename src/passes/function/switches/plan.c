// Chooses the form of a switch: tests alone, the test of a bit, or a table with tests for what lies
// far from it. Each is tried on the outcomes as they are, and with numbers left to a lookup.
#include "code/prices.h"
#include "passes/function/switches/switch.h"

enum {
    BR_IF_SIZE = 2,
    BR_TABLE_SIZE = 3,    // With its default, and no other label.
    LONGEST_TABLE = 4096, // Well within the limits of engines.
    LONGEST_LOOKUP = 1024,
    LONGEST_PADDING = 3, // More labels than this cost more than an offset.
    SMALLEST_TEST = 5,
};

static void add_piece(Arena *arena, Pieces *pieces, uint64_t first, OutcomeId outcome) {
    if (pieces->count == 0 || VECTOR_LAST(*pieces).outcome != outcome) {
        VECTOR_PUSH(arena, *pieces, (Piece){first, outcome});
    }
}

void switch_add_piece(Switch *choice, uint64_t first, OutcomeId outcome) {
    add_piece(choice->graph->temporary, &choice->pieces, first, outcome);
}

const Piece *piece_at(Pieces pieces, uint64_t number) {
    uint32_t low = 0;
    for (uint32_t high = pieces.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (pieces.items[middle].first <= number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &pieces.items[low != 0 ? low - 1 : pieces.count - 1];
}

// A piece with both its ends. A list of these has the widest last, which is the default.
typedef struct Case {
    Interval interval;
    OutcomeId outcome;
} Case;

typedef struct Planner {
    const Switch *choice;
    ValueType type;
    Pieces pieces;
    Case *cases;
    uint32_t count;
    OutcomeId otherwise;
    Lookup lookup;
    uint32_t lookup_size; // 0 for no lookup.
    SwitchPlan *best;
} Planner;

static void list_cases(Planner *planner, Pieces pieces) {
    if (pieces.count > 1 && pieces.items[0].outcome == VECTOR_LAST(pieces).outcome) {
        pieces.items++;
        pieces.count--;
    }
    const uint32_t count = pieces.count;
    Case *const cases = ARENA_ARRAY(planner->choice->graph->temporary, Case, 2 * (size_t)count);
    uint32_t widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t end = pieces.items[i + 1 < count ? i + 1 : 0].first;
        cases[i] = cases[count + i] =
            (Case){interval_between(planner->type, pieces.items[i].first, end - 1),
                   pieces.items[i].outcome};
        widest = cases[i].interval.span > cases[widest].interval.span ? i : widest;
    }
    planner->pieces = pieces;
    planner->cases = cases + widest + 1;
    planner->count = count;
    planner->otherwise = cases[widest].outcome;
}

// From the first of one case to the last of another.
static Interval stretch(const Planner *planner, uint32_t from, uint32_t to) {
    return interval_between(planner->type, planner->cases[from].interval.first,
                            interval_last(planner->type, planner->cases[to].interval));
}

// Sizes

static uint32_t operation_size(ValueType type, uint64_t constant) {
    return 1 + number_size(type, constant);
}

static uint32_t unpacking_size(const Planner *planner, Packing packing, ValueType result) {
    return PRICE_LOCAL_ACCESS + operation_size(packing.type, packing.bits) +
           (packing.width != 1 ? operation_size(TYPE_I32, packing.width) : 0) +
           (packing.type != planner->type) + (packing.type != result);
}

static uint32_t test_size(const Planner *planner, Interval interval) {
    const Comparison comparison = interval_comparison(planner->type, interval);
    const bool tests_zero = comparison.size <= 2 && planner->choice->branches;
    return PRICE_LOCAL_ACCESS + (tests_zero ? planner->type == TYPE_I64 : comparison.size);
}

static Outcome outcome_of(const Planner *planner, OutcomeId id) {
    return id == LOOKED_UP ? (Outcome){.size = planner->lookup_size}
                           : planner->choice->outcomes.items[id];
}

// What the `select`s take, and the values that they yield. Neighbours with one outcome share one.
static uint32_t selections_size(const Planner *planner, const SwitchPlan *plan) {
    if (planner->choice->is_boolean) {
        return plan->decision_count != 0 ? plan->decision_count - 1 : PRICE_LOCAL_ACCESS;
    }
    uint32_t size = outcome_of(planner, plan->otherwise).size + plan->decision_count;
    for (uint32_t i = 0; i < plan->decision_count; i++) {
        const OutcomeId outcome = plan->decisions[i].outcome;
        size += i == 0 || plan->decisions[i - 1].outcome != outcome
                    ? outcome_of(planner, outcome).size
                    : 0;
    }
    return size;
}

// What the branches take, and the places that they lead to.
static uint32_t branches_size(const Planner *planner, const SwitchPlan *plan) {
    typedef struct Arrivals {
        uint32_t count;
        bool is_in_table;
    } Arrivals;
    const uint32_t count = planner->choice->outcomes.count;
    // LOOKED_UP wraps around to the place before the first.
    Arrivals *const arrivals = ARENA_ZEROS(planner->choice->graph->temporary, Arrivals, count + 1);
    uint32_t size = plan->decision_count * BR_IF_SIZE;
    for (uint32_t i = 0; i < plan->decision_count; i++) {
        arrivals[plan->decisions[i].outcome + 1].count++;
    }
    arrivals[plan->otherwise + 1].count++;
    for (uint32_t i = 0; plan->has_table && i < planner->count; i++) {
        if (i + 1 == planner->count ||
            interval_has(planner->type, plan->table, planner->cases[i].interval.first)) {
            arrivals[planner->cases[i].outcome + 1] = (Arrivals){1, true};
        }
    }
    for (uint32_t i = 0; i <= count; i++) {
        const Outcome outcome = outcome_of(planner, i - 1);
        size += arrivals[i].count != 0 ? outcome.size + label_size(&outcome, arrivals[i].count,
                                                                   arrivals[i].is_in_table)
                                       : 0;
    }
    if (plan->has_table) {
        size += PRICE_LOCAL_ACCESS + BR_TABLE_SIZE + (uint32_t)plan->table.span + 1 +
                (plan->table.first != 0 ? operation_size(TYPE_I32, -plan->table.first) : 0);
    }
    return size;
}

static void consider(const Planner *planner, SwitchPlan *plan) {
    if (plan->decision_count + plan->has_table > planner->choice->most_decisions) {
        return;
    }
    plan->size =
        planner->choice->branches ? branches_size(planner, plan) : selections_size(planner, plan);
    for (uint32_t i = 0; i < plan->decision_count; i++) {
        const Packing packing = plan->decisions[i].packing;
        plan->size +=
            test_size(planner, plan->decisions[i].interval) +
            (packing.type != TYPE_NONE ? 1 + unpacking_size(planner, packing, TYPE_I32) : 0);
    }
    if (plan->size < planner->best->size) {
        plan->pieces = planner->pieces;
        plan->has_lookup = planner->lookup_size != 0;
        plan->lookup = planner->lookup;
        *planner->best = *plan;
    }
}

// Tests

// Numbers that earlier tests have taken no longer matter, so a test may reach over them to the end
// of an order, and then needs no offset.
static Interval cheapest_test(const Planner *planner, Interval own, Interval room) {
    const ValueType type = planner->type;
    const uint64_t last = interval_last(type, own);
    const Interval candidates[] = {interval_between(type, 0, last),
                                   interval_between(type, own.first, UINT64_MAX),
                                   interval_between(type, sign_bit(type), last),
                                   interval_between(type, own.first, sign_bit(type) - 1)};
    Interval best = own;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (interval_contains(type, room, candidates[i]) &&
            interval_contains(type, candidates[i], own) &&
            test_size(planner, candidates[i]) < test_size(planner, best)) {
            best = candidates[i];
        }
    }
    return best;
}

// The cheapest case to take out next. One that lies between two with the same outcome saves a test.
static uint32_t choose_case(const Planner *planner, const Case *cases, uint32_t count,
                            Interval *test) {
    const ValueType type = planner->type;
    uint32_t chosen = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const Case *const before = &cases[(i + count - 1) % count];
        const Case *const after = &cases[(i + 1) % count];
        const Interval room = interval_between(type, interval_last(type, before->interval) + 1,
                                               after->interval.first - 1);
        const Interval interval = cheapest_test(planner, cases[i].interval, room);
        const uint32_t size = test_size(planner, interval) +
                              (before->outcome == after->outcome ? 0 : SMALLEST_TEST + BR_IF_SIZE);
        if (size < least) {
            least = size;
            chosen = i;
            *test = interval;
        }
    }
    return chosen;
}

static void remove_case(Case *cases, uint32_t *count, uint32_t index) {
    memmove(&cases[index], &cases[index + 1], (--*count - index) * sizeof *cases);
}

static void try_tests(const Planner *planner) {
    const uint32_t most = planner->choice->most_decisions;
    uint32_t count = planner->count;
    if (count > 2 * most) {
        return;
    }
    Case *const cases = ARENA_COPY(planner->choice->graph->temporary, Case, planner->cases, count);
    SwitchPlan plan = {0};
    while (count > 1 && plan.decision_count < most) {
        Decision *const decision = &plan.decisions[plan.decision_count++];
        const uint32_t index = choose_case(planner, cases, count, &decision->interval);
        decision->outcome = cases[index].outcome;
        remove_case(cases, &count, index);
        Case *const before = &cases[(index + count - 1) % count];
        const Case after = cases[index % count];
        if (count > 1 && before->outcome == after.outcome) {
            before->interval = interval_between(planner->type, before->interval.first,
                                                interval_last(planner->type, after.interval));
            remove_case(cases, &count, index % count);
        }
    }
    if (count == 1) {
        plan.otherwise = cases[0].outcome;
        consider(planner, &plan);
    }
}

// Bits

static Packing packing_for(uint64_t count, uint32_t width) {
    return (Packing){count * width <= 32 ? TYPE_I32 : TYPE_I64, width, 0};
}

static void pack(Packing *packing, uint64_t x, uint64_t bits) {
    const uint32_t size = width_of(packing->type);
    const uint32_t place = (uint32_t)(x * packing->width % size);
    packing->bits |= (bits << place | bits >> ((size - place) % size)) & all_ones(packing->type);
}

// For two outcomes, of which one takes several cases that are close together.
static void try_bit_test(const Planner *planner) {
    enum { FEWEST_CASES = 4 };
    if (planner->count < FEWEST_CASES) {
        return;
    }
    const Interval window = stretch(planner, 0, planner->count - 2);
    for (uint32_t i = 0; i < planner->count; i++) {
        if (window.span >= 64 ||
            planner->cases[i].outcome !=
                (i % 2 == 0 ? planner->cases[0].outcome : planner->otherwise)) {
            return;
        }
    }
    const uint64_t last = interval_last(planner->type, window);
    const Interval intervals[] = {window, {0, last}};
    for (uint32_t k = 0; k < (window.first <= last && last < 64 ? 2 : 1); k++) {
        Decision decision = {intervals[k], packing_for(intervals[k].span + 1, 1),
                             planner->cases[0].outcome};
        for (uint32_t i = 0; i < planner->count; i += 2) {
            for (uint64_t x = 0; x <= planner->cases[i].interval.span; x++) {
                pack(&decision.packing, planner->cases[i].interval.first + x, 1);
            }
        }
        consider(planner, &(SwitchPlan){.decisions = {decision},
                                        .decision_count = 1,
                                        .otherwise = planner->otherwise});
    }
}

// Tables

// The table takes the run of cases in which it saves the most over tests: a maximum subarray.
static void try_table(const Planner *planner) {
    int64_t best_saving = 0;
    int64_t saving = 0;
    uint32_t start = 0;
    uint32_t from = 0;
    uint32_t to = 0;
    for (uint32_t i = 0; i + 1 < planner->count; i++) {
        const Case *const each = &planner->cases[i];
        if (saving <= 0) {
            saving = 0;
            start = i;
        }
        // A test that may not be added counts as dear.
        const uint32_t test =
            planner->choice->most_decisions > 2 ? SMALLEST_TEST + BR_IF_SIZE : 4 * SMALLEST_TEST;
        saving += (each->outcome != planner->otherwise
                       ? test + (each->interval.span != 0 ? LONGEST_PADDING : 0)
                       : 0) -
                  (int64_t)each->interval.span - 1;
        if (saving > best_saving) {
            best_saving = saving;
            from = start;
            to = i;
        }
    }
    SwitchPlan plan = {
        .has_table = true, .table = stretch(planner, from, to), .otherwise = planner->otherwise};
    if (best_saving == 0 || plan.table.span >= LONGEST_TABLE) {
        return;
    }
    if (plan.table.first <= LONGEST_PADDING) {
        plan.table = (Interval){0, plan.table.first + plan.table.span};
    }
    for (uint32_t i = 0; i + 1 < planner->count; i++) {
        const Case *const each = &planner->cases[i];
        if (each->outcome != planner->otherwise &&
            !interval_contains(planner->type, plan.table, each->interval)) {
            if (plan.decision_count == MOST_DECISIONS) {
                return;
            }
            plan.decisions[plan.decision_count++] =
                (Decision){.interval = each->interval, .outcome = each->outcome};
        }
    }
    consider(planner, &plan);
}

static void try_all_forms(const Planner *planner) {
    try_tests(planner);
    try_bit_test(planner);
    if (planner->choice->may_use_table && planner->count > 2) {
        try_table(planner);
    }
}

// Lookups

typedef struct Point {
    uint64_t x; // With its sign extended.
    uint64_t number;
} Point;

typedef VECTOR(Point) Points;

// `fills_holes` also takes those with the default's outcome, so that one test may cover them all.
static bool is_looked_up(const Planner *planner, const Case *each, bool fills_holes) {
    return planner->choice->outcomes.items[each->outcome].is_number && each->interval.span < 64 &&
           (fills_holes || each->outcome != planner->otherwise);
}

static Points list_points(const Planner *planner, bool fills_holes) {
    Points points = {0};
    for (uint32_t i = 0; i + 1 < planner->count && points.count < LONGEST_LOOKUP; i++) {
        const Case *const each = &planner->cases[i];
        for (uint64_t n = 0; is_looked_up(planner, each, fills_holes) && n <= each->interval.span;
             n++) {
            VECTOR_PUSH(planner->choice->graph->temporary, points,
                        (Point){sign_extend(each->interval.first + n, width_of(planner->type)),
                                planner->choice->outcomes.items[each->outcome].number});
        }
    }
    return points.count < LONGEST_LOOKUP ? points : (Points){0};
}

// The line through the first two points, if all are on it. It may wrap, as the instructions do.
static bool fit_line(Planner *planner, Points points) {
    const ValueType type = planner->choice->number_type;
    const uint64_t run = points.items[1].x - points.items[0].x;
    const uint64_t rise =
        sign_extend(points.items[1].number - points.items[0].number, width_of(type));
    const uint64_t scale = (rise >> 63 != 0 ? -(-rise / run) : rise / run) & all_ones(type);
    const uint64_t addend = (points.items[0].number - scale * points.items[0].x) & all_ones(type);
    for (uint32_t i = 0; i < points.count; i++) {
        if (((scale * points.items[i].x + addend) & all_ones(type)) != points.items[i].number) {
            return false;
        }
    }
    const bool multiplies = scale != 1 && scale != all_ones(type);
    planner->lookup = (Lookup){.scale = scale, .addend = addend};
    planner->lookup_size =
        (multiplies ? operation_size(type, scale) : 0) + PRICE_LOCAL_ACCESS +
        (type != planner->type) +
        (addend != 0 || scale == all_ones(type) ? operation_size(type, addend) : 0);
    return true;
}

// Packs the numbers, less the least of them unless they are as short without that.
static bool fit_packing(Planner *planner, Points points) {
    const ValueType type = planner->choice->number_type;
    Interval numbers = {points.items[0].number, 0};
    for (uint32_t i = 1; i < points.count; i++) {
        numbers = interval_join(type, numbers, (Interval){points.items[i].number, 0});
    }
    const uint32_t width = bit_length(numbers.span);
    const uint64_t addend =
        bit_length(interval_extremes(type, numbers, 0).most) == width ? 0 : numbers.first;
    const uint64_t span = (VECTOR_LAST(points).x - points.items[0].x) & all_ones(planner->type);
    if (width == 0 || span >= 64 / width) {
        return false;
    }
    Packing packing = packing_for(span + 1, width);
    for (uint32_t i = 0; i < points.count; i++) {
        pack(&packing, points.items[i].x, (points.items[i].number - addend) & all_ones(type));
    }
    planner->lookup = (Lookup){.addend = addend, .packing = packing};
    planner->lookup_size = unpacking_size(planner, packing, type) +
                           operation_size(type, low_bits(width)) +
                           (addend != 0 ? operation_size(type, addend) : 0);
    return true;
}

static void try_lookup(const Planner *plain, bool fills_holes) {
    enum { FEWEST_POINTS = 2, JUMP_SIZE = 2 };
    Planner planner = *plain;
    const Points points = list_points(plain, fills_holes);
    if (points.count < FEWEST_POINTS ||
        !(fit_line(&planner, points) || fit_packing(&planner, points))) {
        return;
    }
    planner.lookup_size += plain->choice->branches ? JUMP_SIZE : 0;
    Pieces pieces = {0};
    for (uint32_t i = 0; i < plain->count; i++) {
        const uint64_t first = plain->pieces.items[i].first;
        const uint64_t end = plain->pieces.items[(i + 1) % plain->count].first;
        const Case each = {interval_between(plain->type, first, end - 1),
                           plain->pieces.items[i].outcome};
        add_piece(plain->choice->graph->temporary, &pieces, first,
                  is_looked_up(plain, &each, fills_holes) ? LOOKED_UP : each.outcome);
    }
    list_cases(&planner, pieces);
    try_all_forms(&planner);
}

SwitchPlan switch_plan(const Switch *choice) {
    SwitchPlan best = {.size = UINT32_MAX};
    Planner planner = {.choice = choice, .type = choice->type, .best = &best};
    list_cases(&planner, choice->pieces);
    try_all_forms(&planner);
    if (is_integer(choice->number_type) && !choice->is_boolean) {
        try_lookup(&planner, false);
        try_lookup(&planner, true);
    }
    return best;
}
