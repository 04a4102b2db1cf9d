#include "check/search.h"

#include "check/difference.h"
#include "check/solver.h"

enum {
    FIRST_PATIENCE = 250,
    GREATEST_PATIENCE = 100000,
    MOST_TRIES = 5,
    MOST_REMEDIES = 24,
    RUN_COST = 30,
    LEAST_FUEL = 30000,
    SLOWDOWN = 4,            // That the side after the step is allowed at first,
    GREATEST_SLOWDOWN = 100, // and before it is taken to be stuck.
    RECENT_DECISIONS = 6,
    PROBES_PER_WORLD = 40,
};

// A world to run, unless its mark has been compared by then. The mark may be NULL.
typedef struct Goal {
    const World *world;
    Mark *mark;
} Goal;

typedef struct Queue {
    VECTOR(Goal) goals;
    uint32_t next;
} Queue;

// Goals are run in this order.
typedef enum Urgency { TO_GO_ON, TO_NEW_CODE, TO_NEW_EDGE, TO_PROBE, URGENCY_COUNT } Urgency;

typedef struct Search {
    const Stage *stage;
    Arena *arena;
    Trial trials[BOTH_SIDES];
    Journal journal;
    Solver solver;
    IndexVector also_open;
    Queue queues[URGENCY_COUNT];
    const World *world; // Of the last run.
    uint64_t steps_taken;
    uint64_t fuel;          // For one run.
    uint32_t fruitful_runs; // That compared something new.
    const char *difference;
} Search;

static uint64_t random_below(Search *search, uint64_t limit) {
    return solver_random(&search->solver) % limit;
}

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

static void run_side(Search *search, StageSide side, uint64_t fuel, uint32_t event_limit,
                     Outcome *outcome) {
    *outcome = trial_run(&search->trials[side], search->world, fuel, event_limit);
    search->steps_taken += search->trials[side].steps_taken + RUN_COST;
}

// Runs the side after the step, and returns how many events agree; or NO_INDEX, if the two have to
// be run again.
static uint32_t compare(Search *search) {
    const Trial *const before = &search->trials[BEFORE];
    const Trial *const after = &search->trials[AFTER];
    Outcome outcome = OUTCOME_OK;
    uint64_t fuel = SLOWDOWN * before->steps_taken + LEAST_FUEL;
    run_side(search, AFTER, fuel, before->events.count, &outcome);
    if (outcome == OUTCOME_OUT_OF_STEPS) {
        fuel *= GREATEST_SLOWDOWN;
        run_side(search, AFTER, fuel, before->events.count, &outcome);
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

static bool has_news(const Journal *journal, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (!journal->trail.items[i]->is_compared) {
            return true;
        }
    }
    return false;
}

static uint32_t trail_before(const Search *search, uint32_t event_count) {
    return event_count == 0 ? 0 : search->trials[BEFORE].events.items[event_count - 1].trail_count;
}

// Runs the world, and compares the sides if that could show anything. Returns whether it compared
// anything new.
static bool try_world(Search *search, const World *world, bool is_probe) {
    const Trial *const before = &search->trials[BEFORE];
    search->world = world;
    uint32_t agreed = NO_INDEX;
    while (agreed == NO_INDEX) {
        Outcome outcome = OUTCOME_OK;
        run_side(search, BEFORE, search->fuel, NO_INDEX, &outcome);
        if (before->events.count == 0 ||
            !(is_probe ||
              has_news(&search->journal, 0, trail_before(search, before->events.count)))) {
            return false;
        }
        agreed = compare(search);
    }
    const uint32_t end = trail_before(search, agreed);
    const bool is_fruitful = has_news(&search->journal, 0, end);
    for (uint32_t i = 0; i < end; i++) {
        search->journal.trail.items[i]->is_compared = true;
    }
    search->fruitful_runs += is_fruitful;
    return is_fruitful;
}

// Goals

static World *derive_world(const Search *search, const Choice *choices, uint32_t count) {
    World *const world = ARENA_COPY(search->arena, World, search->world, 1);
    world->parent = search->world;
    world->choices = ARENA_COPY(search->arena, Choice, choices, count);
    world->choice_count = count;
    return world;
}

static void add_goal(Search *search, Urgency urgency, const World *world, Mark *mark) {
    VECTOR_PUSH(search->arena, search->queues[urgency].goals, (Goal){world, mark});
    if (mark != NULL) {
        mark->is_queued = true;
    }
}

// NULL if the solver has no idea.
static const World *world_for(Search *search, Demand demand, bool is_first_try) {
    search->steps_taken += RUN_COST;
    return solver_solve(&search->solver, demand, is_first_try)
               ? derive_world(search, search->solver.choices.items, search->solver.choices.count)
               : NULL;
}

static bool is_call(const Step *step) {
    return step->operation >= STEP_CALL && step->operation <= STEP_CALL_REF;
}

static bool is_wanted(const Mark *mark) {
    return !mark->is_compared && !mark->is_queued && mark->tries < MOST_TRIES;
}

// A world in which one of the decisions just before number `index` goes another way.
static const World *flip_recent(Search *search, uint32_t index) {
    const Decision *recent[RECENT_DECISIONS];
    uint32_t count = 0;
    for (uint32_t i = index; i-- > 0 && count < RECENT_DECISIONS && index - i < 50;) {
        const Decision *const decision = &search->journal.decisions.items[i];
        if (!is_call(decision->step) && journal_term(&search->journal, decision->value) != NULL) {
            recent[count++] = decision;
        }
    }
    if (count == 0) {
        return NULL;
    }
    const uint64_t nearness = 1 + random_below(search, count);
    const Decision *const chosen = recent[random_below(search, nearness)];
    if (chosen->step->operation == STEP_JUMP_TABLE) {
        return world_for(
            search,
            (Demand){chosen->value, random_below(search, chosen->step->count + 1ULL), false},
            false);
    }
    return world_for(search, (Demand){chosen->value, 0, chosen->value.low == 0}, false);
}

// `target` is the step to which the mark leads. A value without a term is a constant, which an
// earlier decision may have picked.
static void aim(Search *search, uint32_t index, Demand demand, Mark *mark, const Step *target) {
    if (!is_wanted(mark)) {
        return;
    }
    const Body *const body = search->journal.decisions.items[index].body;
    const World *world = world_for(search, demand, mark->tries == 0);
    const bool is_direct = world != NULL;
    if (!is_direct && target != NULL && !body_mark(body, target, false)->is_compared) {
        world = flip_recent(search, index);
    }
    mark->tries++;
    if (world != NULL) {
        const bool is_new = target != NULL && !body_mark(body, target, false)->is_compared;
        add_goal(search, is_new && is_direct && mark->tries <= 2 ? TO_NEW_CODE : TO_NEW_EDGE, world,
                 mark);
    }
}

// The stretch to which a step leads without more ado, or NULL.
static const Step *stretch_from(const Step *step) {
    for (uint32_t i = 0; i < 4 && step->operation != STEP_STRETCH; i++) {
        if (step->operation == STEP_RETURN) {
            return NULL;
        }
        step += step->operation == STEP_JUMP ? step->distance : 1;
    }
    return step->operation == STEP_STRETCH ? step : NULL;
}

static void aim_at_other_way(Search *search, uint32_t index, const Decision *decision) {
    const Step *const step = decision->step;
    const bool is_set = decision->value.low == 0; // In the world that is wanted.
    const Step *target = NULL;
    Mark *const mark = body_mark(decision->body, step, is_set);
    if (is_wanted(mark) && step->operation != STEP_SELECT) {
        target = stretch_from(is_set == (step->operation == STEP_JUMP_IF) ? step + step->distance
                                                                          : step + 1);
    }
    aim(search, index, (Demand){decision->value, 0, is_set}, mark, target);
}

static void aim_at_cases(Search *search, uint32_t index, const Decision *decision) {
    const Step *const step = decision->step;
    search->steps_taken += step->count / 4;
    const bool has_term = journal_term(&search->journal, decision->value) != NULL;
    for (uint32_t i = 0; i <= step->count; i++) {
        const Step *const target = step + 1 + i + step[1 + i].distance;
        Mark *const mark = body_mark(decision->body, target, true);
        if (is_wanted(mark) && (has_term || random_below(search, step->count / 4 + 1) == 0)) {
            aim(search, index, (Demand){decision->value, i, false}, mark, stretch_from(target));
        }
    }
}

// Each call should throw once, and each handler catch once.
static void aim_at_handlers(Search *search, const Decision *decision) {
    const Body *const body = decision->body;
    Mark *const own = body_mark(body, decision->step, true);
    for (uint32_t next = decision->step->handler; next != NO_INDEX;) {
        const Handler *const handler = &body->routine.handlers[next];
        next = handler->next;
        search->steps_taken++;
        if (handler->target == NO_INDEX) {
            continue;
        }
        const Step *const landing = stretch_from(&body->routine.steps[handler->target]);
        Mark *const first = landing != NULL ? body_mark(body, landing, false) : own;
        Mark *const mark = is_wanted(first) ? first : own;
        if (is_wanted(mark)) {
            const Choice choice = {decision->value.low,
                                   handler->tag != NULL ? handler->tag->id : NO_INDEX};
            mark->tries++;
            add_goal(search, mark != own ? TO_NEW_CODE : TO_NEW_EDGE,
                     derive_world(search, &choice, 1), mark);
        }
        if (handler->tag == NULL) {
            return;
        }
    }
}

// A loop that the world keeps going should end after a few trips. One with a fixed count needs
// time.
static void aim_past_loop(Search *search) {
    const Journal *const journal = &search->journal;
    uint32_t made = 0;
    for (uint32_t i = journal->decisions.count; i-- > 0 && made < 2;) {
        const Decision *const decision = &journal->decisions.items[i];
        const uint16_t operation = decision->step->operation;
        if (decision->visit != VISITS_RECORDED ||
            (operation != STEP_JUMP_IF && operation != STEP_JUMP_UNLESS)) {
            continue;
        }
        Mark *const mark = body_mark(decision->body, decision->step, decision->value.low != 0);
        const World *const world =
            mark->remedies < MOST_REMEDIES
                ? world_for(search, (Demand){decision->value, 0, decision->value.low == 0},
                            mark->remedies % 2 == 0)
                : NULL;
        if (world != NULL) {
            mark->remedies++;
            add_goal(search, made++ == 0 ? TO_GO_ON : TO_NEW_EDGE, world, NULL);
        }
    }
    if (made == 0 && search->world->patience < GREATEST_PATIENCE) {
        World *const world = derive_world(search, NULL, 0);
        world->patience *= 20;
        add_goal(search, TO_NEW_EDGE, world, NULL);
    }
}

static void steer(Search *search, bool is_fruitful) {
    Journal *const journal = &search->journal;
    const bool is_owed = has_news(journal, 0, journal->trail.count);
    Mark *const obstacle = journal->obstacle;
    if (journal->has_stalled && (is_owed || is_fruitful)) {
        aim_past_loop(search);
    } else if (obstacle != NULL &&
               obstacle->remedies < (is_owed || is_fruitful ? MOST_REMEDIES : 2)) {
        const World *const world =
            world_for(search, journal->remedy, obstacle->remedies++ % 2 == 0);
        if (world != NULL) {
            add_goal(search, TO_GO_ON, world, NULL);
        }
    }
    for (uint32_t i = 0; i < journal->decisions.count; i++) {
        const Decision *const decision = &journal->decisions.items[i];
        if (!decision->body->is_steered) {
            continue;
        }
        if (is_call(decision->step)) {
            aim_at_handlers(search, decision);
        } else if (decision->step->operation == STEP_JUMP_TABLE) {
            aim_at_cases(search, i, decision);
        } else {
            aim_at_other_way(search, i, decision);
        }
    }
}

// Probes

// More often than not, one from the part of the run that was new.
static const World *make_awkward(Search *search) {
    const Journal *const journal = &search->journal;
    const TermId first = journal->first_new_term != NO_TERM &&
                                 journal->first_new_term < journal->terms.count &&
                                 random_below(search, 4) != 0
                             ? journal->first_new_term
                             : 0;
    const TermId id = first + (TermId)random_below(search, journal->terms.count - first);
    const Term *const term = &journal->terms.items[id];
    const uint64_t random = solver_random(&search->solver);
    ValueType type = term->operation == TERM_PLACE ? term->type : TYPE_I32;
    if (term->operation == TERM_LOAD) {
        static const ValueType types[] = {TYPE_I32, TYPE_F32, TYPE_I64, TYPE_F64};
        type = types[(term->type == 8) * 2 + (random >> 62 == 0)];
    } else if (term->operation < OPCODE_COUNT && id != NO_TERM) {
        type = instruction_table[term->operation].result;
    }
    return world_for(search, (Demand){{term->value, id}, awkward_bits(type, random), false}, false);
}

static const World *make_overlap(Search *search) {
    enum { REACH = 6 };
    const Journal *const journal = &search->journal;
    if (journal->accesses.count < 2) {
        return NULL;
    }
    const uint64_t later = 1 + random_below(search, journal->accesses.count - 1);
    const Access moved = journal->accesses.items[later];
    const Access met =
        journal->accesses.items[later - 1 - random_below(search, later < REACH ? later : REACH)];
    const uint64_t slip = random_below(search, 2) == 0 ? 0 : random_below(search, 7) - 3;
    return world_for(search,
                     (Demand){moved.address,
                              (uint32_t)(met.address.low + met.offset + slip - moved.offset),
                              false},
                     false);
}

static void add_probe(Search *search) {
    const World *world = NULL;
    switch (random_below(search, 8)) {
    case 0:
        world = make_overlap(search);
        break;
    case 1:
    case 2:
        world = flip_recent(search,
                            (uint32_t)random_below(search, search->journal.decisions.count + 1ULL));
        break;
    case 3:
        break;
    default:
        world = make_awkward(search);
    }
    if (world == NULL) {
        World *const other = derive_world(search, NULL, 0);
        other->seed = (uint32_t)solver_random(&search->solver);
        other->wildness = (uint32_t)random_below(search, WILDEST + 1);
        world = other;
    }
    add_goal(search, TO_PROBE, world, NULL);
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
                     .fuel = LEAST_FUEL + effort.steering / 8};
    for (StageSide side = BEFORE; side < BOTH_SIDES; side++) {
        trial_prepare(&search.trials[side], stage, side, subject, search.arena);
        search.trials[side].also_open = &search.also_open;
    }
    search.trials[BEFORE].journal = &search.journal;
    search.solver.trial = &search.trials[BEFORE];
    const World first = {.patience = FIRST_PATIENCE};
    add_goal(&search, TO_GO_ON, &first, NULL);

    // A probe starts from a fruitful world, so that a line of them does not wander into the void.
    VECTOR(const World *) fruitful = {0};
    uint64_t probing = 0;
    uint32_t probe_count = 0;
    for (Goal goal; search.difference == NULL;) {
        const uint64_t start = search.steps_taken;
        const bool is_probe =
            start - probing >= effort.steering || !take_goal(&search, TO_GO_ON, TO_PROBE, &goal);
        if (is_probe && (probing >= effort.probing ||
                         probe_count++ > (search.fruitful_runs + 1) * PROBES_PER_WORLD)) {
            break;
        }
        if (is_probe && !take_goal(&search, TO_PROBE, URGENCY_COUNT, &goal)) {
            Outcome outcome = OUTCOME_OK;
            search.world = fruitful.count != 0
                               ? fruitful.items[random_below(&search, fruitful.count)]
                               : &first;
            run_side(&search, BEFORE, search.fuel, NO_INDEX, &outcome);
            for (uint32_t i = 0; i < 4; i++) {
                add_probe(&search);
            }
        } else {
            const bool is_fruitful = try_world(&search, goal.world, is_probe);
            steer(&search, is_fruitful);
            if (is_fruitful) {
                VECTOR_PUSH(search.arena, fruitful, goal.world);
                add_probe(&search);
            }
        }
        probing += is_probe ? search.steps_taken - start : 0;
    }
    note_compared(&search.trials[BEFORE], compared);
    return search.difference;
}
