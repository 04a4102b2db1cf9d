// What each level runs, from the plans that it makes: a column for each level, a row for each pass.
#include "docs/tables.h"
#include "pipeline/levels.h"

typedef struct Level {
    const char *flag;
    uint8_t optimize_level;
    uint8_t shrink_level;
} Level;

static const Level LEVELS[] = {
    {"-O1", 1, 0}, {"-O2", 2, 0}, {"-O3", 3, 0}, {"-Os", 2, 1}, {"-Oz", 2, 2}};

enum { LEVEL_COUNT = COUNT_OF(LEVELS) };

typedef struct Row {
    const Pass *pass;
    Phase phase;
    bool runs[LEVEL_COUNT];
} Row;

typedef VECTOR(Row) Rows;

// The first row for the pass from `start` on. If there is none, one is inserted at `start`.
static uint32_t find_row(Arena *arena, Rows *rows, uint32_t start, const PlannedPass *planned) {
    for (uint32_t i = start; i < rows->count; i++) {
        if (rows->items[i].pass == planned->pass && rows->items[i].phase == planned->phase) {
            return i;
        }
    }
    const Row row = {.pass = planned->pass, .phase = planned->phase};
    VECTOR_PUSH(arena, *rows, row);
    memmove(rows->items + start + 1, rows->items + start, (rows->count - 1 - start) * sizeof row);
    rows->items[start] = row;
    return start;
}

// Marks the passes of a plan, with only its first round. Returns how many rounds it has.
static uint32_t add_column(Arena *arena, Rows *rows, const Plan *plan, uint32_t level) {
    uint32_t rounds = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const PlannedPass *const planned = &plan->items[i];
        rounds += planned->phase == PHASE_ROUND && planned->part == i;
        if (planned->phase != PHASE_ROUND || rounds == 1) {
            next = find_row(arena, rows, next, planned);
            rows->items[next++].runs[level] = true;
        }
    }
    return rounds;
}

static void write_rows(Buffer *page, Rows rows) {
    static const char *const phases[] = {[PHASE_OPENING] = " opening",
                                         [PHASE_ROUND] = " round",
                                         [PHASE_SPEEDING] = " speeding",
                                         [PHASE_CLOSING] = " closing"};
    for (uint32_t i = 0; i < rows.count; i++) {
        const Row *const row = &rows.items[i];
        const bool starts_phase = i == 0 || rows.items[i - 1].phase != row->phase;
        buffer_printf(page, "|%s | `%s` |", starts_phase ? phases[row->phase] : "",
                      row->pass->name);
        for (uint32_t level = 0; level < LEVEL_COUNT; level++) {
            buffer_printf(page, "%s |", row->runs[level] ? " yes" : "");
        }
        buffer_printf(page, "\n");
    }
}

static void write_table(Buffer *page, FeatureSet features, bool closed_world) {
    const Module module = {.used_features = features};
    Rows rows = {0};
    uint32_t rounds[LEVEL_COUNT];
    // The longest plan goes first, so that the others find their rows in it.
    for (uint32_t level = LEVEL_COUNT; level-- > 0;) {
        const PassOptions options = {.optimize_level = LEVELS[level].optimize_level,
                                     .shrink_level = LEVELS[level].shrink_level,
                                     .closed_world = closed_world};
        Plan plan = {0};
        level_append(page->arena, &plan, &module, &options, true);
        rounds[level] = add_column(page->arena, &rows, &plan, level);
    }
    buffer_printf(page, "\n| Part | Pass |");
    for (uint32_t level = 0; level < LEVEL_COUNT; level++) {
        buffer_printf(page, " `%s` |", LEVELS[level].flag);
    }
    buffer_printf(page, "\n| --- | --- |");
    for (uint32_t level = 0; level < LEVEL_COUNT; level++) {
        buffer_printf(page, " --- |");
    }
    buffer_printf(page, "\n");
    write_rows(page, rows);
    buffer_printf(page, "| | rounds, at most |");
    for (uint32_t level = 0; level < LEVEL_COUNT; level++) {
        buffer_printf(page, " %u |", (unsigned)rounds[level]);
    }
    buffer_printf(page, "\n");
}

void write_level_tables(Buffer *page) {
    write_table(page, 0, false);
    buffer_printf(page, "\n### With GC\n");
    write_table(page, FEATURE_GC, false);
    buffer_printf(page, "\n### With GC and `--closed-world`\n");
    write_table(page, FEATURE_GC, true);
}
