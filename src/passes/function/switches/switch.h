// Switches: whatever chooses among outcomes by the value of one integer, its subject.
//
// However it is written, a switch is read into one form, which cuts the subject's numbers into
// pieces. A plan then makes it anew from tests of ranges, a test of a bit, a table and arithmetic.
// It takes the place of the old code only if it is shorter.
//
//   branching.c  reads and writes those made of `br_if` and `br_table`
//   selecting.c  likewise for `select`, `and` and `or`, which never become branches
//   plan.c       chooses
//   build.c      makes the instructions that both kinds share
#ifndef PASSES_FUNCTION_SWITCHES_SWITCH_H
#define PASSES_FUNCTION_SWITCHES_SWITCH_H

#include "passes/function/numbers/interval.h"

typedef uint32_t OutcomeId;

// Stands for all the outcomes that a lookup computes.
#define LOOKED_UP NO_INDEX

// From `first` up to the first of the next piece. The last goes on to the first, around the end.
typedef struct Piece {
    uint64_t first;
    OutcomeId outcome;
} Piece;

typedef VECTOR(Piece) Pieces;

typedef struct Outcome {
    uint32_t size;  // Of what has to be written to give it, apart from a label.
    bool has_label; // Other code leads there too, so its label is free.
    bool is_number; // It differs from the others that are by `number` alone.
    uint64_t number;
} Outcome;

typedef struct Switch {
    Graph *graph;
    ValueId subject;
    ValueType type;
    ValueType number_type;
    Pieces pieces; // Ascending.
    VECTOR(Outcome) outcomes;
    bool branches;
    bool is_boolean; // It selects between the i32 numbers 0 and 1.
    bool may_use_table;
    uint32_t most_decisions;
} Switch;

// Adds the next piece, unless it only continues the last.
void switch_add_piece(Switch *choice, uint64_t first, OutcomeId outcome);

// The bytes for the label of an outcome that this many branches lead to. One that has only its own
// `br_if` becomes the arm of an `if`.
static inline uint32_t label_size(const Outcome *outcome, uint32_t entries, bool is_in_table) {
    enum { BLOCK_SIZE = 3 };
    if (outcome->has_label || entries == 0) {
        return 0;
    }
    return is_in_table || entries > 1 ? BLOCK_SIZE : 1;
}

// A few bits for each of some neighbouring numbers x, in one constant: `rotr(bits, x * width)` has
// them lowest.
typedef struct Packing {
    ValueType type; // TYPE_NONE for no packing.
    uint32_t width;
    uint64_t bits;
} Packing;

// `x * scale + addend`; or, with a packing, x's bits there plus the addend.
typedef struct Lookup {
    uint64_t scale;
    uint64_t addend;
    Packing packing;
} Lookup;

// If the subject is in the interval, and has a one in the packing if there is any, the outcome.
typedef struct Decision {
    Interval interval;
    Packing packing;
    OutcomeId outcome;
} Decision;

enum { MOST_DECISIONS = 16 };

typedef struct SwitchPlan {
    Decision decisions[MOST_DECISIONS];
    uint32_t decision_count;
    bool has_table; // After the decisions, for the numbers in `table`.
    Interval table;
    Pieces pieces; // What that table is to say.
    OutcomeId otherwise;
    bool has_lookup;
    Lookup lookup;
    uint32_t size; // UINT32_MAX if there is no plan.
} SwitchPlan;

// The shortest that is found. Its side tables are in the graph's temporary arena.
SwitchPlan switch_plan(const Switch *choice);

// The piece that holds a number.
const Piece *piece_at(Pieces pieces, uint64_t number);

// These add their nodes to the end of `block`.
ValueId switch_append(const Switch *choice, BlockId block, Opcode opcode, ValueId a, ValueId b);
ValueId switch_append_offset(const Switch *choice, BlockId block, ValueId x, uint64_t offset);
ValueId switch_append_lookup(const Switch *choice, BlockId block, const Lookup *lookup);

// One if the decision is taken and zero if not, or the reverse.
ValueId switch_append_test(const Switch *choice, BlockId block, const Decision *decision,
                           bool is_negated);

#endif
