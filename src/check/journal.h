// What a run of the code before the step records, so that other worlds can be derived from its own.
//
// Each number or reference that depends on the world has a *term*, which says how it was computed.
// The term's id travels in the `high` half of the value. That half may also hold what a vector left
// there, so a term counts only if it has the right value.
#ifndef CHECK_JOURNAL_H
#define CHECK_JOURNAL_H

#include "eval/routine.h"

typedef uint32_t TermId;

enum { NO_TERM = 0, MOST_TERMS = 1 << 16 };

// These follow the opcodes, which stand for `a op b`.
enum {
    TERM_PLACE = OPCODE_COUNT, // Of `type`, with the key `a`.
    TERM_LOAD,                 // `size` bytes at `a` in `memory`, whose key is `b`.
    TERM_TEST,                 // Whether `a` has `type`.
};

typedef struct Term {
    uint32_t operation;
    union {
        ValueType type;
        struct {
            uint16_t size;
            uint16_t memory;
        } load;
    };
    TermId from_a;
    TermId from_b;
    uint64_t a;
    uint64_t b;
    uint64_t value;
} Term;

// Something that a run may reach: a stretch of code, or one way out of a branch or a call.
typedef struct Mark {
    uint32_t run;     // The last to reach it,
    uint8_t visits;   // and how often, up to a few.
    uint8_t tries;    // Worlds that were made to reach it,
    uint8_t remedies; // and to get past it.
    uint8_t patience; // Of a jump backwards: see `Cycle`.
    bool is_queued;
    bool is_compared; // A run reached it, and then an event that both sides agree on.
} Mark;

// A function's routine on one side.
typedef struct Body {
    Routine routine; // First, so that a frame leads to the rest.
    FunctionId function;
    bool is_steered; // Worlds are made to reach its marks.
    Mark *marks;     // Two for each step. Only before the step.
} Body;

static inline Mark *body_mark(const Body *body, const Step *step, bool is_second) {
    return &body->marks[2 * (step - body->routine.steps) + is_second];
}

// A branch or `select` and its condition, or a call under a handler and the key of what it throws.
typedef struct Decision {
    const Body *body;
    const Step *step;
    Value value;
    uint32_t visit;           // From 1, among those that went the same way.
    uint32_t condition_count; // Before it.
} Decision;

// What must stay as it is for a run to go the same way: a term, with all values from `limit` up
// counting as one.
typedef struct Condition {
    TermId term;
    uint64_t limit;
    uint64_t value;
} Condition;

// Of memory, or else of a field: then the address is the object, and the offset the field's index.
typedef struct Access {
    Value address;
    uint64_t offset;
    uint32_t size;
    bool is_write;
    const MemoryInstance *memory; // Or NULL.
    Mark *mark;                   // Of the instruction. No run reaches it.
} Access;

// That a value should be `bits`, or else just other than it is.
typedef struct Demand {
    Value value;
    uint64_t bits;
    bool is_any_change;
} Demand;

// The steps between the jumps backwards that a run has taken lately, in its lowest such frame.
typedef struct Cycle {
    const Body *body; // Or NULL.
    const Step *first;
    const Step *last;
    uint32_t depth;
    // How often to double the steps that a run may take without news. It is the greatest among
    // those jumps, in any frame.
    uint8_t patience;
} Cycle;

// A value that would put one instruction under strain. No run reaches the mark.
typedef struct Strain {
    Demand demand;
    Mark *mark;
} Strain;

enum { VISITS_RECORDED = 3 };

typedef struct Journal {
    Arena *arena;
    uint32_t run;
    VECTOR(Term) terms;
    TermId field_terms[256];
    VECTOR(Mark *) trail; // In the order of their first visits.
    VECTOR(Decision) decisions;
    VECTOR(Condition) conditions;
    VECTOR(Access) accesses;
    VECTOR(Strain) strains;
    bool has_written_import; // A global.
    TermId first_new_term;   // From before the first mark that is not yet compared, or NO_TERM.
    int64_t fuel_at_news;    // When the trail last grew.
    Cycle cycle;             // Since then.

    // If the run ended early: where, and what might have let it go on.
    Mark *obstacle;
    Demand remedy;
    bool has_stalled; // It stayed too long in code that it had seen, and has no remedy.
} Journal;

static inline TermId journal_add(Journal *journal, Term term) {
    if (journal == NULL || journal->terms.count == MOST_TERMS) {
        return NO_TERM;
    }
    VECTOR_PUSH(journal->arena, journal->terms, term);
    return journal->terms.count - 1;
}

static inline TermId journal_term_of(const Journal *journal, Value value) {
    return journal != NULL && value.high < journal->terms.count &&
                   journal->terms.items[value.high].value == value.low
               ? (TermId)value.high
               : NO_TERM;
}

// The value of `a op b`, with a term if either has one.
static inline Value journal_derive(Journal *journal, uint32_t operation, Value a, Value b,
                                   uint64_t value) {
    if ((a.high | b.high) == 0) {
        return (Value){value, NO_TERM};
    }
    const Term term = {
        operation, {TYPE_NONE}, journal_term_of(journal, a), journal_term_of(journal, b), a.low,
        b.low,     value};
    return (Value){value, journal_add(journal, term)};
}

static inline void journal_require(Journal *journal, Value value, uint64_t limit) {
    const TermId term = journal_term_of(journal, value);
    if (term != NO_TERM && journal->conditions.count < MOST_TERMS) {
        VECTOR_PUSH(journal->arena, journal->conditions,
                    (Condition){term, limit, value.low < limit ? value.low : limit});
    }
}

// Returns which visit of this run it is, up to one more than VISITS_RECORDED.
static inline uint32_t journal_visit(Journal *journal, Mark *mark) {
    if (mark->run != journal->run) {
        mark->run = journal->run;
        mark->visits = 0;
        VECTOR_PUSH(journal->arena, journal->trail, mark);
        if (!mark->is_compared && journal->first_new_term == NO_TERM) {
            journal->first_new_term = journal->terms.count;
        }
    }
    if (mark->visits <= VISITS_RECORDED) {
        mark->visits++;
    }
    return mark->visits;
}

#endif
