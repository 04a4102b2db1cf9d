// The state of a search, which search.c, steering.c and probing.c share.
#ifndef CHECK_SEARCHER_H
#define CHECK_SEARCHER_H

#include "check/solver.h"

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
typedef enum Urgency {
    TO_GO_ON, // Past what ended a run.
    TO_NEW_CODE,
    TO_TRY,             // A new way to old code, or a world that the solver is not sure of.
    TO_STRAIN_OPERATOR, // From here on, the sides are compared though nothing is new.
    TO_STRAIN_ACCESS,
    TO_PROBE,
    URGENCY_COUNT,
} Urgency;

typedef struct Search {
    const Stage *stage;
    Arena *arena;
    Trial trials[BOTH_SIDES];
    Journal journal;
    Solver solver;
    IndexVector also_open;
    Queue queues[URGENCY_COUNT];
    uint64_t steps_taken;
    uint64_t most_steps; // One run may have very many decisions: past this, none is solved.
    uint64_t fuel;       // For one run.
    VECTOR(const World *) fruitful_worlds; // That compared something new.
    const char *difference;
    bool has_missed_code; // Steering has seen some that it could not solve for.

    // Of the last run.
    const World *world;
    bool is_fruitful;   // It, or one that it was made to carry on.
    uint32_t deferrals; // How many runs in a row have left their steering to the next.
} Search;

// What a run or a solution costs at least, in steps.
enum { OVERHEAD = 30 };

static inline uint64_t search_random(Search *search, uint64_t limit) {
    return solver_random(&search->solver) % limit;
}

static inline bool trail_has_news(const Journal *journal, uint32_t end) {
    for (uint32_t i = 0; i < end; i++) {
        if (!journal->trail.items[i]->is_compared) {
            return true;
        }
    }
    return false;
}

// Worlds that descend from that of the last run.

typedef struct Proposal {
    const World *world; // NULL with SOLUTION_NONE.
    Solution solution;
} Proposal;

World *search_derive(const Search *search, const Choice *choices, uint32_t count);
Proposal search_propose(Search *search, Demand demand, uint32_t condition_count, bool is_first_try);

// One of the decisions just before number `index` goes another way. May be NULL.
const World *search_flip_recent(Search *search, uint32_t index);

void search_add_goal(Search *search, Urgency urgency, const World *world, Mark *mark);

// Each adds goals, from the last run.
void search_steer(Search *search);
void search_add_strains(Search *search);
void search_add_probe(Search *search);

#endif
