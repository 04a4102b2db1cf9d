// The first backward walk ignores jumps to loops, and so finds what each loop reads on its own. The
// second takes a jump to a loop to need that, and all that the loops around it read.
#include "code/liveness.h"

#include "support/bits.h"
#include "support/vector.h"

typedef struct Label {
    LocalSet at_target;
    LocalSet otherwise; // Live where an `if` goes when its condition is false.
    LocalSet in_loops;  // Live at the start of any loop that is or holds this construct.
} Label;

typedef struct Walk {
    const Reader *reader;
    Label *innermost; // The top of a stack, whose first entry lies outside the function.
    LocalSet *live_after;
} Walk;

typedef struct Nesting {
    uint32_t depth; // The most labels at any place.
    bool has_loops;
} Nesting;

// An `end` gets the place of its `loop`, or NO_INDEX.
static Nesting link_arms(FlowStep *steps, uint32_t count, LocalSet *live_after, Arena *arena) {
    IndexVector open = {0};
    Nesting nesting = {.depth = 1};
    for (uint32_t i = 0; i < count; i++) {
        const Opcode opcode = steps[i].opcode;
        if (opcode == OP_END || opcode == OP_ELSE) {
            const uint32_t start = open.count != 0 ? VECTOR_POP(open) : i;
            steps[start].index = i;
            steps[i].index = steps[start].opcode == OP_LOOP ? start : NO_INDEX;
        }
        if (opcode >= OP_BLOCK && opcode <= OP_ELSE) {
            VECTOR_PUSH(arena, open, i);
            live_after[i] = 0;
            nesting.depth = max_u32(nesting.depth, open.count + 1);
            nesting.has_loops |= opcode == OP_LOOP;
        }
    }
    return nesting;
}

static LocalSet live_at_label(const Walk *walk, uint32_t label) {
    return (walk->innermost - label)->at_target;
}

static LocalSet live_at_table(const Walk *walk, FlowStep table) {
    Reader reader = flow_step_labels(walk->reader, table);
    LocalSet live = 0;
    for (uint32_t left = read_u32(&reader) + 1; left > 0; left--) {
        live |= live_at_label(walk, read_u32(&reader));
    }
    return live;
}

static void enter_from_end(Walk *walk, uint32_t loop, LocalSet live) {
    Label label = {live, live, walk->innermost->in_loops};
    if (loop != NO_INDEX) {
        label.in_loops |= walk->live_after[loop];
        label.at_target = label.in_loops;
    }
    *++walk->innermost = label;
}

static LocalSet live_before_control(Walk *walk, FlowStep step, LocalSet live) {
    switch (step.opcode) {
    case OP_END:
        enter_from_end(walk, step.index, live);
        return live;
    case OP_ELSE:
        walk->innermost->otherwise = live;
        return live_at_label(walk, 0);
    case OP_IF:
        return live | (walk->innermost--)->otherwise;
    case OP_LOOP:
    case OP_BLOCK:
        walk->innermost--;
        return live;
    case OP_BR:
        return live_at_label(walk, step.index);
    case OP_BR_TABLE:
        return live_at_table(walk, step);
    case OP_RESUME: // Its labels are not followed.
    case OP_RESUME_THROW:
    case OP_RESUME_THROW_REF:
        return ~(LocalSet)0;
    case OP_RETURN:
        return 0;
    default:
        return flow_step_branches(step) ? live | live_at_label(walk, step.index) : live;
    }
}

static void walk_backward(Walk walk, const FlowStep *steps, uint32_t count) {
    LocalSet live = 0;
    for (uint32_t i = count; i-- > 0;) {
        const FlowStep step = steps[i];
        walk.live_after[i] = live;
        if (flow_step_accesses(step)) {
            const LocalSet local = (LocalSet)1 << step.index;
            live = step.opcode == OP_LOCAL_GET ? live | local : live & ~local;
        } else {
            live = live_before_control(&walk, step, live);
        }
    }
}

LocalSet *find_live_locals(const Reader *reader, FlowStep *steps, uint32_t count, Arena *arena) {
    LocalSet *const live_after = ARENA_ARRAY(arena, LocalSet, count);
    const Nesting nesting = link_arms(steps, count, live_after, arena);
    const Walk walk = {reader, ARENA_ZEROS(arena, Label, nesting.depth + 1), live_after};
    walk_backward(walk, steps, count);
    if (nesting.has_loops) {
        walk_backward(walk, steps, count);
    }
    return live_after;
}
