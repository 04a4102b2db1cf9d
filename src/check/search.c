#include "check/search.h"

#include "check/difference.h"
#include "check/searcher.h"

enum {
    LEAST_FUEL = 30000,
    SLOWDOWN = 4,            // That the side after the step is allowed at first,
    GREATEST_SLOWDOWN = 100, // and before it is taken to be stuck.
    PROBES_PER_WORLD = 40,
    PROBES_PER_RERUN = 4,
    PROBES_FOR_MISSED_CODE = 60,
};

// Comparing

static uint32_t count_agreed(const Search *search) {
    const Trial *const before = &search->trials[BEFORE];
    const Trial *const after = &search->trials[AFTER];
    uint32_t count = 0;
    for (; count < after->events.count; count++) {
        const Event *const a = &before->events.items[count];
        const Event *const b = &after->events.items[count];
        if (a->kind != b->kind || a->values != b->values || a->state != b->state) {
            break;
        }
    }
    return count;
}

// A step that redirects calls may call one function in place of another. Running both shows whether
// they do the same. Returns whether any is newly open.
static bool open_callees(Search *search, uint32_t event) {
    const uint32_t count = search->also_open.count;
    for (StageSide side = BEFORE; search->stage->licence.redirects_calls && side < BOTH_SIDES;
         side++) {
        const Trial *const trial = &search->trials[side];
        const FunctionId callee =
            event < trial->events.count ? trial->events.items[event].callee : NO_INDEX;
        if (callee != NO_INDEX && stage_has_body(search->stage, side, callee)) {
            VECTOR_PUSH(search->arena, search->also_open, search->stage->twins[callee]);
        }
    }
    return search->also_open.count != count;
}

static Outcome run_side(Search *search, StageSide side, uint64_t fuel, uint32_t event_limit) {
    const Outcome outcome = trial_run(&search->trials[side], search->world, fuel, event_limit);
    search->steps_taken += search->trials[side].steps_taken + OVERHEAD;
    return outcome;
}

// Runs the side after the step, and returns how many events agree; or NO_INDEX, if the two have to
// be run again.
static uint32_t compare(Search *search) {
    const Trial *const before = &search->trials[BEFORE];
    const Trial *const after = &search->trials[AFTER];
    uint64_t fuel = SLOWDOWN * before->steps_taken + LEAST_FUEL;
    Outcome outcome = run_side(search, AFTER, fuel, before->events.count);
    if (outcome == OUTCOME_OUT_OF_STEPS) {
        fuel *= GREATEST_SLOWDOWN;
        outcome = run_side(search, AFTER, fuel, before->events.count);
    }
    const uint32_t agreed = count_agreed(search);
    // One instruction may ask for more fuel than there is, as its counterpart would have next.
    const bool is_stuck = outcome == OUTCOME_OUT_OF_STEPS && after->steps_taken > fuel / 2;
    if (agreed == after->events.count && !is_stuck) {
        return agreed;
    }
    if (open_callees(search, agreed)) {
        return NO_INDEX;
    }
    Buffer text = {.arena = search->arena};
    difference_describe(search->trials, search->world, fuel, agreed, &text);
    search->difference = (const char *)text.data;
    return 0;
}

static uint32_t trail_before(const Search *search, uint32_t event_count) {
    return event_count == 0 ? 0 : search->trials[BEFORE].events.items[event_count - 1].trail_count;
}

// Runs the world, and compares the sides if that could show anything. Returns whether it compared
// anything new.
static bool try_world(Search *search, const World *world, bool is_probe) {
    const Trial *const before = &search->trials[BEFORE];
    const Journal *const journal = &search->journal;
    search->world = world;
    uint32_t agreed = NO_INDEX;
    while (agreed == NO_INDEX) {
        run_side(search, BEFORE, search->fuel, NO_INDEX);
        if (before->events.count == 0 ||
            !(is_probe || trail_has_news(journal, trail_before(search, before->events.count)))) {
            return false;
        }
        agreed = compare(search);
    }
    const uint32_t end = trail_before(search, agreed);
    const bool is_fruitful = trail_has_news(journal, end);
    for (uint32_t i = 0; i < end; i++) {
        journal->trail.items[i]->is_compared = true;
    }
    return is_fruitful;
}

// The search

static bool take_goal(Search *search, Urgency first, Urgency end, Goal *goal) {
    for (Queue *queue = &search->queues[first]; queue != &search->queues[end]; queue++) {
        while (queue->next != queue->goals.count) {
            *goal = queue->goals.items[queue->next++];
            if (goal->mark == NULL) {
                return true;
            }
            goal->mark->is_queued = false;
            if (!goal->mark->is_compared) {
                return true;
            }
        }
    }
    return false;
}

static void pursue(Search *search, const World *world, bool is_probe) {
    const bool is_fruitful = try_world(search, world, is_probe);
    search->is_fruitful = is_fruitful || (search->is_fruitful && search->deferrals != 0);
    search_steer(search);
    if (is_fruitful) {
        VECTOR_PUSH(search->arena, search->fruitful_worlds, world);
        search_add_strains(search);
        search_add_probe(search);
    }
}

// Probes start from fruitful worlds, so that a line of them does not wander off.
static void probe(Search *search, const World *first) {
    Goal goal;
    if (take_goal(search, TO_PROBE, URGENCY_COUNT, &goal)) {
        pursue(search, goal.world, true);
        return;
    }
    const uint32_t count = search->fruitful_worlds.count;
    search->world =
        count != 0 ? search->fruitful_worlds.items[search_random(search, count)] : first;
    run_side(search, BEFORE, search->fuel, NO_INDEX);
    for (uint32_t i = 0; i < PROBES_PER_RERUN; i++) {
        search_add_probe(search);
    }
}

// While there is code that steering has missed, probes may spend what that has left.
static void spend(Search *search, const World *first, Effort effort) {
    uint64_t probing = 0;
    uint32_t probe_count = 0;
    uint32_t barren_count = 0; // Probes since the last fruitful world.
    while (search->difference == NULL) {
        const uint64_t start = search->steps_taken;
        const uint32_t fruitful_count = search->fruitful_worlds.count;
        Goal goal;
        if (start - probing < effort.steering &&
            take_goal(search, TO_GO_ON, TO_STRAIN_OPERATOR, &goal)) {
            pursue(search, goal.world, false);
        } else if ((start < effort.steering || probing < effort.probing / 2) &&
                   take_goal(search, TO_STRAIN_OPERATOR, TO_PROBE, &goal)) {
            try_world(search, goal.world, true);
            probing += start < effort.steering ? 0 : search->steps_taken - start;
        } else if ((probing < effort.probing &&
                    probe_count <= (fruitful_count + 1) * PROBES_PER_WORLD) ||
                   (search->has_missed_code && start < effort.steering &&
                    barren_count < PROBES_FOR_MISSED_CODE)) {
            probe(search, first);
            probing += search->steps_taken - start;
            probe_count++;
            barren_count++;
        } else {
            return;
        }
        barren_count = search->fruitful_worlds.count == fruitful_count ? barren_count : 0;
    }
}

static void note_compared(const Trial *trial, uint32_t *compared) {
    for (uint32_t i = 0; i < trial->bodies.count; i++) {
        const Body *const body = trial->bodies.items[i];
        uint32_t count = 0;
        for (uint32_t s = 0; s < body->routine.step_count; s++) {
            const Step *const step = &body->routine.steps[s];
            if (step->operation == STEP_STRETCH && body_mark(body, step, false)->is_compared) {
                count += step->count;
            }
        }
        compared[body->function] = max_u32(compared[body->function], count);
    }
}

const char *search_function(const Stage *stage, FunctionId subject, Effort effort, Arena *arena,
                            uint32_t *compared) {
    Search search = {.stage = stage,
                     .arena = arena,
                     .journal.arena = arena,
                     .most_steps = effort.steering + effort.probing,
                     .fuel = LEAST_FUEL + effort.steering / 8};
    for (StageSide side = BEFORE; side < BOTH_SIDES; side++) {
        trial_prepare(&search.trials[side], stage, side, subject, arena);
        search.trials[side].also_open = &search.also_open;
    }
    search.trials[BEFORE].journal = &search.journal;
    search.solver.trial = &search.trials[BEFORE];
    const World first = {0};
    search_add_goal(&search, TO_GO_ON, &first, NULL);
    spend(&search, &first, effort);
    note_compared(&search.trials[BEFORE], compared);
    return search.difference;
}
