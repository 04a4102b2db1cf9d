// Makes the worlds that should reach what no run has yet.
#include "check/searcher.h"

enum {
    MOST_TRIES = 5,
    MOST_FRUITFUL_TRIES = 20,
    MOST_REMEDIES = 24,
    MOST_DEFERRALS = 4,
    RECENT_DECISIONS = 6,
    // In doublings.
    PATIENCE_STEP = 2,
    PATIENCE_WITH_FIXED_LOOP = 9,
    PATIENCE_WITH_OTHER_LOOP = 3,
};

World *search_derive(const Search *search, const Choice *choices, uint32_t count) {
    World *const world = ARENA_COPY(search->arena, World, search->world, 1);
    world->parent = search->world;
    world->choices = ARENA_COPY(search->arena, Choice, choices, count);
    world->choice_count = count;
    return world;
}

void search_add_goal(Search *search, Urgency urgency, const World *world, Mark *mark) {
    if (world == NULL) {
        return;
    }
    VECTOR_PUSH(search->arena, search->queues[urgency].goals, (Goal){world, mark});
    if (mark != NULL) {
        mark->is_queued = true;
    }
}

Proposal search_propose(Search *search, Demand demand, uint32_t condition_count,
                        bool is_first_try) {
    Solver *const solver = &search->solver;
    if (search->steps_taken > search->most_steps) {
        return (Proposal){NULL, SOLUTION_NONE};
    }
    solver->work = 0;
    const Solution solution = solver_solve(solver, demand, condition_count, is_first_try);
    search->steps_taken += OVERHEAD + solver->work;
    return (Proposal){solution != SOLUTION_NONE
                          ? search_derive(search, solver->choices.items, solver->choices.count)
                          : NULL,
                      solution};
}

// Decisions

static bool is_call(const Step *step) {
    return step->operation >= STEP_CALL && step->operation <= STEP_CALL_REF;
}

static bool has_term(const Search *search, const Decision *decision) {
    return journal_term_of(&search->journal, decision->value) != NO_TERM;
}

static Demand demand_other_way(const Decision *decision) {
    return (Demand){decision->value, 0, decision->value.low == 0};
}

const World *search_flip_recent(Search *search, uint32_t index) {
    const Decision *recent[RECENT_DECISIONS];
    uint32_t count = 0;
    for (uint32_t i = index; i-- > 0 && count < RECENT_DECISIONS && index - i < 50;) {
        if (has_term(search, &search->journal.decisions.items[i])) {
            recent[count++] = &search->journal.decisions.items[i];
        }
    }
    if (count == 0) {
        return NULL;
    }
    const Decision *const chosen = recent[search_random(search, 1 + search_random(search, count))];
    const Demand demand =
        chosen->step->operation == STEP_JUMP_TABLE
            ? (Demand){chosen->value, search_random(search, chosen->step->count + 1ULL), false}
            : demand_other_way(chosen);
    return search_propose(search, demand, chosen->condition_count, false).world;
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

// The stretch to which a branch did not go, or NULL.
static const Step *stretch_not_taken(const Decision *decision) {
    const Step *const step = decision->step;
    const bool was_taken = (decision->value.low != 0) == (step->operation == STEP_JUMP_IF);
    return stretch_from(was_taken ? step + 1 : step + step->distance);
}

// A run that came by a new way deserves a try at what others have failed at.
static bool is_wanted(const Search *search, const Mark *mark) {
    return !mark->is_compared && !mark->is_queued &&
           mark->tries < (search->is_fruitful ? MOST_FRUITFUL_TRIES : MOST_TRIES);
}

// `target` is the stretch to which the mark leads, or NULL. Where the value cannot be changed, an
// earlier decision may have picked it.
static void aim(Search *search, uint32_t index, Demand demand, Mark *mark, const Step *target) {
    const Decision *const decision = &search->journal.decisions.items[index];
    const bool is_new = target != NULL && !body_mark(decision->body, target, false)->is_compared;
    const Proposal proposal =
        search_propose(search, demand, decision->condition_count, mark->tries++ % 2 == 0);
    if (proposal.solution == SOLUTION_WHOLE) {
        search_add_goal(search, is_new ? TO_NEW_CODE : TO_TRY, proposal.world, mark);
    } else if (proposal.world != NULL && search_random(search, 2) == 0) {
        search_add_goal(search, TO_TRY, proposal.world, NULL);
    } else if (is_new) {
        search_add_goal(search, TO_TRY, search_flip_recent(search, index), NULL);
    }
    search->has_missed_code |= is_new && proposal.solution != SOLUTION_WHOLE;
}

static void aim_at_other_way(Search *search, uint32_t index, const Decision *decision) {
    Mark *const mark = body_mark(decision->body, decision->step, decision->value.low == 0);
    if (is_wanted(search, mark)) {
        aim(search, index, demand_other_way(decision), mark,
            decision->step->operation != STEP_SELECT ? stretch_not_taken(decision) : NULL);
    }
}

static void aim_at_cases(Search *search, uint32_t index, const Decision *decision) {
    const Step *const step = decision->step;
    search->steps_taken += step->count / 4;
    for (uint32_t i = 0; i <= step->count; i++) {
        const Step *const target = step + 1 + i + step[1 + i].distance;
        Mark *const mark = body_mark(decision->body, target, true);
        if (is_wanted(search, mark) &&
            (has_term(search, decision) || search_random(search, step->count / 4 + 1) == 0)) {
            aim(search, index, (Demand){decision->value, i, false}, mark, stretch_from(target));
        }
    }
    Mark *const negative = body_mark(decision->body, step, true);
    if (is_wanted(search, negative)) {
        aim(search, index, (Demand){decision->value, UINT32_MAX, false}, negative, NULL);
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
        Mark *const mark = is_wanted(search, first) ? first : own;
        if (is_wanted(search, mark)) {
            const Choice choice = {decision->value.low,
                                   handler->tag != NULL ? handler->tag->id : NO_INDEX};
            mark->tries++;
            search_add_goal(search, mark != own ? TO_NEW_CODE : TO_TRY,
                            search_derive(search, &choice, 1), mark);
        }
        if (handler->tag == NULL) {
            return;
        }
    }
}

// Runs that ended early

static bool could_leave(const Cycle *cycle, const Decision *decision) {
    const Step *const step = decision->step;
    if (decision->body != cycle->body || step < cycle->first || step > cycle->last ||
        (step->operation != STEP_JUMP_IF && step->operation != STEP_JUMP_UNLESS)) {
        return false;
    }
    const Step *const other = stretch_not_taken(decision);
    return other == NULL || other < cycle->first || other > cycle->last ||
           (other[1].operation == STEP_JUMP && other + 1 + other[1].distance > cycle->last);
}

// A loop that the world keeps going should end after a few trips. One that it has no say in needs
// time. Returns whether the next run should get further.
static bool aim_past_loop(Search *search) {
    const Journal *const journal = &search->journal;
    const Cycle *const cycle = &journal->cycle;
    Mark *const mark = journal->obstacle;
    const Decision *way_out = NULL;
    uint32_t count = 0;
    uint32_t most_patience = PATIENCE_WITH_OTHER_LOOP;
    for (uint32_t i = 0; i < journal->decisions.count; i++) {
        const Decision *const decision = &journal->decisions.items[i];
        if (!could_leave(cycle, decision)) {
            continue;
        }
        if (!has_term(search, decision)) {
            most_patience = PATIENCE_WITH_FIXED_LOOP;
        } else if (search_random(search, ++count) == 0) {
            way_out = decision;
        }
    }
    const Proposal proposal =
        way_out == NULL ? (Proposal){NULL, SOLUTION_NONE}
                        : search_propose(search, demand_other_way(way_out),
                                         way_out->condition_count, mark->remedies % 4 != 0);
    const bool keeps_way = proposal.solution >= SOLUTION_NEAR;
    search_add_goal(search, keeps_way ? TO_GO_ON : TO_TRY, proposal.world, NULL);
    if (proposal.solution == SOLUTION_WHOLE) {
        return true;
    }
    if (cycle->body != NULL && cycle->patience < most_patience) {
        body_mark(cycle->body, cycle->last, false)->patience =
            (uint8_t)(cycle->patience + PATIENCE_STEP);
        search_add_goal(search, TO_GO_ON, keeps_way ? NULL : search->world, NULL);
        return true;
    }
    if (proposal.world == NULL) {
        search_add_goal(search, TO_TRY, search_flip_recent(search, journal->decisions.count), NULL);
    }
    return false;
}

static bool aim_past_obstacle(Search *search) {
    const Journal *const journal = &search->journal;
    Mark *const mark = journal->obstacle;
    const bool is_worthwhile = search->is_fruitful || trail_has_news(journal, journal->trail.count);
    const uint32_t least_remedies = journal->has_stalled ? 0 : 2;
    if (mark == NULL || mark->remedies >= (is_worthwhile ? MOST_REMEDIES : least_remedies)) {
        return false;
    }
    mark->remedies++;
    if (journal->has_stalled) {
        return aim_past_loop(search);
    }
    const Proposal proposal =
        search_propose(search, journal->remedy, journal->conditions.count, mark->remedies % 2 != 0);
    search_add_goal(search, TO_GO_ON, proposal.world, NULL);
    return proposal.world != NULL;
}

// If the run can be helped to go on, the worlds that follow had better descend from that one.
void search_steer(Search *search) {
    if (aim_past_obstacle(search) && search->deferrals++ < MOST_DEFERRALS) {
        return;
    }
    search->deferrals = 0;
    for (uint32_t i = 0; i < search->journal.decisions.count; i++) {
        const Decision *const decision = &search->journal.decisions.items[i];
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
