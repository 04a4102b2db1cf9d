// The mutating fuzzer: see the page on testing. The same seed, files and build give the same run.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "fuzz/heap.h"
#include "mutate/coverage.h"
#include "mutate/mutations.h"
#include "mutate/seeds.h"

static const char USAGE[] = "usage: mutate [OPTION...] FILE...\n\n"
                            "  --seed N           where the random numbers start (default: 0)\n"
                            "  --count N          how many mutants (default: 10000)\n"
                            "  --stop-after N     stop once N failures are reduced (default: 5)\n"
                            "  --findings FOLDER  where they go; it must exist (default: .)\n\n"
                            "Each FILE is a test, or a large module to cut functions from.\n";

enum {
    LARGEST_KEPT = 2500,
    EASY_SIZE = 250, // A larger case is drawn less often, since its trials take longer.
    PROGRESS_INTERVAL = 20000,
};

typedef struct Campaign {
    uint64_t seed;
    uint64_t count;
    uint64_t stop_after;
    const char *findings;
    char **paths; // Up to a NULL.

    Failure failure;
    Arena lasting;
    Arena scratch; // For one mutant.
    Random random;
    VECTOR(Cases) files; // The seeds from each.
    uint32_t seed_count;
    Cases pool;       // The seeds, and the mutants and outputs that were worth keeping.
    Cases near_guard; // Those that met a removed guard.
    VECTOR(uint64_t) known_faults;
    uint64_t done;
    uint64_t failures;
} Campaign;

// One failure is saved for each kind of fault and shortest command line.
static void report(Campaign *campaign, Case subject, const char *fault) {
    Arena *const arena = &campaign->scratch;
    campaign->failures++;
    const Case reduced = case_reduce(subject, fault, arena);
    uint64_t key = fault_kind(fault);
    for (uint32_t i = 0; fault_kind(fault) == 0 && i < reduced.words.count; i++) {
        key = hash_bytes(key, bytes_of(reduced.words.items[i]));
    }
    for (uint32_t i = 0; i < campaign->known_faults.count; i++) {
        if (campaign->known_faults.items[i] == key) {
            return;
        }
    }
    VECTOR_PUSH(&campaign->lasting, campaign->known_faults, key);
    Buffer name = {.arena = arena};
    buffer_printf(&name, "%s/mutant-%" PRIu64 "-%" PRIu64 "-%" PRIu64, campaign->findings,
                  campaign->seed, campaign->done, campaign->failures);
    case_save(reduced, case_run(reduced, arena).fault, (const char *)name.data, arena);
    fflush(stdout);
}

static bool has_found_enough(const Campaign *campaign) {
    return campaign->known_faults.count >= campaign->stop_after;
}

static void keep(Campaign *campaign, Cases *cases, Case subject) {
    Arena *const arena = &campaign->lasting;
    const Case copy = {bytes_copy(arena, subject.module), words_copy(subject.words, arena)};
    VECTOR_PUSH(arena, *cases, copy);
}

// Returns the output, if there is one. Without coverage to go by, a few cases are kept at random.
static Bytes try_case(Campaign *campaign, Case subject, bool is_seed) {
    coverage_start();
    const Verdict verdict = case_run(subject, &campaign->scratch);
    if (verdict.fault != NULL) {
        report(campaign, subject, verdict.fault);
        return (Bytes){0};
    }
    const bool is_lucky = one_in(&campaign->random, 8);
    const bool is_new = coverage_finish() || (coverage_edge_count() == 0 && is_lucky);
    if ((is_seed || is_new) && subject.module.size <= LARGEST_KEPT) {
        coverage_enlist(&campaign->random, campaign->pool.count);
        keep(campaign, &campaign->pool, subject);
    }
    if (coverage_has_met_guard && (is_seed || is_lucky || campaign->near_guard.count < 8)) {
        keep(campaign, &campaign->near_guard, subject);
    }
    return verdict.output;
}

// Our own output has shapes that no compiler makes, so it is optimized again.
static void try_output(Campaign *campaign, Case subject, Bytes output) {
    if (output.size != 0 && !bytes_equal(output, subject.module) && !has_found_enough(campaign)) {
        try_case(campaign, (Case){output, words_draw(&campaign->random, &campaign->scratch)},
                 false);
    }
}

static void plant_seeds(Campaign *campaign, const char *path) {
    Cases seeds = {0};
    if (!seeds_add_file(&seeds, path, &campaign->lasting)) {
        fail(&campaign->failure, "cannot read %s", path);
    }
    if (seeds.count != 0) {
        VECTOR_PUSH(&campaign->lasting, campaign->files, seeds);
    }
    for (uint32_t i = 0; i < seeds.count && !has_found_enough(campaign); i++) {
        Case *const seed = &seeds.items[i];
        if (seed->words.count == 0) {
            seed->words = words_draw(&campaign->random, &campaign->lasting);
        }
        const ArenaMark mark = arena_mark(&campaign->scratch);
        try_output(campaign, *seed, try_case(campaign, *seed, true));
        arena_release(&campaign->scratch, mark);
        campaign->seed_count++;
    }
}

// Each test is about another rewrite, so each has the same share of the turns.
static Case draw_seed(Campaign *campaign) {
    const Cases file =
        campaign->files.items[random_below(&campaign->random, campaign->files.count)];
    return file.items[random_below(&campaign->random, file.count)];
}

static Case draw_any_case(Campaign *campaign) {
    Random *const random = &campaign->random;
    if (campaign->near_guard.count != 0 && !one_in(random, 10)) {
        return campaign->near_guard.items[random_below(random, campaign->near_guard.count)];
    }
    if (campaign->pool.count == 0 || one_in(random, 2)) {
        return draw_seed(campaign);
    }
    const bool is_guided = coverage_edge_count() != 0 && !one_in(random, 5);
    return campaign->pool
        .items[is_guided ? coverage_draw(random) : random_below(random, campaign->pool.count)];
}

static Case draw_case(Campaign *campaign) {
    for (;;) {
        const Case drawn = draw_any_case(campaign);
        if (random_below(&campaign->random, drawn.module.size) < EASY_SIZE) {
            return drawn;
        }
    }
}

static void try_mutant(Campaign *campaign) {
    Random *const random = &campaign->random;
    const Case parent = draw_case(campaign);
    const Bytes donor = draw_seed(campaign).module;
    Case mutant = {mutant_make(random, parent.module, donor, &campaign->scratch), parent.words};
    if (mutant.module.size == 0) {
        return;
    }
    campaign->done++;
    if (one_in(random, campaign->near_guard.count != 0 ? 6 : 3)) {
        mutant.words = words_draw(random, &campaign->scratch);
    }
    const Bytes output = try_case(campaign, mutant, false);
    if (one_in(random, 6)) {
        try_output(campaign, mutant, output);
    }
}

static void print_progress(const Campaign *campaign) {
    printf("%" PRIu64 " mutants of %" PRIu32 " seeds in %.1f s: %" PRIu64 " failed, %" PRIu32
           " kept, %" PRIu32 " edges\n",
           campaign->done, campaign->seed_count, (double)clock() / CLOCKS_PER_SEC,
           campaign->failures, campaign->pool.count, coverage_edge_count());
    fflush(stdout);
}

static void run_campaign(void *state) {
    Campaign *const campaign = state;
    Buffer crash_path = {.arena = &campaign->lasting};
    buffer_printf(&crash_path, "%s/mutant-%" PRIu64 "-crash.wasm", campaign->findings,
                  campaign->seed);
    cases_save_crashes((const char *)crash_path.data);
    campaign->random = random_make(campaign->seed);
    for (char **path = campaign->paths; *path != NULL; path++) {
        plant_seeds(campaign, *path);
    }
    if (campaign->seed_count == 0 && campaign->failures == 0) {
        fail(&campaign->failure, "no file holds a module with code");
    }
    for (uint64_t reported = 0; campaign->done < campaign->count && campaign->seed_count != 0 &&
                                !has_found_enough(campaign);) {
        if (campaign->done == reported + PROGRESS_INTERVAL) {
            print_progress(campaign);
            reported = campaign->done;
        }
        const ArenaMark mark = arena_mark(&campaign->scratch);
        try_mutant(campaign);
        arena_release(&campaign->scratch, mark);
    }
    print_progress(campaign);
}

static bool read_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return end != text && *end == '\0';
}

static bool read_options(Campaign *campaign, char **words) {
    for (; *words != NULL && **words == '-'; words += 2) {
        const char *const value = words[1];
        if (value != NULL && strcmp(*words, "--findings") == 0) {
            campaign->findings = value;
        } else if (value == NULL ||
                   !((strcmp(*words, "--seed") == 0 && read_number(value, &campaign->seed)) ||
                     (strcmp(*words, "--count") == 0 && read_number(value, &campaign->count)) ||
                     (strcmp(*words, "--stop-after") == 0 &&
                      read_number(value, &campaign->stop_after)))) {
            return false;
        }
    }
    campaign->paths = words;
    return *words != NULL;
}

int main(int count, char **arguments) {
    Campaign campaign = {.count = 10000,
                         .stop_after = 5,
                         .findings = ".",
                         .failure.function = NO_INDEX,
                         .lasting.failure = &campaign.failure,
                         .scratch.failure = &campaign.failure};
    if (count == 0 || !read_options(&campaign, arguments + 1)) {
        fputs(USAGE, stderr);
        return EXIT_FAILURE;
    }
    keep_heap_mapped();
    const bool has_ended = failure_guard(&campaign.failure, run_campaign, &campaign);
    if (!has_ended) {
        fprintf(stderr, "mutate: %s\n", campaign.failure.diagnostic.message);
    }
    arena_destroy(&campaign.lasting);
    arena_destroy(&campaign.scratch);
    return has_ended && campaign.failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
